/** @file
 * Pipelines. */
#ifndef PAWL_PIPELINE_H
#define PAWL_PIPELINE_H

#include <pawl/device.h>
#include <pawl/format.h>
#include <pawl/sampler.h>
#include <pawl/shader.h>

/** How an attribute lies in its buffer. Components that the shader has and the format lacks are 0, or 1 for the fourth.
 */
typedef enum pawl_vertex_format {
    PAWL_VERTEX_NONE,            /**< An empty slot. */
    PAWL_VERTEX_FLOAT,           /**< 4 bytes, read as float. */
    PAWL_VERTEX_FLOAT2,          /**< 8 bytes, read as vec2. */
    PAWL_VERTEX_FLOAT3,          /**< 12 bytes, read as vec3. */
    PAWL_VERTEX_FLOAT4,          /**< 16 bytes, read as vec4. */
    PAWL_VERTEX_UINT,            /**< 4 bytes, read as uint. */
    PAWL_VERTEX_UINT2,           /**< 8 bytes, read as uvec2. */
    PAWL_VERTEX_UINT3,           /**< 12 bytes, read as uvec3. */
    PAWL_VERTEX_UINT4,           /**< 16 bytes, read as uvec4. */
    PAWL_VERTEX_SINT,            /**< 4 bytes, read as int. */
    PAWL_VERTEX_SINT2,           /**< 8 bytes, read as ivec2. */
    PAWL_VERTEX_SINT3,           /**< 12 bytes, read as ivec3. */
    PAWL_VERTEX_SINT4,           /**< 16 bytes, read as ivec4. */
    PAWL_VERTEX_HALF,            /**< 2 bytes, read as float. */
    PAWL_VERTEX_HALF2,           /**< 4 bytes, read as vec2. */
    PAWL_VERTEX_HALF4,           /**< 8 bytes, read as vec4. */
    PAWL_VERTEX_UNORM8,          /**< 1 byte, read as float. */
    PAWL_VERTEX_UNORM8X2,        /**< 2 bytes, read as vec2. */
    PAWL_VERTEX_UNORM8X4,        /**< 4 bytes, read as vec4. */
    PAWL_VERTEX_SNORM8,          /**< 1 byte, read as float. */
    PAWL_VERTEX_SNORM8X2,        /**< 2 bytes, read as vec2. */
    PAWL_VERTEX_SNORM8X4,        /**< 4 bytes, read as vec4. */
    PAWL_VERTEX_UINT8,           /**< 1 byte, read as uint. */
    PAWL_VERTEX_UINT8X2,         /**< 2 bytes, read as uvec2. */
    PAWL_VERTEX_UINT8X4,         /**< 4 bytes, read as uvec4. */
    PAWL_VERTEX_SINT8,           /**< 1 byte, read as int. */
    PAWL_VERTEX_SINT8X2,         /**< 2 bytes, read as ivec2. */
    PAWL_VERTEX_SINT8X4,         /**< 4 bytes, read as ivec4. */
    PAWL_VERTEX_UNORM16,         /**< 2 bytes, read as float. */
    PAWL_VERTEX_UNORM16X2,       /**< 4 bytes, read as vec2. */
    PAWL_VERTEX_UNORM16X4,       /**< 8 bytes, read as vec4. */
    PAWL_VERTEX_SNORM16,         /**< 2 bytes, read as float. */
    PAWL_VERTEX_SNORM16X2,       /**< 4 bytes, read as vec2. */
    PAWL_VERTEX_SNORM16X4,       /**< 8 bytes, read as vec4. */
    PAWL_VERTEX_UINT16,          /**< 2 bytes, read as uint. */
    PAWL_VERTEX_UINT16X2,        /**< 4 bytes, read as uvec2. */
    PAWL_VERTEX_UINT16X4,        /**< 8 bytes, read as uvec4. */
    PAWL_VERTEX_SINT16,          /**< 2 bytes, read as int. */
    PAWL_VERTEX_SINT16X2,        /**< 4 bytes, read as ivec2. */
    PAWL_VERTEX_SINT16X4,        /**< 8 bytes, read as ivec4. */
    PAWL_VERTEX_UNORM8X4_BGRA,   /**< 4 bytes, read as vec4. */
    PAWL_VERTEX_UNORM10_10_10_2, /**< 4 bytes, read as vec4. */
    PAWL_VERTEX_FORMAT_COUNT,    /**< One past the last format. */
    PAWL_32_BITS(PAWL_VERTEX_FORMAT)
} pawl_vertex_format;

/** What vertices make. In a strip, an index with all bits set starts a new one. */
typedef enum pawl_topology {
    PAWL_TRIANGLES,      /**< Three each. */
    PAWL_TRIANGLE_STRIP, /**< One more for each triangle. */
    PAWL_LINES,          /**< Two each, one pixel wide. */
    PAWL_LINE_STRIP,     /**< One more for each line. */
    PAWL_POINTS,         /**< One pixel each, or gl_PointSize across with PAWL_FEATURE_POINT_SIZE. */
    PAWL_32_BITS(PAWL_TOPOLOGY)
} pawl_topology;

/** Which triangles to drop. */
typedef enum pawl_cull {
    PAWL_CULL_NONE,  /**< None. */
    PAWL_CULL_BACK,  /**< Those that face away. */
    PAWL_CULL_FRONT, /**< Those that face the viewer. */
    PAWL_32_BITS(PAWL_CULL)
} pawl_cull;

/** How a new colour meets the target's. */
typedef enum pawl_blend {
    PAWL_BLEND_NONE,          /**< It replaces it. */
    PAWL_BLEND_ALPHA,         /**< A straight colour goes over it; the result is premultiplied. */
    PAWL_BLEND_PREMULTIPLIED, /**< A premultiplied colour goes over it. */
    PAWL_BLEND_ADD,           /**< All four channels are added. */
    PAWL_BLEND_CUSTOM,        /**< As `color` and `alpha` say. */
    PAWL_32_BITS(PAWL_BLEND)
} pawl_blend;

/** What one side of a blend is multiplied by. */
typedef enum pawl_factor {
    PAWL_FACTOR_ZERO,                   /**< 0 */
    PAWL_FACTOR_ONE,                    /**< 1 */
    PAWL_FACTOR_SOURCE,                 /**< The new colour. */
    PAWL_FACTOR_ONE_MINUS_SOURCE,       /**< Its complement. */
    PAWL_FACTOR_SOURCE_ALPHA,           /**< The new alpha. */
    PAWL_FACTOR_ONE_MINUS_SOURCE_ALPHA, /**< Its complement. */
    PAWL_FACTOR_TARGET,                 /**< The stored colour. */
    PAWL_FACTOR_ONE_MINUS_TARGET,       /**< Its complement. */
    PAWL_FACTOR_TARGET_ALPHA,           /**< The stored alpha. */
    PAWL_FACTOR_ONE_MINUS_TARGET_ALPHA, /**< Its complement. */
    PAWL_FACTOR_SOURCE_ALPHA_SATURATED, /**< min(new alpha, 1 - stored alpha), or 1 for alpha itself. */
    PAWL_FACTOR_CONSTANT,               /**< pawl_set_blend_constant's. */
    PAWL_FACTOR_ONE_MINUS_CONSTANT,     /**< Its complement. */
    /** The fragment shader's second colour: a vec4 at location 0 with `index = 1`. It needs
     * PAWL_FEATURE_DUAL_SOURCE_BLEND, and the pipeline can have no other target. */
    PAWL_FACTOR_SECOND,
    PAWL_FACTOR_ONE_MINUS_SECOND,       /**< Its complement. */
    PAWL_FACTOR_SECOND_ALPHA,           /**< The second colour's alpha. */
    PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA, /**< Its complement. */
    PAWL_32_BITS(PAWL_FACTOR)
} pawl_factor;

/** How the two sides of a blend combine. */
typedef enum pawl_blend_op {
    PAWL_BLEND_OP_ADD,              /**< source + target */
    PAWL_BLEND_OP_SUBTRACT,         /**< source - target */
    PAWL_BLEND_OP_REVERSE_SUBTRACT, /**< target - source */
    PAWL_BLEND_OP_MIN,              /**< The smaller, without the factors. */
    PAWL_BLEND_OP_MAX,              /**< The larger, without the factors. */
    PAWL_32_BITS(PAWL_BLEND_OP)
} pawl_blend_op;

/** What happens to a stencil value. */
typedef enum pawl_stencil_op {
    PAWL_STENCIL_KEEP,           /**< Nothing. */
    PAWL_STENCIL_ZERO,           /**< It becomes 0. */
    PAWL_STENCIL_REPLACE,        /**< It becomes the reference. */
    PAWL_STENCIL_INVERT,         /**< Its bits flip. */
    PAWL_STENCIL_INCREMENT,      /**< Up by one, stopping at 255. */
    PAWL_STENCIL_DECREMENT,      /**< Down by one, stopping at 0. */
    PAWL_STENCIL_INCREMENT_WRAP, /**< Up by one, modulo 256. */
    PAWL_STENCIL_DECREMENT_WRAP, /**< Down by one, modulo 256. */
    PAWL_32_BITS(PAWL_STENCIL_OP)
} pawl_stencil_op;

/** Bits for the channels of a colour. */
enum {
    PAWL_CHANNEL_R = 1 << 0, /**< Red. */
    PAWL_CHANNEL_G = 1 << 1, /**< Green. */
    PAWL_CHANNEL_B = 1 << 2, /**< Blue. */
    PAWL_CHANNEL_A = 1 << 3, /**< Alpha. */
    PAWL_CHANNEL_ALL = 0xf,  /**< All four. */
};

/** One vertex input. */
typedef struct pawl_attribute {
    pawl_vertex_format format; /**< NONE: an empty slot. */
    uint32_t buffer;           /**< An index into `buffers`. */
    uint32_t offset;           /**< A multiple of the format's size, or of 4. */
} pawl_attribute;

#define PAWL_ZERO_STRIDE UINT32_MAX /**< A stride: every vertex and instance reads the same bytes. */

/** How to step through one vertex buffer. */
typedef struct pawl_vertex_buffer {
    uint32_t stride;   /**< A multiple of 4, or PAWL_ZERO_STRIDE. 0: up to its last attribute's end, rounded up. */
    bool per_instance; /**< Step once an instance, not once a vertex. */
} pawl_vertex_buffer;

/** Half of a custom blend. */
typedef struct pawl_blend_equation {
    pawl_factor source; /**< For the new value. */
    pawl_factor target; /**< For the stored one. */
    pawl_blend_op op;   /**< How they combine. */
} pawl_blend_equation;

/** One colour target of a pipeline. */
typedef struct pawl_color_state {
    pawl_format format;        /**< NONE: an empty slot. */
    pawl_blend blend;          /**< How to write it. */
    pawl_blend_equation color; /**< For CUSTOM: red, green and blue. */
    pawl_blend_equation alpha; /**< For CUSTOM: alpha. */
    uint32_t masked;           /**< The `PAWL_CHANNEL_*` that are left unwritten. */
    uint32_t reserved[3];      /**< Zeros: room to grow. */
} pawl_color_state;

/** The stencil test for one facing. */
typedef struct pawl_stencil_face {
    pawl_compare compare;       /**< Of the reference with the stored value. NONE: always passes. */
    pawl_stencil_op pass;       /**< When both tests pass. */
    pawl_stencil_op fail;       /**< When the stencil test fails. */
    pawl_stencil_op depth_fail; /**< When only the depth test fails. */
} pawl_stencil_face;

/** The depth and stencil tests. */
typedef struct pawl_depth_state {
    pawl_format format;      /**< NONE: the pass has no depth target. */
    pawl_compare compare;    /**< NONE turns the depth test off, and then `write` is refused. */
    bool write;              /**< Store the depth of what passes. */
    bool clamp;              /**< Clamp depth in place of clipping at the near and far planes. */
    int32_t bias;            /**< Added to the depth of triangles, in steps of the format. */
    float bias_slope;        /**< Times the triangle's slope, added too. */
    float bias_clamp;        /**< A bound on the sum. 0: none. */
    pawl_stencil_face front; /**< For front faces, lines and points. */
    pawl_stencil_face back;  /**< For back faces. */
    uint8_t masked_read;     /**< Stencil bits that the test leaves out. */
    uint8_t masked_write;    /**< Stencil bits that are left unwritten. */
    uint64_t reserved[2];    /**< Zeros: room to grow. */
} pawl_depth_state;

/** The value of a specialisation constant. */
typedef struct pawl_constant {
    uint32_t id;  /**< Its `constant_id`, in any of the stages. */
    double value; /**< It must fit the constant's type; a bool is 0 or 1. */
} pawl_constant;

/** Either `compute`, or `vertex` and the rest. A zeroed element of any array is an empty slot, and the elements after
 * it keep their indices. With no attributes, the vertex shader's inputs lie packed in buffer 0. */
typedef struct pawl_pipeline_desc {
    const char *label;                                   /**< For messages and debuggers. NULL: its last shader's. */
    pawl_shader compute;                                 /**< For a compute pipeline. */
    pawl_shader vertex;                                  /**< For a render pipeline. */
    pawl_shader fragment;                                /**< May be none when no colour is written. */
    pawl_attribute attributes[PAWL_MAX_ATTRIBUTES];      /**< By location. */
    pawl_vertex_buffer buffers[PAWL_MAX_VERTEX_BUFFERS]; /**< By the index that they are bound at. */
    pawl_color_state colors[PAWL_MAX_COLOR_TARGETS];     /**< By location. */
    pawl_depth_state depth;                              /**< Depth and stencil. */
    pawl_topology topology;                              /**< What the vertices make. */
    pawl_cull cull;                                      /**< Which triangles to drop. */
    bool clockwise;                                      /**< Which winding is the front, with y up. */
    uint32_t samples;                                    /**< Of the targets. 0: one. */
    bool alpha_to_coverage; /**< The first colour's alpha decides how many samples it covers. */
    PAWL_COUNTED(constant_count) const pawl_constant *constants; /**< Specialisation constants. */
    uint32_t constant_count;                                     /**< The length of `constants`. */
    /** Check now and compile on another thread. pawl_pipeline_wait tells when it is ready; binding it sooner waits. */
    bool background;
    /** For `compute`, with PAWL_FEATURE_SUBGROUP_SIZE: every subgroup has exactly this many invocations. A power of two
     * within the device's limits, that divides the workgroup's first side. 0: the driver's choice. */
    uint32_t subgroup_size;
    bool wireframe;        /**< With PAWL_FEATURE_WIREFRAME: draw only the edges of triangles. */
    bool conservative;     /**< With PAWL_FEATURE_CONSERVATIVE_RASTER: filled triangles cover every pixel they touch. */
    uint32_t views;        /**< Those of the multiview passes that it draws in. 0: it draws in other passes. */
    uint64_t reserved[16]; /**< Zeros: room to grow. */
} pawl_pipeline_desc;

/** Makes a pipeline, checked against its shaders. */
PAWL_API pawl_pipeline pawl_pipeline_create(pawl_device device, const pawl_pipeline_desc *desc);
/** PAWL_OK once the pipeline is compiled, or the driver's error if that failed. */
PAWL_API pawl_status pawl_pipeline_wait(pawl_pipeline pipeline, uint64_t timeout);
/** Ends the handle. */
PAWL_API pawl_status pawl_pipeline_destroy(PAWL_ENDED pawl_pipeline pipeline);
/** The slot of a variable or block, by its name in the shader. PAWL_SLOT_NONE, and no error, if it has none. */
PAWL_API uint32_t pawl_pipeline_slot(pawl_pipeline pipeline, const char *name);

#endif
