if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# Only the fuzz preset links them; other builds compile them, so that they stay in step.
function(add_fuzzer name)
    if(PAWL_SANITIZE MATCHES fuzzer)
        add_executable(fuzz_${name} ${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT ${name}.c)
    endif()
    pawl_set_warnings(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

add_fuzzer(core stress_model pawl_core pawl_null pawl_spirv pawl_util)
add_fuzzer(spirv pawl_spirv pawl_util)
