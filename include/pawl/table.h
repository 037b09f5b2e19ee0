/** @file
 * Drawing driven by the GPU: tables of resources, counts of draws in buffers, and buffers' addresses.
 *
 * A table stands behind an unsized array in a shader, and needs PAWL_FEATURE_TABLES.
 *
 *     #extension GL_EXT_nonuniform_qualifier : require
 *     layout(binding = 1) uniform sampler2D textures[];
 *     ...
 *     color = texture(textures[nonuniformEXT(material)], uv);
 *
 * Entries may be set at any time. A frame sees them as they are at its submit, whatever is set afterwards. Empty
 * entries, and indices past the last, read as zeros. Shaders only read a table's members, and a pass that binds a table
 * may not write them in another way; the submit refuses that. */
#ifndef PAWL_TABLE_H
#define PAWL_TABLE_H

#include <pawl/pass.h>
#include <pawl/texture.h>

PAWL_HANDLE(pawl_table); /**< An array of textures, samplers or storage buffers. */

/** Bounds on tables, the same on every device that has them. */
enum {
    PAWL_MAX_TABLE_ENTRIES = 120000, /**< Entries of one table. */
    PAWL_MAX_TABLES = 4,             /**< Tables of one pipeline. */
};

/** What a table holds. */
typedef enum pawl_table_type {
    PAWL_TABLE_TEXTURES,          /**< Each with a sampler, for `sampler2D[]` and its like. */
    PAWL_TABLE_SEPARATE_TEXTURES, /**< For `texture2D[]`. Floats must be filterable, and integers are only fetched. */
    PAWL_TABLE_SAMPLERS,          /**< For `sampler[]`. An empty entry clamps and is linear. */
    PAWL_TABLE_BUFFERS,           /**< For an array of storage blocks. */
    PAWL_32_BITS(PAWL_TABLE_TYPE)
} pawl_table_type;

/** How shaders read a table's textures, or use its samplers. */
typedef enum pawl_table_texels {
    PAWL_TEXELS_FLOAT,    /**< As floats. */
    PAWL_TEXELS_SINT,     /**< As signed integers. */
    PAWL_TEXELS_UINT,     /**< As unsigned integers. */
    PAWL_TEXELS_COMPARED, /**< By comparing depths, as `sampler2DShadow` does. */
    PAWL_32_BITS(PAWL_TEXELS)
} pawl_table_texels;

/** A table. */
typedef struct pawl_table_desc {
    const char *label;        /**< For messages. */
    pawl_table_type type;     /**< What it holds. */
    uint32_t count;           /**< Of entries: 1 to PAWL_MAX_TABLE_ENTRIES. */
    pawl_texture_kind kind;   /**< Of all its textures, which have one sample. */
    pawl_table_texels texels; /**< How they are read. */
    uint64_t reserved[2];     /**< Zeros: room to grow. */
} pawl_table_desc;

/** Makes a table whose entries are all empty. */
PAWL_API pawl_table pawl_table_create(pawl_device device, const pawl_table_desc *desc);
/** Ends the handle. The table keeps its members alive, and recorded work keeps the table. */
PAWL_API pawl_status pawl_table_destroy(PAWL_ENDED pawl_table table);
/** Sets an entry to a SAMPLED texture or view. `sampler` is as in pawl_bind_texture. */
PAWL_API pawl_status pawl_table_set_texture(pawl_table table, uint32_t index, pawl_texture texture,
                                            PAWL_NULLABLE pawl_sampler sampler);
/** Sets an entry to a sampler. */
PAWL_API pawl_status pawl_table_set_sampler(pawl_table table, uint32_t index, pawl_sampler sampler);
/** Sets an entry to a range of a STORAGE buffer, aligned as for pawl_bind_buffer. */
PAWL_API pawl_status pawl_table_set_buffer(pawl_table table, uint32_t index, pawl_buffer buffer, uint64_t offset,
                                           uint64_t size);
/** Empties an entry. */
PAWL_API pawl_status pawl_table_clear(pawl_table table, uint32_t index);
/** Binds a table, at the same cost whatever its size. Binding a pipeline clears tables, as it does textures. */
PAWL_API pawl_status pawl_bind_table(pawl_pass pass, uint32_t slot, pawl_table table);

/** As pawl_draw_indirect, for as many draws as a uint32_t in the INDIRECT buffer `count` says, and at most `max_draws`.
 * `count_offset` is a multiple of 4. It needs PAWL_FEATURE_INDIRECT_COUNT. */
PAWL_API pawl_status pawl_draw_indirect_count(pawl_pass pass, pawl_buffer buffer, uint64_t offset, uint32_t max_draws,
                                              pawl_buffer count, uint64_t count_offset);
/** The same, from pawl_draw_indexed_args. */
PAWL_API pawl_status pawl_draw_indexed_indirect_count(pawl_pass pass, pawl_buffer buffer, uint64_t offset,
                                                      uint32_t max_draws, pawl_buffer count, uint64_t count_offset);

/** The address of a STORAGE buffer's first byte, for a shader's buffer references. It is a multiple of 16, and holds
 * for the buffer's life. 0 on failure. Only a device that asks for PAWL_FEATURE_BUFFER_ADDRESSES has that feature,
 * since nothing checks what a shader does with an address. */
PAWL_API uint64_t pawl_buffer_address(pawl_buffer buffer);
/** Declares that the pass's shaders may read all of a buffer through its address, or write it too. That keeps it alive,
 * zeroed and ordered, as a bind does. They must reach nothing that is not declared. */
PAWL_API pawl_status pawl_declare_buffer(pawl_pass pass, pawl_buffer buffer, bool writes);

#endif
