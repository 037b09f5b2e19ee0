/* --check: runs each trial on each adapter, in each mode of the fast paths. The report is printed as it goes, so that
 * it shows where a driver crashed or hung. */
#include "survey.h"
#include "trials.h"
#include "util/process.h"

#include <stdio.h>
#include <string.h>

#define TIMEOUT_NS UINT64_C(30000000000)

static const struct mode {
    const char *name;
    pawl_fast_paths fast_paths;
    uint32_t replay_threads;
} modes[] = {{"off", PAWL_FAST_PATHS_OFF, 1}, {"auto", PAWL_FAST_PATHS_AUTO, 0}, {"forced", PAWL_FAST_PATHS_FORCED, 2}};

/* A trial with no `expect` takes the first result on this adapter for the right one. */
static uint32_t expected[TRIAL_COUNT][WORDS];
static bool has_reference[TRIAL_COUNT];

/* Later errors only follow from the first. */
static char first_error[2048];

static void keep_first_error(const pawl_error *error, void *user) {
    (void)user;
    if (!*first_error) (void)snprintf(first_error, sizeof first_error, "%s: %s", error->rule, error->message);
}

static bool fail(struct text *out, const char *why) {
    text_add(out, "FAILED: %s\n", why);
    *first_error = '\0';
    return false;
}

static void print(struct text *out) {
    (void)fputs(text_string(out), stdout); /* main finds an error in the stream */
    (void)fflush(stdout);
    text_clear(out);
}

static bool compare(struct text *out, const uint32_t *got, const uint32_t *right) {
    uint32_t wrong = 0, first = 0;
    for (uint32_t i = 0; i < WORDS; i++)
        if (got[i] != right[i] && !wrong++) first = i;
    if (wrong)
        text_add(out,
                 "FAILED: %" PRIu32 " of %d words are wrong; word %" PRIu32 " is %08" PRIx32 ", not %08" PRIx32 "\n",
                 wrong, WORDS, first, got[first], right[first]);
    return !wrong;
}

static bool run_trial(struct text *out, pawl_device gpu, size_t index) {
    static uint32_t got[WORDS];
    const struct trial *trial = &trials[index];
    text_add(out, "    %-16s", trial->name);
    print(out);

    const pawl_stats before = pawl_device_stats(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    const pawl_ticket ticket = trial->record(gpu, frame);
    pawl_frame_submit(frame, NULL);
    const pawl_status status = pawl_ticket_read(ticket, got, sizeof got, TIMEOUT_NS);
    if (*first_error) return fail(out, first_error);
    if (status != PAWL_OK) return fail(out, "the GPU did not finish in time");

    const bool is_reference = !trial->expect && !has_reference[index];
    has_reference[index] = true;
    if (is_reference) memcpy(expected[index], got, sizeof got);
    for (uint32_t i = 0; trial->expect && i < WORDS; i++) expected[index][i] = trial->expect(i);
    if (!compare(out, got, expected[index])) return false;
    const pawl_stats after = pawl_device_stats(gpu);
    text_add(out, "%s (draw calls %" PRIu64 ", copy calls %" PRIu64 ")\n", is_reference ? "reference" : "ok",
             after.draw_calls - before.draw_calls, after.copy_calls - before.copy_calls);
    return true;
}

static bool run_mode(struct text *out, const pawl_adapter *adapter, const struct mode *mode) {
    const char *chosen = mode->fast_paths == PAWL_FAST_PATHS_AUTO ? process_variable("PAWL_FAST_PATHS") : NULL;
    text_add(out, "  fast paths %s%s%s: ", mode->name, chosen ? ", but PAWL_FAST_PATHS is " : "", chosen ? chosen : "");
    print(out);
    const pawl_device gpu = pawl_device_create(&(pawl_device_desc){.backend = adapter->backend,
                                                                   .adapter = adapter->name,
                                                                   .fast_paths = mode->fast_paths,
                                                                   .replay_threads = mode->replay_threads});
    if (!gpu.id) return fail(out, first_error);
    text_add(out, "opened\n");
    bool passed = true;
    for (size_t i = 0; i < TRIAL_COUNT; i++) passed &= run_trial(out, gpu, i);
    print(out);
    pawl_device_destroy(gpu);
    return passed;
}

/* A device is chosen by name, so it would open the earlier adapter again. */
static bool repeats_name(const struct survey *survey, const pawl_adapter *adapter) {
    for (const struct finding *earlier = survey->findings; &earlier->adapter != adapter; earlier++)
        if (earlier->adapter.backend == adapter->backend && strcmp(earlier->adapter.name, adapter->name) == 0)
            return true;
    return false;
}

bool check_adapters(struct text *out, const struct survey *survey) {
    write_summary(out, survey);
    pawl_set_error_handler((pawl_error_handler){.call = keep_first_error});
    uint32_t tested = 0, passed = 0;
    for (uint32_t i = 0; i < survey->count; i++) {
        const pawl_adapter *adapter = &survey->findings[i].adapter;
        write_adapter(out, adapter);
        if (repeats_name(survey, adapter)) {
            text_add(out, "  not tested: an earlier adapter has the same name\n");
            continue;
        }
        tested++;
        memset(has_reference, 0, sizeof has_reference);
        bool passes = true;
        for (size_t m = 0; m < COUNT(modes); m++) passes &= run_mode(out, adapter, &modes[m]);
        passed += passes;
    }
    text_add(out, "\n%" PRIu32 " of %" PRIu32 " passed.\n", passed, tested);
    return passed && passed == tested;
}
