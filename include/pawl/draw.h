/** @file
 * Binds, draws and dispatches.
 *
 * Binding a pipeline, even the same one, clears the vertex buffers, textures and samplers. Uniforms, other buffers and
 * indices last until the pass ends. What one render pass or one dispatch writes (by level and layer, or by range) it
 * may not also use in another way.
 *
 * But a dispatch may work in place: it may read storage buffers that overlap one that it writes, unless its shader
 * declares something `restrict`. A byte that it writes then reads as it was, if the invocation that writes it reads it
 * first. Any other read of that byte may give the old value or the new. */
#ifndef PAWL_DRAW_H
#define PAWL_DRAW_H

#include <pawl/pass.h>

/** The width of an index. */
typedef enum pawl_index_type {
    PAWL_INDEX_16, /**< uint16_t */
    PAWL_INDEX_32, /**< uint32_t */
    PAWL_32_BITS(PAWL_INDEX_TYPE)
} pawl_index_type;

/** Pixels, from the top left. */
typedef struct pawl_rect {
    int32_t x;      /**< The left edge. */
    int32_t y;      /**< The top edge. */
    int32_t width;  /**< Not negative. */
    int32_t height; /**< Not negative. */
} pawl_rect;

/** Where clip space lands, in pixels from the top left. It may reach past the target. */
typedef struct pawl_viewport {
    float x;         /**< The left edge. */
    float y;         /**< The top edge. */
    float width;     /**< Above 0. */
    float height;    /**< Above 0. */
    float min_depth; /**< Where depth 0 lands. */
    float max_depth; /**< Where depth 1 lands: from `min_depth` to 1. When both are 0, it is 1; PAWL_ZERO is 0. */
} pawl_viewport;

/** What pawl_draw_indirect reads for each draw. */
typedef struct pawl_draw_args {
    uint32_t vertices;       /**< As in pawl_draw. */
    uint32_t instances;      /**< As in pawl_draw. */
    uint32_t first_vertex;   /**< As in pawl_draw. */
    uint32_t first_instance; /**< 0 without PAWL_FEATURE_INDIRECT_FIRST_INSTANCE. */
} pawl_draw_args;

/** What pawl_draw_indexed_indirect reads for each draw. */
typedef struct pawl_draw_indexed_args {
    uint32_t indices;        /**< As in pawl_draw_indexed. */
    uint32_t instances;      /**< As in pawl_draw_indexed. */
    uint32_t first_index;    /**< As in pawl_draw_indexed. */
    int32_t base_vertex;     /**< As in pawl_draw_indexed. */
    uint32_t first_instance; /**< 0 without PAWL_FEATURE_INDIRECT_FIRST_INSTANCE. */
} pawl_draw_indexed_args;

/** Chooses the pipeline for the draws or dispatches that follow. */
PAWL_API pawl_status pawl_bind_pipeline(pawl_pass pass, pawl_pipeline pipeline);
/** Binds the pipeline's vertex buffer `index`. The offset is a multiple of 4. */
PAWL_API pawl_status pawl_bind_vertices(pawl_pass pass, uint32_t index, pawl_buffer buffer, uint64_t offset);
/** Binds the indices. The offset is a multiple of their size. */
PAWL_API pawl_status pawl_bind_indices(pawl_pass pass, pawl_buffer buffer, uint64_t offset, pawl_index_type type);
/** Binds a uniform or storage buffer. A draw checks it against the block at that slot. With
 * PAWL_FEATURE_EMPTY_RANGES, storage may have a size of 0, at any offset: its length is 0, reads give zeros, and writes
 * go nowhere. */
PAWL_API pawl_status pawl_bind_buffer(pawl_pass pass, uint32_t slot, pawl_buffer buffer, uint64_t offset,
                                      uint64_t size);
/** Binds a sampled or storage texture. `sampler` serves a combined slot; none means one that suits the format: it
 * clamps, is linear where the format filters, and compares LESS_EQUAL where the shader compares. */
PAWL_API pawl_status pawl_bind_texture(pawl_pass pass, uint32_t slot, pawl_texture texture,
                                       PAWL_NULLABLE pawl_sampler sampler);
/** Binds a separate sampler. */
PAWL_API pawl_status pawl_bind_sampler(pawl_pass pass, uint32_t slot, pawl_sampler sampler);

/** Copies the bytes of a uniform or push-constant block, and stands in for a bound buffer. A draw checks that they have
 * their block's size, or that rounded up to 16. If an array ends the block, they may stop after any number of its
 * elements, and the rest read as zeros. */
PAWL_API pawl_status pawl_set_uniforms(pawl_pass pass, uint32_t slot, PAWL_COUNTED(size) const void *data, size_t size);
/** Copies vertices, and stands in for pawl_bind_vertices. */
PAWL_API pawl_status pawl_set_vertices(pawl_pass pass, uint32_t index, PAWL_COUNTED(size) const void *data,
                                       size_t size);
/** Copies indices, and stands in for pawl_bind_indices. */
PAWL_API pawl_status pawl_set_indices(pawl_pass pass, PAWL_COUNTED(size) const void *data, size_t size,
                                      pawl_index_type type);

/** Confines draws to a rectangle, clamped to the target. */
PAWL_API pawl_status pawl_set_scissor(pawl_pass pass, pawl_rect rect);
/** Moves the viewport. */
PAWL_API pawl_status pawl_set_viewport(pawl_pass pass, pawl_viewport viewport);
/** Sets what the stencil test compares and REPLACE writes. It starts at 0. */
PAWL_API pawl_status pawl_set_stencil_reference(pawl_pass pass, uint8_t reference);
/** Sets PAWL_FACTOR_CONSTANT. It starts as zeros. */
PAWL_API pawl_status pawl_set_blend_constant(pawl_pass pass, pawl_color color);

/** Draws. A count of 0 is checked like any other, and then does nothing. */
PAWL_API pawl_status pawl_draw(pawl_pass pass, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
                               uint32_t first_instance);
/** Draws the vertices that the indices name, each plus `base_vertex`. */
PAWL_API pawl_status pawl_draw_indexed(pawl_pass pass, uint32_t indices, uint32_t instances, uint32_t first_index,
                                       int32_t base_vertex, uint32_t first_instance);
/** Draws from `draws` packed pawl_draw_args in a buffer. The offset is a multiple of 4. */
PAWL_API pawl_status pawl_draw_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t draws);
/** The same, from pawl_draw_indexed_args. */
PAWL_API pawl_status pawl_draw_indexed_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t draws);
/** Runs workgroups. Each dispatch sees what the ones before it wrote. */
PAWL_API pawl_status pawl_dispatch(pawl_pass pass, uint32_t x, uint32_t y, uint32_t z);
/** The same, from three uint32_t in a buffer. Counts past the device's limit run nothing. */
PAWL_API pawl_status pawl_dispatch_indirect(pawl_pass pass, pawl_buffer buffer, uint64_t offset);

/** Starts to watch whether any sample of the draws that follow passes the tests. A frame's queries are numbered from
 * 0 in the order that they begin; `index`, which may be NULL, gets this one's. They do not nest. */
PAWL_API pawl_status pawl_occlusion_begin(pawl_pass pass, PAWL_NULLABLE uint32_t *index);
/** Ends the query, in the pass that began it. pawl_read_occlusion has the results. */
PAWL_API pawl_status pawl_occlusion_end(pawl_pass pass);

#endif
