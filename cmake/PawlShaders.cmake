# pawl_add_shaders(<target> <file>... [NAME <name>] [DEFINES <macro>...] [INCLUDES <folder>...] [OPTIONS <flag>...]
#                  [WGSL])
#
# Compiles each file into a header on the target's private include path, and again whenever the file or one that it
# includes has changed: step.comp gives step.comp.h, which defines the pawl_shader_desc step_comp. With NAME, one file
# gives <name>.h and <name>, so that a source can be built in several variants. WGSL adds the shader for browsers,
# as every Emscripten build does.

set(PAWL_SHADER_EXECUTABLE "" CACHE FILEPATH "A pawl-shader that runs on the build machine, for cross-compiling")

set(PAWL_NAGA_EXECUTABLE naga CACHE STRING "The naga that makes WGSL: a path, or a name on PATH")
set(PAWL_DXC_EXECUTABLE dxc CACHE STRING "The dxc that compiles HLSL: a path, or a name on PATH")
set(PAWL_SLANGC_EXECUTABLE slangc CACHE STRING "The slangc that compiles Slang: a path, or a name on PATH")

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

function(pawl_add_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WGSL" "NAME" "DEFINES;INCLUDES;OPTIONS")
    list(LENGTH arg_UNPARSED_ARGUMENTS count)
    if(NOT TARGET ${target})
        message(FATAL_ERROR "pawl_add_shaders: \"${target}\" is not a target. Add the target first.")
    elseif(count EQUAL 0)
        message(FATAL_ERROR "pawl_add_shaders: no file was given. Files come before the keywords.")
    elseif(DEFINED arg_NAME AND count GREATER 1)
        message(FATAL_ERROR "pawl_add_shaders: NAME takes one file, not ${count}.")
    endif()

    if(PAWL_SHADER_EXECUTABLE)
        set(tool "${PAWL_SHADER_EXECUTABLE}")
    elseif(TARGET pawl::shader)
        set(tool pawl::shader)
    else()
        message(FATAL_ERROR "pawl_add_shaders: this pawl was built without pawl-shader. "
                            "Set PAWL_SHADER_EXECUTABLE to one that runs on this machine.")
    endif()

    list(TRANSFORM arg_DEFINES PREPEND -D OUTPUT_VARIABLE flags)
    foreach(folder IN LISTS arg_INCLUDES)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        list(APPEND flags "-I${folder}")
    endforeach()
    if(arg_WGSL OR EMSCRIPTEN)
        list(APPEND flags --wgsl --naga "${PAWL_NAGA_EXECUTABLE}")
    endif()
    list(APPEND flags "--dxc=${PAWL_DXC_EXECUTABLE}" "--slangc=${PAWL_SLANGC_EXECUTABLE}")
    # For <pawl/*.glsl>.
    list(APPEND flags "-I$<JOIN:$<TARGET_PROPERTY:pawl::pawl,INTERFACE_INCLUDE_DIRECTORIES>,$<SEMICOLON>-I>")
    if(DEFINED arg_NAME)
        list(APPEND flags --name "${arg_NAME}")
    endif()

    get_target_property(home ${target} BINARY_DIR)
    set(folder "${home}/${target}_shaders")
    set(headers "")
    foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        if(DEFINED arg_NAME)
            set(name "${arg_NAME}")
        endif()
        get_property(names TARGET ${target} PROPERTY PAWL_SHADER_NAMES)
        if(name IN_LIST names)
            message(FATAL_ERROR "pawl_add_shaders: \"${target}\" already has a shader whose header is ${name}.h. "
                                "Give ${source} another NAME.")
        endif()
        set_property(TARGET ${target} APPEND PROPERTY PAWL_SHADER_NAMES "${name}")

        set(header "${folder}/${name}.h")
        add_custom_command(
            OUTPUT "${header}"
            COMMAND "${tool}" ${flags} ${arg_OPTIONS} -o "${header}" --depfile "${header}.d" "${source}"
            DEPENDS "${source}" "${tool}"
            DEPFILE "${header}.d"
            COMMENT "Compiling shader ${name}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND headers "${header}")
    endforeach()

    target_include_directories(${target} PRIVATE "${folder}")
    if(home STREQUAL CMAKE_CURRENT_BINARY_DIR)
        target_sources(${target} PRIVATE ${headers})
    else()
        # A command runs only for targets of the folder that adds it.
        list(LENGTH names number)
        add_custom_target(${target}_shaders_${number} DEPENDS ${headers})
        add_dependencies(${target} ${target}_shaders_${number})
    endif()
endfunction()

cmake_policy(POP)
