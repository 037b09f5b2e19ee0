#include "core/thread.h"

#include "backend.h"
#include "util/platform.h"

#include <stdio.h>
#include <stdlib.h>

static void print_error(const pawl_error *error, void *user) {
    (void)user;
    fprintf(stderr, "%s [%s]\n", error->message, error->rule);
}

_Thread_local struct thread_state this_thread FAST_TLS = {
    .id = NO_THREAD, .handler = {print_error, NULL}, .error = {PAWL_OK, "", ""}};

struct place places[PAWL_MAX_DEVICES];

/* From a counter, because the system reuses its own ids and thread-local addresses. */
static uint64_t new_id(void) {
    static _Atomic uint64_t next_id = OWNER_FIRST_THREAD;
    return atomic_fetch_add(&next_id, 1);
}

static void hand_over(uint64_t from, uint64_t to) {
    forget_recording();
    for (size_t i = 0; i < COUNT(places); i++) {
        uint64_t owner = from;
        atomic_compare_exchange_strong(&places[i].owner, &owner, to);
    }
}

static void on_thread_exit(void) {
    hand_over(this_thread.id, OWNER_DETACHED);
    free(this_thread.message);
    this_thread.message = NULL;
    this_thread.error.message = "";
}

void watch_thread(void) { thread_on_exit(on_thread_exit); }

bool place_claim(struct place *place, uint64_t from) {
    if (this_thread.id == NO_THREAD) this_thread.id = new_id();
    if (!atomic_compare_exchange_strong(&place->owner, &from, this_thread.id)) return false;
    watch_thread();
    return true;
}

#ifdef __EMSCRIPTEN__
uint64_t backend_suspend(void) {
    const uint64_t suspension = new_id();
    hand_over(this_thread.id, suspension);
    return suspension;
}

void backend_resume(uint64_t suspension) { hand_over(suspension, this_thread.id); }
#endif
