/* A graph's state: graph.c declares it, graph_order.c and graph_share.c plan it, and graph_encode.c records it. */
#ifndef PAWL_KIT_GRAPH_H
#define PAWL_KIT_GRAPH_H

#include "kit/kit.h"
#include "util/map.h"
#include "util/text.h"

#define NO_INDEX UINT32_MAX

struct resource {
    const char *label;
    bool is_texture, is_import;
    union { /* with the defaults filled in */
        pawl_buffer_desc buffer;
        pawl_texture_desc texture;
    };
    uint64_t handle; /* the import's own or the transient's allocation; 0 if there is none */
    uint64_t bound;  /* what it stands for in the latest encoding */
    /* pawl_texture_origin of those two, or for a buffer the same handles. Kept since a callback may end a view. */
    uint64_t handle_origin, bound_origin;
    uint32_t last_writer; /* a node */
    uint32_t first, last; /* the positions of the nodes that use it first and last; NO_INDEX if none remains */
    uint32_t allocation;
    uint32_t next_overridden;
    bool is_overridden;
};

/* Where a node names a resource. */
enum role { ROLE_READ, ROLE_WRITE, ROLE_COLOR, ROLE_RESOLVE, ROLE_DEPTH, ROLE_DEPTH_RESOLVE };

struct use {
    uint32_t resource;
    uint8_t role, slot;
    bool reads, writes;
    bool replaces; /* it is certain to write every texel, so nothing that was there matters */
    bool discards; /* a transient's life begins here, and must not show what its allocation held before */
};

enum node_kind { NODE_RENDER, NODE_COMPUTE, NODE_COPY };

struct node {
    const char *label;
    enum node_kind kind;
    pawl_node_fn *record;
    void *user;
    struct use *uses;
    uint32_t use_count;
    uint32_t position;      /* NO_INDEX: dropped */
    pawl_render_desc *pass; /* of a render node; each encoding fills in the textures */
    bool keep, reads_outside;
    bool is_own; /* the kit records it, with working memory that is no resource of the graph */
};

struct allocation {
    uint32_t resource;  /* the first transient that uses it */
    uint32_t next_free; /* in the free list of its shape */
    uint32_t users;
    uint64_t handle;
};

struct graph {
    pawl_device device;
    pawl_allocator heap;
    uint64_t serial;    /* tells its resources from those of other graphs */
    pawl_status status; /* what spoiled it */
    char cause[640];    /* the message and rule of that error */
    bool is_compiled;
    struct arena arena; /* labels, uses and passes */
    VEC(struct resource) resources;
    VEC(struct node) nodes;

    VEC(uint32_t) order;   /* the nodes that are not dropped, as they are recorded */
    VEC(uint32_t) imports; /* indices into `resources` */
    VEC(struct allocation) allocations;
    struct map known; /* from the handles of allocations and imports, and their origins, to resources */
    pawl_graph_info info;

    uint32_t last_overridden; /* in the latest encoding: a list through `next_overridden` */
    pawl_frame encoding;      /* while a callback may be running */
    const uint32_t *encoder;  /* `graph_encodings` of the thread that records it */
    struct text dot;
    char label[PAWL_MAX_LABEL + 1];
};

extern const pawl_class graph_class;
/* How many encodings this thread is in. Its address tells threads apart. */
extern _Thread_local uint32_t graph_encodings;

/* NO_INDEX for what is not one of this graph's. */
uint32_t graph_resource_index(const struct graph *g, pawl_resource resource);
pawl_status graph_check_compiled(const char *call, pawl_frame frame, const struct graph *g);
/* Spoils `frame`, or if that is none, the one that this thread is encoding. */
pawl_status graph_check_idle(const char *call, pawl_frame frame, const struct graph *g);

/* Enters a graph that can still be changed. Otherwise `*entered` stays as it is. */
pawl_status graph_begin_change(const char *call, pawl_graph graph, struct graph **entered);
/* Leaves the graph. A failure spoils it, and is named again by any frame that it is encoded into. */
pawl_status graph_end_change(pawl_graph graph, struct graph *g, pawl_status status);
/* Between those two, adds a compute node of the kit's own. Its callback gets a copy of the bytes at `user`. */
pawl_status graph_push_own_node(const char *call, struct graph *g, pawl_node_desc desc, const void *user, size_t size);

/* Fills in `order` and each node's position. */
pawl_status graph_order(const char *call, struct graph *g);
/* Works out the lives of the resources, and makes the allocations. */
pawl_status graph_share(const char *call, struct graph *g);

#define EACH_USE(use, node) for (struct use *use = (node)->uses; use != (node)->uses + (node)->use_count; use++)

#endif
