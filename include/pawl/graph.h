/** @file
 * Command graphs: passes that are declared with what they read and write, compiled once and encoded many times.
 *
 * The writers of one resource run in the order that they were added. A reader sees what the writers added before it
 * left. If there are none, it sees an import as it was before the graph, and a transient as its last writer leaves it.
 * Every transient starts each encoding as zeros. A node is dropped unless it writes an import, has `keep` set, or
 * writes something that a remaining node sees.
 *
 * A graph's first error before or in pawl_graph_compile spoils it: later declarations and the compile return that
 * status, or none, and report nothing more. So one check, of the compile, is enough.
 *
 * On a shared device any thread may use a graph. It is encoded into one frame at a time. */
#ifndef PAWL_GRAPH_H
#define PAWL_GRAPH_H

#include <pawl/buffer.h>
#include <pawl/readback.h>
#include <pawl/texture.h>

PAWL_HANDLE(pawl_graph);    /**< Nodes and resources, and once compiled, the plan for recording them. */
PAWL_HANDLE(pawl_resource); /**< A buffer or texture as one graph knows it. It ends with the graph. */

/** Bounds of a graph. */
enum {
    PAWL_MAX_NODE_USES = 32,        /**< The length of a node's `reads`, and of its `writes`. */
    PAWL_MAX_GRAPH_ITEMS = 1 << 20, /**< Nodes of a graph, and resources of a graph. */
};

/** Makes an empty graph. */
PAWL_API pawl_graph pawl_graph_create(pawl_device device, const char *label);
/** Ends the handle and destroys the transients. Refused inside one of its own nodes. An encoding on another thread then
 * stops, and spoils its frame. */
PAWL_API pawl_status pawl_graph_destroy(PAWL_ENDED pawl_graph graph);

/** A transient buffer, which the graph makes. It has no `data` and is not mappable. */
PAWL_API pawl_resource pawl_graph_buffer(pawl_graph graph, const pawl_buffer_desc *desc);
/** A transient texture. It has no `data`, and gets PAWL_TEXTURE_TARGET wherever its format and kind allow that. */
PAWL_API pawl_resource pawl_graph_texture(pawl_graph graph, const pawl_texture_desc *desc);
/** Imports a buffer, which stays the caller's. An override is at least as large and has at least its usage. */
PAWL_API pawl_resource pawl_graph_import_buffer(pawl_graph graph, pawl_buffer buffer);
/** Imports a texture. An override has its kind, format, size, levels and samples, and at least its usage. */
PAWL_API pawl_resource pawl_graph_import_texture(pawl_graph graph, pawl_texture texture);
/** An import that each encoding must override, such as with a ticket's buffer. */
PAWL_API pawl_resource pawl_graph_expect_buffer(pawl_graph graph, const pawl_buffer_desc *desc);
/** The same for a texture, such as a surface's. A width or height of 0 accepts any, and a usage of 0 asks for none. */
PAWL_API pawl_resource pawl_graph_expect_texture(pawl_graph graph, const pawl_texture_desc *desc);

/** What a resource stands for in one encoding. The other member is none. */
typedef struct pawl_bound {
    pawl_buffer buffer;   /**< For a buffer. */
    pawl_texture texture; /**< For a texture. */
} pawl_bound;

/** What a node's callback records with. It lasts until the callback returns, as do the handles of transients. */
typedef struct pawl_node_context {
    PAWL_BORROWED pawl_pass pass;          /**< Open, and ended by the graph. */
    PAWL_NULLABLE const void *parameters;  /**< The encoding's. */
    pawl_bound reads[PAWL_MAX_NODE_USES];  /**< The node's `reads`, index for index. */
    pawl_bound writes[PAWL_MAX_NODE_USES]; /**< The node's `writes`, likewise. */
    uint64_t reserved[4];                  /**< Zeros: room to grow. */
} pawl_node_context;

/** Records a node's commands. An error spoils the frame as usual, and ends the encoding. It may split its pass, and
 * returns once the parts have ended. */
typedef void pawl_node_fn(const pawl_node_context *node, void *user);

/** One colour target of a node. It is stored unless it is a transient that no later node uses. */
typedef struct pawl_node_color {
    pawl_resource texture; /**< None: an empty slot. */
    pawl_resource resolve; /**< As in pawl_color_target. */
    uint32_t level;        /**< Of `texture`. */
    uint32_t layer;        /**< Of `texture`. */
    pawl_load load;        /**< PAWL_LOAD_KEEP reads the target too. */
    pawl_color clear;      /**< For PAWL_LOAD_CLEAR. */
    uint64_t reserved[1];  /**< Zeros: room to grow. */
} pawl_node_color;

/** The depth and stencil target of a node, stored likewise. */
typedef struct pawl_node_depth {
    pawl_resource texture;  /**< None: there is none. */
    uint32_t level;         /**< Of `texture`. */
    uint32_t layer;         /**< Of `texture`. */
    pawl_load load;         /**< Depth at the start. */
    float clear;            /**< Usually 1. */
    pawl_load stencil_load; /**< Stencil at the start. */
    uint8_t stencil_clear;  /**< For PAWL_LOAD_CLEAR. */
    bool read_only;         /**< The node reads it and does not write it. */
    bool depth_read_only;   /**< As in pawl_depth_target. */
    bool stencil_read_only; /**< Likewise. */
    pawl_resource resolve;  /**< Likewise. */
    uint64_t reserved[2];   /**< Zeros: room to grow. */
} pawl_node_depth;

/** A node: one pass. A zeroed element of any array is an empty slot. Targets need not be listed again in `writes`. */
typedef struct pawl_node_desc {
    const char *label;                              /**< For its pass, and for messages. */
    pawl_resource reads[PAWL_MAX_NODE_USES];        /**< What it only reads. */
    pawl_resource writes[PAWL_MAX_NODE_USES];       /**< What it writes, in whole or in part, and may read too. */
    pawl_node_color colors[PAWL_MAX_COLOR_TARGETS]; /**< Of a render node, by location. */
    pawl_node_depth depth;                          /**< Of a render node. */
    pawl_node_fn *record;                           /**< NULL: the pass is empty, which still clears and resolves. */
    void *user;                                     /**< Passed to `record`. */
    bool keep;                                      /**< Never drop it, as for an occlusion query. */
    bool reads_outside;   /**< It may also read buffers and textures that are not in the graph, such as meshes. */
    uint32_t layers;      /**< Of a render node, as in pawl_render_desc. */
    uint32_t views;       /**< Likewise. */
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_node_desc;

/** Adds a node that draws. Nodes of all kinds are numbered from 0 in the order that they are added. */
PAWL_API pawl_status pawl_graph_render(pawl_graph graph, const pawl_node_desc *desc);
/** Adds a node that dispatches. */
PAWL_API pawl_status pawl_graph_compute(pawl_graph graph, const pawl_node_desc *desc);
/** Adds a node that writes and copies. */
PAWL_API pawl_status pawl_graph_copy(pawl_graph graph, const pawl_node_desc *desc);

/** Orders and drops nodes, and makes the transients; those with equal descriptions and separate lives share one buffer
 * or texture. Nothing can be added afterwards. */
PAWL_API pawl_status pawl_graph_compile(pawl_graph graph);

/** Stands in for an import during one encoding. */
typedef struct pawl_override {
    pawl_resource resource; /**< The import. */
    pawl_buffer buffer;     /**< For a buffer. */
    pawl_texture texture;   /**< For a texture. */
} pawl_override;

/** What one node cost in one encoding. All 0 for a dropped node. */
typedef struct pawl_node_time {
    uint64_t cpu_ns;      /**< To record it. */
    uint64_t gpu_ns;      /**< To run it: 0 until pawl_graph_gpu_times. */
    uint32_t first_pass;  /**< Its pass, as an index of the frame's pawl_timing. */
    uint32_t passes;      /**< How many timings it has: 1. */
    uint64_t reserved[1]; /**< Zeros: room to grow. */
} pawl_node_time;

/** One encoding. */
typedef struct pawl_encode_desc {
    PAWL_NULLABLE const void *parameters;                        /**< Passed to every node. */
    PAWL_COUNTED(override_count) const pawl_override *overrides; /**< At most one for each import. */
    uint32_t override_count;                                     /**< The length of `overrides`. */
    PAWL_NULLABLE PAWL_COUNTED(time_capacity)
        pawl_node_time *times; /**< NULL; or it gets each node's time, by the node's number. */
    uint32_t time_capacity;    /**< The length of `times`: at least the number of nodes. */
    uint64_t reserved[2];      /**< Zeros: room to grow. */
} pawl_encode_desc;

/** Records the nodes into a frame, between its passes, and allocates nothing. It never submits. Imports and overrides
 * are checked before anything is recorded. Any error spoils the frame and leaves the graph usable. `desc` may be NULL.
 */
PAWL_API pawl_status pawl_graph_encode(pawl_graph graph, pawl_frame frame, PAWL_NULLABLE const pawl_encode_desc *desc);
/** Fills in `gpu_ns` for the times of an encoding, from the timings of its frame. */
PAWL_API pawl_status pawl_graph_gpu_times(PAWL_COUNTED(count) pawl_node_time *times, uint32_t count,
                                          PAWL_COUNTED(timing_count) const pawl_timing *timings, uint32_t timing_count);

/** What compiling came to. Texture bytes are counted as packed texels. */
typedef struct pawl_graph_info {
    uint32_t nodes;       /**< All that were added. */
    uint32_t dropped;     /**< Those that no output needs. */
    uint32_t transients;  /**< That the remaining nodes use. */
    uint32_t allocations; /**< Buffers and textures made for those. */
    uint64_t bytes;       /**< In these allocations. */
    uint64_t saved_bytes; /**< How many more there would be without sharing. */
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_graph_info;

/** One node of a compiled graph. */
typedef struct pawl_node_info {
    const char *label;    /**< It lasts as long as the graph. */
    bool dropped;         /**< No output needs it. */
    uint32_t position;    /**< Its place in the order of recording, from 0. UINT32_MAX if it is dropped. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_node_info;

/** The statistics of a compiled graph. */
PAWL_API pawl_graph_info pawl_graph_describe(pawl_graph graph);
/** Describes a node of a compiled graph, by its number. */
PAWL_API pawl_node_info pawl_graph_node(pawl_graph graph, uint32_t index);
/** The graph in Graphviz's language, compiled or not, or even spoiled. The text lasts until the next such call or the
 * graph's end. NULL after an error. */
PAWL_API PAWL_NULLABLE const char *pawl_graph_dot(pawl_graph graph);

#endif
