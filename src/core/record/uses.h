/* What a pass uses. That keeps it alive, zeroed and ordered. */
#ifndef PAWL_CORE_USES_H
#define PAWL_CORE_USES_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

static inline bool is_listed(const struct frame *f, const struct object *object, uint32_t access) {
    return object->stamp == f->stamp && has_all(object->listed_access, access);
}

/* Adds to the open pass's uses, and holds the object until the frame ends. The caller fills in the rest. NULL when the
 * heap has no room. */
struct use *add_use(struct frame *f, struct object *object, uint32_t access);
pawl_status list_use(const char *call, struct frame *f, struct use use);
struct use texture_use(struct texture *t, uint32_t access);
pawl_status list_texture(const char *call, struct frame *f, struct texture *t, uint32_t access);
pawl_status list_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access, uint64_t offset,
                        uint64_t size);

/* For what is neither buffer nor texture. */
static inline pawl_status use_object(const char *call, struct frame *f, struct object *object) {
    CHECK_MEMORY(call, f, LIKELY(object->stamp == f->stamp) || add_use(f, object, 0));
    return PAWL_OK;
}

/* By a shader. */
static inline pawl_status use_texture(const char *call, struct frame *f, struct texture *t, uint32_t access) {
    return LIKELY(is_listed(f, &t->object, access)) ? PAWL_OK : list_texture(call, f, t, access);
}

/* By a draw or dispatch. Only a storage buffer can be written by one, so only there do ranges matter. */
static inline pawl_status use_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access,
                                     uint64_t offset, uint64_t size) {
    if (LIKELY(is_listed(f, &b->object, access) && !(b->usage & PAWL_BUFFER_STORAGE))) return PAWL_OK;
    return list_buffer(call, f, b, access, offset, size);
}

struct claim texture_claim(const struct use *use);

#endif
