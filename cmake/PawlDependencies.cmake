# Finds what the library links, and lists it in PAWL_LINKED_TARGETS and, for pkg-config, in PAWL_LINKED_FLAGS.
# An installed static library includes this file too, with PAWL_VULKAN, PAWL_WEBGPU and PAWL_SDL as it was built.

function(pawl_lacks severity problem)
    message(${severity} "${problem} pawl's docs/install.md lists what it needs, and its ./run fetches all of that.")
endfunction()

# Headers do not all state a version, so the newest name that pawl uses stands for one.
function(pawl_require_name header name)
    file(STRINGS "${header}" lines REGEX "${name}" LIMIT_COUNT 1)
    if(NOT lines)
        pawl_lacks(SEND_ERROR "${header} is too old for pawl: it lacks ${name}.")
    endif()
endfunction()

# Makes the target pawl::<name> for a dependency that has no usable CMake package. An OPTIONAL one that is missing
# fails only the targets that link it.
function(pawl_import name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL" "HEADER;HAS" "LIBRARY;FOLDERS")
    if(TARGET pawl::${name})
        return()
    endif()
    string(TOUPPER "PAWL_${name}" prefix)
    set(required REQUIRED)
    if(arg_OPTIONAL)
        set(required "")
    endif()
    find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDERS})
    if(NOT ${prefix}_INCLUDE_DIR AND required)
        pawl_lacks(FATAL_ERROR "${arg_HEADER} was not found. Add its prefix to CMAKE_PREFIX_PATH.")
    elseif(NOT ${prefix}_INCLUDE_DIR)
        return()
    elseif(arg_HAS AND required)
        pawl_require_name("${${prefix}_INCLUDE_DIR}/${arg_HEADER}" ${arg_HAS})
    endif()
    add_library(pawl::${name} INTERFACE IMPORTED)
    target_include_directories(pawl::${name} INTERFACE "${${prefix}_INCLUDE_DIR}")
    if(arg_LIBRARY)
        find_library(${prefix}_LIBRARY NAMES ${arg_LIBRARY} ${required})
        target_link_libraries(pawl::${name} INTERFACE "${${prefix}_LIBRARY}")
    endif()
endfunction()

# What pawl-shader and pawl::glsl link, and pawl itself does not. It takes OPTIONAL.
function(pawl_import_compiler)
    pawl_import(shaderc ${ARGN} HEADER shaderc/shaderc.h HAS shaderc_compile_options_set_preserve_bindings
                LIBRARY shaderc_shared shaderc_combined shaderc)
    pawl_import(spirv_opt ${ARGN} HEADER spirv-tools/libspirv.h HAS FlagsWhilePreservingTheInterface
                LIBRARY SPIRV-Tools-opt)
endfunction()

# `library` is a name or a path.
macro(pawl_links target library)
    get_filename_component(pawl_name "${library}" NAME_WE)
    string(REGEX REPLACE "^lib" "" pawl_name "${pawl_name}")
    list(APPEND PAWL_LINKED_TARGETS ${target})
    list(APPEND PAWL_LINKED_FLAGS -l${pawl_name})
endmacro()

set(PAWL_LINKED_TARGETS "")
set(PAWL_LINKED_FLAGS "")
if(EMSCRIPTEN)
    # A program waits through Asyncify, which every browser can run, unless its target has the property PAWL_JSPI.
    find_file(PAWL_BROWSER_JS browser.js PATHS "${CMAKE_CURRENT_LIST_DIR}" "${CMAKE_CURRENT_LIST_DIR}/../src/webgpu"
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
    set(PAWL_LINKED_TARGETS pawl::browser)
    set(PAWL_LINKED_FLAGS -sALLOW_MEMORY_GROWTH)
    if(NOT TARGET pawl::browser)
        add_library(pawl::browser INTERFACE IMPORTED)
        target_link_options(pawl::browser INTERFACE ${PAWL_LINKED_FLAGS} "--js-library=${PAWL_BROWSER_JS}"
                            "$<IF:$<BOOL:$<TARGET_PROPERTY:PAWL_JSPI>>,-sJSPI,SHELL:-sASYNCIFY -sASYNCIFY_STACK_SIZE=256KB>")
        set_property(TARGET pawl::browser PROPERTY INTERFACE_LINK_DEPENDS "${PAWL_BROWSER_JS}")
    endif()
    list(APPEND PAWL_LINKED_FLAGS "--js-library=\${pcfiledir}/../cmake/pawl/browser.js")
    return()
endif()

find_package(Threads REQUIRED)
pawl_links(Threads::Threads pthread)

# Distributions ship it either shared or static.
pawl_import(spirv_tools HEADER spirv-tools/libspirv.h LIBRARY SPIRV-Tools-shared SPIRV-Tools)
pawl_links(pawl::spirv_tools "${PAWL_SPIRV_TOOLS_LIBRARY}")

if(CMAKE_DL_LIBS)
    pawl_links(${CMAKE_DL_LIBS} ${CMAKE_DL_LIBS})
endif()
if(PAWL_WEBGPU)
    # Only for a program that calls wgpu-native itself.
    pawl_import(wgpu OPTIONAL HEADER wgpu.h FOLDERS webgpu LIBRARY wgpu_native)
endif()
if(PAWL_LINKS_SDL)
    find_package(SDL3 3.4 REQUIRED CONFIG)
    pawl_links(SDL3::SDL3 SDL3)
endif()
