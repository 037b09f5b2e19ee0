find_package(Vulkan 1.3 REQUIRED)
find_package(SDL3 REQUIRED CONFIG)
pawl_import(wgpu HEADER wgpu.h FOLDERS webgpu LIBRARY wgpu_native)
add_subdirectory(shaders)

add_library(bench_harness STATIC harness/cache_folder.c harness/check.c harness/crew.c harness/image_copy.c
                                 harness/inputs.c harness/loaders.c harness/measure.c harness/patterns.c
                                 harness/process.c harness/scenes.c harness/support.c harness/workloads.c)
target_include_directories(bench_harness PUBLIC .)
target_compile_definitions(bench_harness PUBLIC _GNU_SOURCE)
target_link_libraries(bench_harness PUBLIC Threads::Threads m PRIVATE bench_shaders)
pawl_set_warnings(bench_harness)

add_library(bench_main OBJECT harness/main.c)
target_link_libraries(bench_main PUBLIC bench_harness)
pawl_set_warnings(bench_main)

add_executable(bench driver/chart.c driver/draw_tables.c driver/main.c driver/rows.c driver/runner.c driver/table.c)
target_link_libraries(bench PRIVATE bench_harness)
pawl_set_warnings(bench)

# Makes bench_<folder> from the named files of that folder. The driver finds it beside itself.
function(bench_program folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FILES;LIBRARIES")
    list(TRANSFORM arg_FILES REPLACE ".+" "${folder}/\\0.c")
    add_executable(bench_${folder} ${arg_FILES})
    target_link_libraries(bench_${folder} PRIVATE bench_harness bench_shaders ${arg_LIBRARIES})
    pawl_set_warnings(bench_${folder})
    add_dependencies(bench bench_${folder})
endfunction()

set(topics device resources methods draws compute uploads readbacks creation)
bench_program(sdl_gpu FILES ${topics} scenes ui patterns LIBRARIES bench_main SDL3::SDL3)
bench_program(wgpu_native FILES ${topics} pipelines uniforms scenes ui patterns LIBRARIES bench_main pawl::wgpu)
bench_program(vulkan FILES ${topics} pipelines scenes LIBRARIES bench_main Vulkan::Vulkan)
if(PAWL_BACKENDS)
    bench_program(pawl FILES ${topics} scenes ui patterns LIBRARIES bench_main pawl::pawl)
endif()
if(TARGET bench_pawl AND TARGET pawl_kit AND TARGET pawl::glsl)
    list(TRANSFORM PAWL_BACKENDS PREPEND pawl_ OUTPUT_VARIABLE interop)
    bench_program(calls FILES main pawl_stage pawl_commands pawl_objects pawl_kit ${interop}
                              sdl ../sdl_gpu/device ../sdl_gpu/resources
                  LIBRARIES pawl::pawl pawl::glsl SDL3::SDL3 Vulkan::Vulkan pawl::wgpu)
endif()
if(TARGET bench_pawl AND TARGET pawl_kit)
    foreach(topic IN ITEMS graph ring)
        add_executable(bench_${topic} ${topic}.c)
        target_link_libraries(bench_${topic} PRIVATE bench_harness pawl::pawl)
        pawl_set_warnings(bench_${topic})
        add_dependencies(bench bench_${topic})
    endforeach()
    pawl_add_shaders(bench_graph shaders/post.vert shaders/post.frag)
    pawl_add_shaders(bench_ring shaders/post.vert shaders/ring.frag)
endif()
