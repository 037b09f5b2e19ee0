#define _POSIX_C_SOURCE 200809L
#include "stress/model.h"
#include "support/system.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RULES = 8, TWIST_ODDS = 6 };

static _Thread_local struct call {
    const char *function;
    struct frame *frame;
    unsigned arguments;
    const char *rules[MAX_RULES], *remark;
    unsigned rule_count, remarks_due, errors;
    bool must_fail, may_pend, on_other_thread, ends_nothing;
    uint64_t frame_id; /* of the frame or pass that it is given */
    struct outcome outcome;
    void *loan;
    size_t loan_size;
    pawl_error error;
} call;

_Thread_local struct outcome outcome;
_Thread_local uint64_t ended_handles[HANDLE_KINDS];
uint64_t foreign_handles[HANDLE_KINDS];

/* ---- Reports ---- */

#define PRINT_ARGUMENTS(format)              \
    do {                                     \
        va_list arguments;                   \
        va_start(arguments, format);         \
        vfprintf(stderr, format, arguments); \
        va_end(arguments);                   \
    } while (0)

#define trace(...) (settings.tracing ? (void)fprintf(stderr, __VA_ARGS__) : (void)0)

void fail(const char *format, ...) {
    fputs("\nMISMATCH: ", stderr);
    PRINT_ARGUMENTS(format);
    fputc('\n', stderr);
    abort();
}

void note(const char *format, ...) {
    if (!settings.tracing) return;
    fputs("    // ", stderr);
    PRINT_ARGUMENTS(format);
    fputc('\n', stderr);
}

void compare_bytes(const char *name, const uint8_t *actual, const uint8_t *expected, size_t size) {
    if (settings.draws_nothing || size == 0) return;
    counts->bytes += size;
    if (memcmp(actual, expected, size) == 0) return;
    size_t at = 0;
    while (actual[at] == expected[at]) at++;
    fail("byte %zu of the %zu of %s is 0x%02x, and not 0x%02x", at, size, name, actual[at], expected[at]);
}

bool starts_with(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static bool is_tolerated(const char *rule) {
    for (unsigned i = 0; i < call.rule_count; i++)
        if (starts_with(rule, call.rules[i])) return true;
    return false;
}

static void hear_error(const pawl_error *error, void *user) {
    (void)user;
    trace("\n        !! %s [%s]", error->message, error->rule);
    if (pawl_device_lose(world.device) != PAWL_ERROR_STATE) fail("an error handler could reach the device");
    if (!call.function && comes_of_doom(error->rule)) return;
    if (!call.function) fail("a call that should have worked said: %s", error->message);
    if (!starts_with(error->message, call.function)) fail("%s said: %s", call.function, error->message);
    if (call.remark && starts_with(error->rule, call.remark) && call.remarks_due) {
        call.remarks_due--;
    } else if (settings.threads && !is_tolerated(error->rule) && !comes_of_doom(error->rule)) {
        fail("%s [%s], which the model does not expect", error->message, error->rule);
    } else {
        call.errors++;
        call.error = *error;
        call.error.message = NULL;
    }
}

void listen_for_errors(void) { pawl_set_error_handler((pawl_error_handler){hear_error, NULL}); }

/* ---- Expectations ---- */

void tolerate(const char *rule) {
    REQUIRE(call.rule_count < MAX_RULES);
    if (rule) call.rules[call.rule_count++] = rule;
    else call.may_pend = true;
}

void expect(const char *rule) {
    tolerate(rule);
    call.must_fail = true;
}

void expect_remarks(const char *rule, unsigned count) {
    call.remark = rule;
    call.remarks_due = count;
}

bool allowed(bool valid, const char *rule) {
    if (valid) return true;
    if (!dare(2)) return false;
    expect(rule);
    return true;
}

/* ---- Misuse ---- */

uint64_t twist_number(uint64_t right, uint64_t wrong, const char *rule) {
    if (!dare(TWIST_ODDS)) return right;
    expect(rule);
    return wrong;
}

uint64_t twist_size(uint64_t right, const char *rule) {
    static const uint64_t edges[] = {UINT64_MAX - 3, UINT64_MAX - 255, INT64_MAX - 3, UINT64_C(1) << 63,
                                     UINT64_C(1) << 40};
    return twist_number(right, edges[choose_misuse() % COUNT(edges)], rule);
}

uint32_t twist_count(uint32_t right, const char *rule) {
    static const uint32_t edges[] = {UINT32_MAX - 1, UINT32_MAX - 3, UINT32_C(1) << 31, (UINT32_C(1) << 31) + 4};
    return (uint32_t)twist_number(right, edges[choose_misuse() % COUNT(edges)], rule);
}

uint32_t twist_enum(uint32_t right) {
    static const uint32_t strangers[] = {200, 256, INT32_MAX, UINT32_MAX};
    return (uint32_t)twist_number(right, strangers[choose_misuse() % COUNT(strangers)], "argument.enum");
}

float twist_float(float right, const char *rule) {
    return twist_number(false, true, rule) ? choose_misuse() % 2 ? NAN : -INFINITY : right;
}

void *twist_pointer(const void *right) { return (void *)(uintptr_t)twist_number((uintptr_t)right, 0, "argument.null"); }

static bool is_ending(const char *function) {
    return function && (strstr(function, "_destroy") || strstr(function, "_discard") || strstr(function, "_cancel"));
}

/* The subject is the handle that leads the call to its device, so it cannot be a foreign one. */
static uint64_t swap_handle(enum kind kind, uint64_t right, bool is_subject) {
    if (!right || !dare(is_subject ? 2 * TWIST_ODDS : TWIST_ODDS / 2)) return right;
    const bool none_has_meaning = kind == KIND_pass || kind == KIND_sampler || !call.function;
    const struct {
        bool possible, is_over;
        uint64_t id;
        const char *rule;
    } ways[] = {
        {!none_has_meaning, true, 0, "handle.none"},
        {ended_handles[kind] != 0, true, ended_handles[kind], "handle.ended"},
        {!is_subject, false, foreign_handles[kind], "handle.foreign"},
        {true, false, kind == KIND_device ? foreign_handles[KIND_buffer] : world.device.id, "handle.invalid"},
        {true, false, right + (UINT64_C(1) << 47), "handle.invalid"},
        {true, false, choose_misuse(), "handle."},
    };
    size_t way = choose_misuse() % COUNT(ways);
    while (!ways[way].possible) way++;
    call.outcome.swapped = right;
    call.outcome.strayed = is_subject;
    call.ends_nothing = ways[way].is_over && is_ending(call.function);
    if (!call.ends_nothing) expect(ways[way].rule);
    return ways[way].id;
}

uint64_t twist_handle(enum kind kind, uint64_t right) { return swap_handle(kind, right, false); }

static void twist_region(pawl_region *region) {
    region->texture.id = twist_handle(KIND_texture, region->texture.id);
    uint32_t *const fields[] = {&region->level, &region->x,      &region->y,    &region->z,
                                &region->width, &region->height, &region->depth};
    uint32_t *field = fields[choose_misuse() % COUNT(fields)];
    *field = twist_count(*field, "texture.out-of-range");
}

void *lend(const void *bytes, size_t size) {
    REQUIRE(!call.loan && (call.loan = malloc(MAX(size, 1))));
    call.loan_size = size;
    return memcpy(call.loan, bytes, size);
}

/* ---- Another thread ---- */

static pthread_t other_thread;
static pthread_barrier_t turn;

/* Its exit detaches the device. */
static void *own_device(void *device) {
    REQUIRE(pawl_device_attach(*(pawl_device *)device) == PAWL_OK);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    return NULL;
}

static void give_device_away(void) {
    trace(" on the wrong thread");
    REQUIRE(pawl_device_detach(world.device) == PAWL_OK);
    pthread_barrier_init(&turn, NULL, 2);
    REQUIRE(pthread_create(&other_thread, NULL, own_device, &world.device) == 0);
    pthread_barrier_wait(&turn);
    call.on_other_thread = call.outcome.strayed = true;
    if (!call.ends_nothing) expect("device.thread");
}

static void take_device_back(void) {
    pthread_barrier_wait(&turn);
    pthread_join(other_thread, NULL);
    pthread_barrier_destroy(&turn);
    REQUIRE(pawl_device_attach(world.device) == PAWL_OK);
}

/* ---- The call ---- */

void call_begin(const char *function, struct frame *frame) {
    call.function = function;
    call.frame = frame;
    trace("%*s%s(", 4 + 4 * world.callbacks, "", function);
}

static void trace_handle(uint64_t id) {
    if (!settings.tracing) return;
    const char *name = name_of(id);
    if (name) trace("%s", name);
    else trace("0x%" PRIx64, id);
}

void call_argument(enum kind kind, void *value, const char *text) {
    if (call.arguments++) trace(", ");
    pawl_region *region = value;
    const pawl_rect *rect = value;
    pawl_buffer_pixels *pixels = value;
    switch (kind) {
    case KIND_UNSIGNED: trace("%" PRIu32, *(uint32_t *)value); break;
    case KIND_SIGNED: trace("%d", *(int *)value); break;
    case KIND_WIDE: trace("%" PRId64, *(int64_t *)value); break;
    case KIND_OTHER: trace("%s", strchr(text, '(') ? "..." : text); break;
    case KIND_RECT: trace("{%d, %d, %d, %d}", rect->x, rect->y, rect->width, rect->height); break;
    case KIND_REGION:
        twist_region(region);
        trace_handle(region->texture.id);
        trace("{level %u, at %u %u %u, size %u %u %u%s}", region->level, region->x, region->y, region->z, region->width,
              region->height, region->depth, region->stencil ? ", stencil" : "");
        break;
    case KIND_BUFFER_PIXELS:
        pixels->buffer.id = twist_handle(KIND_buffer, pixels->buffer.id);
        pixels->offset = twist_size(pixels->offset, "buffer.out-of-range");
        trace_handle(pixels->buffer.id);
        trace("{at %" PRIu64 ", pitches %" PRIu64 " %" PRIu64 "}", pixels->offset, pixels->row_pitch,
              pixels->slice_pitch);
        break;
    default: {
        uint64_t *id = value;
        *id = swap_handle(kind, *id, kind <= KIND_pass || (!call.frame && call.arguments == 1));
        if (kind == KIND_frame || kind == KIND_pass) call.frame_id = *id;
        trace_handle(*id);
    }
    }
}

void call_enter(void) {
    trace(")");
    interleave();
    if (!world.shared && !world.callbacks && dare(8 * TWIST_ODDS)) give_device_away();
}

void run_callback(const char *name, uint64_t seed) {
    const struct call outer = call;
    call = (struct call){0};
    counts->callbacks++;
    trace("\n");
    note("the callback of %s", name);
    if (world.callbacks++ == 0) run_nested_steps(seed);
    world.callbacks--;
    call = outer;
}

static void judge(pawl_status status) {
    if (status <= PAWL_PENDING) {
        if (call.must_fail) mismatch("%s should have broken %s", call.function, call.rules[0]);
        if (status == PAWL_PENDING && !call.may_pend) mismatch("%s should not be pending", call.function);
        REQUIRE(call.errors == 0);
        return;
    }
    counts->refusals++;
    REQUIRE(call.errors == 1 && call.error.status == status && pawl_last_error().rule == call.error.rule);
    if (!is_tolerated(call.error.rule))
        mismatch("%s [%s], where the model expects %s", pawl_last_error().message, call.error.rule,
                 call.rule_count ? call.rules[0] : "success");
}

static void spoil_frame_from_outside(void) {
    LIVE(frame, frame, f) {
        if (f->is.id == call.frame_id && f->status == PAWL_OK) f->status = PAWL_ERROR_THREAD;
    }
    struct frame *f = call.frame;
    if (f && f->pass && f->pass->id == call.frame_id && f->status == PAWL_OK) f->status = PAWL_ERROR_THREAD;
}

bool call_end(enum kind kind, const void *result) {
    counts->calls++;
    trace("\n");
    if (call.on_other_thread) take_device_back();
    if (call.loan) memset(call.loan, 0xee, call.loan_size);
    free(call.loan);
    if (settings.validates && take_validation_messages()) fail("the validation layer objects to %s", call.function);

    struct frame *f = call.outcome.strayed ? NULL : call.frame;
    const pawl_status spoiled = f ? f->status : PAWL_OK;
    outcome = call.outcome;
    if (kind == KIND_UNSIGNED) {
        outcome.status = *(const pawl_status *)result;
    } else {
        outcome.value = *(const uint64_t *)result;
        outcome.status = call.errors ? call.error.status : spoiled;
        if (kind < HANDLE_KINDS) REQUIRE((outcome.value != 0) == (outcome.status == PAWL_OK));
    }
    if (spoiled) REQUIRE(outcome.status == spoiled && call.errors == 0);
    else judge(outcome.status);
    if (f && outcome.status > PAWL_PENDING) f->status = outcome.status;
    if (call.on_other_thread) spoil_frame_from_outside();
    REQUIRE(call.remarks_due == 0 || outcome.strayed);
    call = (struct call){0};
    return outcome.status == PAWL_OK && !outcome.strayed;
}
