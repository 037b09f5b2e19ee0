/* A render pass's targets. */
#ifndef PAWL_CORE_TARGETS_H
#define PAWL_CORE_TARGETS_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

/* A pass that only clears some aspects of one level and layer to zeros. */
pawl_status record_clear(const char *call, struct frame *f, struct texture *root, uint32_t level, uint32_t layer,
                         uint32_t aspects);
/* For a pipeline or bundle that is used in the open pass. */
pawl_status check_fits_pass(const char *call, struct frame *f, const pawl_pass_layout *layout, uint8_t written_aspects,
                            const char *user, const void *object);

#endif
