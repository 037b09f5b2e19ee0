#include "core/submit/submit.h"

#include "core/base/lock.h"
#include "core/base/recorders.h"
#include "core/copy/buffer_copy.h"
#include "core/copy/shader_log.h"
#include "core/copy/ticket_copy.h"
#include "core/pipeline/compile.h"
#include "core/present/acquire.h"
#include "core/readback/ticket.h"
#include "core/record/parts.h"
#include "core/record/pass.h"
#include "core/resource/mapping.h"
#include "core/resource/table.h"
#include "core/submit/frame_life.h"
#include "core/submit/tables.h"
#include "core/submit/zeroing.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"
#include "util/process.h"

#include <pawl/frame.h>

enum { USES_AHEAD = 16 }; /* how early their objects are fetched, which a replay has often pushed out of the cache */

static size_t count_passes(const struct frame *f) { return f ? f->memory.passes.count : 0; }

static pawl_status schedule_from(const char *call, struct device *d, const struct frame *f, size_t first) {
    for (size_t i = first; i < count_passes(f); i++)
        CHECK_MEMORY(call, NULL, vec_append(&d->heap, &d->schedule, (struct scheduled){f, i}));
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
        if (pass->pass.use_count && UNLIKELY(d->has_had_tables)) TRY(ready_with_tables(call, f, pass, zeroing));
        else if (pass->pass.use_count)
            TRY(zero_for_pass(call, d, f->memory.uses.items + pass->first_use, pass->pass.use_count, zeroing));
        TRY(schedule_from(call, d, *zeroing, zeroed));
        if (!pass->only_discards)
            CHECK_MEMORY(call, NULL, vec_append(&d->heap, &d->schedule, (struct scheduled){f, i}));
    }
    const size_t zeroed = count_passes(*zeroing);
    if (d->shares_textures) TRY(zero_shared(call, d, f->memory.uses.items, f->memory.uses.count, zeroing));
    return schedule_from(call, d, *zeroing, zeroed);
}

static pawl_status gather_passes(const char *call, struct frame *keeper, struct submission *submission) {
    struct device *d = device_of(keeper);
    CHECK_MEMORY(call, NULL, vec_reserve(&d->heap, &keeper->memory.gathered, d->schedule.count));
    submission->passes = keeper->memory.gathered.items;
    VEC_EACH(entry, d->schedule) {
        const struct frame_memory *m = &entry->frame->memory;
        const struct recorded_pass *recorded = &m->passes.items[entry->pass];
        struct pass *pass = &keeper->memory.gathered.items[submission->pass_count++];
        *pass = recorded->pass;
        if (pass->cmd_count) pass->cmds = m->cmds.items + recorded->first_cmd;
        if (pass->use_count) pass->uses = m->uses.items + recorded->first_use;
    }
    return PAWL_OK;
}

static void flush_staging(struct frame *f) {
    staging_flush(device_of(f), &f->stream);
    staging_flush(device_of(f), &f->upload);
    EACH_PART(part, f) flush_staging(part);
}

static void hand_over_staging(struct frame *f, struct chunk **list) {
    if (f->head.role < FRAME_INTERNAL && f->stream.native)
        device_of(f)->staging.last_stream = f->stream.filled + f->stream.used;
    staging_hand_over(&f->stream, list);
    staging_hand_over(&f->upload, list);
    EACH_PART(part, f) hand_over_staging(part, list);
}

/* From here on, the submission keeps alive what the frame did. */
static void commit(struct frame *f, uint64_t serial) {
    for (size_t i = 0; i < f->memory.uses.count; i++) {
        const struct use *use = &f->memory.uses.items[i];
        if (i + USES_AHEAD < f->memory.uses.count) PREFETCH_WRITE(use[USES_AHEAD].object);
        use->object->last_use = serial;
    }
    VEC_EACH(write, f->memory.host_writes) interval_add(&write->buffer->owed, write->offset, write->size);
    VEC_EACH(used, f->memory.mappables) {
        if ((*used)->host && (*used)->usage == PAWL_BUFFER_MAP_READ) host_fall_behind(*used);
    }
    hand_over_staging(f, &retirement_of(device_of(f), serial)->chunks);
    tickets_submitted(f, serial);
    surfaces_submitted(f, serial);
}

/* The submission keeps their objects alive, so they need no holds on them. */
static void forget_uses(struct frame *f) {
    if (!f->head.is_pinned) forget_unheld_uses(f);
    EACH_PART(part, f) forget_uses(part);
}

/* For a back end that has yet to replay them. */
static void keep_streams(struct device *d, struct frame *first) {
    struct retirement *retirement = retirement_of(d, d->submitted);
    for (struct frame *f = first; f; f = f->next) {
        object_hold(&f->head.object);
        f->head.object.next = retirement->frames;
        retirement->frames = &f->head.object;
        forget_uses(f);
    }
}

static pawl_status hand_over(const char *call, struct device *d, struct frame *first, struct frame **zeroing,
                             struct submission *submission) {
    d->schedule.count = 0;
    struct frame **end = &first;
    for (; *end; end = &(*end)->next) TRY(schedule_frame(call, *end, zeroing));
    *end = *zeroing;
    if (first) TRY(gather_passes(call, first, submission));
    submission->serial = d->submitted + 1;
    for (struct frame *f = first; f; f = f->next) {
        flush_staging(f);
        if (f->extras) submission->extras = f->extras;
        f->extras = NULL;
    }
    struct failure failure;
    const pawl_status status = d->backend->submit(d->native, submission, &failure);
    if (status > PAWL_PENDING) return report_failure(call, NULL, d, NULL, status, &failure);
    d->submitted++;
    /* A driver makes globals as it first compiles and runs each kind of thing, and so ever more rarely. */
    if (!(submission->serial & (submission->serial - 1))) process_renew_exit_call();
    for (struct frame *f = first; f; f = f->next) commit(f, d->submitted);
    if (status == PAWL_PENDING) keep_streams(d, first);
    return PAWL_OK;
}

static uint64_t latest_upload_used(const struct frame *f) {
    uint64_t latest = 0;
    for (; f; f = f->next) {
        VEC_EACH(use, f->memory.uses) {
            if (use->is_texture) latest = MAX(latest, ((const struct texture *)use->object)->root->upload);
            if (use->object->type == TYPE_TABLE) latest = MAX(latest, ((const struct table *)use->object)->upload);
        }
    }
    return latest;
}

/* Puts them before `first`, oldest first. Mipmaps stay behind if they alone would make it wait for an upload. */
static struct frame *take_uploads(struct device *d, struct frame *first) {
    uint64_t awaited = d->running_uploads.completed;
    const struct frame *running = d->uploads;
    while (running && running->upload_serial <= awaited) running = running->next;
    const uint64_t used = running ? latest_upload_used(first) : 0;
    awaited = MAX(awaited, used);
    for (struct frame **link = &d->uploads, *upload; (upload = *link);) {
        if (upload->upload_serial > awaited) {
            link = &upload->next;
            continue;
        }
        *link = upload->next;
        d->upload_bytes -= upload->contents_size;
        upload->next = first;
        first = upload;
    }
    return first;
}

pawl_status submit_now(const char *call, struct device *d, struct frame *program, struct submission *submission) {
    if (d->setup) TRY(close_pass(call, d->setup));
    struct frame *first = program, *zeroing = NULL;
    if (d->setup) {
        d->setup->next = first;
        first = d->setup;
    }
    d->setup = NULL;
    first = take_uploads(d, first);
    d->has_ended_unused = false;
    const pawl_status status = hand_over(call, d, first, &zeroing, submission);
    /* What is stale has been updated as if the work had run, and cannot be put back. */
    if (status != PAWL_OK)
        lose_device(d, PAWL_LOST_DRIVER,
                    status == PAWL_ERROR_MEMORY ? "memory ran out in a submit" : "the driver failed a submit");
    for (struct frame *next; first && first != program && first != zeroing; first = next) {
        next = first->next;
        object_release(first);
    }
    object_release(zeroing);
    wake_sleepers(d);
    return status;
}

pawl_status wait_for_room(const char *call, struct device *d, uint64_t deadline) {
    while (!has_room(d)) TRY(wait_for_serial(call, d, d->submitted + 1 - d->frames_in_flight, time_left(deadline)));
    return PAWL_OK;
}

static pawl_status check_submittable(const char *call, struct frame *f) {
    CHECK(call, f, has_handle(&f->head.object), HANDLE_ENDED, "the frame has ended.");
    frame_report_loss(call, f);
    TRY(frame_verdict(f));
    CHECK(call, f, !f->groups, GROUP_UNBALANCED, "the frame ends with %" PRIu32 " groups open.", f->groups);
    VEC_EACH(used, f->memory.mappables) {
        CHECK(call, f, !(*used)->mapped, BUFFER_MAPPED, "the frame uses buffer \"%s\", which is mapped.",
              label_of(*used));
    }
    return PAWL_OK;
}

/* The steps that let other threads in come first, and the checks are made again after each. */
static pawl_status get_ready(const char *call, struct frame *f, uint64_t deadline) {
    struct device *d = device_of(f);
    for (bool has_read = !f->memory.host_reads.count;;) {
        TRY(check_submittable(call, f));
        if (!has_room(d)) {
            TRY(wait_for_room(call, d, deadline));
        } else if (presents_are_early(f, time_left(deadline))) {
            if (!time_left(deadline)) return PAWL_PENDING;
        } else if (!has_read) {
            read_host_memory(f);
            has_read = true;
        } else {
            return PAWL_OK;
        }
    }
}

static NOINLINE pawl_status await_pipelines(const char *call, struct frame *f) {
    struct jobs *jobs = device_of(f)->jobs;
    if (jobs_have_due(jobs)) jobs_count_stall(jobs);
    jobs_finish(jobs, JOB_DUE);
    VEC_EACH(use, f->memory.uses) {
        if (use->object->type == TYPE_PIPELINE)
            TRY(await_pipeline(call, f, (struct pipeline *)use->object, PAWL_FOREVER));
    }
    return PAWL_OK;
}

static pawl_status submit_public_frame(const char *call, struct frame *f, uint64_t timeout) {
    struct device *d = device_of(f);
    TRY(get_ready(call, f, deadline_after(timeout)));
    struct submission submission = {0};
    TRY(join_parts(call, f));
    if (UNLIKELY(d->has_had_tables)) TRY(check_tables(call, f));
    if (f->head.awaits_compiles) TRY(await_pipelines(call, f));
    TRY(resolve_queries(call, f, submission.query_counts));
    struct buffer *log = NULL;
    pawl_status status = copy_shader_log(call, f, &log);
    if (status == PAWL_OK) status = record_presents(call, f, &submission);
    if (status == PAWL_OK) status = submit_now(call, d, f, &submission);
    if (status != PAWL_OK) {
        object_release(log);
        return status;
    }
    retirement_of(d, d->submitted)->shader_log = log;
    staging_trim_idle(d);
    if (f->has_run_shaders) forget_failed_creations(d, false); /* the program gets on without what failed */
    return PAWL_OK;
}

static pawl_status submit_frame(const char *call, pawl_frame frame, uint64_t timeout, pawl_fence *fence) {
    stop_recording();
    LOCKED(pawl_status, frame.id, submit_frame(call, frame, timeout, fence));
    if (fence) *fence = (pawl_fence){0};
    struct frame *f = NULL;
    pawl_status status = find_idle_frame(call, frame, &f);
    if (!f) return status;
    struct device *d = device_of(f);
    object_hold(&f->head.object);
    if (status == PAWL_OK) {
        if (d->shared) f->thread = this_thread.id;
        status = submit_public_frame(call, f, timeout);
        f->thread = 0;
    } else {
        frame_report_loss(call, f);
    }
    if (fence && status == PAWL_OK) *fence = make_fence(d, d->submitted);
    if (status != PAWL_PENDING && has_handle(&f->head.object)) frame_end(f);
    object_release(f);
    return status;
}

pawl_status pawl_frame_submit(pawl_frame frame, pawl_fence *fence) {
    return submit_frame(__func__, frame, PAWL_FOREVER, fence);
}

pawl_status pawl_frame_try_submit(pawl_frame frame, uint64_t timeout, pawl_fence *fence) {
    return submit_frame(__func__, frame, timeout, fence);
}
