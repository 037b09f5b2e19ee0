#ifndef PAWL_TESTS_DIFFERENTIAL_COMPARE_H
#define PAWL_TESTS_DIFFERENTIAL_COMPARE_H

#include "trial.h"

struct comparisons {
    uint64_t exact_bytes, close_bytes;
    double most_strays; /* in a result that passed, as a share of those that it was allowed */
};

/* Compares the results that both trials have. NULL if they agree, else where they first do not. */
const char *compare_trials(const struct trial *a, const struct trial *b, struct comparisons *counts);

#endif
