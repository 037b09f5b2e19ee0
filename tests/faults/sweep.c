#include "faults/sweep.h"

#include "api/common.h"
#include "support/system.h"

#include <stdlib.h>

/* A stop with no program stands for making the device. */
struct trial {
    const struct sabotage *sabotage;
    struct stop stop;
    uint32_t passes;
    struct tally first, second;
};

#define DEMAND(trial, holds)                                                                         \
    if (!(holds))                                                                                    \
    fail_msg("%s, after %u: not %s. %s / %s", (trial)->stop.name, (unsigned)(trial)->passes, #holds, \
             (trial)->first.message, (trial)->second.message)

static pawl_device make_device(void) {
    const pawl_fast_paths paths = getenv("PAWL_FAST_PATHS") ? PAWL_FAST_PATHS_AUTO : PAWL_FAST_PATHS_FORCED;
    return new_device(.label = "unlucky", .fast_paths = paths, .cache_folder = "cache", .allocator = counted_heap());
}

/* Returns whether the device was lost. */
static bool go_on(struct trial *t, pawl_device gpu) {
    tally_errors(&t->second);
    struct heard *observer = new_listener();
    pawl_device_on_lost(gpu, hear_loss, observer);
    const bool lost = observer->calls;
    (t->stop.run ? t->stop.run : tour[0].run)(gpu, &t->second);
    pawl_device_destroy(gpu);
    watch_errors();
    DEMAND(t, observer->calls == 1 && !t->second.wrong && t->second.answered == t->second.promised);
    DEMAND(t, lost ? t->second.status == PAWL_ERROR_LOST : t->second.status == PAWL_OK && !t->second.missing);
    return lost;
}

/* Returns whether anything failed. */
static bool run_trial(struct trial *t, unsigned *losses) {
    tally_errors(&t->first);
    if (!t->stop.run) t->sabotage->begin(t->passes);
    const pawl_device gpu = make_device();
    if (t->stop.run) {
        t->sabotage->begin(t->passes);
        t->stop.run(gpu, &t->first);
    }
    const bool struck = t->sabotage->end();
    const bool lost = gpu.id && go_on(t, gpu);
    watch_errors();
    *losses += lost;

    const pawl_status status = t->first.status;
    DEMAND(t, !t->first.wrong && t->first.answered == t->first.promised);
    DEMAND(t, status == PAWL_OK || (struck && (status == t->sabotage->status || (lost && status == PAWL_ERROR_LOST))));
    DEMAND(t, status != PAWL_OK || (gpu.id && !t->first.missing));
    DEMAND(t, heap_live_blocks() == 0 && take_validation_messages() == 0);
    return struck;
}

static void sweep_stops(const struct sabotage *sabotage, const struct stop *stops, size_t count) {
    const uint32_t stride = soaking() ? 1 : sabotage->stride;
    uint64_t seed = 1;
    unsigned faults = 0, losses = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t passes = random_below(&seed, stride);; passes += stride, faults++) {
            struct trial *trial = scratch(sizeof *trial);
            *trial = (struct trial){sabotage, stops[i], passes};
            if (!run_trial(trial, &losses)) break;
        }
    }
    print_message("%u faults, of which %u lost the device\n", faults, losses);
    assert_true(faults > 0);
}

void sweep(const struct sabotage *sabotage) {
    struct stop stops[STOP_COUNT + 1] = {[STOP_COUNT] = {"making the device"}};
    memcpy(stops, tour, sizeof tour);
    sweep_stops(sabotage, stops, LENGTH(stops));
}

void sweep_stop(const struct sabotage *sabotage, struct stop stop) { sweep_stops(sabotage, &stop, 1); }
