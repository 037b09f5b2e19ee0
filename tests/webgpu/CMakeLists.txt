if(NOT webgpu IN_LIST PAWL_BACKENDS)
    return()
endif()

# What WebGPU does in a roundabout way must give what Vulkan gives.
pawl_add_test(detours copies.c translation.c GPU ONCE BACKENDS vulkan webgpu LIBRARIES pawl_test_scenes)
target_include_directories(test_detours PRIVATE ../api)
target_compile_options(test_detours PRIVATE -Wno-missing-field-initializers)
pawl_add_shaders(test_detours shaders/halves.comp shaders/halves.frag)
foreach(shader IN ITEMS layouts.comp numbers.comp scopes.comp pairs.comp infinite.comp atomics.comp
                        barriers.comp images.comp layers.comp functions.comp crossing.vert crossing.frag)
    string(REPLACE . _ name ${shader})
    pawl_add_shaders(test_detours shaders/${shader})
    pawl_add_shaders(test_detours shaders/${shader} NAME ${name}_plain OPTIONS -O0 --spirv 1.0)
    pawl_add_shaders(test_detours shaders/${shader} NAME ${name}_new OPTIONS -O0 --spirv 1.6)
endforeach()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
pawl_add_test(contract compiles.c contract.c interop.c lacks.c loads.c slots.c spy.c uniforms.c GPU ONCE BACKENDS webgpu
              LIBRARIES pawl_test_scenes pawl::wgpu Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(test_contract PRIVATE ../api)
target_compile_options(test_contract PRIVATE -Wno-missing-field-initializers)
pawl_add_shaders(test_contract shaders/gaps.vert shaders/gaps.frag shaders/halves.comp
                 shaders/shades.vert shaders/three.comp)
pawl_add_shaders(test_contract shaders/tangle.vert)
pawl_add_shaders(test_contract shaders/tangle.vert NAME tangle_plain OPTIONS -O0 --spirv 1.0)
pawl_add_shaders(test_contract shaders/tangle.vert NAME tangle_new OPTIONS -O0 --spirv 1.6)
pawl_add_shaders(test_contract shaders/clipped.vert shaders/spin.comp)
foreach(lack IN ITEMS BINDING_ARRAYS CUBE FLOAT16 FLOAT64 INT16 INT64 INTEGER_SAMPLING SUBGROUPS UNFORMATTED_STORAGE)
    string(TOLOWER lacking_${lack} name)
    pawl_add_shaders(test_contract shaders/lacking.comp NAME ${name} DEFINES ${lack})
endforeach()

if(vulkan IN_LIST PAWL_BACKENDS)
    pawl_add_test(loading loading.c GPU ONCE BACKENDS webgpu
                  LIBRARIES pawl_test_scenes pawl::webgpu_headers ${CMAKE_DL_LIBS})
    target_include_directories(test_loading PRIVATE ../api)
endif()

if(TARGET pawl::glsl)
    pawl_add_test(refusals refusals.c GPU ONCE BACKENDS webgpu LIBRARIES pawl_test_scenes pawl::glsl pawl::spirv_tools)
    target_include_directories(test_refusals PRIVATE ../api)
    target_compile_options(test_refusals PRIVATE -Wno-missing-field-initializers)
endif()
