/** @file
 * Reflection: what a shader declares, for programs that find their slots and pack their blocks at run time.
 *
 * A name is "" in a module without names, and never NULL. Sizes are those for the defaults of the constants. */
#ifndef PAWL_REFLECT_H
#define PAWL_REFLECT_H

#include <pawl/device.h>
#include <pawl/shader.h>
#include <pawl/texture.h>

/** The part of a pipeline that a shader is for. */
typedef enum pawl_stage {
    PAWL_STAGE_VERTEX,   /**< A vertex shader. */
    PAWL_STAGE_FRAGMENT, /**< A fragment shader. */
    PAWL_STAGE_COMPUTE,  /**< A compute shader. */
    PAWL_32_BITS(PAWL_STAGE)
} pawl_stage;

/** A kind of number. */
typedef enum pawl_scalar {
    PAWL_SCALAR_FLOAT, /**< Floating point. */
    PAWL_SCALAR_SINT,  /**< A signed integer. */
    PAWL_SCALAR_UINT,  /**< An unsigned integer. A bool in a block is one too. */
    PAWL_SCALAR_BOOL,  /**< Only of a constant. */
    PAWL_32_BITS(PAWL_SCALAR)
} pawl_scalar;

/** What a type is made of. */
typedef enum pawl_type_kind {
    PAWL_TYPE_SCALAR, /**< One number. */
    PAWL_TYPE_VECTOR, /**< `count` scalars. */
    PAWL_TYPE_MATRIX, /**< `count` vectors: its columns or, if it is `row_major`, its rows. */
    PAWL_TYPE_ARRAY,  /**< `count` elements; or with a count of 0, as many as the buffer has room for. */
    PAWL_TYPE_STRUCT, /**< `members`. */
    PAWL_32_BITS(PAWL_TYPE)
} pawl_type_kind;

/** One member of a block or struct. */
typedef struct pawl_member_info {
    const char *name;                  /**< As in the shader. */
    uint32_t offset;                   /**< In bytes, from the start of its struct. */
    const struct pawl_type_info *type; /**< What it holds. */
    uint64_t reserved[2];              /**< Zeros: room to grow. */
} pawl_member_info;

/** A type, as it lies in a block. What does not apply to its kind is zero. */
typedef struct pawl_type_info {
    pawl_type_kind kind; /**< What it is made of. */
    pawl_scalar scalar;  /**< Of a scalar. */
    uint64_t size;       /**< Bytes up to the end of its last scalar. An array without a count has none. */
    PAWL_NULLABLE const struct pawl_type_info *element;         /**< Of a vector, matrix or array. */
    uint32_t count;                                             /**< Of those elements. */
    uint32_t stride;                                            /**< Bytes from one of them to the next. */
    const char *name;                                           /**< Of a struct. */
    PAWL_COUNTED(member_count) const pawl_member_info *members; /**< By rising offset. */
    uint32_t member_count;                                      /**< The length of `members`. */
    bool row_major;                                             /**< Of a matrix. */
    uint64_t reserved[2];                                       /**< Zeros: room to grow. */
} pawl_type_info;

/** What a slot takes. */
typedef enum pawl_binding_kind {
    PAWL_BINDING_UNIFORMS,        /**< A uniform or push-constant block: pawl_set_uniforms, or pawl_bind_buffer. */
    PAWL_BINDING_STORAGE_BUFFER,  /**< A storage block or texel buffer: pawl_bind_buffer. */
    PAWL_BINDING_TEXTURE_SAMPLER, /**< pawl_bind_texture, with a sampler. */
    PAWL_BINDING_TEXTURE,         /**< pawl_bind_texture, with none. */
    PAWL_BINDING_SAMPLER,         /**< pawl_bind_sampler. */
    PAWL_BINDING_STORAGE_TEXTURE, /**< pawl_bind_texture, with a STORAGE one. */
    PAWL_32_BITS(PAWL_BINDING)
} pawl_binding_kind;

/** One slot. */
typedef struct pawl_slot_info {
    const char *name;       /**< The variable's, else the block's. pawl_pipeline_slot takes this, and `block->name`. */
    uint32_t slot;          /**< For the calls that bind. */
    pawl_binding_kind kind; /**< What it takes. */
    uint32_t count;         /**< Elements of its array, else 1. For a table, 0. */
    bool used;              /**< The entry point uses it, so it must be bound. */
    bool writes;            /**< The entry point may write it. */
    bool multisampled;      /**< Of a texture. */
    bool compares;          /**< A texture or sampler that takes part in a depth comparison. */
    pawl_texture_kind texture_kind; /**< Of a texture. */
    pawl_scalar scalar;             /**< What a texture's texels are read as. */
    /** Bytes of a block, with the padding of its last matrix or array: what pawl_set_uniforms takes. If an array
     * without a count ends it, the bytes before that, so n elements need `size + n * stride`. */
    uint32_t size;
    uint32_t stride; /**< Bytes for each element of such an array, or each texel of a texel buffer. */
    /** The members of a block; of several at one slot, the first. NULL for all else, and for a texel buffer. */
    PAWL_NULLABLE const pawl_type_info *block;
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_slot_info;

/** One location of an input or output. A matrix, array or block has one for each location that it covers. */
typedef struct pawl_location_info {
    const char *name;     /**< The variable's, or in a block the member's. */
    uint32_t location;    /**< Its number. */
    pawl_scalar scalar;   /**< Of its components. */
    uint32_t components;  /**< From 1 to 4. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_location_info;

/** One specialisation constant. */
typedef struct pawl_constant_info {
    const char *name;     /**< As in the shader. */
    uint32_t id;          /**< For pawl_constant. */
    pawl_scalar scalar;   /**< Its kind. */
    uint32_t bits;        /**< Its width, unless it is a bool. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_constant_info;

/** A shader. One with an array that has no valid length until its constants are set gives only those, its entry point
 * and its stage. */
typedef struct pawl_shader_info {
    const char *entry;                                            /**< The entry point's name. */
    pawl_stage stage;                                             /**< What it is for. */
    uint32_t workgroup[3];                                        /**< Of a compute shader. */
    pawl_features features;                                       /**< That a device must have for it. */
    PAWL_COUNTED(slot_count) const pawl_slot_info *slots;         /**< By rising slot. */
    PAWL_COUNTED(input_count) const pawl_location_info *inputs;   /**< By rising location, without the built-in ones. */
    PAWL_COUNTED(output_count) const pawl_location_info *outputs; /**< Likewise. */
    PAWL_COUNTED(constant_count) const pawl_constant_info *constants; /**< Specialisation constants. */
    uint32_t slot_count;                                              /**< The length of `slots`. */
    uint32_t input_count;                                             /**< The length of `inputs`. */
    uint32_t output_count;                                            /**< The length of `outputs`. */
    uint32_t constant_count;                                          /**< The length of `constants`. */
    uint64_t reserved[8];                                             /**< Zeros: room to grow. */
} pawl_shader_info;

/** Describes a shader. All that this points to lasts as long as the handle. NULL after an error. */
PAWL_API PAWL_NULLABLE const pawl_shader_info *pawl_shader_describe(pawl_shader shader);

#endif
