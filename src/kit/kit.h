/* What the parts of the kit share: errors, handles and labels. */
#ifndef PAWL_KIT_KIT_H
#define PAWL_KIT_KIT_H

#include "format.h"
#include "util/memory.h"
#include "util/reserved.h"

#include <pawl/pawl.h>

#define NO_FRAME ((pawl_frame){0})

/* Reports a rule by its name, spoils `frame` (which may be none) and returns the status. */
COLD PRINTF(4, 5) pawl_status kit_fail(const char *call, pawl_frame frame, const char *rule, const char *format, ...);
COLD pawl_status kit_no_memory(const char *call, pawl_frame frame);

/* The message's arguments are evaluated only on failure. */
#define REQUIRE(call, frame, ok, rule, ...)                                   \
    do {                                                                      \
        if (UNLIKELY(!(ok))) return kit_fail(call, frame, rule, __VA_ARGS__); \
    } while (0)
/* For a description that can grow. */
#define REQUIRE_DESC(call, frame, desc)                                                                         \
    do {                                                                                                        \
        REQUIRE(call, frame, desc, "argument.null", "`%s` is NULL.", #desc);                                    \
        REQUIRE(call, frame, !HAS_UNKNOWN_FIELDS(desc), "argument.unknown-field", UNKNOWN_FIELD_MESSAGE(desc)); \
    } while (0)
/* Passes on a status other than PAWL_OK. */
#define PASS_ON(step)                                       \
    do {                                                    \
        pawl_status outcome_ = (step);                      \
        if (UNLIKELY(outcome_ != PAWL_OK)) return outcome_; \
    } while (0)

/* PAWL_OK if a call gave a handle, or else the status of its error, which then counts as seen by the program. */
static inline pawl_status kit_made(uint64_t id) { return id ? PAWL_OK : pawl_last_error().status; }
/* Reports no error. */
static inline bool kit_is_live(uint64_t id) { return pawl_handle_device(id).id != 0; }
/* The state, until pawl_object_leave. NULL after an error. */
static inline void *kit_enter(const char *call, const pawl_class *type, uint64_t id) {
    void *state = NULL;
    return pawl_object_enter(call, NO_FRAME, type, id, &state) == PAWL_OK ? state : NULL;
}
/* Leaves the object, and passes the status on. */
static inline pawl_status kit_leave(uint64_t id, pawl_status status) {
    pawl_object_leave(id);
    return status;
}
/* Makes an object and enters it. NULL after an error. */
static inline void *kit_create(const char *call, pawl_device device, const pawl_class *type, uint64_t *id) {
    return pawl_object_create(call, device, type, id) ? kit_enter(call, type, *id) : NULL;
}
/* Leaves a new object, and gives its id. If its set-up failed, destroys it and gives 0. */
uint64_t kit_finish_creation(pawl_device device, const pawl_class *type, uint64_t id, pawl_status status);

/* Checks that a handle is live and of the frame's device. `what` names it in the message. */
pawl_status kit_check_handle(const char *call, pawl_frame frame, uint64_t id, const char *what);
/* Checks a frame that may not be none. */
pawl_status kit_check_frame(const char *call, pawl_frame frame);

/* Copies `label`, or `fallback` in place of NULL. */
void kit_label(char to[PAWL_MAX_LABEL + 1], const char *label, const char *fallback);

#endif
