find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR CMAKE_CROSSCOMPILING OR NOT PAWL_ELF)
    message(STATUS "Leaving out the tests of the headers, the tools and the manual: they need Python, and ELF")
    return()
endif()

function(add_python_test name)
    add_test(NAME package.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set(environment "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" "NM=${CMAKE_NM}" ${PAWL_GPU_TEST_ENVIRONMENT})
    set_tests_properties(package.${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "${environment};${ARGN}"
                         FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

add_test(NAME package.manual COMMAND Python3::Interpreter -B "${PROJECT_SOURCE_DIR}/scripts/manual.py" --check)
add_python_test(layers)

set(tutorial "${PROJECT_SOURCE_DIR}/docs/tutorial")
function(add_tutorial_program name source)
    add_executable(${name} "${source}")
    pawl_set_warnings(${name})
    target_link_libraries(${name} PRIVATE pawl::pawl)
    pawl_add_shaders(${name} "${tutorial}/wave.comp" "${tutorial}/bar.vert" "${tutorial}/bar.frag")
endfunction()

if(PAWL_BACKENDS)
    add_custom_command(OUTPUT mistake.c COMMAND sed /pawl_bind_buffer/d "${tutorial}/bars.c" > mistake.c
                       DEPENDS "${tutorial}/bars.c" VERBATIM)
    add_tutorial_program(tutorial_bars "${tutorial}/bars.c")
    add_tutorial_program(tutorial_mistake "${CMAKE_CURRENT_BINARY_DIR}/mistake.c")
    add_python_test(tutorial "BARS=$<TARGET_FILE:tutorial_bars>" "BARS_MISTAKE=$<TARGET_FILE:tutorial_mistake>")

    list(JOIN PAWL_BACKENDS "," backends)
    add_python_test(info "PAWL_INFO=$<TARGET_FILE:pawl-info>" PAWL_BACKENDS=${backends}
                    "PAWL_LAYERS=${PROJECT_BINARY_DIR}/tests/support")
endif()

# These would only repeat themselves under the sanitizers, and Python cannot load a library that has them.
if(PAWL_SANITIZE)
    return()
endif()
if(TARGET pawl_glsl AND PAWL_SDL AND PAWL_WEBGPU)
    add_python_test(headers)
    if(BUILD_SHARED_LIBS)
        add_python_test(api "PAWL_LIBRARY=$<TARGET_FILE:pawl>" "PAWL_GLSL_LIBRARY=$<TARGET_FILE:pawl_glsl>"
                        "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/api")
    endif()
endif()
if(TARGET pawl-shader)
    add_python_test(reflect "PAWL_SHADER=$<TARGET_FILE:pawl-shader>")
endif()
