/* Drawing driven by the GPU: it lists the parts in view, and one call draws a whole queue, with images from a table. */
#ifndef VIEWER_CULL_H
#define VIEWER_CULL_H

#include "model.h"

#define CULL_FEATURES (PAWL_FEATURE_TABLES | PAWL_FEATURE_INDIRECT_COUNT | PAWL_FEATURE_INDIRECT_FIRST_INSTANCE)
enum { CULLED_QUEUES = QUEUE_BLENDED }; /* the GPU lists parts in any order, and blending needs them sorted */

struct cull {
    pawl_pipeline pipeline;
    pawl_buffer parts, joints, draws, counts;
    uint32_t part_count;
};

struct cull cull_create(pawl_device gpu, pawl_buffer parts, uint32_t part_count, pawl_buffer joints);
/* Between passes. The lists last until the next call. */
void cull_run(const struct cull *cull, pawl_frame frame, const mesh_vert_view *view);
void cull_draw(const struct cull *cull, pawl_pass pass, enum queue queue);

#endif
