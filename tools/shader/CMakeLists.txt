if(PAWL_SHADER_EXECUTABLE)
    return()
elseif(CMAKE_CROSSCOMPILING AND (EMSCRIPTEN OR NOT CMAKE_CROSSCOMPILING_EMULATOR))
    message(FATAL_ERROR "pawl compiles its own shaders while it builds. Build pawl for this machine first, "
                        "and set PAWL_SHADER_EXECUTABLE to its pawl-shader.")
endif()
include(../../src/glsl/compiler.cmake)

add_executable(pawl-shader external.c header.c holes.c json.c main.c naga.c names.c options.c portability.c report.c
               slang_inputs.c source_names.c structs.c subprocess.c translate.c)
# The library is built with this tool, so the tool compiles what the two share.
set(shared backend.c core/base/names.c format.c portable/device.c portable/pipeline.c portable/sdl.c portable/webgpu.c)
list(TRANSFORM shared PREPEND ../../src/)
target_sources(pawl-shader PRIVATE ${shared})
add_executable(pawl::shader ALIAS pawl-shader)
set_target_properties(pawl-shader PROPERTIES EXPORT_NAME shader)
pawl_set_warnings(pawl-shader)
# The manifest has Windows pass arguments, variables and paths as UTF-8.
if(MSVC)
    target_sources(pawl-shader PRIVATE utf8.manifest)
elseif(WIN32)
    target_sources(pawl-shader PRIVATE utf8.rc)
endif()
target_link_libraries(pawl-shader PRIVATE pawl_compiler pawl_spirv pawl_util ${PAWL_CXX_RUNTIME})
if(PAWL_INSTALL)
    pawl_install(pawl-shader BINDIR EXPORT pawl)
endif()
