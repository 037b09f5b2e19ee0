/* What a pass uses. That keeps it alive, zeroed and ordered. */
#ifndef PAWL_CORE_USES_H
#define PAWL_CORE_USES_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

/* An entry of a frame's `listed` is an object's number, how the pass uses it, and the pass's stamp. Objects may share
 * an entry, so one can be listed again. */
enum { LISTED_ACCESS_SHIFT = 25, LISTED_STAMP_SHIFT = 37 };
#define LISTED_ACCESSES (bit(LISTED_STAMP_SHIFT) - bit(LISTED_ACCESS_SHIFT))
_Static_assert(POOL_COUNT *PAWL_MAX_OBJECTS <= 1 << LISTED_ACCESS_SHIFT, "numbers fit");
_Static_assert(ACCESS_COPY_WRITE < 1 << (LISTED_STAMP_SHIFT - LISTED_ACCESS_SHIFT), "accesses fit");

static ALWAYS_INLINE bool is_listed(const struct frame *f, const struct object *object, uint32_t access) {
    const uint64_t wanted = (uint64_t)access << LISTED_ACCESS_SHIFT;
    const uint64_t entry = f->memory.listed[object->number & f->memory.listed_mask];
    return (entry & (~LISTED_ACCESSES | wanted)) == (f->memory.stamp | wanted | object->number);
}

/* For a pass that opens. False when the heap has no room. */
bool begin_uses(struct frame *f);
/* Adds to the open pass's uses, which keeps the object until the frame ends. The caller fills in the rest. NULL when
 * the heap has no room. */
struct use *add_use(struct frame *f, struct object *object, uint32_t access);
pawl_status list_use(const char *call, struct frame *f, struct use use);
struct use texture_use(struct texture *t, uint32_t access);
pawl_status list_texture(const char *call, struct frame *f, struct texture *t, uint32_t access);
pawl_status list_buffer(const char *call, struct frame *f, struct buffer *b, uint32_t access, uint64_t offset,
                        uint64_t size);

/* For what is neither buffer nor texture. */
static inline pawl_status use_object(const char *call, struct frame *f, struct object *object) {
    CHECK_MEMORY(call, f, LIKELY(is_listed(f, object, 0)) || add_use(f, object, 0));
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
