/** @file
 * Picking: which objects were drawn at a point or inside a rectangle.
 *
 * Draws write (object, batch) into an RG32_SINT target, with pawl_pick from `<pawl/pick.glsl>`. Points and rectangles
 * are in pixels from the top left of its first level and layer, and what lies outside it holds nothing. */
#ifndef PAWL_PICK_H
#define PAWL_PICK_H

#include <pawl/graph.h>

PAWL_HANDLE(pawl_picker); /**< The pipeline and working memory for rectangle picks. */

/** One texel of a pick target, and the 8 bytes that a point pick reads. */
typedef struct pawl_pick {
    int32_t object; /**< From 0. Negative: nothing. */
    int32_t batch;  /**< Any number, such as that of the draw. */
} pawl_pick;

/** Describes a pick texture, for pawl_texture_create or pawl_graph_texture. */
PAWL_API pawl_texture_desc pawl_pick_texture_desc(uint32_t width, uint32_t height);
/** A colour target that clears a pick texture to nothing. */
PAWL_API pawl_color_target pawl_pick_target(pawl_texture texture);
/** The same for a graph's node. */
PAWL_API pawl_node_color pawl_pick_node_target(pawl_resource texture);

/** Encodes a reserved ticket, between passes, as the pawl_pick at a point. */
PAWL_API pawl_status pawl_pick_point(pawl_ticket ticket, pawl_frame frame, pawl_texture texture, int32_t x, int32_t y);
/** Copies the pawl_pick at a point into a buffer, in a copy pass such as a graph's. The offset is a multiple of 8. */
PAWL_API pawl_status pawl_pick_copy(pawl_pass pass, pawl_buffer to, uint64_t offset, pawl_texture texture, int32_t x,
                                    int32_t y);
/** True if a point pick's bytes name an object. `pick`, which may be NULL or the bytes themselves, gets it, or -1 and
 * -1. No bytes, as after a failed ticket, are nothing and no error. */
PAWL_API bool pawl_pick_decode(PAWL_COUNTED(size) const void *bytes, size_t size, PAWL_NULLABLE pawl_pick *pick);

/** The most that a picker's capacity may be. */
enum { PAWL_MAX_PICKS = 1 << 20 /**< Objects in one selection. */ };

/** A picker. */
typedef struct pawl_picker_desc {
    const char *label;    /**< For messages, debuggers and timings. */
    uint32_t capacity;    /**< The most objects that one pick returns. 0: 1024. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_picker_desc;

/** The result of a rectangle pick. */
typedef struct pawl_selection {
    PAWL_COUNTED(count)
    const pawl_pick *picks; /**< Each distinct (object, batch) once, in no order. It points into the decoded bytes. */
    uint32_t count;         /**< The length of `picks`. */
    bool overflowed;        /**< There were more than the picker's capacity, and these are some of them. */
    uint64_t reserved[2];   /**< Zeros: room to grow. */
} pawl_selection;

/** Makes a picker. `desc` may be NULL. One serves any number of textures, frames and tickets at once. */
PAWL_API pawl_picker pawl_picker_create(pawl_device device, PAWL_NULLABLE const pawl_picker_desc *desc);
/** Ends the handle. Picks that are recorded still arrive. */
PAWL_API pawl_status pawl_picker_destroy(PAWL_ENDED pawl_picker picker);
/** The bytes of each of its results, and so the size for a ring's slots. */
PAWL_API size_t pawl_picker_size(pawl_picker picker);
/** Encodes a reserved ticket, between passes, as the distinct objects inside a rectangle, reduced on the GPU. */
PAWL_API pawl_status pawl_pick_rect(pawl_ticket ticket, pawl_frame frame, pawl_picker picker, pawl_texture texture,
                                    pawl_rect rect);
/** Decodes a rectangle pick's bytes, which are aligned to 4. No bytes are an empty selection and no error. */
PAWL_API pawl_selection pawl_pick_decode_rect(PAWL_COUNTED(size) const void *bytes, size_t size);

#endif
