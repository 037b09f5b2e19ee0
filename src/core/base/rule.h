/* Checking calls, and saying what was wrong. */
#ifndef PAWL_CORE_RULE_H
#define PAWL_CORE_RULE_H

#include "backend.h"
#include "core/base/error.h"
#include "util/reserved.h"
#include "util/text.h"

struct frame;

COLD PRINTF(4, 5) pawl_status
    rule_report(const char *call, struct frame *frame, enum rule rule, const char *format, ...);

/* Tells the compiler and the analyser what the functions that report errors guarantee. The analyser would not follow a
 * function from deep in a chain of calls. */
#define failed(status) ASSUME_NONZERO(status)

/* Spoils `frame` (which may be NULL), reports the error and gives the rule's status. If the frame was spoiled already,
 * it reports nothing and gives that status. */
#define FAIL(call, frame, id, ...) failed(rule_report(call, frame, RULE_##id, __VA_ARGS__))

/* The message's arguments are evaluated only on failure. */
#define CHECK(call, frame, ok, id, ...)                                 \
    do {                                                                \
        if (UNLIKELY(!(ok))) return FAIL(call, frame, id, __VA_ARGS__); \
    } while (0)

#define TRY(expression)                                 \
    do {                                                \
        pawl_status tried_ = (expression);              \
        if (UNLIKELY(tried_ != PAWL_OK)) return tried_; \
    } while (0)

#define CHECK_POINTER(call, frame, pointer) CHECK(call, frame, pointer, ARGUMENT_NULL, "`%s` is NULL.", #pointer)

/* For a description that can grow. */
#define CHECK_DESC(call, frame, desc)                                                              \
    do {                                                                                           \
        CHECK_POINTER(call, frame, desc);                                                          \
        CHECK(call, frame, !HAS_UNKNOWN_FIELDS(desc), UNKNOWN_FIELD, UNKNOWN_FIELD_MESSAGE(desc)); \
    } while (0)

/* "desc->usage" as "usage": the caller knows the field, and not our name for the struct. */
const char *field_name(const char *expression);

#define CHECK_ENUM(call, frame, value, last)                                 \
    CHECK(call, frame, (uint32_t)(value) <= (uint32_t)(last), ARGUMENT_ENUM, \
          "`%s` is %" PRIu32 ", past the last value, %d.", field_name(#value), (uint32_t)(value), (int)(last))
#define CHECK_MASK(call, frame, value, known)                                                            \
    CHECK(call, frame, has_all(known, value), ARGUMENT_MASK, "`%s` has the unknown bits 0x%" PRIx64 ".", \
          field_name(#value), (uint64_t)(value) & ~(uint64_t)(known))
#define CHECK_MEMORY(call, frame, ok) CHECK(call, frame, ok, MEMORY_EXHAUSTED, "the heap has no room left.")

static inline float plain_zero(float value) { return value == PAWL_ZERO ? 0 : value; }

static inline const char *label_or_none(const char *label) { return label ? label : "(no label)"; }

#endif
