/* Runs other programs, such as naga and dxc, with their files in a temporary folder. */
#ifndef PAWL_SHADER_SUBPROCESS_H
#define PAWL_SHADER_SUBPROCESS_H

#include "names.h"
#include "spirv/spirv.h"

/* Running out of memory is sticky, and process_run reports it. */
struct process {
    struct strings strings;
    const char *folder; /* NULL if there is none */
    VEC(const char *) files;
    VEC(const char *) arguments; /* the program's own name first: a path, or a name to look for on PATH */
};

/* Makes the folder. It needs process_close, whatever the result. */
bool process_open(struct process *p, const pawl_allocator *heap, struct spirv_error *error);
void process_close(struct process *p);

/* The path of a file in the folder, which process_close removes. */
const char *process_file(struct process *p, const char *name);
/* Adds arguments, which must last until the run. */
#define process_add(p, ...) process_add_list(p, (const char *[]){__VA_ARGS__}, COUNT(((const char *[]){__VA_ARGS__})))
void process_add_list(struct process *p, const char *const *arguments, size_t count);

enum process_result { PROCESS_SUCCEEDED, PROCESS_FAILED, PROCESS_NOT_STARTED /* with the cause in errno */ };
/* Adds what the program prints, on either stream, to `said`, which may be NULL. */
enum process_result process_run(struct process *p, struct text *said);
/* The bytes of a file that it wrote and a zero after them, which end with the process; or NULL. `size` may be NULL. */
char *process_read(struct process *p, const char *path, size_t *size);

#endif
