/* Errors as values, and the calling thread's latest. An error is shared, since the frame that it spoiled gives it
 * again at submit, perhaps on another thread. */
#ifndef PAWL_CORE_ERROR_H
#define PAWL_CORE_ERROR_H

#include "util/base.h"

#include <pawl/error.h>
#include <stdatomic.h>

enum rule {
#define RULE(id, status, name, advice) RULE_##id,
#include "rules/table.def"
#undef RULE
    RULE_COUNT
};

struct error {
    pawl_error is;
    atomic_uint references;
    atomic_bool was_read; /* by pawl_last_error */
    struct error *next;   /* among its thread's unheard ones */
};

/* The message is the call, `detail` and the rule's advice or, when the heap has no room, only the advice. Nothing holds
 * the error yet. */
struct error *error_create(const char *call, enum rule rule, const char *detail);
/* Makes `*holder`, which may hold NULL or another error, hold this one. `error` may be NULL. */
void error_assign(struct error **holder, struct error *error);
/* Makes it the calling thread's latest, without telling the handler. */
void error_recall(struct error *error);
/* The same for a new error, which the handler hears of: at once or, under a device's lock, in errors_tell_unheard. */
void error_raise(struct error *error);
void errors_tell_unheard(void);

#endif
