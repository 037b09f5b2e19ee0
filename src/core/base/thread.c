#include "core/base/thread.h"

#include <stdio.h>

static void print_error(const pawl_error *error, void *user) {
    (void)user;
    fprintf(stderr, "%s [%s]\n", error->message, error->rule);
}

_Thread_local struct thread_state this_thread FAST_TLS = {
    .id = NO_THREAD, .own_id = NO_THREAD, .handler = {print_error, NULL}};
