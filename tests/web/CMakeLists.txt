# How WGSL follows a pipeline. The other back ends show that the expected values are right.
pawl_add_test(fitting fitting.c GPU ONCE BACKENDS vulkan webgpu LIBRARIES pawl_test_scenes)
target_include_directories(test_fitting PRIVATE ../api)
pawl_add_shaders(test_fitting shaders/tiles.comp shaders/shaped.comp shaders/late.vert shaders/early.frag)
pawl_add_shaders(test_fitting shaders/tiles.comp NAME tiles_plain OPTIONS -O0)

if(NOT EMSCRIPTEN)
    return()
endif()

target_sources(test_api_shaders PRIVATE stamp.c)
target_link_libraries(test_api_shaders PRIVATE pawl_spirv pawl_util)
target_compile_options(test_api_cplusplus PRIVATE -fwasm-exceptions)
target_link_options(test_api_cplusplus PRIVATE -fwasm-exceptions)

pawl_add_test(browser browser.c spy.c ../webgpu/slots.c GPU LIBRARIES pawl_test_scenes)
target_link_options(test_browser PRIVATE -sUSE_WEBGPU) # for its own calls
target_include_directories(test_browser PRIVATE ../api)
target_compile_options(test_browser PRIVATE -Wno-missing-field-initializers)
pawl_add_shaders(test_browser shaders/uneven.comp ../webgpu/shaders/gaps.vert ../webgpu/shaders/gaps.frag)
pawl_add_test(canvas canvas.c toolkit.c ../window/frames.c GPU LIBRARIES pawl_test_view)

add_test(NAME translation COMMAND node --test "${CMAKE_CURRENT_SOURCE_DIR}/translation.mjs")
set_property(TEST translation PROPERTY ENVIRONMENT "PAWL_SHADER=${PAWL_SHADER_EXECUTABLE}" "PAWL_NAGA=${PAWL_NAGA_EXECUTABLE}")

if(TARGET pages)
    add_test(NAME pages COMMAND node --test "${CMAKE_CURRENT_SOURCE_DIR}/pages.mjs")
    set_tests_properties(pages PROPERTIES ENVIRONMENT "PAWL_PAGES=${PROJECT_BINARY_DIR}/examples/web" TIMEOUT 600)
endif()
