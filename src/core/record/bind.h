/* Binds. These run once or more for every draw: the hot path decides, and the cold path explains. */
#ifndef PAWL_CORE_BIND_H
#define PAWL_CORE_BIND_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

/* Leaves the pass with no pipeline. */
void unbind_pipeline(struct frame *f);

#define CHECK_PIPELINE(call, f) \
    CHECK(call, f, (f)->pipeline, BIND_NO_PIPELINE, "pass \"%s\" has no pipeline.", pass_name(f))
/* Says why the slot takes no `given`. PAWL_OK for one that the shader declares and never uses. */
COLD pawl_status explain_slot(const char *call, struct frame *f, uint32_t slot, const char *given);
COLD pawl_status report_filtering(const char *call, struct frame *f, const struct texture *t, const struct sampler *s);

static inline struct slot *find_slot(const struct frame *f, uint32_t number) {
    for (size_t i = 0; i < f->memory.slots.count; i++)
        if (f->memory.slots.items[i].number == number) return &f->memory.slots.items[i];
    return NULL;
}

/* Of the bound pipeline. NULL if it has none there, or none is bound. */
static ALWAYS_INLINE const struct element *element_at(const struct frame *f, uint32_t number) {
    return LIKELY(f->pipeline) ? find_element(f->pipeline, number) : NULL;
}

static ALWAYS_INLINE bool same_range(struct buffer_range a, struct buffer_range b) {
    return a.buffer == b.buffer && a.offset == b.offset && a.size == b.size;
}

#endif
