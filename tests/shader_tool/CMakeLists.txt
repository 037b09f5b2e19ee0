pawl_add_test(shader_headers headers.c headers_cxx.cpp)
target_include_directories(test_shader_headers PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(test_shader_headers PRIVATE -Wpedantic -Wunused-const-variable)
pawl_add_shaders(test_shader_headers shaders/layouts.comp shaders/names.vert shaders/sizes.comp)
pawl_add_shaders(test_shader_headers "shaders/2d tint.frag" DEFINES SLOT=4)
pawl_add_shaders(test_shader_headers "shaders/2d tint.frag" NAME other_tint DEFINES SLOT=9 OPTIONS --strip)

pawl_add_test(shader_blocks blocks.c GPU ONCE)
pawl_add_shaders(test_shader_blocks shaders/layouts.comp)

if(TARGET pawl::glsl AND UNIX)
    pawl_add_test(glsl glsl.c GPU ONCE LIBRARIES pawl::glsl pawl_test_folder pawl_util)
    target_compile_definitions(test_glsl PRIVATE SHADERS="${CMAKE_CURRENT_SOURCE_DIR}/shaders")
    pawl_add_shaders(test_glsl shaders/layouts.comp)
endif()

if(NOT TARGET pawl-shader OR NOT UNIX)
    return()
endif()

pawl_add_test(shader_command_line command_line.c LIBRARIES pawl_test_folder pawl_util)
target_compile_definitions(test_shader_command_line PRIVATE PAWL_SHADER="$<TARGET_FILE:pawl-shader>")
add_dependencies(test_shader_command_line pawl-shader)

pawl_add_test(shader_external external.c LIBRARIES pawl_test_folder pawl_util pawl::spirv_tools)
target_compile_definitions(test_shader_external PRIVATE PAWL_SHADER="$<TARGET_FILE:pawl-shader>"
                                                        STAND_IN="${CMAKE_CURRENT_SOURCE_DIR}/stand_in.sh")
add_dependencies(test_shader_external pawl-shader)

function(add_rebuild_test name generator tool_variable)
    add_test(NAME shader_rebuild.${name}
             COMMAND "${CMAKE_COMMAND}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/rebuild-${name}" "-DGENERATOR=${generator}"
                     "-DCOMPILER=${CMAKE_C_COMPILER}" "-DTOOL=$<TARGET_FILE:pawl-shader>"
                     -DTOOL_VARIABLE=${tool_variable} -P "${CMAKE_CURRENT_SOURCE_DIR}/rebuild.cmake")
endfunction()

find_program(PAWL_NINJA ninja)
find_program(PAWL_MAKE make)
if(PAWL_NINJA)
    add_rebuild_test(ninja Ninja IMPORTED_TOOL)
endif()
if(PAWL_MAKE)
    add_rebuild_test(make "Unix Makefiles" PAWL_SHADER_EXECUTABLE)
endif()
