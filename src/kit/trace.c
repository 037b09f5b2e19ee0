#include "kit/kit.h"
#include "util/clock.h"
#include "util/escape.h"
#include "util/file.h"

#include <errno.h>
#include <string.h>

enum { DEFAULT_FRAMES = 1024, MAX_FRAMES = 1 << 20 };
/* A viewer wants the spans of one track to nest, so frames and passes that overlap take separate tracks. */
enum {
    TRACKS = 16,
    FIRST_CPU_TRACK = 1,
    FIRST_GPU_TRACK = FIRST_CPU_TRACK + TRACKS,
    FIRST_GROUP_TRACK = FIRST_GPU_TRACK + TRACKS
};

/* On the trace's clock. */
struct cpu_times {
    uint64_t begun, recorded, submitted;
    char label[PAWL_MAX_LABEL + 1];
};

struct open_frame {
    pawl_frame frame;
    struct cpu_times times;
};

struct record {
    struct cpu_times times;
    pawl_ticket ticket; /* until its timings have arrived */
    VEC(pawl_timing) timings;
    uint32_t passes; /* the timings after theirs are of groups */
};

struct trace {
    pawl_device device;
    pawl_allocator heap;
    uint64_t epoch;
    VEC(struct open_frame) open;
    VEC(struct record) records; /* frame n is at n % limit */
    uint32_t limit;
    uint64_t submitted, collected; /* counts of frames */
    struct text text;
    char label[PAWL_MAX_LABEL + 1];
};

static void drop_timings(struct trace *t, struct record *record) {
    pawl_ticket_cancel(record->ticket);
    record->ticket = (pawl_ticket){0};
    vec_free(&t->heap, &record->timings);
}

static void finish(void *state) {
    struct trace *t = state;
    VEC_EACH(record, t->records) drop_timings(t, record);
    vec_free(&t->heap, &t->records);
    vec_free(&t->heap, &t->open);
    text_free(&t->text);
}

static const pawl_class trace_class = {"trace", sizeof(struct trace), finish};

static uint64_t now(const struct trace *t) { return clock_ns() - t->epoch; }
static uint64_t oldest(const struct trace *t) { return t->submitted - t->records.count; }
static struct record *record_of(const struct trace *t, uint64_t frame) { return &t->records.items[frame % t->limit]; }

static pawl_status check_desc(const char *call, const pawl_trace_desc *desc) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    REQUIRE(call, NO_FRAME, desc->frames <= MAX_FRAMES, "argument.range",
            "`frames` is %" PRIu32 ", and may be 0 to %d.", desc->frames, MAX_FRAMES);
    return PAWL_OK;
}

pawl_trace pawl_trace_create(pawl_device device, const pawl_trace_desc *desc) {
    pawl_trace trace = {0};
    const pawl_trace_desc given = desc ? *desc : (pawl_trace_desc){0};
    if (check_desc(__func__, &given) != PAWL_OK) {
        pawl_object_failed(device);
        return trace;
    }
    struct trace *t = kit_create(__func__, device, &trace_class, &trace.id);
    if (!t) return (pawl_trace){0};
    t->device = device;
    t->heap = pawl_device_allocator(device);
    t->text.heap = &t->heap;
    t->epoch = clock_ns();
    t->limit = given.frames ? given.frames : DEFAULT_FRAMES;
    kit_label(t->label, given.label, "pawl");
    pawl_object_leave(trace.id);
    return trace;
}

pawl_status pawl_trace_destroy(pawl_trace trace) { return pawl_object_destroy(__func__, &trace_class, trace.id); }

/* The entry of a frame that has ended, or a new one. */
static struct open_frame *unused_entry(struct trace *t) {
    VEC_EACH(open, t->open) {
        if (!kit_is_live(open->frame.id)) return open;
    }
    return vec_push(&t->heap, &t->open);
}

pawl_frame pawl_trace_begin(pawl_trace trace, const char *label) {
    struct trace *t = kit_enter(__func__, &trace_class, trace.id);
    if (!t) return NO_FRAME;
    pawl_frame frame = NO_FRAME;
    struct open_frame *open = unused_entry(t);
    if (open) {
        kit_label(open->times.label, label, "frame");
        open->times.begun = now(t);
        frame = open->frame = pawl_frame_begin(t->device);
    } else {
        kit_no_memory(__func__, NO_FRAME);
    }
    pawl_object_leave(trace.id);
    return frame;
}

/* Takes the timings that arrive in time. A frame whose ticket fails, as on a lost device, keeps its CPU times. */
static pawl_status collect(struct trace *t, uint64_t timeout) {
    uint64_t deadline = deadline_after(timeout);
    for (t->collected = MAX(t->collected, oldest(t)); t->collected < t->submitted; t->collected++) {
        struct record *record = record_of(t, t->collected);
        if (!record->ticket.id) continue;
        pawl_status status = pawl_ticket_read(record->ticket, record->timings.items,
                                              record->timings.count * sizeof(pawl_timing), time_left(deadline));
        if (status == PAWL_PENDING) return status;
        if (status != PAWL_OK) record->timings.count = 0;
        pawl_ticket_cancel(record->ticket);
        record->ticket = (pawl_ticket){0};
    }
    return PAWL_OK;
}

/* Makes room for the frame's record and asks for its timings; a failure spoils the frame. */
static void prepare_record(const char *call, struct trace *t, pawl_frame frame, struct record *record) {
    const uint32_t passes = pawl_frame_pass_count(frame), groups = pawl_frame_group_count(frame);
    const bool has_groups = (uint64_t)passes + groups <= PAWL_MAX_QUERIES;
    const bool is_timed = passes <= PAWL_MAX_QUERIES && pawl_has(pawl_device_features(t->device), PAWL_FEATURE_TIMINGS);
    const uint32_t count = is_timed ? passes + (has_groups ? groups : 0) : 0;
    bool has_room = t->records.count == t->limit || vec_reserve(&t->heap, &t->records, 1);
    if (!has_room || !vec_reserve(&t->heap, &record->timings, count)) {
        kit_no_memory(call, frame);
        return;
    }
    record->timings.count = count;
    record->passes = passes;
    if (count) record->ticket = has_groups ? pawl_read_group_timings(frame) : pawl_read_timings(frame);
}

static pawl_status submit(const char *call, struct trace *t, pawl_frame frame, pawl_fence *fence) {
    struct record record = {0};
    bool is_ours = false;
    VEC_EACH(open, t->open) {
        if (open->frame.id != frame.id) continue;
        record.times = open->times;
        is_ours = true;
    }
    record.times.recorded = now(t);
    if (is_ours) prepare_record(call, t, frame, &record);
    else kit_fail(call, frame, "trace.frame", "trace \"%s\" did not begin this frame.", t->label);
    pawl_status status = pawl_frame_submit(frame, fence);
    record.times.submitted = now(t);
    if (status != PAWL_OK) {
        drop_timings(t, &record);
        return status;
    }
    if (t->records.count < t->limit) t->records.count++;
    else drop_timings(t, record_of(t, t->submitted));
    *record_of(t, t->submitted++) = record;
    collect(t, PAWL_NOW);
    return PAWL_OK;
}

pawl_status pawl_trace_submit(pawl_trace trace, pawl_frame frame, pawl_fence *fence) {
    void *state = NULL;
    if (fence) *fence = (pawl_fence){0};
    pawl_status status = kit_check_frame(__func__, frame);
    if (status == PAWL_OK) status = pawl_object_enter(__func__, frame, &trace_class, trace.id, &state);
    if (status == PAWL_OK) return kit_leave(trace.id, submit(__func__, state, frame, fence));
    if (kit_is_live(frame.id)) pawl_frame_discard(frame); /* a submit ends its frame whatever happens */
    return status;
}

struct tracks {
    const char *name;
    uint32_t first, used;
    uint64_t ends[TRACKS];
};

/* The first track that is free at `begin`, or else the last. A track is named as it comes into use. */
static uint32_t take_track(struct text *text, struct tracks *tracks, uint64_t begin, uint64_t end) {
    uint32_t i = 0;
    while (i < TRACKS - 1 && tracks->ends[i] > begin) i++;
    tracks->ends[i] = end;
    if (i == tracks->used) {
        tracks->used++;
        text_add(text,
                 ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":1,\"tid\":%" PRIu32 ",\"args\":{\"name\":\"%s\"}}",
                 tracks->first + i, tracks->name);
    }
    return tracks->first + i;
}

/* In microseconds, written from integers so that no locale changes the point. Perfetto multiplies a double by 1000 and
 * truncates, and drops a span that then overlaps its neighbour; a quarter of a nanosecond more keeps each time exact.
 */
static void write_time(struct text *text, const char *key, uint64_t ns) {
    text_add(text, ",\"%s\":%" PRIu64 ".%03" PRIu64 "25", key, ns / 1000, ns % 1000);
}

static void write_span(struct text *text, const char *category, const char *name, uint32_t track, uint64_t frame,
                       uint64_t begin, uint64_t end) {
    text_add(text, ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"", category);
    text_add_json(text, name);
    text_add(text, "\",\"pid\":1,\"tid\":%" PRIu32, track);
    write_time(text, "ts", begin);
    write_time(text, "dur", end - MIN(begin, end));
    text_add(text, ",\"args\":{\"frame\":%" PRIu64 "}}", frame);
}

static void write_frames(struct trace *t) {
    struct text *text = &t->text;
    struct tracks cpu = {.name = "CPU", .first = FIRST_CPU_TRACK};
    struct tracks gpu = {.name = "GPU", .first = FIRST_GPU_TRACK};
    struct tracks groups = {.name = "GPU groups", .first = FIRST_GROUP_TRACK};
    uint64_t gpu_free = 0;
    for (uint64_t frame = oldest(t); frame < t->submitted; frame++) {
        struct record *record = record_of(t, frame);
        const struct cpu_times *times = &record->times;
        uint32_t track = take_track(text, &cpu, times->begun, times->submitted);
        write_span(text, "frame", times->label, track, frame, times->begun, times->submitted);
        write_span(text, "cpu", "record", track, frame, times->begun, times->recorded);
        write_span(text, "cpu", "submit", track, frame, times->recorded, times->submitted);
        /* The GPU's clock is its own, so its work is placed after the submit and after the frame before. */
        uint64_t start = MAX(times->submitted, gpu_free);
        VEC_EACH(timing, record->timings) {
            uint64_t begin = start + timing->begin_ns, end = start + timing->end_ns;
            const bool is_pass = timing < record->timings.items + record->passes;
            track = take_track(text, is_pass ? &gpu : &groups, begin, end);
            write_span(text, is_pass ? "gpu" : "group", timing->label, track, frame, begin, end);
            gpu_free = MAX(gpu_free, end);
        }
    }
}

static void note_loss(pawl_lost_reason reason, const char *message, void *is_lost) {
    (void)reason, (void)message;
    *(bool *)is_lost = true;
}

/* Reading a ticket of a lost device would report an error, and saving after a loss is none. pawl_device_on_lost calls
 * at once if the device is lost already. */
static pawl_status drop_lost_timings(struct trace *t) {
    bool is_lost = false;
    pawl_watch watch = pawl_device_on_lost(t->device, note_loss, &is_lost);
    pawl_watch_cancel(watch);
    if (!is_lost) return kit_made(watch.id);
    VEC_EACH(record, t->records) {
        if (record->ticket.id) drop_timings(t, record);
    }
    return PAWL_OK;
}

static pawl_status write_trace(const char *call, struct trace *t, uint64_t timeout) {
    PASS_ON(drop_lost_timings(t));
    PASS_ON(collect(t, timeout));
    text_clear(&t->text);
    text_add(&t->text, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
                       "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"");
    text_add_json(&t->text, t->label);
    text_add(&t->text, "\"}}");
    write_frames(t);
    text_add(&t->text, "\n]}\n");
    return t->text.failed ? kit_no_memory(call, NO_FRAME) : PAWL_OK;
}

pawl_status pawl_trace_json(pawl_trace trace, uint64_t timeout, const char **json) {
    REQUIRE(__func__, NO_FRAME, json, "argument.null", "`json` is NULL.");
    *json = NULL;
    struct trace *t = kit_enter(__func__, &trace_class, trace.id);
    if (!t) return pawl_last_error().status;
    const pawl_status status = write_trace(__func__, t, timeout);
    if (status == PAWL_OK) *json = text_string(&t->text);
    return kit_leave(trace.id, status);
}

static pawl_status save(const char *call, struct trace *t, const char *path, uint64_t timeout) {
    PASS_ON(write_trace(call, t, timeout));
    if (file_replace(&t->heap, path, text_string(&t->text), t->text.chars.count)) return PAWL_OK;
    if (errno == ENOMEM) return kit_no_memory(call, NO_FRAME);
    return kit_fail(call, NO_FRAME, "trace.file", "\"%s\" cannot be written: %s.", path, strerror(errno));
}

pawl_status pawl_trace_save(pawl_trace trace, const char *path, uint64_t timeout) {
    REQUIRE(__func__, NO_FRAME, path, "argument.null", "`path` is NULL.");
    struct trace *t = kit_enter(__func__, &trace_class, trace.id);
    return t ? kit_leave(trace.id, save(__func__, t, path, timeout)) : pawl_last_error().status;
}
