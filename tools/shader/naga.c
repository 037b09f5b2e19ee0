#include "naga.h"

#include "subprocess.h"
#include "util/file.h"

#include <errno.h>
#include <string.h>

static const char *run(struct process *p, const char *program, struct spirv_code code, struct text *messages,
                       struct spirv_error *error) {
    const char *from = process_file(p, "shader.spv"), *to = process_file(p, "shader.wgsl");
    if (!file_replace(p->strings.heap, from, code.words, code.count * sizeof *code.words)) {
        spirv_fail(error, SPIRV_UNSUPPORTED, "cannot write %s: %s", from, strerror(errno));
        return NULL;
    }
    process_add(p, program, "--keep-coordinate-space", from, to);
    const enum process_result result = process_run(p, messages);
    const char *wgsl = result == PROCESS_SUCCEEDED ? process_read(p, to, NULL) : NULL;
    if (result == PROCESS_NOT_STARTED)
        spirv_fail(error, SPIRV_UNSUPPORTED, "cannot run \"%s\", which makes the WGSL: %s. Name naga with --naga",
                   program, strerror(errno));
    else if (!wgsl) spirv_fail(error, SPIRV_UNSUPPORTED, "naga cannot translate it to WGSL");
    return wgsl;
}

char *naga_translate(const pawl_allocator *heap, const struct naga *naga, struct spirv_code code,
                     struct spirv_error *error) {
    struct process p;
    const char *wgsl = process_open(&p, heap, error) ? run(&p, naga->program, code, naga->messages, error) : NULL;
    char *kept = wgsl ? mem_copy(heap, wgsl, strlen(wgsl) + 1) : NULL;
    if (wgsl && !kept) spirv_fail(error, SPIRV_NO_MEMORY, "there is not enough memory");
    process_close(&p);
    return kept;
}
