/* Callbacks. They are queued as they come due, and run only where the caller expects them. */
#ifndef PAWL_CORE_WATCH_H
#define PAWL_CORE_WATCH_H

#include "core/base/device_state.h"

#include <pawl/readback.h>

struct watch;

/* Calls the program. It gets a copy, since the watch has ended by then. */
typedef void deliver_fn(const struct watch *due);

struct watch {
    struct object object;
    struct link link;
    deliver_fn *deliver;
    pawl_status status; /* of a waiter that gets no ticket */
    uint64_t due_number;
    union {
        pawl_lost_fn *on_loss;
        pawl_ticket_fn *on_slot;
        pawl_result_fn *on_result;
    };
    void *user;
    struct object *subject;  /* the ticket that a waiter is owed, or whose result is awaited */
    struct watch **referrer; /* the subject's pointer to this */
};

static inline struct watch *watch_of(struct link *link) { return CONTAINER_OF(link, struct watch, link); }
static inline struct watch *first_watch(struct link *list) { return list->next == list ? NULL : watch_of(list->next); }

/* It has a handle, and is in no list. */
pawl_status watch_create(const char *call, struct device *d, deliver_fn *deliver, void *user, struct watch **watch);
/* Cancelling the watch then ends the subject, and its end clears `*referrer`. */
void watch_attach(struct watch **referrer, struct object *subject);
void watch_detach(struct watch *watch);
void watch_move(struct watch *watch, struct link *list);
void watch_make_due(struct watch *watch);
void watches_make_due(struct link *list);
void watch_end(struct watch *watch);
/* A function of the program's that is running, outside the lock. */
struct callback {
    struct callback *next;
    uint64_t thread;
    uint64_t ids[2]; /* the handles whose cancelling waits for it, or 0 */
    bool stepped_out;
};
void callback_begin(struct device *d, struct callback *callback);
void callback_end(struct device *d, struct callback *callback);
/* Begins the callback of a watch that has come due. */
void watch_call_begin(const struct watch *due, struct callback *callback);
/* For pawl_watch_cancel and pawl_ticket_cancel: no callback of the handle's runs on another thread afterwards. */
pawl_status cancel_and_wait(const char *call, enum type type, uint64_t id);

void run_watch(struct watch *watch);
/* Runs those that are due now, and not those that they make due. One thread at a time does, for all that ask. */
void run_callbacks(struct device *d);
pawl_status check_not_in_callback(const char *call, const struct device *d);

#endif
