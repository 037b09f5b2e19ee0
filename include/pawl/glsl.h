/** @file
 * Compiling GLSL while the program runs. Link `pawl::glsl`: it is a library of its own, so that programs that embed
 * their shaders need no compiler.
 *
 * The code and the messages are those of pawl-shader. Compiling needs no device, and any thread may do it. */
#ifndef PAWL_GLSL_H
#define PAWL_GLSL_H

#include <pawl/cxx.h>
#include <pawl/shader.h>

/** The stage that a source is compiled for. */
typedef enum pawl_glsl_stage {
    PAWL_GLSL_AUTO,     /**< From the path's ending (.vert, .frag or .comp), else from `#pragma shader_stage`. */
    PAWL_GLSL_VERTEX,   /**< A vertex shader. */
    PAWL_GLSL_FRAGMENT, /**< A fragment shader. */
    PAWL_GLSL_COMPUTE,  /**< A compute shader. */
    PAWL_32_BITS(PAWL_GLSL_STAGE) /**< Not a stage. */
} pawl_glsl_stage;

/** What to compile: a file, or a string. */
typedef struct pawl_glsl_desc {
    const char *label; /**< The shader's label. NULL: the name of the file. */
    /** The file, in UTF-8. With `source` it may be NULL, and is not read: it names the source in messages, and
     * `#include "..."` looks beside it. */
    PAWL_NULLABLE const char *path;
    PAWL_NULLABLE const char *source; /**< The text, or NULL to read `path`. */
    pawl_glsl_stage stage;            /**< Needed when neither the path nor the source gives it. */
    PAWL_COUNTED(define_count)
    const char *const *defines; /**< Macros, each as "NAME=value", or "NAME" for the value 1. */
    uint32_t define_count;      /**< The length of `defines`. */
    PAWL_COUNTED(include_count) const char *const *includes; /**< The folders that `#include` looks in, in order. */
    uint32_t include_count;                                  /**< The length of `includes`. */
    bool unoptimized;                                        /**< Skips the optimiser, which is quicker. */
    pawl_allocator allocator; /**< For pawl's own memory; the compiler uses the C++ heap. */
    bool debug_info;          /**< Keeps file names, lines and source text in the module, for debugging. */
    uint64_t reserved[4];     /**< Zeros: room to grow. */
} pawl_glsl_desc;

/** What came of one compilation. It owns all that it points to. */
typedef struct pawl_glsl_result {
    pawl_shader_desc shader;            /**< For pawl_shader_create. Zeroed after a failure. */
    PAWL_NULLABLE const char *messages; /**< The first errors and warnings, a line each, as "file:line: error: ...". */
    PAWL_NULLABLE struct pawl_glsl_state *state; /**< Private. */
    uint64_t reserved[2];                        /**< Zeros: room to grow. */
} pawl_glsl_result;

/** Compiles, and makes a shader on `device`. Errors in the source are reported like any other, and give none. */
PAWL_API pawl_shader pawl_glsl_shader_create(pawl_device device, const pawl_glsl_desc *desc);

/** Compiles to SPIR-V. Overwrites `result`, which must be freed after a failure too. */
PAWL_API pawl_status pawl_glsl_compile(const pawl_glsl_desc *desc, pawl_glsl_result *result);

/** True when a file that the compilation read or looked for is no longer as it was, whether it succeeded or not. It
 * reads them all again, so ask a few times a second at most. False for a zeroed result. */
PAWL_API bool pawl_glsl_changed(const pawl_glsl_result *result);

/** Frees the result and zeroes it. It may be NULL or zeroed already. Shaders made from it keep working. */
PAWL_API void pawl_glsl_free(PAWL_NULLABLE PAWL_ENDED pawl_glsl_result *result);

/** @cond */
PAWL_BY_REFERENCE(pawl_glsl_shader_create)
/** @endcond */

#endif
