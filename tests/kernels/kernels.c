#include "kernels.h"

pawl_shader need_shader(pawl_device gpu, const pawl_shader_desc *desc, pawl_features features) {
    if (!has_features(gpu, features)) assert_none(pawl_shader_create(gpu, desc), "device.feature");
    need_features(gpu, features);
    return make_shader(gpu, desc);
}

void run_kernel(pawl_device gpu, pawl_pipeline pipeline, void *data, size_t size) {
    RUN_KERNEL(pipeline, data, size, (void)0);
}
