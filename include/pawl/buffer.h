/** @file
 * Buffers. Every buffer can be copied to and from (one with no usage, only that), and reads as zeros until written. */
#ifndef PAWL_BUFFER_H
#define PAWL_BUFFER_H

#include <pawl/error.h>

/** A mask of `PAWL_BUFFER_*`. */
typedef uint64_t pawl_buffer_usage;
/** What a buffer is for. */
enum {
    PAWL_BUFFER_VERTEX = 1 << 0,    /**< pawl_bind_vertices. */
    PAWL_BUFFER_INDEX = 1 << 1,     /**< pawl_bind_indices. */
    PAWL_BUFFER_UNIFORM = 1 << 2,   /**< pawl_bind_buffer, for a uniform block. */
    PAWL_BUFFER_STORAGE = 1 << 3,   /**< pawl_bind_buffer, for a storage block. */
    PAWL_BUFFER_INDIRECT = 1 << 4,  /**< The arguments of indirect draws and dispatches. */
    PAWL_BUFFER_MAP_READ = 1 << 5,  /**< Alone: a destination of copies that the CPU reads. */
    PAWL_BUFFER_MAP_WRITE = 1 << 6, /**< Alone: a source of copies that the CPU writes. */
};

/** A buffer. */
typedef struct pawl_buffer_desc {
    const char *label;                                 /**< For messages and debuggers. */
    uint64_t size;                                     /**< In bytes: at least 1. */
    pawl_buffer_usage usage;                           /**< What it is for. */
    PAWL_NULLABLE PAWL_COUNTED(size) const void *data; /**< First contents, or NULL. */
    /** For a mappable buffer, instead of `data`: `size` bytes of the caller's own memory, which are its contents and
     * its mapped range. The GPU copies straight to or from them where the driver allows, whatever their address, and
     * touches no byte beside them; otherwise pawl copies. The caller may write them only while the buffer is mapped,
     * may read them whenever the GPU is not writing them (a map waits for that), and may free them after
     * pawl_buffer_destroy, which spoils any open frame that uses the buffer. */
    PAWL_NULLABLE PAWL_KEPT PAWL_COUNTED(size) void *host;
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_buffer_desc;

/** Makes a buffer. */
PAWL_API pawl_buffer pawl_buffer_create(pawl_device device, const pawl_buffer_desc *desc);
/** Ends the handle. Recorded work keeps the bytes. */
PAWL_API pawl_status pawl_buffer_destroy(PAWL_ENDED pawl_buffer buffer);
/** The description that it was made from, without `data`. The label lasts as long as the handle. */
PAWL_API pawl_buffer_desc pawl_buffer_describe(pawl_buffer buffer);
/** Waits for the submitted work that uses the buffer. The view is borrowed until unmap or destroy, and any thread may
 * use it; that of a MAP_READ buffer is not for writing, unless it is `host` memory. Submit refuses a frame that uses a
 * mapped buffer. */
PAWL_API pawl_status pawl_buffer_map(pawl_buffer buffer, uint64_t offset, uint64_t size, uint64_t timeout, void **view);
/** Ends the view. */
PAWL_API pawl_status pawl_buffer_unmap(pawl_buffer buffer);

#endif
