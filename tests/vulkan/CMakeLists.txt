if(NOT "vulkan" IN_LIST PAWL_BACKENDS)
    return()
endif()

pawl_add_test(vulkan_enums enums.cpp ../../src/vulkan/device/convert.c ../../src/format.c LIBRARIES Vulkan::Headers)
target_include_directories(test_vulkan_enums PRIVATE ../../src ../../include)

pawl_add_test(vulkan_drivers drivers.c ../../src/vulkan/device/paths.c LIBRARIES Vulkan::Headers)
target_include_directories(test_vulkan_drivers PRIVATE ../../src ../../include)

# These make their own devices, one for each way of taking the fast paths.
pawl_add_test(vulkan_paths adopting.c backlog.c barriers.c buffers.c copies.c guards.c images.c invariance.c
              merging.c modes.c own.c pieces.c runs.c sharing.c LIBRARIES Vulkan::Vulkan GPU BACKENDS vulkan ONCE)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
pawl_add_shaders(test_vulkan_paths ${shaders})
pawl_add_shaders(test_vulkan_paths shaders/bent.vert NAME bent_vec3_vert DEFINES THREE)
pawl_add_shaders(test_vulkan_paths shaders/attribute.vert NAME attribute_int_vert DEFINES INTS)
pawl_add_shaders(test_vulkan_paths shaders/attribute.vert NAME attribute_uint_vert DEFINES UINTS)

if(TARGET pawl_test_queues)
    pawl_add_test(vulkan_uploads uploads.c LIBRARIES pawl_test_queues Threads::Threads Vulkan::Vulkan
                  GPU BACKENDS vulkan ONCE)
    pawl_add_shaders(test_vulkan_uploads ../api/shaders/table.comp)
    pawl_add_shaders(test_vulkan_uploads ../api/shaders/table.comp NAME table_buffers DEFINES BUFFERS)
endif()
if(TARGET pawl_test_queues AND PAWL_TEST_DRIVER)
    pawl_give_second_queue(vulkan.vulkan_uploads test_vulkan_uploads)
    pawl_add_run(vulkan-one-family.vulkan_uploads test_vulkan_uploads PAWL_BACKEND=vulkan PAWL_QUEUES_ONE_FAMILY=1
                 ${PAWL_GPU_TEST_ENVIRONMENT})
    pawl_give_second_queue(vulkan-one-family.vulkan_uploads test_vulkan_uploads)
    pawl_leave_leaks(vulkan.vulkan_uploads vulkan-one-family.vulkan_uploads)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    pawl_add_test(vulkan_external external.c GPU BACKENDS vulkan ONCE)
endif()
option(PAWL_TEST_CUDA "Build the program that shares memory with CUDA, which needs nvcc" OFF)
if(PAWL_TEST_CUDA)
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to build CUDA's kernels for")
    enable_language(CUDA)
    add_executable(test_cuda cuda.cu)
    target_compile_features(test_cuda PRIVATE cuda_std_20)
    target_link_libraries(test_cuda PRIVATE pawl::pawl)
    add_test(NAME cuda COMMAND test_cuda)
endif()

if(UNIX)
    target_sources(test_vulkan_paths PRIVATE threads.c)
    target_link_libraries(test_vulkan_paths PRIVATE Threads::Threads)
endif()
