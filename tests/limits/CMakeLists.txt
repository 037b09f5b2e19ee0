if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

pawl_add_test(limits crowds.c edges.c streaming.c usage.c GPU ONCE BACKENDS vulkan LIBRARIES pawl_test_tour)
pawl_add_shaders(test_limits shaders/outputs.frag shaders/unwritten.vert)
pawl_add_test(threads threads.c GPU ONCE BACKENDS vulkan LIBRARIES pawl_test_tour Threads::Threads)
