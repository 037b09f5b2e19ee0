# Makes shaders.h, with an array for each shader. The peers share it, so pawl's own shader tool has no part in it.
find_program(BENCH_GLSLC glslc REQUIRED)
set(arrays "")
set(outputs "")

macro(bench_spirv name source)
    add_custom_command(
        OUTPUT ${name}.inc
        COMMAND "${BENCH_GLSLC}" -O -mfmt=c ${ARGN} -o ${name}.inc "${CMAKE_CURRENT_SOURCE_DIR}/${source}"
        DEPENDS ${source} features.h
        VERBATIM)
    list(APPEND outputs ${name}.inc)
    string(APPEND arrays "static const uint32_t ${name}[] =\n#include \"${name}.inc\"\n;\n")
endmacro()

set(bindless -DBINDLESS --target-env=vulkan1.2)
bench_spirv(vert_uniform draw.vert)
bench_spirv(vert_push draw.vert -DPUSH)
bench_spirv(vert_indexed draw.vert -DINDEXED)
bench_spirv(vert_bindless draw.vert -DINDEXED ${bindless})
bench_spirv(frag_plain draw.frag)
bench_spirv(frag_separate separate.frag -O0) # keeps its names, to be looked up
foreach(number IN ITEMS 0 1)
    bench_spirv(frag_material${number} draw.frag -DMATERIAL=${number})
    bench_spirv(frag_bindless${number} draw.frag -DMATERIAL=${number} ${bindless})
endforeach()
foreach(name IN ITEMS chain counter scatter damage)
    bench_spirv(comp_${name} ${name}.comp)
endforeach()
foreach(name IN ITEMS object post ui)
    bench_spirv(vert_${name} ${name}.vert)
endforeach()
foreach(name IN ITEMS shadow lit heavy post ui variant)
    bench_spirv(frag_${name} ${name}.frag)
endforeach()

foreach(name IN ITEMS draw compute object post ui variant halve pattern)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.wgsl)
    file(READ ${name}.wgsl bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    string(APPEND arrays "static const char ${name}_wgsl[] = \"${bytes}\";\n")
endforeach()

file(CONFIGURE OUTPUT shaders.h CONTENT "#pragma once\n#include <stdint.h>\n@arrays@" @ONLY)

# Makes a table of the stage's shaders, one for each sum of features.
macro(bench_pattern_shaders stage)
    set(rows "")
    foreach(features IN ITEMS ${ARGN})
        string(MAKE_C_IDENTIFIER "${stage}_${features}" name)
        bench_spirv(${name} pattern.${stage} -DFEATURES=${features})
        string(APPEND rows "{${features}, ${name}, sizeof ${name}},\n")
    endforeach()
    string(APPEND arrays "static const struct compiled pattern_${stage}[] = {\n${rows}{0}};\n")
endmacro()

set(arrays "struct compiled { unsigned features; const uint32_t *words; size_t size; };\n")
bench_pattern_shaders(vert 0 PACKED PACKED+SKINNED STORAGE_BLOCK PUSHED)
bench_pattern_shaders(frag 0 BOTH_STAGES BOTH_STAGES+STAGE_SETS FRAGMENT_BLOCK TEXTURED TEXTURED+SEPARATE
                      TEXTURED+MATERIAL_BLOCK TEXTURED+FOUR_TEXTURES+MATERIAL_BLOCK)
file(CONFIGURE OUTPUT pattern_shaders.h CONTENT "#pragma once\n@arrays@" @ONLY)

add_custom_target(bench_spirv DEPENDS ${outputs})
add_library(bench_shaders INTERFACE)
target_include_directories(bench_shaders INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(bench_shaders bench_spirv)
