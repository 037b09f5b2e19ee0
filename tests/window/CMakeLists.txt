add_library(pawl_test_view STATIC view.c)
pawl_set_warnings(pawl_test_view)
target_link_libraries(pawl_test_view PUBLIC pawl_test_support)
pawl_add_shaders(pawl_test_view shaders/picture.vert shaders/picture.frag)

pawl_add_test(surface descriptions.c frames.c headless.c LIBRARIES pawl_test_view GPU ONCE)

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
find_package(SDL3 REQUIRED CONFIG)
find_package(glfw3 3.4 REQUIRED CONFIG)

# Each of these programs starts an X server of its own, or says that it cannot and is skipped.
function(pawl_add_window_test name)
    pawl_add_test(${name} desktop.c ${ARGN} GPU ONCE)
    target_link_libraries(test_${name} PRIVATE pawl_test_view)
    target_compile_definitions(test_${name} PRIVATE OPENBOX_CONFIG="${CMAKE_CURRENT_SOURCE_DIR}/openbox.xml")
    get_directory_property(runs TESTS)
    list(FILTER runs INCLUDE REGEX "\\.${name}$")
    set_tests_properties(${runs} PROPERTIES SKIP_RETURN_CODE 77)
    # The toolkits' leaks are known only from the whole stack, whose unwinding is too slow for the other tests.
    set_property(TEST ${runs} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0)
endfunction()

pawl_add_window_test(window_sdl3 frames.c screenshots.c sdl3.c LIBRARIES SDL3::SDL3)
pawl_add_window_test(window_glfw frames.c screenshots.c glfw.c LIBRARIES glfw BACKENDS vulkan webgpu)
if(webgpu IN_LIST PAWL_BACKENDS)
    pawl_add_window_test(window_wgpu wgpu.c glfw.c LIBRARIES glfw pawl::wgpu BACKENDS webgpu)
endif()
if(TARGET pawl_test_faults)
    pawl_add_window_test(window_faults injected.c glfw.c LIBRARIES glfw pawl_test_faults BACKENDS vulkan)
endif()
