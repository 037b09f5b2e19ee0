#include "core/base/thread.h"

#include "util/lock.h"

#include <stdio.h>

static void print_error(const pawl_error *error, void *user) {
    (void)user;
    fprintf(stderr, "%s [%s]\n", error->message, error->rule);
}

static pawl_error_handler process_handler = {print_error, NULL};
static atomic_bool process_handler_lock;

static void call_process_handler(const pawl_error *error, void *user) {
    (void)user;
    spin_lock(&process_handler_lock);
    const pawl_error_handler handler = process_handler;
    spin_unlock(&process_handler_lock);
    if (handler.call) handler.call(error, handler.user);
}

_Thread_local struct thread_state this_thread FAST_TLS = {
    .id = NO_THREAD, .own_id = NO_THREAD, .handler = {call_process_handler, NULL}};

pawl_error_handler pawl_set_error_handler(pawl_error_handler handler) {
    const pawl_error_handler previous = this_thread.handler;
    this_thread.handler = handler;
    return previous;
}

pawl_error_handler pawl_set_process_error_handler(pawl_error_handler handler) {
    /* What pawl_set_error_handler gives for a thread that had none would call itself. */
    if (handler.call == call_process_handler) handler.call = print_error;
    spin_lock(&process_handler_lock);
    const pawl_error_handler previous = process_handler;
    process_handler = handler;
    spin_unlock(&process_handler_lock);
    return previous;
}
