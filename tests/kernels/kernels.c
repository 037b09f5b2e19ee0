#include "kernels.h"

pawl_shader need_shader(pawl_device gpu, const pawl_shader_desc *desc, pawl_features features) {
    if (!has_features(gpu, features)) assert_none(pawl_shader_create(gpu, desc), "device.feature");
    need_features(gpu, features);
    return make_shader(gpu, desc);
}

void run_kernel(pawl_device gpu, pawl_pipeline pipeline, void *data, size_t size) {
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, data, size);
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE),
               pawl_dispatch(pass, 1, 1, 1));
    read_buffer(buffer, 0, data, size);
}
