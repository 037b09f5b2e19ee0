/* Running a kernel that needs an optional feature. */
#ifndef PAWL_TESTS_KERNELS_KERNELS_H
#define PAWL_TESTS_KERNELS_KERNELS_H

#include "api/common.h"

/* Without the features, it checks that the shader is refused, and skips the test. */
pawl_shader need_shader(pawl_device gpu, const pawl_shader_desc *desc, pawl_features features);
/* Runs one workgroup, with a copy of `data` at slot 0, and reads that back into `data`. */
void run_kernel(pawl_device gpu, pawl_pipeline pipeline, void *data, size_t size);

/* The same, after making these calls on `pass`. */
#define RUN_KERNEL(pipeline, data, size, ...)                                                                      \
    do {                                                                                                           \
        const pawl_buffer own = make_buffer(gpu, PAWL_BUFFER_STORAGE, data, size);                                 \
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, own, 0, PAWL_WHOLE), __VA_ARGS__, \
                   pawl_dispatch(pass, 1, 1, 1));                                                                  \
        read_buffer(own, 0, data, size);                                                                           \
    } while (0)

#endif
