/* A frame's life, and its debug groups. */
#include "core/copy.h"
#include "core/interop.h"
#include "core/readback.h"
#include "core/surface.h"

#include <pawl/extend.h>
#include <string.h>

/* Whatever a submit has not taken over is dropped here. */
static void finish_frame(struct object *object) {
    struct frame *f = (struct frame *)object;
    struct frame_memory *m = &f->memory;
    tickets_abandon(f);
    error_assign(&f->error, NULL);
    VEC_EACH(use, m->uses) object_release(use->object);
    struct chunk *chunks = NULL;
    staging_hand_over(&f->stream, &chunks);
    staging_hand_over(&f->upload, &chunks);
    staging_recycle(object->device, chunks);
    m->cmds.count = m->uses.count = m->passes.count = m->spans.count = m->placements.count = 0;
    m->mappables.count = m->relays.count = m->slot_writes.count = 0;
    arena_reset(heap_of(f), &m->arena);
}

void frame_end(struct frame *f) {
    if (this_thread.frame == f) forget_recording();
    f->pass_id = 0;
    surfaces_take_back(f);
    if (f->extras) drop_extras(f);
    object_end(&f->object);
}

static void discard_frame(struct object *object) { frame_end((struct frame *)object); }

const struct object_class frame_class = {
    .size = sizeof(struct frame),
    .kept = sizeof(struct frame) - offsetof(struct frame, memory),
    .end = discard_frame,
    .finish = finish_frame,
};

static struct frame *frame_at(const struct device *d, uint32_t index) {
    return (struct frame *)pool_at(&d->pools[TYPE_FRAME], index);
}

void frames_free_kept(struct device *d) {
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame_memory *m = &frame_at(d, i)->memory;
        if (frame_at(d, i)->object.holds) continue;
        void *const arrays[] = {m->cmds.items,       m->uses.items,
                                m->slots.items,      m->passes.items,
                                m->claims.items,     m->spans.items,
                                m->placements.items, (void *)m->mappables.items,
                                m->relays.items,     (void *)m->tickets.items,
                                m->slot_writes.items};
        for (size_t j = 0; j < COUNT(arrays); j++) mem_free(&d->heap, arrays[j]);
        arena_free(&d->heap, &m->arena);
        *m = (struct frame_memory){0};
    }
}

void frame_spoil(struct frame *f, struct error *error) {
    if (f->role == FRAME_INTERNAL || f->status != PAWL_OK) return;
    if (this_thread.frame == f) forget_recording();
    f->status = error->is.status;
    error_assign(&f->error, error);
}

struct frame *frame_around(const struct device *d, uint64_t id) {
    if ((id_type(id) != TYPE_FRAME && id_type(id) != TYPE_PASS) || id_index(id) >= d->pools[TYPE_FRAME].count)
        return NULL;
    struct frame *f = frame_at(d, id_index(id));
    const uint64_t frame = f->object.id;
    const bool is_its_pass = id_type(id) == TYPE_PASS && id_type(frame) == TYPE_FRAME &&
                             id_generation(id) > id_generation(frame) && id_generation(id) <= f->object.generation;
    return id == frame || is_its_pass ? f : NULL;
}

/* Only the owner may touch the frame, so the error is left for it to find. */
void spoil_from_outside(const char *call, uint64_t id) {
    struct device *d = place_visit(id_place(id));
    if (!d) return;
    bool is_new = frame_around(d, id) != NULL;
    VEC_EACH(intrusion, d->intrusions) is_new &= intrusion->frame != id;
    struct intrusion *added = is_new ? vec_push(&d->heap, &d->intrusions) : NULL;
    if (added) {
        *added = (struct intrusion){id, NULL};
        error_assign(&added->error, this_thread.in_handler
                                        ? error_create(call, RULE_CALLBACK_REENTRY, "an error handler was running.")
                                        : this_thread.error);
        d->has_intrusions = true;
    }
    place_leave(id_place(id));
}

static COLD void take_in_intrusions(struct device *d) {
    (void)place_visit(id_place(d->id));
    VEC_EACH(intrusion, d->intrusions) {
        struct frame *f = frame_around(d, intrusion->frame);
        if (f) frame_spoil(f, intrusion->error);
        error_assign(&intrusion->error, NULL);
    }
    d->intrusions.count = 0;
    d->has_intrusions = false;
    place_leave(id_place(d->id));
}

pawl_status frame_verdict(struct frame *f) {
    if (UNLIKELY(device_of(f)->has_intrusions)) take_in_intrusions(device_of(f));
    if (UNLIKELY(f->error)) error_recall(f->error);
    return f->status;
}

void frames_spoil_all(struct device *d) {
    take_in_intrusions(d);
    struct error *loss = NULL;
    error_assign(&loss, error_create("pawl", RULE_DEVICE_LOST, loss_text(d).text));
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame *f = frame_at(d, i);
        if (!has_handle(&f->object) || f->status != PAWL_OK) continue;
        frame_spoil(f, loss);
        f->loss_unreported = true;
    }
    error_assign(&loss, NULL);
}

void frame_report_loss(const char *call, const struct frame *f) {
    if (f->loss_unreported) (void)explain_loss(call, NULL, device_of(f));
}

void frames_spoil_users(const char *call, const struct buffer *b) {
    const struct device *d = b->object.device;
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count && b->object.holds > 1; i++) {
        struct frame *f = frame_at(d, i);
        VEC_EACH(used, f->memory.mappables) {
            if (*used == b)
                (void)FAIL(call, f, BUFFER_HOST_GONE, "an open frame uses buffer \"%s\", and is now spoiled.",
                           label_of(b));
        }
    }
}

pawl_status frame_create(const char *call, struct device *d, enum frame_role role, struct frame **f) {
    TRY(object_create(call, NULL, d, TYPE_FRAME, NULL, f));
    (*f)->role = role;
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

/* ---- The API ---- */

pawl_status find_frame(const char *call, pawl_frame frame, struct frame **f) {
    *f = find_object(TYPE_FRAME, frame.id);
    if (*f && (*f)->role == FRAME_PUBLIC) return frame_verdict(*f);
    *f = NULL;
    return BAD_HANDLE(call, NULL, NULL, FRAME, frame);
}

pawl_status find_idle_frame(const char *call, pawl_frame frame, struct frame **f) {
    TRY(find_frame(call, frame, f));
    CHECK(call, *f, !(*f)->takes, FRAME_PASS_OPEN, "pass \"%s\" is still open.", pass_name(*f));
    return PAWL_OK;
}

pawl_frame frame_begin(const char *call, pawl_device device) {
    struct device *d = find_device(device);
    if (!d) {
        (void)BAD_HANDLE(call, NULL, NULL, DEVICE, device);
        return (pawl_frame){0};
    }
    timeline_poll(d); /* so that this frame can have the staging of those that are done */
    struct frame *f = NULL;
    if (frame_create(call, d, FRAME_PUBLIC, &f) != PAWL_OK) return (pawl_frame){0};
    const pawl_frame frame = {object_publish(f, PAWL_OK)};
    if (d->lost) (void)explain_loss(call, f, d);
    return frame;
}

pawl_frame pawl_frame_begin(pawl_device device) { return frame_begin(__func__, device); }

pawl_status pawl_frame_discard(pawl_frame frame) { return object_destroy(__func__, TYPE_FRAME, frame.id); }

pawl_status pawl_frame_status(pawl_frame frame) {
    struct frame *f = NULL;
    return find_frame(__func__, frame, &f);
}

/* Spoiled or not. */
static struct frame *asked_frame(const char *call, pawl_frame frame) {
    struct frame *f = NULL;
    (void)find_frame(call, frame, &f);
    return f;
}

pawl_device pawl_frame_device(pawl_frame frame) {
    const struct frame *f = asked_frame(__func__, frame);
    return f ? borrowed_device(device_of(f)) : (pawl_device){0};
}

pawl_status pawl_frame_set_user(pawl_frame frame, void *user) {
    struct frame *f = NULL;
    const pawl_status status = find_frame(__func__, frame, &f);
    if (f) f->user = user;
    return status;
}

void *pawl_frame_user(pawl_frame frame) {
    const struct frame *f = asked_frame(__func__, frame);
    return f ? f->user : NULL;
}

uint32_t pawl_frame_pass_count(pawl_frame frame) {
    const struct frame *f = asked_frame(__func__, frame);
    return f ? f->pass_count : 0;
}

/* ---- Debug groups ---- */

static pawl_status record_marker(const char *call, struct frame *f, enum cmd_kind kind, const char *text) {
    if (device_of(f)->caps.ignores_markers) return PAWL_OK;
    struct cmd cmd = {.kind = kind};
    if (text) TRY(keep_text(call, f, text, &cmd.text));
    if (f->takes) {
        TRY(close_batch(call, f));
        return emit(call, f, cmd);
    }
    TRY(open_pass(call, f, PASS_MARKERS, NULL));
    TRY(emit(call, f, cmd));
    return close_pass(call, f);
}

pawl_status pawl_group_push(pawl_frame frame, const char *name) {
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK_POINTER(__func__, f, name);
    CHECK(__func__, f, f->groups < PAWL_MAX_GROUP_DEPTH, LIMIT_PASSED, "group \"%s\" would open inside %d others.",
          name, PAWL_MAX_GROUP_DEPTH);
    TRY(record_marker(__func__, f, CMD_PUSH_GROUP, name));
    f->groups++;
    return PAWL_OK;
}

pawl_status pawl_group_pop(pawl_frame frame) {
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK(__func__, f, f->groups, GROUP_UNBALANCED, "no group is open.");
    CHECK(__func__, f, !f->takes || f->groups > f->groups_outside_pass, GROUP_UNBALANCED,
          "the innermost group was opened outside pass \"%s\".", pass_name(f));
    TRY(record_marker(__func__, f, CMD_POP_GROUP, NULL));
    f->groups--;
    return PAWL_OK;
}

pawl_status pawl_mark(pawl_frame frame, const char *text) {
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK_POINTER(__func__, f, text);
    return record_marker(__func__, f, CMD_MARK, text);
}
