/* The command line. */
#ifndef PAWL_SHADER_OPTIONS_H
#define PAWL_SHADER_OPTIONS_H

#include "glsl/compile.h"

enum { EXIT_USAGE = 2 };

struct options {
    struct compile_options compile;
    const char *output, *depfile, *name; /* NULL when not given */
    const char *naga, *dxc, *slangc;
    bool reflect, json, wgsl, portable;
    const char **defines, **includes, **passed; /* with room for every argument */
    size_t passed_count;
};

/* False when there is nothing more to do, as after --help or a mistake; then the program exits with `*status`. */
bool options_parse(const pawl_allocator *heap, int count, char **arguments, struct options *out, int *status);
void options_free(const pawl_allocator *heap, struct options *options);

#endif
