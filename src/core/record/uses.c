#include "core/record/uses.h"

#include "core/base/lock.h"
#include "core/base/recorders.h"
#include "core/record/commands.h"
#include "core/record/conflicts.h"

#include <string.h>

enum { MAX_TARGET_CLAIMS = 2 * (PAWL_MAX_COLOR_TARGETS + 2) };

enum { FEWEST_LISTED = 64, MOST_LISTED = 1 << 20 };

static COLD bool grow_listed(struct frame *f, uint32_t length) {
    struct frame_memory *m = &f->memory;
    uint64_t *listed = mem_alloc(heap_of(f), length, sizeof *listed);
    if (!listed) return false;
    for (uint32_t i = 0; m->listed && i <= m->listed_mask; i++)
        if (m->listed[i]) listed[m->listed[i] & (length - 1)] = m->listed[i];
    mem_free(heap_of(f), m->listed);
    m->listed = listed;
    m->listed_mask = length - 1;
    return true;
}

bool begin_uses(struct frame *f) {
    struct frame_memory *m = &f->memory;
    if (UNLIKELY(!m->listed) && !grow_listed(f, FEWEST_LISTED)) return false;
    m->stamp += bit(LISTED_STAMP_SHIFT);
    if (UNLIKELY(!m->stamp)) {
        memset(m->listed, 0, (m->listed_mask + 1) * sizeof *m->listed);
        m->stamp = bit(LISTED_STAMP_SHIFT);
    }
    return true;
}

/* The cache grows with the uses, so objects that keep displacing each other soon have entries of their own. */
static NOINLINE bool make_room_for_use(struct frame *f) {
    struct frame_memory *m = &f->memory;
    if (!f->head.has_unheld) note_unheld_uses(f);
    if (!vec_reserve(heap_of(f), &m->uses, 1)) return false;
    const uint32_t length = (uint32_t)MIN(bit(highest_bit(m->uses.capacity) + 1), MOST_LISTED);
    return length <= m->listed_mask + 1 || grow_listed(f, length);
}

struct use *add_use(struct frame *f, struct object *object, uint32_t access) {
    struct frame_memory *m = &f->memory;
    if (UNLIKELY(m->uses.count == m->uses.capacity || !f->head.has_unheld) && !make_room_for_use(f)) return NULL;
    struct use *use = &m->uses.items[m->uses.count++];
    prefetch_ahead(use);
    *use = (struct use){.object = object, .access = (uint16_t)access};
    uint64_t *entry = &m->listed[object->number & m->listed_mask];
    const uint64_t key = m->stamp | object->number;
    *entry = ((*entry & ~LISTED_ACCESSES) == key ? *entry : key) | (uint64_t)access << LISTED_ACCESS_SHIFT;
    return use;
}

static pawl_status check_borrowed_use(const char *call, struct frame *f, const struct use *use) {
    LOCKED(pawl_status, device_of(f)->id, check_borrowed_use(call, f, use));
    struct texture *t = (struct texture *)use->object;
    if (f->head.role == FRAME_INTERNAL) return PAWL_OK;
    CHECK(call, f, t->borrower == root_frame(f), SURFACE_BORROWED,
          "the texture of surface \"%s\" cannot be used in %s.", label_of(t),
          f->head.role == FRAME_BUNDLE ? "a bundle" : "another frame");
    CHECK(call, f, t->written || use->overwrites || use->access != ACCESS_COLOR_TARGET, SURFACE_KEEP,
          "pass \"%s\" loads the texture of surface \"%s\" with KEEP, but this frame has not written it.", pass_name(f),
          label_of(t));
    if (use->access & ACCESS_WRITES) t->written = true;
    return PAWL_OK;
}

pawl_status list_use(const char *call, struct frame *f, struct use use) {
    if (use.is_texture && UNLIKELY(((struct texture *)use.object)->of_surface)) TRY(check_borrowed_use(call, f, &use));
    struct use *room = add_use(f, use.object, use.access);
    CHECK_MEMORY(call, f, room);
    *room = use;
    return PAWL_OK;
}

static void describe_texture(struct use *use, const struct texture *t) {
    use->texture = t->root->native;
    use->is_texture = true;
    use->aspects = (uint8_t)t->aspect;
    use->level = (uint8_t)t->level;
    use->levels = (uint8_t)t->desc.levels;
    use->layer = t->layer;
    use->layers = layer_count(t);
}

struct use texture_use(struct texture *t, uint32_t access) {
    struct use use = {.object = &t->object, .access = (uint16_t)access};
    describe_texture(&use, t);
    return use;
}

struct claim texture_claim(const struct use *use) {
    const struct texture *t = (const struct texture *)use->object;
    const uint32_t levels = ((1u << use->levels) - 1) << use->level;
    return (struct claim){&t->root->object, use->layer, use->layer + use->layers,
                          use->aspects == ASPECT_STENCIL ? levels << MAX_LEVELS : levels, use->access};
}

static pawl_status add_claim(const char *call, struct frame *f, struct claim claim) {
    struct claim *room = vec_push(heap_of(f), &f->memory.claims);
    CHECK_MEMORY(call, f, room);
    *room = claim;
    return PAWL_OK;
}

static bool is_target(const struct frame *f, const struct texture *root) {
    for (size_t i = 0; i < f->target_claims; i++)
        if (f->memory.claims.items[i].object == &root->object) return true;
    return false;
}

pawl_status list_texture(const char *call, struct frame *f, struct texture *t, uint32_t access) {
    struct use *use = add_use(f, &t->object, access);
    CHECK_MEMORY(call, f, use);
    describe_texture(use, t);
    if (UNLIKELY(t->of_surface)) TRY(check_borrowed_use(call, f, use));
    const pawl_texture_usage usage = t->root->desc.usage;
    if (usage & PAWL_TEXTURE_TARGET && is_target(f, t->root)) {
        struct claim claims[MAX_TARGET_CLAIMS + 1];
        memcpy(claims, f->memory.claims.items, f->target_claims * sizeof *claims);
        claims[f->target_claims] = texture_claim(use);
        TRY(check_claims(call, f, claims, f->target_claims + 1, false));
    }
    return f->takes & IN_DRAWS && usage & PAWL_TEXTURE_STORAGE ? add_claim(call, f, texture_claim(use)) : PAWL_OK;
}

pawl_status list_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access, uint64_t offset,
                        uint64_t size) {
    if (f->takes & IN_DRAWS && b->usage & PAWL_BUFFER_STORAGE)
        TRY(add_claim(call, f, (struct claim){&b->object, offset, offset + size, 1, access}));
    if (is_listed(f, &b->object, access)) return PAWL_OK;
    struct use *use = add_use(f, &b->object, access);
    CHECK_MEMORY(call, f, use);
    use->buffer = b->native;
    return PAWL_OK;
}
