/** @file
 * Sharing buffers, textures and timelines with CUDA, OpenGL, another device or another process, as file descriptors
 * and with no copy. pawl must be built with PAWL_VULKAN, but this header needs none of Vulkan's.
 *
 * Every descriptor is the program's to close, at any time: an export gives a new one, and an import keeps none. What
 * is shared lasts until all its handles, imports and descriptors have ended.
 *
 * Only one side may use a resource at a time, unless all are reading a buffer. Order them with a timeline, or wait for
 * one side's fence before the other submits. Between frames a resource belongs to no queue, and a texture is in the
 * general layout (GL_LAYOUT_GENERAL_EXT). */
#ifndef PAWL_EXTERNAL_H
#define PAWL_EXTERNAL_H

#include <pawl/cxx.h>

PAWL_HANDLE(pawl_timeline); /**< A number that starts at 0 and only rises, which frames wait for and signal. */

/** An opaque file descriptor, and what an importer must know of it. All but `fd` can go to another process as bytes. */
typedef struct pawl_external {
    int fd;                  /**< From an export, it is closed on exec, and is -1 after a failure. */
    uint8_t device_uuid[16]; /**< Of the GPU, as CUDA and OpenGL report it too. The importer's must be the same. */
    uint8_t driver_uuid[16]; /**< Likewise. */
    uint32_t memory_type;    /**< Vulkan's index for the kind of memory. */
    uint64_t size;           /**< Of all the memory, at whose start the resource lies. 0 for a timeline. */
    /** A digest of the description, so that an import with another is refused. For memory that pawl did not export it
     * is 0, and the program answers for the match. */
    uint64_t shape;
    bool dedicated;       /**< For cudaExternalMemoryDedicated and GL_DEDICATED_MEMORY_OBJECT_EXT. */
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_external;

/** Makes a buffer that others can import, and waits for the GPU to zero it. It is not mappable and has no `data`. Needs
 * PAWL_FEATURE_EXTERNAL_FD, as do the next three. */
PAWL_API pawl_buffer pawl_buffer_export(pawl_device device, pawl_external *exported, const pawl_buffer_desc *desc);
/** Makes a buffer over exported memory, from the exporter's description. The label may differ. */
PAWL_API pawl_buffer pawl_buffer_import(pawl_device device, const pawl_external *external,
                                        const pawl_buffer_desc *desc);
/** Like pawl_buffer_export. The texture is tiled optimally, has one sample, is not MEMORYLESS, and is a TARGET if it
 * has depth or stencil. */
PAWL_API pawl_texture pawl_texture_export(pawl_device device, pawl_external *exported, const pawl_texture_desc *desc);
/** Like pawl_buffer_import. */
PAWL_API pawl_texture pawl_texture_import(pawl_device device, const pawl_external *external,
                                          const pawl_texture_desc *desc);

/** Makes a timeline that is not shared, on any Vulkan device. A frame can wait only for a value that a submitted frame
 * signals. `label` may be NULL, here and in the next two. */
PAWL_API pawl_timeline pawl_timeline_create(pawl_device device, const char *label);
/** Makes a timeline that others can import. Needs PAWL_FEATURE_EXTERNAL_TIMELINE, as does the next. */
PAWL_API pawl_timeline pawl_timeline_export(pawl_device device, pawl_external *exported, const char *label);
/** Gives an exported timeline a handle. */
PAWL_API pawl_timeline pawl_timeline_import(pawl_device device, const pawl_external *external, const char *label);
/** Ends the handle. Recorded waits and signals still happen. */
PAWL_API pawl_status pawl_timeline_destroy(PAWL_ENDED pawl_timeline timeline);
/** Waits until the timeline is at `value` or past it, or gives PAWL_PENDING. `reached`, if not NULL, gets where it is.
 */
PAWL_API pawl_status pawl_timeline_wait(pawl_timeline timeline, uint64_t value, uint64_t timeout,
                                        PAWL_NULLABLE uint64_t *reached);

/** Has the GPU wait, before all of the frame, until the timeline reaches `value`. Call it between passes, like the
 * next. Later frames wait too, and so does destroying the device, so the other side must get there. */
PAWL_API pawl_status pawl_frame_wait(pawl_frame frame, pawl_timeline timeline, uint64_t value);
/** Has the GPU raise the timeline to `value` after all of the frame, unless a frame that overtakes this one raises it
 * as far. A frame that is discarded or spoiled neither waits nor signals. */
PAWL_API pawl_status pawl_frame_signal(pawl_frame frame, pawl_timeline timeline, uint64_t value);

/** @cond */
/* clang-format off */
PAWL_BY_REFERENCE(pawl_buffer_export)
PAWL_BY_REFERENCE(pawl_buffer_import)
PAWL_BY_REFERENCE(pawl_texture_export)
PAWL_BY_REFERENCE(pawl_texture_import)
/* clang-format on */
/** @endcond */

#endif
