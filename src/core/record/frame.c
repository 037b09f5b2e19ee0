#include "core/record/frame.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"

#include <string.h>

void hold_uses(struct object *object) {
    struct frame *f = (struct frame *)object;
    while (f->held_uses < f->memory.uses.count) object_hold(f->memory.uses.items[f->held_uses++].object);
}

void finish_frame(struct object *object) {
    struct frame *f = (struct frame *)object;
    struct frame_memory *m = &f->memory;
    error_assign(&f->head.error, NULL);
    forget_unheld_uses(f);
    for (size_t i = 0; i < f->held_uses; i++) object_release(m->uses.items[i].object);
    for (struct frame *part; (part = f->head.last_part); object_release(part)) {
        f->head.last_part = part->head.earlier_part;
        part->head.parent = NULL;
    }
    struct chunk *chunks = NULL;
    staging_hand_over(&f->stream, &chunks);
    staging_hand_over(&f->upload, &chunks);
    staging_recycle(object->device, chunks);
    m->cmds.count = m->uses.count = m->passes.count = m->spans.count = m->placements.count = 0;
    m->mappables.count = m->host_reads.count = m->slot_writes.count = m->host_writes.count = 0;
    arena_reset(heap_of(f), &m->arena);
}

void frames_free_kept(struct device *d) {
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame_memory *m = &frame_at(d, i)->memory;
        if (frame_at(d, i)->head.object.holds) continue;
        void *const arrays[] = {m->cmds.items,        m->uses.items,
                                m->slots.items,       m->passes.items,
                                m->claims.items,      m->spans.items,
                                m->placements.items,  (void *)m->mappables.items,
                                m->host_reads.items,  (void *)m->tickets.items,
                                m->slot_writes.items, m->host_writes.items,
                                m->rows.items,        m->listed,
                                m->gathered.items};
        for (size_t j = 0; j < COUNT(arrays); j++) mem_free(&d->heap, arrays[j]);
        vec_free(&d->heap, &m->order);
        arena_free(&d->heap, &m->arena);
        *m = (struct frame_memory){0};
    }
}

pawl_status frame_create(const char *call, struct device *d, enum frame_role role, struct frame **f) {
    TRY(object_create(call, NULL, d, TYPE_FRAME, NULL, f));
    (*f)->head.role = role;
    return PAWL_OK;
}

pawl_status grow_cmds(const char *call, struct frame *f) {
    CHECK_MEMORY(call, f, vec_reserve(heap_of(f), &f->memory.cmds, 1));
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

pawl_status find_any_frame(const char *call, pawl_frame frame, struct frame **f) {
    *f = find_object(TYPE_FRAME, frame.id);
    if (*f && (*f)->head.role != FRAME_BUNDLE) return frame_verdict(*f);
    *f = NULL;
    return BAD_HANDLE(call, NULL, NULL, FRAME, frame);
}

pawl_status check_thread(const char *call, struct frame *f) {
    if (LIKELY(!f->thread) || f->thread == this_thread.id) return PAWL_OK;
    CHECK(call, f, !f->pass_id, FRAME_THREAD, "another thread has pass \"%s\" open.", pass_name(f));
    return FAIL(call, f, FRAME_THREAD, "another thread is submitting the frame.");
}

pawl_status find_frame(const char *call, pawl_frame frame, struct frame **f) {
    TRY(find_any_frame(call, frame, f));
    return check_thread(call, *f);
}

pawl_status find_idle_frame(const char *call, pawl_frame frame, struct frame **f) {
    TRY(find_frame(call, frame, f));
    CHECK(call, *f, !(*f)->takes, FRAME_PASS_OPEN, "pass \"%s\" is still open.", pass_name(*f));
    return PAWL_OK;
}
