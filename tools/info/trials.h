/* The work that --check gives a GPU, and the results that it should have. */
#ifndef PAWL_INFO_TRIALS_H
#define PAWL_INFO_TRIALS_H

#include <pawl/pawl.h>

enum { SIDE = 256, WORDS = SIDE * SIDE, TRIAL_COUNT = 5 };

struct trial {
    const char *name;
    /* Its ticket has WORDS words. The device's end frees what it makes. */
    pawl_ticket (*record)(pawl_device gpu, pawl_frame frame);
    /* NULL where GPUs may round differently. Then the first result, with no fast paths, is the right one. */
    uint32_t (*expect)(uint32_t index);
};

extern const struct trial trials[TRIAL_COUNT];

#endif
