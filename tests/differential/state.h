/* Random targets and fixed-function state. */
#ifndef PAWL_TESTS_DIFFERENTIAL_STATE_H
#define PAWL_TESTS_DIFFERENTIAL_STATE_H

#include "trial.h"

/* Without multisampling, the second colour target holds integers. A depth pair writes depth with LESS, and has no
 * stencil test. */
pawl_pipeline_desc random_state(bool for_depth_pair);

#endif
