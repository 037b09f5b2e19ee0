#include "core/submit/first_contents.h"

#include "core/record/pass.h"
#include "core/resource/stale.h"
#include "core/submit/submit.h"
#include "core/timeline/timeline.h"
#include "core/timeline/uploads.h"

/* Past this much, they go to the GPU without waiting for a frame, and a loader waits for the upload queue. So loading
 * keeps to bounded memory. */
#define MOST_BYTES (64 * MIB)
#define MOST_BYTES_WITH_ENDED (4 * MIB) /* where they may keep destroyed resources from being freed */
enum { MOST_USES = 1 << 16 };

static bool are_many(const struct device *d) {
    const uint64_t most = d->has_ended_unused ? MOST_BYTES_WITH_ENDED : MOST_BYTES;
    return d->upload_bytes + (d->setup ? d->setup->upload.total : 0) > most ||
           (d->setup && d->setup->memory.uses.count > MOST_USES);
}

static bool fills_only_ended(const struct frame *f) {
    if (f->is_for_upload_queue || f->held_uses < f->memory.uses.count) return false;
    for (size_t i = f->memory.uses.count; i--;) {
        const struct object *object = f->memory.uses.items[i].object;
        if (has_handle(object) || object->holds > 1 || !object->published) return false;
    }
    return true;
}

/* Nothing can read these, and sending them would let memory grow whenever the GPU falls behind. An open frame may use a
 * resource that it does not hold yet. */
static void drop_those_of_ended(struct device *d) {
    if (!d->has_ended_unused || d->pools[TYPE_FRAME].handles) return;
    if (d->setup && fills_only_ended(d->setup)) {
        object_release(d->setup);
        d->setup = NULL;
    }
    for (struct frame *f; (f = d->uploads) && fills_only_ended(f); object_release(f)) {
        d->uploads = f->next;
        d->upload_bytes -= f->contents_size;
    }
}

static pawl_status open_frame(const char *call, struct device *d, enum frame_role role, struct frame **out) {
    struct frame *f = NULL;
    TRY(frame_create(call, d, role, &f));
    const pawl_status status = open_pass(call, f, PASS_COPY, "pawl first contents");
    if (status == PAWL_OK) *out = f;
    else object_release(f);
    return status;
}

pawl_status first_contents_begin(const char *call, struct device *d, uint64_t size, uint64_t least_upload,
                                 struct frame **f) {
    const bool is_for_upload_queue = least_upload && size >= least_upload;
    if (is_for_upload_queue && d->running_uploads.list) {
        uploads_poll(d); /* so that this one can have the staging of those that are done */
        uploads_wait_for_room(d, MOST_BYTES);
    }
    if (are_many(d)) drop_those_of_ended(d);
    if (are_many(d)) {
        timeline_poll(d);
        CHECK_ALIVE(call, NULL, d);
        if (has_room(d)) TRY(submit_now(call, d, NULL, &(struct submission){0}));
    }
    if (size >= LARGE_BYTES || is_for_upload_queue) {
        TRY(open_frame(call, d, FRAME_UPLOAD, f));
        (*f)->contents_size = size;
        (*f)->is_for_upload_queue = is_for_upload_queue;
        return PAWL_OK;
    }
    if (!d->setup) TRY(open_frame(call, d, FRAME_INTERNAL, &d->setup));
    *f = d->setup;
    return PAWL_OK;
}

/* Levels that the upload leaves out are made before anything else uses the texture. */
static void note_upload(const struct use *use, uint64_t serial) {
    if (use->is_texture) {
        struct texture *t = (struct texture *)use->object;
        t->upload = serial;
        mark_none_stale(t);
    } else {
        ((struct buffer *)use->object)->stale = false;
    }
}

pawl_status first_contents_staged(const char *call, struct frame *f) {
    if (!f->is_for_upload_queue) return PAWL_OK;
    struct device *d = device_of(f);
    struct frame_memory *m = &f->memory;
    CHECK_ALIVE(call, NULL, d);
    TRY(close_pass(call, f));
    struct pass pass = m->passes.items[0].pass;
    pass.cmds = m->cmds.items;
    pass.uses = m->uses.items;
    TRY(upload_start(call, d, &pass, &f->upload, &f->upload_serial));
    note_upload(pass.uses, f->upload_serial);
    m->passes.count = m->cmds.count = 0;
    return open_pass(call, f, PASS_COPY, "pawl mipmaps");
}

pawl_status first_contents_end(const char *call, struct frame *f, pawl_status status) {
    struct device *d = device_of(f);
    if (f->head.role != FRAME_UPLOAD) return status;
    if (status == PAWL_OK) status = close_pass(call, f);
    if (status != PAWL_OK || !f->memory.cmds.count) {
        object_release(f);
        return status;
    }
    f->next = d->uploads;
    d->uploads = f;
    f->contents_size = MAX(f->contents_size, f->upload.total);
    d->upload_bytes += f->contents_size;
    return PAWL_OK;
}
