/* A bundle is a pass recorded into a frame of its own, whose commands, uses and staging it then takes over. */
#ifndef PAWL_CORE_BUNDLE_H
#define PAWL_CORE_BUNDLE_H

#include "core/record/frame.h"

struct bundle {
    struct object object;
    struct backend_bundle *native; /* or NULL */
    pawl_pass_layout layout;
    struct cmd *cmds;
    struct use *uses; /* each held */
    struct claim *claims;
    size_t cmd_count, use_count, claim_count;
    struct chunk *chunks;
    uint32_t compares_on_clear;
    bool depth_written, writes_depth_target, writes_storage;
};

extern const struct object_class bundle_class;

#endif
