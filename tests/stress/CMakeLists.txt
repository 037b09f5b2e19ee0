if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_library(stress_model STATIC bindings.c buffers.c call.c commons.c copies.c dispatches.c draws.c frames.c parts.c
                                passes.c program.c races.c rings.c tables.c textures.c threads.c tickets.c wild.c world.c
                                ../support/system.c)
pawl_set_warnings(stress_model)
target_include_directories(stress_model PUBLIC .. "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(stress_model PUBLIC Threads::Threads m)
pawl_add_shaders(stress_model shaders/mix.comp shaders/paint.comp shaders/point.frag shaders/point.vert shaders/tame.comp)
pawl_add_shaders(stress_model shaders/tables.comp)
pawl_add_shaders(stress_model shaders/mix.comp NAME gather DEFINES GATHER)
pawl_add_shaders(stress_model shaders/mix.comp NAME in_place DEFINES IN_PLACE)
pawl_add_shaders(stress_model shaders/point.frag NAME tally DEFINES TALLY)
pawl_add_shaders(stress_model shaders/point.frag NAME textured DEFINES TEXTURED)
pawl_add_shaders(stress_model shaders/point.vert NAME pull DEFINES PULL)
pawl_add_shaders(stress_model shaders/point.vert NAME lone DEFINES PULL LONE)

# The core with a back end that does nothing in place of the real ones.
pawl_add_layer(null null_backend.c ALONE)
target_link_options(pawl_null INTERFACE LINKER:--wrap=spirv_validate)
if(PAWL_SANITIZE MATCHES fuzzer)
    # Only the library's branches guide the fuzzer.
    set_property(TARGET stress_model pawl_null APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link)
endif()

list(JOIN PAWL_SDL_TEST_ENVIRONMENT " " sdl)
list(JOIN PAWL_WEBGPU_TEST_ENVIRONMENT " " webgpu)

function(add_stress_program name draws_nothing)
    add_executable(${name} main.c)
    pawl_set_warnings(${name})
    target_compile_definitions(${name} PRIVATE DRAWS_NOTHING=${draws_nothing}
                               SDL_ENVIRONMENT="${sdl}" WEBGPU_ENVIRONMENT="${webgpu}")
    target_link_libraries(${name} PRIVATE stress_model ${ARGN})
endfunction()

# The layers are linked in, so that the program can be copied to another machine.
get_target_property(layers pawl PAWL_LAYERS)
add_stress_program(stress false ${layers} ${PAWL_CXX_RUNTIME})
set(null_layers pawl_core pawl_null pawl_spirv pawl_util)
add_stress_program(stress_null true ${null_layers})

add_executable(test_devices devices.c)
pawl_set_warnings(test_devices)
target_link_libraries(test_devices PRIVATE ${null_layers} cmocka::cmocka m)
set_target_properties(stress_null test_devices PROPERTIES LINKER_LANGUAGE CXX) # for a static SPIRV-Tools
add_test(NAME null.devices COMMAND test_devices)

function(add_stress_test name program programs threads)
    if(CMAKE_CROSSCOMPILING)
        math(EXPR programs "(${programs} + 19) / 20") # an emulator is that much slower
    endif()
    add_test(NAME ${name} COMMAND ${program} --programs ${programs} --threads ${threads})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "${PAWL_GPU_TEST_ENVIRONMENT};${ARGN}")
endfunction()

add_stress_test(null.stress stress_null 400 0)
add_stress_test(null.stress_threads stress_null 200 4)
foreach(backend IN LISTS PAWL_BACKENDS)
    add_stress_test(${backend}.stress stress 20 0 PAWL_BACKEND=${backend})
    add_stress_test(${backend}.stress_threads stress 16 4 PAWL_BACKEND=${backend})
endforeach()
if(vulkan IN_LIST PAWL_BACKENDS)
    add_stress_test(vulkan-forced.stress stress 20 0 PAWL_BACKEND=vulkan PAWL_FAST_PATHS=forced)
    set_tests_properties(vulkan-forced.stress PROPERTIES FAIL_REGULAR_EXPRESSION " 0 draws merged")
    add_stress_test(vulkan-off.stress stress 20 0 PAWL_BACKEND=vulkan PAWL_FAST_PATHS=off)
endif()
if(TARGET pawl_test_queues AND PAWL_TEST_DRIVER)
    add_stress_test(vulkan-queues.stress stress 20 0 PAWL_BACKEND=vulkan PAWL_FAST_PATHS=forced)
    pawl_give_second_queue(vulkan-queues.stress stress)
    add_stress_test(vulkan-queues.stress_threads stress 8 4 PAWL_BACKEND=vulkan PAWL_FAST_PATHS=forced)
    pawl_give_second_queue(vulkan-queues.stress_threads stress)
endif()
if("webgpu" IN_LIST PAWL_BACKENDS)
    # Every bundle that can be is a render bundle.
    add_stress_test(webgpu-forced.stress stress 20 0 PAWL_BACKEND=webgpu PAWL_FAST_PATHS=forced)
endif()
