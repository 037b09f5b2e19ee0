#include "core/base/spoil.h"

#include "core/base/registry.h"

static void spoil_with_parts(struct frame *f, struct error *error) {
    end_live_pass(f);
    head_of(f)->status = error->is.status;
    error_assign(&head_of(f)->error, error);
    for (struct frame *part = head_of(f)->last_part; part; part = head_of(part)->earlier_part)
        spoil_with_parts(part, error);
}

void frame_spoil(struct frame *f, struct error *error) {
    if (head_of(f)->role < FRAME_INTERNAL && head_of(f)->status == PAWL_OK) spoil_with_parts(root_frame(f), error);
}

struct frame *frame_around(const struct device *d, uint64_t id) {
    if ((id_type(id) != TYPE_FRAME && id_type(id) != TYPE_PASS) || id_index(id) >= d->pools[TYPE_FRAME].count)
        return NULL;
    struct frame *f = frame_at(d, id_index(id));
    const uint64_t frame = head_of(f)->object.id;
    const bool is_its_pass = id_type(id) == TYPE_PASS && id_type(frame) == TYPE_FRAME &&
                             id_generation(id) > id_generation(frame) &&
                             id_generation(id) <= head_of(f)->object.generation;
    return id == frame || is_its_pass ? f : NULL;
}

/* Only the owner may touch the frame, so the error is left for it to find. */
void spoil_from_outside(const char *call, uint64_t id) {
    struct device *d = registration_visit(registration_of(id));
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
    registration_leave(registration_of(id));
}

static COLD void take_in_intrusions(struct device *d) {
    if (registration_visit(registration_of(d->id)) == NULL) return;
    VEC_EACH(intrusion, d->intrusions) {
        struct frame *f = frame_around(d, intrusion->frame);
        if (f) frame_spoil(f, intrusion->error);
        error_assign(&intrusion->error, NULL);
    }
    d->intrusions.count = 0;
    d->has_intrusions = false;
    registration_leave(registration_of(d->id));
}

pawl_status frame_verdict(struct frame *f) {
    if (UNLIKELY(device_of(f)->has_intrusions)) take_in_intrusions(device_of(f));
    if (UNLIKELY(head_of(f)->error)) error_recall(head_of(f)->error);
    return head_of(f)->status;
}

void frames_spoil_all(struct device *d) {
    take_in_intrusions(d);
    struct error *loss = NULL;
    error_assign(&loss, error_create("pawl", RULE_DEVICE_LOST, loss_text(d).text));
    for (uint32_t i = 0; i < d->pools[TYPE_FRAME].count; i++) {
        struct frame *f = frame_at(d, i);
        if (!has_handle(&head_of(f)->object) || head_of(f)->status != PAWL_OK) continue;
        frame_spoil(f, loss);
        head_of(root_frame(f))->loss_unreported = true;
    }
    error_assign(&loss, NULL);
}

void frame_report_loss(const char *call, const struct frame *f) {
    if (head_of(f)->loss_unreported) (void)explain_loss(call, NULL, device_of(f));
}
