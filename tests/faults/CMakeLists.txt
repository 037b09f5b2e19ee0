add_library(pawl_test_tour STATIC sweep.c tour.c)
pawl_set_warnings(pawl_test_tour)
target_link_libraries(pawl_test_tour PUBLIC pawl_test_scenes)
# Descriptions leave fields out on purpose.
target_compile_options(pawl_test_tour PUBLIC -Wno-missing-field-initializers)

pawl_add_test(faults_heap heap.c GPU ONCE LIBRARIES pawl_test_tour)
if(TARGET pawl_test_faults)
    pawl_add_test(faults_driver driver.c GPU ONCE BACKENDS vulkan LIBRARIES pawl_test_tour pawl_test_faults)
    pawl_add_test(faults_wgpu wgpu.c GPU ONCE BACKENDS webgpu LIBRARIES pawl_test_scenes pawl_test_faults)
endif()
if(TARGET pawl_test_queues AND PAWL_TEST_DRIVER)
    pawl_add_run(vulkan-queues.faults_driver test_faults_driver PAWL_BACKEND=vulkan PAWL_FAST_PATHS=forced
                 ${PAWL_GPU_TEST_ENVIRONMENT})
    pawl_give_second_queue(vulkan-queues.faults_driver test_faults_driver)
endif()
