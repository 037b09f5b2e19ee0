#include "core/record/uses.h"

#include "core/record/commands.h"
#include "core/record/conflicts.h"

#include <string.h>

enum { MAX_TARGET_CLAIMS = 2 * PAWL_MAX_COLOR_TARGETS + 1 };

struct use *add_use(struct frame *f, struct object *object, uint32_t access) {
    struct use *use = vec_push(heap_of(f), &f->memory.uses);
    if (!use) return NULL;
    prefetch_ahead(use);
    *use = (struct use){.object = object, .access = (uint16_t)access};
    object_hold(object);
    object->listed_access = (uint16_t)(access | (object->stamp == f->stamp ? object->listed_access : 0));
    object->stamp = f->stamp;
    return use;
}

static pawl_status check_borrowed_use(const char *call, struct frame *f, const struct use *use) {
    struct texture *t = (struct texture *)use->object;
    if (f->head.role == FRAME_INTERNAL) return PAWL_OK;
    CHECK(call, f, t->borrower == f, SURFACE_BORROWED, "the texture of surface \"%s\" cannot be used in %s.",
          label_of(t), f->head.role == FRAME_BUNDLE ? "a bundle" : "another frame");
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
    return (struct claim){&t->root->object, use->layer, use->layer + use->layers,
                          ((1u << use->levels) - 1) << use->level, use->access};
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
