pawl_add_test(kernels kernels.c atomics.c blocks.c drawing.c matrices.c numbers.c subgroups.c texels.c
              GPU LIBRARIES pawl_test_scenes)
target_compile_options(test_kernels PRIVATE -Wno-missing-field-initializers)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*.comp shaders/*.vert shaders/*.frag)
pawl_add_shaders(test_kernels ${shaders} OPTIONS --spirv 1.3)
pawl_add_shaders(test_kernels shaders/multiply.comp NAME multiply_plain OPTIONS -O0 --spirv 1.6)
pawl_add_shaders(test_kernels shaders/halves.vert NAME halves_plain OPTIONS -O0 --spirv 1.0)
pawl_add_shaders(test_kernels shaders/fetch.comp NAME fetch_plain OPTIONS -O0 --spirv 1.0)
pawl_add_shaders(test_kernels shaders/tiled.glsl NAME tiled OPTIONS --stage comp --unchecked)

function(add_texel_formats prefix)
    foreach(format IN LISTS ARGN)
        pawl_add_shaders(test_kernels shaders/texels.glsl NAME texels_${format} OPTIONS --stage comp
                         DEFINES FORMAT=${format} IMAGE=${prefix}imageBuffer VECTOR=${prefix}vec4)
    endforeach()
endfunction()
add_texel_formats("" r8 rg8_snorm rgba16 rgb10_a2 rg16f r11f_g11f_b10f rg32f)
add_texel_formats(i r16i)
add_texel_formats(u rgba8ui)
