if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT TARGET pawl_glsl)
    return()
endif()

add_executable(differential attributes.c blits.c blocks.c compare.c devices.c draws.c inputs.c kernels.c main.c numbers.c
                            random.c reach.c rectangles.c source.c stages.c state.c textures.c trial.c ../support/system.c)
pawl_set_warnings(differential)
list(JOIN PAWL_BACKENDS , backends)
list(JOIN PAWL_SDL_TEST_ENVIRONMENT " " sdl)
list(JOIN PAWL_WEBGPU_TEST_ENVIRONMENT " " webgpu)
target_compile_definitions(differential PRIVATE _DEFAULT_SOURCE ALL_BACKENDS="${backends}" SDL_ENVIRONMENT="${sdl}"
                                                WEBGPU_ENVIRONMENT="${webgpu}")
target_include_directories(differential PRIVATE ..)
target_link_libraries(differential PRIVATE pawl::pawl pawl::glsl m)

add_test(NAME differential COMMAND differential --cases 48)
set_tests_properties(differential PROPERTIES TIMEOUT 300 ENVIRONMENT "${PAWL_GPU_TEST_ENVIRONMENT}"
                     FAIL_REGULAR_EXPRESSION "Of [1-9][0-9]* passes on Vulkan, 0 merged")
