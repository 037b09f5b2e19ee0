/* Makes one call and holds it to what the model expects. In a step that misuses, any handle may be swapped for a bad
 * one on the way, or the device be given to another thread for the length of the call. */
#ifndef PAWL_TESTS_STRESS_CALL_H
#define PAWL_TESTS_STRESS_CALL_H

#include "stress/program.h"

#define HANDLE_TYPES(X) \
    X(device)           \
    X(frame)            \
    X(pass)             \
    X(buffer) X(texture) X(sampler) X(shader) X(pipeline) X(fence) X(ticket) X(ring) X(watch) X(bundle) X(surface)

enum kind {
#define X(type) KIND_##type,
    HANDLE_TYPES(X)
#undef X
        HANDLE_KINDS,
    KIND_UNSIGNED, /* a status too */
    KIND_SIGNED,
    KIND_WIDE,
    KIND_REGION,
    KIND_RECT,
    KIND_BUFFER_PIXELS,
    KIND_OTHER,
};

struct frame;

/* True if the call did its work. An error must spoil `frame`, which may be NULL. */
#define CALL(frame, function, ...)                          \
    ({                                                      \
        call_begin(#function, frame);                       \
        EACH_ARGUMENT(DECLARE, __VA_ARGS__)                 \
        call_enter();                                       \
        __auto_type result_ = function(NAMES(__VA_ARGS__)); \
        call_end(KIND_OF(result_), &result_);               \
    })

/* Of the latest call. */
extern _Thread_local struct outcome {
    pawl_status status;
    uint64_t value;   /* the handle or number that it returned */
    uint64_t swapped; /* the handle that was swapped for a bad one */
    bool strayed;     /* it never got to its frame or first handle */
} outcome;

/* ---- Expectations of the next call. A rule may be given by the start of its name. ---- */

/* It must break this rule, or another that is expected. */
void expect(const char *rule);
/* It may break this rule, or return PAWL_PENDING for NULL. */
void tolerate(const char *rule);
/* It reports this many errors beside its own status. */
void expect_remarks(const char *rule, unsigned count);
/* Whether to go on: it is `valid`, or the step dares to break the rule. */
bool allowed(bool valid, const char *rule);

/* ---- Arguments that a step may get wrong ---- */

uint64_t twist_number(uint64_t right, uint64_t wrong, const char *rule);
/* These two go near where sums overflow. */
uint64_t twist_size(uint64_t right, const char *rule);
uint32_t twist_count(uint32_t right, const char *rule);
uint32_t twist_enum(uint32_t right);
float twist_float(float right, const char *rule);
void *twist_pointer(const void *right);
uint64_t twist_handle(enum kind kind, uint64_t right);
/* A copy that is wiped and freed as the next call returns. */
void *lend(const void *bytes, size_t size);

extern _Thread_local uint64_t ended_handles[HANDLE_KINDS];
extern uint64_t foreign_handles[HANDLE_KINDS];

/* ---- Reports ---- */

/* Ends the process. */
PRINTF(1, 2) __attribute__((noreturn)) void fail(const char *format, ...);
/* Leaves the thread's program if another thread has set out to end the device, which the model cannot foresee. */
void leave_if_doomed(void);
#define mismatch(...) (leave_if_doomed(), fail(__VA_ARGS__))
#define REQUIRE(condition) ((condition) ? (void)0 : mismatch("%s:%d: %s does not hold", __FILE__, __LINE__, #condition))
void compare_bytes(const char *name, const uint8_t *actual, const uint8_t *expected, size_t size);
/* A comment in the trace. */
PRINTF(1, 2) void note(const char *format, ...);
void listen_for_errors(void);
bool starts_with(const char *text, const char *start);
/* Runs the steps of a callback in the middle of the current call. */
void run_callback(const char *name, uint64_t seed);

/* ---- The workings of CALL ---- */

void call_begin(const char *function, struct frame *frame);
void call_argument(enum kind kind, void *value, const char *text);
void call_enter(void);
bool call_end(enum kind kind, const void *result);

/* clang-format off */
#define AS_KIND(type) pawl_##type: KIND_##type,
#define KIND_OF(value)                                                                                  \
    _Generic(value, HANDLE_TYPES(AS_KIND) uint32_t: KIND_UNSIGNED, int: KIND_SIGNED, uint64_t: KIND_WIDE, \
             pawl_region: KIND_REGION, pawl_rect: KIND_RECT, pawl_buffer_pixels: KIND_BUFFER_PIXELS,    \
             default: KIND_OTHER)
#define DECLARE(name, value) __auto_type name = (value); call_argument(KIND_OF(name), (void *)&name, #value);
#define SEVENTH(a, b, c, d, e, f, g, ...) g
#define EACH_ARGUMENT(X, ...) SEVENTH(__VA_ARGS__, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, 0)(X, __VA_ARGS__)
#define EACH_1(X, a) X(a1_, a)
#define EACH_2(X, a, ...) X(a2_, a) EACH_1(X, __VA_ARGS__)
#define EACH_3(X, a, ...) X(a3_, a) EACH_2(X, __VA_ARGS__)
#define EACH_4(X, a, ...) X(a4_, a) EACH_3(X, __VA_ARGS__)
#define EACH_5(X, a, ...) X(a5_, a) EACH_4(X, __VA_ARGS__)
#define EACH_6(X, a, ...) X(a6_, a) EACH_5(X, __VA_ARGS__)
#define NAMES(...) SEVENTH(__VA_ARGS__, NAMES_6, NAMES_5, NAMES_4, NAMES_3, NAMES_2, NAMES_1, 0)()
#define NAMES_1() a1_
#define NAMES_2() a2_, NAMES_1()
#define NAMES_3() a3_, NAMES_2()
#define NAMES_4() a4_, NAMES_3()
#define NAMES_5() a5_, NAMES_4()
#define NAMES_6() a6_, NAMES_5()
/* clang-format on */

#endif
