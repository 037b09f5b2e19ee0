#include "core/record/frame.h"

#include "core/base/lookup.h"

#include <string.h>

void finish_frame(struct object *object) {
    struct frame *f = (struct frame *)object;
    struct frame_memory *m = &f->memory;
    error_assign(&f->head.error, NULL);
    VEC_EACH(use, m->uses) object_release(use->object);
    struct chunk *chunks = NULL;
    staging_hand_over(&f->stream, &chunks);
    staging_hand_over(&f->upload, &chunks);
    staging_recycle(object->device, chunks);
    m->cmds.count = m->uses.count = m->passes.count = m->spans.count = m->placements.count = 0;
    m->mappables.count = m->host_reads.count = m->slot_writes.count = 0;
    arena_reset(heap_of(f), &m->arena);
}

void frames_free_kept(struct device *d) {
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame_memory *m = &frame_at(d, i)->memory;
        if (frame_at(d, i)->head.object.holds) continue;
        void *const arrays[] = {m->cmds.items,       m->uses.items,
                                m->slots.items,      m->passes.items,
                                m->claims.items,     m->spans.items,
                                m->placements.items, (void *)m->mappables.items,
                                m->host_reads.items, (void *)m->tickets.items,
                                m->slot_writes.items};
        for (size_t j = 0; j < COUNT(arrays); j++) mem_free(&d->heap, arrays[j]);
        arena_free(&d->heap, &m->arena);
        *m = (struct frame_memory){0};
    }
}

pawl_status frame_create(const char *call, struct device *d, enum frame_role role, struct frame **f) {
    TRY(object_create(call, NULL, d, TYPE_FRAME, NULL, f));
    (*f)->head.role = role;
    return PAWL_OK;
}

void *keep_in_frame(struct frame *f, const void *bytes, size_t size) {
    void *kept = arena_alloc(heap_of(f), &f->memory.arena, size);
    return kept ? memcpy(kept, bytes, size) : NULL;
}

pawl_status keep_text(const char *call, struct frame *f, const char *text, const char **kept) {
    const size_t length = text_cut(text, PAWL_MAX_LABEL);
    char *copy = keep_in_frame(f, text, length + 1);
    CHECK_MEMORY(call, f, copy);
    copy[length] = '\0';
    *kept = copy;
    return PAWL_OK;
}

pawl_status find_frame(const char *call, pawl_frame frame, struct frame **f) {
    *f = find_object(TYPE_FRAME, frame.id);
    if (*f && (*f)->head.role == FRAME_PUBLIC) return frame_verdict(*f);
    *f = NULL;
    return BAD_HANDLE(call, NULL, NULL, FRAME, frame);
}

pawl_status find_idle_frame(const char *call, pawl_frame frame, struct frame **f) {
    TRY(find_frame(call, frame, f));
    CHECK(call, *f, !(*f)->takes, FRAME_PASS_OPEN, "pass \"%s\" is still open.", pass_name(*f));
    return PAWL_OK;
}
