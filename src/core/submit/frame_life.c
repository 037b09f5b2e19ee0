#include "core/submit/frame_life.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"
#include "core/present/surface.h"
#include "core/readback/ticket.h"
#include "core/record/parts.h"
#include "core/record/pass.h"
#include "core/resource/spare_textures.h"
#include "core/timeline/timeline.h"

#include <pawl/extend.h>
#include <pawl/frame.h>

void frame_end(struct frame *f) {
    if (f->head.role == FRAME_PART && f->pass_id && f->head.parent && f->head.parent->pass_id)
        (void)FAIL("pawl_frame_discard", f, PASS_PART_OPEN, "a part of pass \"%s\" was dropped.", pass_name(f));
    if (this_thread.frame == f) forget_recording();
    unname_pass(f);
    EACH_PART(part, f) {
        if (has_handle(&part->head.object)) frame_end(part);
    }
    while (f->surfaces) surface_take_back(f->surfaces);
    for (; f->extras; f->extras = f->extras->next)
        if (f->extras->drop) f->extras->drop(f->extras->data);
    tickets_abandon(f);
    wake_sleepers(device_of(f));
    object_end(&f->head.object);
}

static void discard_frame(struct object *object) { frame_end((struct frame *)object); }

const struct object_class frame_class = {
    .size = sizeof(struct frame),
    .kept = sizeof(struct frame) - offsetof(struct frame, memory),
    .end = discard_frame,
    .hold_uses = hold_uses,
    .finish = finish_frame,
};

pawl_frame frame_begin(const char *call, pawl_device device) {
    LOCKED(pawl_frame, device.id, frame_begin(call, device));
    struct device *d = asked_device(call, device);
    if (!d) return (pawl_frame){0};
    if (!d->shared) jobs_finish(d->jobs, JOB_DUE);
    spare_textures_trim_idle(d);
    timeline_poll(d); /* so that this frame can have the staging of those that are done */
    struct frame *f = NULL;
    if (frame_create(call, d, FRAME_PUBLIC, &f) != PAWL_OK) return (pawl_frame){0};
    const pawl_frame frame = {object_publish(f, PAWL_OK)};
    if (d->lost) (void)explain_loss(call, f, d);
    return frame;
}

pawl_frame pawl_frame_begin(pawl_device device) { return frame_begin(__func__, device); }

pawl_status pawl_frame_discard(pawl_frame frame) {
    stop_recording();
    return object_destroy(__func__, TYPE_FRAME, frame.id);
}

pawl_status pawl_frame_status(pawl_frame frame) {
    LOCKED(pawl_status, frame.id, pawl_frame_status(frame));
    struct frame *f = NULL;
    return find_any_frame(__func__, frame, &f);
}

/* Spoiled or not. */
static struct frame *asked_frame(const char *call, pawl_frame frame) {
    struct frame *f = NULL;
    (void)find_any_frame(call, frame, &f);
    return f ? root_frame(f) : NULL;
}

pawl_device pawl_frame_device(pawl_frame frame) {
    LOCKED(pawl_device, frame.id, pawl_frame_device(frame));
    const struct frame *f = asked_frame(__func__, frame);
    return f ? borrowed_device(device_of(f)) : (pawl_device){0};
}

pawl_status pawl_frame_set_user(pawl_frame frame, void *user) {
    LOCKED(pawl_status, frame.id, pawl_frame_set_user(frame, user));
    struct frame *f = NULL;
    const pawl_status status = find_any_frame(__func__, frame, &f);
    if (f) root_frame(f)->user = user;
    return status;
}

void *pawl_frame_user(pawl_frame frame) {
    LOCKED(void *, frame.id, pawl_frame_user(frame));
    const struct frame *f = asked_frame(__func__, frame);
    return f ? f->user : NULL;
}

uint32_t pawl_frame_pass_count(pawl_frame frame) {
    LOCKED(uint32_t, frame.id, pawl_frame_pass_count(frame));
    const struct frame *f = asked_frame(__func__, frame);
    return f ? f->pass_count : 0;
}

uint32_t pawl_frame_group_count(pawl_frame frame) {
    LOCKED(uint32_t, frame.id, pawl_frame_group_count(frame));
    const struct frame *f = asked_frame(__func__, frame);
    return f ? f->group_count : 0;
}
