add_library(pawl_test_view STATIC view.c)
pawl_set_warnings(pawl_test_view)
target_link_libraries(pawl_test_view PUBLIC pawl_test_support)
pawl_add_shaders(pawl_test_view shaders/picture.vert shaders/picture.frag)

pawl_add_test(surface descriptions.c frames.c headless.c LIBRARIES pawl_test_view GPU ONCE)

if(WIN32)
    pawl_add_test(window_win32 frames.c screen.c screenshots.c win32.c LIBRARIES pawl_test_view GPU ONCE BACKENDS vulkan)
    set_tests_properties(vulkan.window_win32 PROPERTIES RUN_SERIAL ON)
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
find_package(SDL3 REQUIRED CONFIG)
find_package(glfw3 3.4 REQUIRED CONFIG)
find_package(PNG REQUIRED)

# Each of these programs starts a desktop of its own, or says that it cannot and is skipped.
function(pawl_add_window_test name)
    pawl_add_test(${name} screen.c servers.c ${ARGN} GPU ONCE)
    target_link_libraries(test_${name} PRIVATE pawl_test_view)
    target_compile_definitions(test_${name} PRIVATE OPENBOX_CONFIG="${CMAKE_CURRENT_SOURCE_DIR}/openbox.xml"
                                                    WESTON_CONFIG="${CMAKE_CURRENT_SOURCE_DIR}/weston.ini")
    get_directory_property(runs TESTS)
    list(FILTER runs INCLUDE REGEX "\\.${name}$")
    set_tests_properties(${runs} PROPERTIES SKIP_RETURN_CODE 77)
    # The toolkits' leaks are known only from the whole stack, whose unwinding is too slow for the other tests.
    set_property(TEST ${runs} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=fast_unwind_on_malloc=0)
endfunction()

pawl_add_window_test(window_sdl3 x11.c frames.c screenshots.c sdl3.c LIBRARIES SDL3::SDL3)
pawl_add_window_test(window_glfw x11.c frames.c screenshots.c glfw.c LIBRARIES glfw BACKENDS vulkan webgpu)
if(TEST vulkan.window_glfw)
    # So that a swapchain's images take their optimal layouts in one run, and the general one in the others.
    set_property(TEST vulkan.window_glfw APPEND PROPERTY ENVIRONMENT PAWL_FAST_PATHS=forced)
endif()
if(webgpu IN_LIST PAWL_BACKENDS)
    pawl_add_window_test(window_wgpu x11.c wgpu.c glfw.c LIBRARIES glfw pawl::wgpu BACKENDS webgpu)
endif()
if(TARGET pawl_test_faults)
    pawl_add_window_test(window_faults x11.c injected.c glfw.c LIBRARIES glfw pawl_test_faults BACKENDS vulkan)
endif()

# conda-forge's lavapipe cannot present to Wayland.
set(PAWL_WAYLAND_DRIVER "" CACHE FILEPATH "The manifest of a Vulkan driver for Wayland; test-wayland.sh sets it")
list(APPEND PAWL_GPU_TEST_ENVIRONMENT "VK_DRIVER_FILES=${PAWL_WAYLAND_DRIVER}")
pawl_add_window_test(wayland_sdl3 weston.c frames.c screenshots.c sdl3.c LIBRARIES SDL3::SDL3 PNG::PNG)
pawl_add_window_test(wayland_glfw weston.c frames.c screenshots.c glfw.c LIBRARIES glfw PNG::PNG BACKENDS vulkan)
get_directory_property(runs TESTS)
list(FILTER runs INCLUDE REGEX wayland)
if(NOT PAWL_WAYLAND_DRIVER)
    set_tests_properties(${runs} PROPERTIES DISABLED ON)
endif()
