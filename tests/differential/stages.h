/* A random vertex shader, and a fragment shader that matches it. */
#ifndef PAWL_TESTS_DIFFERENTIAL_STAGES_H
#define PAWL_TESTS_DIFFERENTIAL_STAGES_H

#include "inputs.h"

struct stages {
    bool for_depth_pair; /* positions are invariant, and fragments are neither discarded nor moved */
    bool on_grid;        /* x, y and w are exact, so that every back end covers the same samples */
    struct inputs vertex, fragment;
};

/* Sets the shaders and the vertex layout of `desc`, whose targets and samples are set. The fragment shader's first
 * input is a uniform block. It writes a colour, and to a second target an integer that is never 0. */
void make_stages(struct stages *stages, pawl_pipeline_desc *desc);

#endif
