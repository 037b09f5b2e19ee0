#include "core/thread.h"

#include "backend.h"
#include "util/lock.h"
#include "util/thread.h"

#include <stdio.h>

static void print_error(const pawl_error *error, void *user) {
    (void)user;
    fprintf(stderr, "%s [%s]\n", error->message, error->rule);
}

_Thread_local struct thread_state this_thread FAST_TLS = {
    .id = NO_THREAD, .own_id = NO_THREAD, .handler = {print_error, NULL}};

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

static void detach_all(void) { hand_over(this_thread.id, OWNER_DETACHED); }

bool place_claim(struct place *place, uint64_t from) {
    if (this_thread.own_id == NO_THREAD) this_thread.id = this_thread.own_id = new_id();
    if (!atomic_compare_exchange_strong(&place->owner, &from, this_thread.id)) return false;
    thread_on_exit(detach_all);
    return true;
}

bool place_fill(struct place *place, struct device *device) {
    if (!place->monitor) place->monitor = monitor_create(&(pawl_allocator){0});
    if (!place->monitor) return false;
    monitor_enter(place->monitor);
    place->device = device;
    monitor_leave(place->monitor);
    return true;
}

struct device *place_visit(struct place *place) {
    if (!place->monitor) return NULL;
    monitor_enter(place->monitor);
    struct device *device = place->device;
    if (!device) place_leave(place);
    return device;
}

void place_leave(struct place *place) { monitor_leave(place->monitor); }

#ifdef __EMSCRIPTEN__
uint64_t backend_suspend(void) {
    const uint64_t suspension = new_id();
    hand_over(this_thread.id, suspension);
    return suspension;
}

void backend_resume(uint64_t suspension) { hand_over(suspension, this_thread.id); }
#endif
