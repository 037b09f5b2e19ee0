#include "core/submit/submit.h"

#include "core/copy/host_copy.h"
#include "core/copy/query_copy.h"
#include "core/present/acquire.h"
#include "core/readback/ticket.h"
#include "core/record/pass.h"
#include "core/resource/mapping.h"
#include "core/submit/frame_life.h"
#include "core/submit/zeroing.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"

#include <pawl/frame.h>

/* Past this much, first contents go to the GPU without waiting for a frame, so that loading keeps to bounded memory. */
#define SETUP_BYTES (64 * MIB)
enum { SETUP_USES = 1 << 16 };
enum { USES_AHEAD = 16 }; /* how early their objects are fetched, which a replay has often pushed out of the cache */

static pawl_status schedule(const char *call, struct device *d, const struct frame *f, size_t pass) {
    struct scheduled *entry = vec_push(&d->heap, &d->schedule);
    CHECK_MEMORY(call, NULL, entry);
    *entry = (struct scheduled){f, pass};
    return PAWL_OK;
}

static size_t count_passes(const struct frame *f) { return f ? f->memory.passes.count : 0; }

static pawl_status schedule_from(const char *call, struct device *d, const struct frame *f, size_t first) {
    for (size_t i = first; i < count_passes(f); i++) TRY(schedule(call, d, f, i));
    return PAWL_OK;
}

/* Whether neither the GPU nor a tool would see anything of it. */
static bool is_idle(const struct device *d, const struct pass *pass) {
    return !pass->cmd_count && !pass->use_count && !pass->raw && pass->timestamp == NO_TIMESTAMP &&
           pass->end_timestamp == NO_TIMESTAMP && (!pass->label || d->caps.ignores_markers);
}

static pawl_status schedule_frame(const char *call, const struct frame *f, struct frame **zeroing) {
    struct device *d = device_of(f);
    for (size_t i = 0; i < f->memory.passes.count; i++) {
        const struct recorded_pass *pass = &f->memory.passes.items[i];
        if (is_idle(d, &pass->pass)) continue;
        const size_t zeroed = count_passes(*zeroing);
        if (pass->pass.use_count)
            TRY(zero_for_pass(call, d, f->memory.uses.items + pass->first_use, pass->pass.use_count, zeroing));
        TRY(schedule_from(call, d, *zeroing, zeroed));
        TRY(schedule(call, d, f, i));
    }
    const size_t zeroed = count_passes(*zeroing);
    if (d->shares_textures) TRY(zero_shared(call, d, f->memory.uses.items, f->memory.uses.count, zeroing));
    return schedule_from(call, d, *zeroing, zeroed);
}

static pawl_status gather_passes(const char *call, struct device *d) {
    d->passes.count = 0;
    CHECK_MEMORY(call, NULL, vec_reserve(&d->heap, &d->passes, d->schedule.count));
    VEC_EACH(entry, d->schedule) {
        const struct frame_memory *m = &entry->frame->memory;
        const struct recorded_pass *recorded = &m->passes.items[entry->pass];
        struct pass *pass = &d->passes.items[d->passes.count++];
        *pass = recorded->pass;
        if (pass->cmd_count) pass->cmds = m->cmds.items + recorded->first_cmd;
        if (pass->use_count) pass->uses = m->uses.items + recorded->first_use;
    }
    return PAWL_OK;
}

/* From here on, the submission keeps alive what the frame did. */
static void commit(struct frame *f, uint64_t serial) {
    struct retirement *retirement = retirement_of(device_of(f), serial);
    for (size_t i = 0; i < f->memory.uses.count; i++) {
        const struct use *use = &f->memory.uses.items[i];
        if (i + USES_AHEAD < f->memory.uses.count) __builtin_prefetch(use[USES_AHEAD].object, 1);
        use->object->last_use = serial;
        object_release(use->object);
    }
    f->memory.uses.count = 0;
    VEC_EACH(used, f->memory.mappables) {
        if ((*used)->host && (*used)->usage == PAWL_BUFFER_MAP_READ) host_fall_behind(*used);
    }
    if (f->head.role == FRAME_PUBLIC && f->stream.native)
        device_of(f)->staging.last_stream = f->stream.filled + f->stream.used;
    staging_hand_over(&f->stream, &retirement->chunks);
    staging_hand_over(&f->upload, &retirement->chunks);
    tickets_submitted(f, serial);
    surfaces_submitted(f, serial);
}

enum { SETUP, PROGRAM, ZEROING, FRAMES };

static pawl_status hand_over(const char *call, struct device *d, struct frame **frames, struct submission *submission) {
    d->schedule.count = 0;
    for (size_t i = SETUP; i <= PROGRAM; i++)
        if (frames[i]) TRY(schedule_frame(call, frames[i], &frames[ZEROING]));
    TRY(gather_passes(call, d));
    for (size_t i = 0; i < FRAMES; i++) {
        if (!frames[i]) continue;
        staging_flush(d, &frames[i]->stream);
        staging_flush(d, &frames[i]->upload);
    }
    submission->serial = d->submitted + 1;
    submission->passes = d->passes.items;
    submission->pass_count = d->passes.count;
    if (frames[PROGRAM]) {
        submission->extras = frames[PROGRAM]->extras;
        frames[PROGRAM]->extras = NULL;
    }
    TRY_BACKEND(call, NULL, d, NULL, submit, submission);
    d->submitted++;
    for (size_t i = 0; i < FRAMES; i++)
        if (frames[i]) commit(frames[i], d->submitted);
    return PAWL_OK;
}

/* `f` may be NULL. There is room for one more submission. */
static pawl_status submit(const char *call, struct device *d, struct frame *f, struct submission *submission) {
    if (d->setup) TRY(close_pass(call, d->setup));
    struct frame *frames[FRAMES] = {[SETUP] = d->setup, [PROGRAM] = f};
    d->setup = NULL;
    const pawl_status status = hand_over(call, d, frames, submission);
    /* What is stale has been updated as if the work had run, and cannot be put back. */
    if (status != PAWL_OK)
        lose_device(d, PAWL_LOST_DRIVER,
                    status == PAWL_ERROR_MEMORY ? "memory ran out in a submit" : "the driver failed a submit");
    object_release(frames[SETUP]);
    object_release(frames[ZEROING]);
    return status;
}

static bool has_room(const struct device *d) { return d->submitted - d->completed < d->frames_in_flight; }

static pawl_status wait_for_room(const char *call, struct device *d) {
    return has_room(d) ? PAWL_OK : wait_for_serial(call, d, d->submitted + 1 - d->frames_in_flight, PAWL_FOREVER);
}

pawl_status submit_setup(const char *call, struct device *d) {
    TRY(wait_for_room(call, d));
    return submit(call, d, NULL, &(struct submission){0});
}

pawl_status setup_frame(const char *call, struct device *d, struct frame **setup) {
    if (d->setup && (d->setup->upload.total > SETUP_BYTES || d->setup->memory.uses.count > SETUP_USES)) {
        timeline_poll(d);
        CHECK_ALIVE(call, NULL, d);
        if (has_room(d)) TRY(submit(call, d, NULL, &(struct submission){0}));
    }
    if (!d->setup) {
        TRY(frame_create(call, d, FRAME_INTERNAL, setup));
        const pawl_status status = open_pass(call, *setup, PASS_COPY, "pawl first contents");
        if (status != PAWL_OK) {
            object_release(*setup);
            return status;
        }
        d->setup = *setup;
    }
    *setup = d->setup;
    return PAWL_OK;
}

static pawl_status submit_public_frame(const char *call, struct frame *f) {
    struct device *d = device_of(f);
    CHECK(call, f, !f->groups, GROUP_UNBALANCED, "the frame ends with %" PRIu32 " groups open.", f->groups);
    VEC_EACH(used, f->memory.mappables) {
        CHECK(call, f, !(*used)->mapped, BUFFER_MAPPED, "the frame uses buffer \"%s\", which is mapped.",
              label_of(*used));
    }
    struct submission submission = {0};
    TRY(resolve_queries(call, f, submission.query_counts));
    TRY(record_presents(call, f, &submission));
    TRY(wait_for_room(call, d));
    read_host_memory(f);
    TRY(submit(call, d, f, &submission));
    staging_trim_idle(d);
    if (f->has_run_shaders) forget_failed_creations(d); /* the program gets on without what failed */
    return PAWL_OK;
}

pawl_status pawl_frame_submit(pawl_frame frame, pawl_fence *fence) {
    struct frame *f = NULL;
    pawl_status status = find_idle_frame(__func__, frame, &f);
    if (status == PAWL_OK) status = submit_public_frame(__func__, f);
    else if (f) frame_report_loss(__func__, f);
    if (fence) *fence = status == PAWL_OK ? make_fence(device_of(f), device_of(f)->submitted) : (pawl_fence){0};
    if (f) frame_end(f);
    return status;
}
