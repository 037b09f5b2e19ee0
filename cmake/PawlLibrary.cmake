# Builds the library out of layers, so that only its pawl_* names can be seen from outside.

if(PAWL_VULKAN)
    # The library takes only the headers. Tests and the benchmark link the loader.
    find_package(Vulkan QUIET)
    set(PAWL_VULKAN_HEADERS_INCLUDE_DIR "${Vulkan_INCLUDE_DIR}" CACHE PATH "The folder that has vulkan/vulkan_core.h")
    pawl_import(vulkan_headers HEADER vulkan/vulkan_core.h HAS VK_KHR_MAINTENANCE_5_EXTENSION_NAME)
    target_compile_definitions(pawl::vulkan_headers INTERFACE VK_NO_PROTOTYPES)
    pawl_import(vma HEADER vk_mem_alloc.h FOLDERS vma)
endif()

# Hiding names needs ELF or wasm. In a static library, link-time optimisation must also end in machine code, as gcc's can.
string(COMPARE EQUAL "${CMAKE_EXECUTABLE_FORMAT}" ELF PAWL_ELF)
set(PAWL_USE_LTO OFF)
if(PAWL_LTO AND (BUILD_SHARED_LIBS OR (PAWL_ELF AND CMAKE_C_COMPILER_ID STREQUAL GNU)))
    include(CheckIPOSupported)
    check_ipo_supported(RESULT PAWL_USE_LTO LANGUAGES C)
endif()

# The warnings and the dialect for all of the project's code.
function(pawl_set_warnings target)
    if(MSVC)
        # Its warnings are never errors, since no test sees them.
        target_compile_options(${target} PRIVATE /W3 /utf-8 $<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
        target_compile_definitions(${target} PRIVATE _CRT_NONSTDC_NO_WARNINGS _CRT_SECURE_NO_WARNINGS)
        return()
    endif()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion $<$<BOOL:${PAWL_WERROR}>:-Werror>)
    if(MINGW)
        # Its own isfinite and signbit draw this one.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
        # Plain C, which gcc does not warn of.
        target_compile_options(${target} PRIVATE -Wno-enum-enum-conversion -Wno-enum-float-conversion
                                                 -Wno-bitwise-instead-of-logical -Wno-missing-field-initializers)
    endif()
endfunction()

# pawl_add_layer(name sources... [ALONE]) makes the object library pawl_<name>, which becomes part of pawl unless it is
# ALONE. A test or tool links each layer that it needs, since objects are not passed on from one layer to the next.
function(pawl_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALONE" "" "")
    set(layer pawl_${name})
    add_library(${layer} OBJECT ${arg_UNPARSED_ARGUMENTS})
    set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                              CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                                              INTERPROCEDURAL_OPTIMIZATION ${PAWL_USE_LTO})
    target_include_directories(${layer} PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
    pawl_set_warnings(${layer})

    list(TRANSFORM PAWL_BACKENDS TOUPPER OUTPUT_VARIABLE backends)
    list(TRANSFORM backends PREPEND PAWL_HAS_)
    target_compile_definitions(${layer} PRIVATE ${backends} $<$<BOOL:${BUILD_SHARED_LIBS}>:PAWL_EXPORTS>)
    if(PAWL_ELF)
        # objcopy cannot hide the "unique" symbols that gcc makes for C++.
        target_compile_options(${layer} PRIVATE -fno-plt -fno-semantic-interposition
                                                $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT CMAKE_OSX_ARCHITECTURES AND NOT MSVC)
        # Without it a prefetch for writing only reads, and the store still waits for other cores to give up the line.
        target_compile_options(${layer} PRIVATE -mprfchw)
    endif()
    if(NOT arg_ALONE)
        set_property(TARGET pawl APPEND PROPERTY PAWL_LAYERS ${layer})
    endif()
endfunction()

# Joins the layers in one object file, in which every name but the API's is local.
function(pawl_seal_layers library layers)
    set(sealed "${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/${library}.o")
    list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
    if(PAWL_USE_LTO)
        list(APPEND flags -flto=auto -flinker-output=nolto-rel)
    endif()
    if(EMSCRIPTEN)
        find_program(PAWL_NODE node HINTS ENV EMSDK_NODE REQUIRED)
        set(hide "${PAWL_NODE}" "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/seal.mjs")
    else()
        list(APPEND flags -Wl,--force-group-allocation)
        set(hide "${CMAKE_OBJCOPY}" --localize-hidden --wildcard --keep-global-symbol=pawl_*)
    endif()
    add_custom_command(
        OUTPUT "${sealed}"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>"
        COMMAND "${CMAKE_C_COMPILER}" ${flags} -r -nostdlib ${objects} -o "${sealed}"
        COMMAND ${hide} "${sealed}"
        DEPENDS ${layers} ${objects}
        COMMENT "Hiding the inner names of ${library}"
        COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${library} PRIVATE "${sealed}")
    set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
    list(TRANSFORM layers REPLACE ".+" "$<BUILD_INTERFACE:$<LINK_ONLY:\\0>>")
    target_link_libraries(${library} INTERFACE ${layers})
endfunction()

# The allocator and a static SPIRV-Tools are C++, which a C program's link does not bring along.
if(NOT DEFINED PAWL_CXX_RUNTIME AND NOT EMSCRIPTEN)
    set(PAWL_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER PAWL_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
endif()

# pawl_link_layers(library LAYERS layers... [LIBRARIES targets...]) fills a library that has no sources of its own.
# LIBRARIES are what the layers link, which the user of an installed static library must link too.
function(pawl_link_layers library)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LAYERS;LIBRARIES")
    set(layers ${arg_LAYERS})
    if((PAWL_ELF OR EMSCRIPTEN) AND NOT BUILD_SHARED_LIBS)
        pawl_seal_layers(${library} "${layers}")
    else()
        list(TRANSFORM layers REPLACE ".+" "$<BUILD_INTERFACE:\\0>")
        target_link_libraries(${library} PRIVATE ${layers})
    endif()
    if(NOT BUILD_SHARED_LIBS)
        target_link_libraries(${library} PRIVATE ${arg_LIBRARIES} ${PAWL_CXX_RUNTIME})
        return()
    endif()

    target_link_libraries(${library} PRIVATE ${PAWL_CXX_RUNTIME})
    set_target_properties(${library} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                INTERPROCEDURAL_OPTIMIZATION ${PAWL_USE_LTO})
    if(PAWL_ELF)
        # The library stays loaded, since threads that have used it call into it as they exit.
        set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
        target_link_options(${library} PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete
                                               LINKER:--as-needed LINKER:-Bsymbolic-functions)
        if(NOT PAWL_SANITIZE) # clang leaves a sanitizer's names to the program
            target_link_options(${library} PRIVATE LINKER:--no-undefined)
        endif()
        set_property(TARGET ${library} APPEND PROPERTY LINK_DEPENDS "${exports}")
    elseif(APPLE)
        target_link_options(${library} PRIVATE "LINKER:-exported_symbol,_pawl_*")
    endif()
endfunction()

# The environment of ./run lies in the clone, so an install takes along the libraries that it links from there.
set(PAWL_BUNDLES OFF)
if(CMAKE_C_COMPILER MATCHES "/\\.pixi/" AND NOT CMAKE_CROSSCOMPILING)
    set(PAWL_BUNDLES ON)
endif()

# pawl_install(target FOLDER [EXPORT pawl]), where FOLDER is BINDIR or LIBDIR. Wherever the tree is moved, the target finds
# the libraries that lie beside pawl's, and those in the folder pawl there.
function(pawl_install target folder)
    file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_${folder}}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    if(APPLE)
        set(libraries "@loader_path/${to_libraries}")
    else()
        set(libraries "$ORIGIN/${to_libraries}")
    endif()
    string(REGEX REPLACE "/$" "" libraries "${libraries}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${libraries}")
    get_target_property(type ${target} TYPE)
    if(PAWL_BUNDLES AND NOT type STREQUAL STATIC_LIBRARY)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${libraries}/pawl")
        # The compiler puts this folder last, where CMake's search for the libraries may not reach it.
        cmake_path(GET CMAKE_C_COMPILER PARENT_PATH compilers)
        cmake_path(REPLACE_FILENAME compilers lib OUTPUT_VARIABLE environment)
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "${environment}")
        list(APPEND ARGN RUNTIME_DEPENDENCY_SET pawl)
    endif()
    install(TARGETS ${target} ${ARGN})
endfunction()
