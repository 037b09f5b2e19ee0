#include "core/submit/first_contents.h"

#include "core/record/pass.h"
#include "core/submit/submit.h"
#include "core/timeline/timeline.h"

#define LARGE_BYTES (256 * KIB)
/* Past this much, they go to the GPU without waiting for a frame, so that loading keeps to bounded memory. */
#define MOST_BYTES (64 * MIB)
enum { MOST_USES = 1 << 16 };

static bool are_many(const struct device *d) {
    return d->upload_bytes + (d->setup ? d->setup->upload.total : 0) > MOST_BYTES ||
           (d->setup && d->setup->memory.uses.count > MOST_USES);
}

static pawl_status open_frame(const char *call, struct device *d, enum frame_role role, struct frame **out) {
    struct frame *f = NULL;
    TRY(frame_create(call, d, role, &f));
    const pawl_status status = open_pass(call, f, PASS_COPY, "pawl first contents");
    if (status == PAWL_OK) *out = f;
    else object_release(f);
    return status;
}

pawl_status first_contents_begin(const char *call, struct device *d, uint64_t size, struct frame **f) {
    if (are_many(d)) {
        timeline_poll(d);
        CHECK_ALIVE(call, NULL, d);
        if (has_room(d)) TRY(submit_now(call, d, NULL, &(struct submission){0}));
    }
    if (size >= LARGE_BYTES) return open_frame(call, d, FRAME_UPLOAD, f);
    if (!d->setup) TRY(open_frame(call, d, FRAME_INTERNAL, &d->setup));
    *f = d->setup;
    return PAWL_OK;
}

pawl_status first_contents_end(const char *call, struct frame *f, pawl_status status) {
    struct device *d = device_of(f);
    if (f->head.role != FRAME_UPLOAD) return status;
    if (status == PAWL_OK) status = close_pass(call, f);
    if (status != PAWL_OK) {
        object_release(f);
        return status;
    }
    f->next = d->uploads;
    d->uploads = f;
    d->upload_bytes += f->upload.total;
    return PAWL_OK;
}

pawl_status first_contents_submit(const char *call, struct device *d) {
    TRY(wait_for_room(call, d, PAWL_FOREVER));
    return submit_now(call, d, NULL, &(struct submission){0});
}
