find_package(cmocka REQUIRED CONFIG)
find_file(PAWL_TEST_DRIVER NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json PATHS ${CMAKE_PREFIX_PATH} /usr
          PATH_SUFFIXES share/vulkan/icd.d DOC "The manifest of the Vulkan driver for tests; empty for any driver")

set(PAWL_GPU_TEST_ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true)
if(PAWL_TEST_DRIVER)
    list(APPEND PAWL_GPU_TEST_ENVIRONMENT "VK_DRIVER_FILES=${PAWL_TEST_DRIVER}")
endif()
if(PAWL_SANITIZE)
    # lavapipe's compiler leaks, and is known by name only while it is loaded and the whole stack is unwound.
    list(APPEND PAWL_GPU_TEST_ENVIRONMENT VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
         ASAN_OPTIONS=fast_unwind_on_malloc=0 "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
endif()

# pawl_add_test(name sources... [LIBRARIES libraries...] [GPU]) makes the cmocka program test_<name>.
# A GPU test runs once on each back end, as <backend>.<name>, and fails on any message from the validation layer.
function(pawl_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "GPU" "" "LIBRARIES")
    add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
    pawl_set_warnings(test_${name})
    target_link_libraries(test_${name} PRIVATE cmocka::cmocka ${arg_LIBRARIES})
    if(NOT arg_GPU)
        add_test(NAME ${name} COMMAND test_${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 300)
        return()
    endif()
    target_link_libraries(test_${name} PRIVATE pawl pawl_test_support)
    foreach(backend IN LISTS PAWL_BACKENDS)
        add_test(NAME ${backend}.${name} COMMAND test_${name})
        set_tests_properties(${backend}.${name} PROPERTIES TIMEOUT 300
                             ENVIRONMENT "PAWL_BACKEND=${backend};${PAWL_GPU_TEST_ENVIRONMENT}"
                             FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")
    endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
