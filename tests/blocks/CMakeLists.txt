pawl_add_test(blocks short_uniforms.c stages.c trailing_arrays.c variables.c GPU LIBRARIES pawl_test_scenes)
target_compile_options(test_blocks PRIVATE -Wno-missing-field-initializers)

function(add_variant source name)
    pawl_add_shaders(test_blocks shaders/${source} NAME ${name} ${ARGN})
endfunction()

pawl_add_shaders(test_blocks shaders/trailing.comp shaders/variables.comp shaders/gap.vert shaders/gap.frag)
add_variant(trailing.comp trailing_plain OPTIONS -O0 --spirv 1.0)
add_variant(trailing.comp trailing_recent OPTIONS --spirv 1.6)
add_variant(variables.comp variables_plain OPTIONS -O0)

foreach(block IN ITEMS WHOLE START WRAPPED APART INTEGERS VECTOR ROWS SHIFTED INNER STRIDE PUSH STORAGE)
    string(TOLOWER ${block} name)
    add_variant(stage.glsl ${name}_frag DEFINES ${block} OPTIONS --stage frag)
endforeach()
add_variant(stage.glsl stripped_frag DEFINES WHOLE OPTIONS --stage frag --strip -O0)
add_variant(stage.glsl whole_vert DEFINES WHOLE VERTEX OPTIONS --stage vert)

add_variant(bones.glsl bones_frag OPTIONS --stage frag)
add_variant(bones.glsl bones_40 DEFINES VERTEX COUNT=40 OPTIONS --stage vert)
add_variant(bones.glsl bones_256 DEFINES VERTEX COUNT=256 OPTIONS --stage vert)
add_variant(bones.glsl bones_wrapped DEFINES VERTEX COUNT=256 WRAPPED OPTIONS --stage vert)
