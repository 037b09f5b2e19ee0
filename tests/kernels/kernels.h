/* Running a kernel that needs an optional feature. */
#ifndef PAWL_TESTS_KERNELS_KERNELS_H
#define PAWL_TESTS_KERNELS_KERNELS_H

#include "api/common.h"

/* Without the features, it checks that the shader is refused, and skips the test. */
pawl_shader need_shader(pawl_device gpu, const pawl_shader_desc *desc, pawl_features features);
/* Runs one workgroup, with a copy of `data` at slot 0, and reads that back into `data`. */
void run_kernel(pawl_device gpu, pawl_pipeline pipeline, void *data, size_t size);

#endif
