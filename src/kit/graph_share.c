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

/* The first allocation of this resource's shape, whose cell is empty if there is none yet. */
static struct cell *find_shape(const struct graph *g, const struct table *shapes, const struct resource *r,
                               uint64_t *key) {
    struct shape shape = shape_of(r);
    for (size_t i = 0; i < COUNT(shape.parts); i++) *key = table_hash(*key + shape.parts[i] + 1);
    for (*key |= 1;; *key += 2) {
        struct cell *cell = table_cell(shapes, *key);
        if (!cell->key) return cell;
        struct shape other = shape_of(&g->resources.items[g->allocations.items[cell->value].resource]);
        if (memcmp(&shape, &other, sizeof shape) == 0) return cell;
    }
}

struct pool {
    struct table shapes;
    uint32_t *family;     /* for each allocation, the first of its shape */
    uint32_t *first_free; /* for each of those firsts, a list through `next_free` */
};

static void take_allocation(struct graph *g, struct pool *pool, uint32_t resource) {
    struct resource *r = &g->resources.items[resource];
    uint64_t key = 0;
    struct cell *cell = find_shape(g, &pool->shapes, r, &key);
    uint32_t fresh = (uint32_t)g->allocations.count;
    if (!cell->key) {
        *cell = (struct cell){.key = key, .value = fresh};
        pool->first_free[fresh] = NO_INDEX;
    }
    uint32_t *first_free = &pool->first_free[cell->value];
    if (*first_free == NO_INDEX) {
        g->allocations.items[g->allocations.count++] = (struct allocation){.resource = resource, .next_free = NO_INDEX};
        pool->family[fresh] = cell->value;
        *first_free = fresh;
    }
    r->allocation = *first_free;
    *first_free = g->allocations.items[r->allocation].next_free;
    g->allocations.items[r->allocation].users++;
}

static void return_allocation(struct graph *g, struct pool *pool, uint32_t allocation) {
    uint32_t *first_free = &pool->first_free[pool->family[allocation]];
    g->allocations.items[allocation].next_free = *first_free;
    *first_free = allocation;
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

/* A node may name a resource several times; its first use speaks for them all. */
static bool is_first_use(const struct node *node, const struct use *use) {
    const struct use *first = node->uses;
    while (first->resource != use->resource) first++;
    return first == use;
}

static void discard_target(pawl_render_desc *pass, const struct use *use) {
    if (use->role == ROLE_COLOR) pass->colors[use->slot].store = PAWL_STORE_DISCARD;
    if (use->role == ROLE_DEPTH) pass->depth.store = pass->depth.stencil_store = PAWL_STORE_DISCARD;
}

/* Lives begin before any ends, so that two resources of one node never share. */
static void plan_node(struct graph *g, struct pool *pool, struct node *node) {
    EACH_USE(use, node) {
        const struct resource *r = &g->resources.items[use->resource];
        if (r->is_import || r->allocation != NO_INDEX) continue;
        take_allocation(g, pool, use->resource);
        if (!use->replaces) use->zeroing = (uint8_t)graph_zeroing(node, r);
        node->zeroings |= use->zeroing;
    }
    EACH_USE(use, node) {
        const struct resource *r = &g->resources.items[use->resource];
        if (r->is_import || r->last != node->position) continue;
        if (node->pass) discard_target(node->pass, use);
        if (is_first_use(node, use)) return_allocation(g, pool, r->allocation);
    }
}

static bool plan(struct graph *g) {
    size_t count = g->info.transients;
    struct pool pool = {.family = mem_alloc(&g->heap, count, sizeof *pool.family),
                        .first_free = mem_alloc(&g->heap, count, sizeof *pool.first_free)};
    bool has_room = pool.family && pool.first_free && table_create(&g->heap, &pool.shapes, count) &&
                    vec_reserve(&g->heap, &g->allocations, count);
    for (size_t i = 0; has_room && i < g->order.count; i++) plan_node(g, &pool, &g->nodes.items[g->order.items[i]]);
    mem_free(&g->heap, pool.shapes.cells);
    mem_free(&g->heap, pool.first_free);
    mem_free(&g->heap, pool.family);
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
    struct cell *cell = handle ? table_cell(&g->known, handle) : NULL;
    if (cell && !cell->key) *cell = (struct cell){.key = handle, .value = resource};
}

pawl_status graph_share(const char *call, struct graph *g) {
    find_lives(g);
    if (!plan(g) || !table_create(&g->heap, &g->known, g->allocations.count + 2 * g->imports.count))
        return kit_no_memory(call, NO_FRAME);
    VEC_EACH(allocation, g->allocations) PASS_ON(make_allocation(g, allocation));

    uint64_t zeros = 0;
    for (uint32_t i = 0; i < g->resources.count; i++) {
        struct resource *r = &g->resources.items[i];
        if (r->allocation != NO_INDEX) {
            r->bound = r->bound_origin = r->handle = g->allocations.items[r->allocation].handle;
            zeros = MAX(zeros, graph_zeros_needed(r));
        }
        note_handle(g, r->handle, i);
        note_handle(g, r->handle_origin, i);
    }
    if (!zeros) return PAWL_OK;
    g->zeros = pawl_buffer_create(g->device, &(pawl_buffer_desc){.label = "zeros", .size = zeros});
    return kit_made(g->zeros.id);
}
