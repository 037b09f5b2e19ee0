pawl_add_test(kernels kernels.c atomics.c subgroups.c GPU ONCE LIBRARIES pawl_test_scenes)
target_compile_options(test_kernels PRIVATE -Wno-missing-field-initializers)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp)
pawl_add_shaders(test_kernels ${shaders} OPTIONS --spirv 1.3)
