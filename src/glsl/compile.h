/* From GLSL or SPIR-V to a module that pawl accepts. pawl-shader and pawl/glsl.h both compile through here. */
#ifndef PAWL_GLSL_COMPILE_H
#define PAWL_GLSL_COMPILE_H

#include "glsl/sources.h"
#include "spirv/reflect/reflect.h"

#include <pawl/glsl.h>

enum { COMPILE_DEFAULT_MINOR = 3, COMPILE_MAX_MINOR = 6 };

enum language { LANGUAGE_FROM_NAME, LANGUAGE_GLSL, LANGUAGE_HLSL, LANGUAGE_SLANG, LANGUAGE_SPIRV };

struct compile_options {
    pawl_glsl_desc desc; /* `path` is not NULL; the label and the allocator are not read */
    enum language language;
    const char *entry; /* NULL: main, or a SPIR-V module's only entry point */
    uint32_t minor;    /* targets SPIR-V 1.minor */
    bool strip;
    bool unchecked; /* any valid module will do, and `interface` stays zeroed */
};

enum compile_outcome { COMPILED, COMPILE_UNREADABLE, COMPILE_REJECTED, COMPILE_UNSUPPORTED, COMPILE_NO_MEMORY };

struct compilation {
    const pawl_allocator *heap;
    enum compile_outcome outcome;
    struct spirv_code code;
    /* The module before it was optimised or stripped, with all that the source declares. */
    struct spirv_code declared;
    struct spirv_interface interface; /* of `declared` */
    struct text messages;             /* errors and warnings, a line each: "file:line: error: ..." */
    struct sources sources;
};

/* A compilation has three steps. The first settles the language, and the stage if the path gives it; after it, `out`
 * must be freed. The second makes `out->declared` from GLSL or SPIR-V. The third checks and optimises that. */
void compile_start(const pawl_allocator *heap, struct compile_options *options, struct compilation *out);
bool compile_read(const struct compile_options *options, struct compilation *out);
bool compile_finish(const struct compile_options *options, struct compilation *out);
void compilation_free(struct compilation *compilation);

/* Reads the file as the first source. NULL after recording why it cannot. */
const struct source *compile_source(const char *path, struct compilation *out);
/* Takes the bytes of a module as `out->declared`. */
bool compile_take(const struct compile_options *options, const void *bytes, size_t size, struct compilation *out);

/* These record a failure, and return false. */
PRINTF(4, 5)
bool compile_fail(struct compilation *compilation, enum compile_outcome outcome, const char *path, const char *format,
                  ...);
bool compile_no_memory(struct compilation *compilation, const char *path);
bool compile_refuse(struct compilation *compilation, const char *path, const struct spirv_error *error);
/* Keeps the first errors and the first other lines, cuts long ones, and says how many were left out. */
void messages_shorten(struct text *messages);

/* PAWL_GLSL_AUTO when `name` is none of vert, frag and comp. */
pawl_glsl_stage stage_named(const char *name);

#endif
