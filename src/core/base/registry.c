#include "core/base/registry.h"

#include "core/base/device_state.h"
#include "util/lock.h"
#include "util/thread.h"

struct registration registry[PAWL_MAX_DEVICES];

/* From a counter, because the system reuses its own ids and thread-local addresses. */
static uint64_t new_id(void) {
    static _Atomic uint64_t next_id = OWNER_FIRST_THREAD;
    return atomic_fetch_add(&next_id, 1);
}

static void hand_over(uint64_t from, uint64_t to) {
    forget_recording();
    for (size_t i = 0; i < COUNT(registry); i++) {
        uint64_t owner = from;
        atomic_compare_exchange_strong(&registry[i].owner, &owner, to);
    }
}

static void detach_all(void) { hand_over(this_thread.id, OWNER_DETACHED); }

void identify_thread(void) {
    if (this_thread.own_id == NO_THREAD) this_thread.id = this_thread.own_id = new_id();
}

bool registration_claim(struct registration *registration, uint64_t from) {
    identify_thread();
    if (!atomic_compare_exchange_strong(&registration->owner, &from, this_thread.id)) return false;
    thread_on_exit(detach_all);
    return true;
}

void registration_fill(struct registration *registration, struct device *device) {
    spin_lock(&registration->visited);
    registration->device = device;
    registration_leave(registration);
}

struct device *registration_visit(struct registration *registration) {
    spin_lock(&registration->visited);
    struct device *device = registration->device;
    if (!device) registration_leave(registration);
    return device;
}

void registration_leave(struct registration *registration) { spin_unlock(&registration->visited); }

uint64_t suspend_thread(void) {
    const uint64_t suspension = new_id();
    hand_over(this_thread.id, suspension);
    return suspension;
}

void resume_thread(uint64_t suspension) { hand_over(suspension, this_thread.id); }
