/* What all back ends and browsers can do, worked out from the tables and checks that they go by. */
#ifndef PAWL_PORTABLE_PORTABLE_H
#define PAWL_PORTABLE_PORTABLE_H

#include "backend.h"

/* What depends on a browser's GPU is left only as far as `desc` requires it. */
void portable_narrow_adapter(struct adapter *adapter, const pawl_device_desc *desc);
void portable_narrow_caps(struct device_caps *caps, pawl_features features);
/* Takes the shaders through what WebGPU and SDL do to them. The pipeline is within the features and limits. */
pawl_status portable_check_pipeline(const pawl_allocator *heap, const struct pipeline_info *info,
                                    const uint64_t limits[PAWL_LIMIT_COUNT], struct failure *failure);

#endif
