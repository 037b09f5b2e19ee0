/** @file
 * Handles, constants and the version.
 *
 * A handle is a plain value that knows its device. An id of 0 is "none", and is what a failed call returns. Every
 * `*_destroy`, `*_discard` and `*_cancel` does nothing, and returns PAWL_OK, when given none or a handle that has
 * ended. Any other use of an ended handle is PAWL_ERROR_STATE, and the message names its type.
 *
 * A program runs on every later version of the library. No function, value or offset changes, but for each enum's
 * `*_COUNT`. A struct grows only into its `reserved` words, so start every description from zeros. */
#ifndef PAWL_BASE_H
#define PAWL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @cond */
#if defined(_WIN32) && defined(PAWL_EXPORTS)
#define PAWL_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PAWL_VISIBLE __attribute__((visibility("default")))
#else
#define PAWL_VISIBLE
#endif
#ifdef __cplusplus
#define PAWL_API extern "C" PAWL_VISIBLE
#else
#define PAWL_API PAWL_VISIBLE
#endif
/* Ends every enum, so that it is 32 bits wide under every compiler. */
#define PAWL_32_BITS(name) name##_32_BITS = 0x7fffffff
#ifndef PAWL_NOTE
#define PAWL_NOTE(text)
#endif
/** @endcond */

/* Notes for readers and for pawl.json, which mean nothing to a compiler. Some go without saying: a `label`, a `user`
 * and a struct's callback may be NULL, that callback is kept, and a `user` is kept as long as its callback. */
#define PAWL_NULLABLE PAWL_NOTE("nullable") /**< The pointer may be NULL, or the handle none. */
/** The pointer is to this many elements, or bytes for `void`. With a count of 0 it may be NULL. */
#define PAWL_COUNTED(count) PAWL_NOTE("count " #count)
#define PAWL_KEPT PAWL_NOTE("kept")         /**< pawl uses the pointer after the call has returned. */
#define PAWL_BORROWED PAWL_NOTE("borrowed") /**< The handle is on loan: the caller need not end it. */
#define PAWL_ENDED PAWL_NOTE("ended")       /**< The call ends the handle, unless its comment says that it stays. */

/** Declares a handle type: a struct whose only member is `uint64_t id`. */
#define PAWL_HANDLE(name) \
    typedef struct name { \
        uint64_t id;      \
    } name

PAWL_HANDLE(pawl_device);   /**< A connection to one GPU. */
PAWL_HANDLE(pawl_buffer);   /**< Bytes on the GPU. */
PAWL_HANDLE(pawl_texture);  /**< Texels on the GPU, or a view of some. */
PAWL_HANDLE(pawl_sampler);  /**< A way to filter a texture. */
PAWL_HANDLE(pawl_shader);   /**< One validated entry point. */
PAWL_HANDLE(pawl_pipeline); /**< Shaders and the state that they run in. */
PAWL_HANDLE(pawl_frame);    /**< Work that takes effect whole, at its submit, or not at all. */
PAWL_HANDLE(pawl_pass);     /**< An open render, compute or copy pass. */
PAWL_HANDLE(pawl_fence);    /**< A submitted frame. It needs no release. */
PAWL_HANDLE(pawl_ticket);   /**< One result on its way from the GPU. */
PAWL_HANDLE(pawl_ring);     /**< A fixed number of slots for tickets. */
PAWL_HANDLE(pawl_watch);    /**< A callback that has not run yet. */
PAWL_HANDLE(pawl_surface);  /**< Something to present to. */
PAWL_HANDLE(pawl_bundle);   /**< Draws that were checked once and can be replayed. */

#define PAWL_NOW UINT64_C(0)    /**< A timeout, in nanoseconds: do not wait. */
#define PAWL_FOREVER UINT64_MAX /**< A timeout: wait as long as it takes. */
#define PAWL_WHOLE UINT64_MAX   /**< A size: up to the end of the buffer. */
/** A 0 that is meant, for the floats in which a plain 0 stands for a default or counts as forgotten. */
#define PAWL_ZERO 1.17549435e-38f

#define PAWL_VERSION_MAJOR 0 /**< Changes only if programs must be built again. */
#define PAWL_VERSION_MINOR 2 /**< Changes when something is added. */
#define PAWL_VERSION_PATCH 0 /**< Changes with fixes. */
/** The version of these headers, as pawl_version gives it. */
#define PAWL_VERSION (PAWL_VERSION_MAJOR * 1000000 + PAWL_VERSION_MINOR * 1000 + PAWL_VERSION_PATCH)

/** The library's version: major * 1000000 + minor * 1000 + patch. One that is older than the program's headers refuses
 * the fields and values that it does not know. */
PAWL_API uint32_t pawl_version(void);

/** True when every bit of `bits` is in `mask`, which always holds for 0. Masks come back from `*_describe` with all
 * their bits; creation refuses a bit that it does not know. */
PAWL_API bool pawl_has(uint64_t mask, uint64_t bits);

/** Where a device gets its heap memory. Zeroed, it stands for realloc and free. */
typedef struct pawl_allocator {
    /** Like realloc, with a size of 0 freeing `memory`. pawl's own threads call it too. */
    PAWL_NULLABLE void *(*resize)(PAWL_NULLABLE void *memory, size_t size, void *user);
    void *user; /**< Passed to `resize`. */
} pawl_allocator;

#endif
