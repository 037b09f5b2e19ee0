/* Traces, as a JSON parser reads them. */
#include "support/support.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void trace_frame(pawl_trace trace, const char *label, const char *pass, uint32_t passes) {
    pawl_frame frame = pawl_trace_begin(trace, label);
    for (uint32_t i = 0; i < passes; i++) pawl_pass_end(pawl_compute_begin(frame, pass));
    assert_ok(pawl_trace_submit(trace, frame, NULL));
}

static json_t *parse(pawl_trace trace) {
    const char *text;
    assert_ok(pawl_trace_json(trace, PAWL_FOREVER, &text));
    json_error_t error;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (!root) fail_msg("line %d: %s", error.line, error.text);
    return root;
}

static double number(const json_t *event, const char *key) {
    assert_true(json_is_number(json_object_get(event, key)));
    return json_number_value(json_object_get(event, key));
}

static bool says(const json_t *event, const char *key, const char *value) {
    const char *text = json_string_value(json_object_get(event, key));
    return text && strcmp(text, value) == 0;
}

/* The span of this category and name that has `skip` such before it, or NULL. */
static const json_t *span(const json_t *root, const char *category, const char *name, size_t skip) {
    const json_t *events = json_object_get(root, "traceEvents");
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (says(event, "ph", "X") && says(event, "cat", category) && says(event, "name", name) && !skip--)
            return event;
    }
    return NULL;
}

/* Truncated, as Perfetto reads them. */
static int64_t begin_ns(const json_t *event) { return (int64_t)(number(event, "ts") * 1000); }
static int64_t end_ns(const json_t *event) { return begin_ns(event) + (int64_t)(number(event, "dur") * 1000); }

TEST(trace_has_recording_submit_and_passes_with_their_labels_intact) {
    const char *label = "say \"hi\" \\ é\n日本\t\x01";
    pawl_trace trace = pawl_trace_create(gpu, &(pawl_trace_desc){.label = label});
    trace_frame(trace, label, label, 2);
    trace_frame(trace, "bad \xff\xed\xa0 cut \xe6", NULL, 0);
    json_t *root = parse(trace);
    const json_t *frame = span(root, "frame", label, 0), *submit = span(root, "cpu", "submit", 0);
    assert_true(begin_ns(span(root, "frame", "bad \uFFFD\uFFFD\uFFFD cut \uFFFD", 0)) >= end_ns(frame));
    assert_true(says(json_object_get(json_array_get(json_object_get(root, "traceEvents"), 0), "args"), "name", label));
    if (has_features(gpu, PAWL_FEATURE_TIMINGS)) {
        assert_true(begin_ns(span(root, "gpu", label, 1)) >= end_ns(submit));
        assert_true(number(span(root, "gpu", label, 0), "tid") > number(frame, "tid"));
    }
    assert_null(span(root, "gpu", label, 2));
    json_decref(root);
}

TEST(trace_divides_each_frame_into_recording_and_submit_to_the_nanosecond) {
    enum { FRAMES = 300 };
    pawl_trace trace = pawl_trace_create(gpu, NULL);
    for (size_t i = 0; i < FRAMES; i++) trace_frame(trace, NULL, NULL, 0);
    json_t *root = parse(trace);
    for (size_t i = 0; i < FRAMES; i++) {
        const json_t *frame = span(root, "frame", "frame", i);
        const json_t *record = span(root, "cpu", "record", i), *submit = span(root, "cpu", "submit", i);
        assert_int_equal(begin_ns(record), begin_ns(frame));
        assert_int_equal(end_ns(record), begin_ns(submit));
        assert_int_equal(end_ns(submit), end_ns(frame));
    }
    json_decref(root);
}

TEST(trace_keeps_the_latest_frames) {
    uint32_t tickets = pawl_device_stats(gpu).tickets;
    pawl_trace trace = pawl_trace_create(gpu, &(pawl_trace_desc){.frames = 3});
    json_decref(parse(trace));
    for (int i = 0; i < 20; i++) trace_frame(trace, NULL, "work", i < 19 ? 1 : PAWL_MAX_QUERIES + 1);
    json_t *root = parse(trace);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal((size_t)number(json_object_get(span(root, "frame", "frame", i), "args"), "frame"), 17 + i);
    assert_null(span(root, "frame", "frame", 3));
    assert_null(span(root, "gpu", "work", 2)); /* the last frame is too long to time */
    assert_int_equal(pawl_device_stats(gpu).tickets, tickets);
    json_decref(root);
}

TEST(trace_puts_frames_that_overlap_on_separate_tracks_and_leaves_out_failures) {
    pawl_trace trace = pawl_trace_create(gpu, NULL);
    pawl_frame_discard(pawl_trace_begin(trace, "gone"));
    pawl_frame a = pawl_trace_begin(trace, "a"), b = pawl_trace_begin(trace, "b"),
               spoiled = pawl_trace_begin(trace, "gone");
    pawl_copy_begin(spoiled, NULL);
    assert_refused(pawl_trace_submit(trace, spoiled, NULL), "frame.pass-open");
    pawl_fence fence;
    assert_ok(pawl_trace_submit(trace, a, &fence));
    assert_ok(pawl_trace_submit(trace, b, NULL));
    assert_ok(pawl_fence_wait(fence, PAWL_FOREVER));
    assert_refused(pawl_trace_submit(trace, a, NULL), "handle.ended");
    assert_refused(pawl_trace_submit(trace, pawl_frame_begin(gpu), NULL), "trace.frame");
    json_t *root = parse(trace);
    assert_true(number(span(root, "frame", "a", 0), "tid") < number(span(root, "frame", "b", 0), "tid"));
    assert_null(span(root, "frame", "gone", 0));
    json_decref(root);
    assert_none(pawl_trace_create(gpu, &(pawl_trace_desc){.frames = UINT32_MAX}), "argument.range");
}

TEST(trace_leaves_the_frame_its_own_timings) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    pawl_trace trace = pawl_trace_create(gpu, NULL);
    pawl_frame frame = pawl_trace_begin(trace, NULL);
    pawl_pass_end(pawl_compute_begin(frame, "work"));
    pawl_ticket ticket = pawl_read_timings(frame);
    assert_ok(pawl_trace_submit(trace, frame, NULL));
    pawl_timing timing;
    assert_ok(pawl_ticket_read(ticket, &timing, sizeof timing, PAWL_FOREVER));
    json_t *root = parse(trace);
    const json_t *work = span(root, "gpu", "work", 0);
    assert_int_equal(end_ns(work) - begin_ns(work), timing.end_ns - timing.begin_ns);
    json_decref(root);
}

TEST(trace_shows_a_group_within_its_pass) {
    need_features(gpu, PAWL_FEATURE_TIMINGS);
    pawl_trace trace = pawl_trace_create(gpu, NULL);
    pawl_frame frame = pawl_trace_begin(trace, NULL);
    pawl_pass pass = pawl_compute_begin(frame, "work");
    pawl_group_push(frame, "step");
    pawl_group_pop(frame);
    pawl_pass_end(pass);
    assert_ok(pawl_trace_submit(trace, frame, NULL));
    json_t *root = parse(trace);
    const json_t *work = span(root, "gpu", "work", 0), *step = span(root, "group", "step", 0);
    assert_non_null(step);
    assert_true(begin_ns(work) <= begin_ns(step) && end_ns(step) <= end_ns(work));
    json_decref(root);
}

FRESH_TEST(trace_is_saved_to_a_file_even_after_a_loss) {
    char path[] = "trace-XXXXXX", below[64];
    assert_int_equal(close(mkstemp(path)), 0);
    pawl_trace trace = pawl_trace_create(gpu, NULL);
    trace_frame(trace, "last", "work", 1);
    assert_ok(pawl_device_lose(gpu));
    assert_ok(pawl_trace_save(trace, path, PAWL_FOREVER));
    json_t *root = json_load_file(path, 0, NULL);
    snprintf(below, sizeof below, "%s/trace.json", path);
    pawl_status status = pawl_trace_save(trace, below, PAWL_FOREVER);
    remove(path);
    assert_refused(status, "trace.file");
    assert_mentions(below);
    assert_non_null(span(root, "frame", "last", 0));
    json_decref(root);
}
