/* Gives each transient a buffer or texture. Only equal descriptions share one, so a shader sees the same size and
 * bounds as it would without sharing. */
#include "kit/graph.h"

#include <stdio.h>
#include <string.h>

/* All that two transients must agree on. */
struct shape {
    uint64_t parts[9];
};

static struct shape shape_of(const struct resource *r) {
    if (!r->is_texture) return (struct shape){{0, r->buffer.usage, r->buffer.size}};
    const pawl_texture_desc *t = &r->texture;
    return (struct shape){{1, t->usage, t->kind, t->format, t->width, t->height, t->depth, t->levels, t->samples}};
}

static uint64_t bytes_of(const struct resource *r) {
    return r->is_texture ? texture_bytes(&r->texture) : r->buffer.size;
}

/* A list, through `next_free`, of the allocations of one shape that no living transient has. */
struct free_list {
    struct shape shape;
    uint32_t first;
};

struct free_lists {
    struct map by_shape;
    struct free_list *items;
};

static uint32_t *free_list_of(struct free_lists *lists, const struct resource *r) {
    const struct shape shape = shape_of(r);
    const uint64_t key = hash_bytes(0, &shape, sizeof shape);
    MAP_MATCHES(entry, &lists->by_shape, key) {
        struct free_list *list = entry->pointer;
        if (memcmp(&list->shape, &shape, sizeof shape) == 0) return &list->first;
    }
    struct free_list *list = &lists->items[lists->by_shape.count];
    *list = (struct free_list){shape, NO_INDEX};
    map_add(&lists->by_shape, (struct map_entry){key, .pointer = list});
    return &list->first;
}

static void take_allocation(struct graph *g, struct free_lists *lists, uint32_t resource) {
    struct resource *r = &g->resources.items[resource];
    uint32_t *first_free = free_list_of(lists, r);
    if (*first_free == NO_INDEX) {
        *first_free = (uint32_t)g->allocations.count;
        g->allocations.items[g->allocations.count++] = (struct allocation){.resource = resource, .next_free = NO_INDEX};
    }
    r->allocation = *first_free;
    *first_free = g->allocations.items[r->allocation].next_free;
    g->allocations.items[r->allocation].users++;
}

static void return_allocation(struct graph *g, struct free_lists *lists, const struct resource *r) {
    uint32_t *first_free = free_list_of(lists, r);
    g->allocations.items[r->allocation].next_free = *first_free;
    *first_free = r->allocation;
}

static void find_lives(struct graph *g) {
    VEC_EACH(index, g->order) {
        const struct node *node = &g->nodes.items[*index];
        EACH_USE(use, node) {
            struct resource *r = &g->resources.items[use->resource];
            if (r->first == NO_INDEX) r->first = node->position;
            if (r->last == NO_INDEX && !r->is_import) g->info.transients++;
            r->last = node->position;
        }
    }
}

/* A node may name a resource several times, and must return its allocation only once. */
static bool is_first_use(const struct node *node, const struct use *use) {
    const struct use *first = node->uses;
    while (first->resource != use->resource) first++;
    return first == use;
}

static void discard_target(pawl_render_desc *pass, const struct use *use) {
    if (use->role == ROLE_COLOR) pass->colors[use->slot].store = PAWL_STORE_DISCARD;
    if (use->role == ROLE_DEPTH) pass->depth.store = pass->depth.stencil_store = PAWL_STORE_DISCARD;
}

/* A node takes all its allocations before it returns any, so that two of its resources never share one. */
static void plan_node(struct graph *g, struct free_lists *lists, struct node *node) {
    EACH_USE(use, node) {
        const struct resource *r = &g->resources.items[use->resource];
        if (r->is_import || r->allocation != NO_INDEX) continue;
        take_allocation(g, lists, use->resource);
        use->discards = !use->replaces;
    }
    EACH_USE(use, node) {
        const struct resource *r = &g->resources.items[use->resource];
        if (r->is_import || r->last != node->position) continue;
        if (node->pass && r->texture.kind != PAWL_TEXTURE_3D) discard_target(node->pass, use);
        if (is_first_use(node, use)) return_allocation(g, lists, r);
    }
}

static bool plan(struct graph *g) {
    size_t count = g->info.transients;
    struct free_lists lists = {.items = mem_alloc(&g->heap, count, sizeof *lists.items)};
    bool has_room =
        lists.items && map_reserve(&g->heap, &lists.by_shape, count) && vec_reserve(&g->heap, &g->allocations, count);
    for (size_t i = 0; has_room && i < g->order.count; i++) plan_node(g, &lists, &g->nodes.items[g->order.items[i]]);
    map_free(&g->heap, &lists.by_shape);
    mem_free(&g->heap, lists.items);
    return has_room;
}

static pawl_status make_allocation(struct graph *g, struct allocation *allocation) {
    struct resource r = g->resources.items[allocation->resource];
    char label[PAWL_MAX_LABEL + 32];
    snprintf(label, sizeof label, "%s%s", r.label, allocation->users > 1 ? " (or a later transient)" : "");
    if (r.is_texture) r.texture.label = label;
    else r.buffer.label = label;
    allocation->handle =
        r.is_texture ? pawl_texture_create(g->device, &r.texture).id : pawl_buffer_create(g->device, &r.buffer).id;
    PASS_ON(kit_made(allocation->handle));
    g->info.allocations++;
    g->info.bytes += bytes_of(&r);
    g->info.saved_bytes += bytes_of(&r) * (allocation->users - 1);
    return PAWL_OK;
}

static void note_handle(struct graph *g, uint64_t handle, uint32_t resource) {
    if (handle && !map_find(&g->known, handle, NULL))
        map_add(&g->known, (struct map_entry){handle, .pointer = &g->resources.items[resource]});
}

pawl_status graph_share(const char *call, struct graph *g) {
    find_lives(g);
    if (!plan(g) || !map_reserve(&g->heap, &g->known, g->allocations.count + 2 * g->imports.count))
        return kit_no_memory(call, NO_FRAME);
    VEC_EACH(allocation, g->allocations) PASS_ON(make_allocation(g, allocation));
    for (uint32_t i = 0; i < g->resources.count; i++) {
        struct resource *r = &g->resources.items[i];
        if (r->allocation != NO_INDEX)
            r->bound = r->bound_origin = r->handle = g->allocations.items[r->allocation].handle;
        note_handle(g, r->handle, i);
        note_handle(g, r->handle_origin, i);
    }
    return PAWL_OK;
}
