add_library(pawl_test_support STATIC fixture.c main.c memory.c objects.c system.c)
pawl_set_warnings(pawl_test_support)
target_include_directories(pawl_test_support PUBLIC ..)
target_link_libraries(pawl_test_support PUBLIC pawl cmocka::cmocka)

if(UNIX)
    add_library(pawl_test_folder STATIC folder.c program.c)
    pawl_set_warnings(pawl_test_folder)
    target_include_directories(pawl_test_folder PUBLIC ..)
    target_link_libraries(pawl_test_folder PUBLIC cmocka::cmocka PRIVATE pawl_util)
endif()

if(NOT vulkan IN_LIST PAWL_BACKENDS OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_library(pawl_test_faults SHARED faults.c)
pawl_set_warnings(pawl_test_faults)
target_include_directories(pawl_test_faults PUBLIC ..)
target_link_libraries(pawl_test_faults PUBLIC Vulkan::Headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
configure_file(faults.json . COPYONLY)

add_executable(test_fixture self_test.c)
pawl_set_warnings(test_fixture)
target_link_libraries(test_fixture PRIVATE pawl_test_support Vulkan::Vulkan)
add_test(NAME fixture COMMAND test_fixture)
set_tests_properties(fixture PROPERTIES ENVIRONMENT "${PAWL_GPU_TEST_ENVIRONMENT}"
                     PASS_REGULAR_EXPRESSION "objected 1 times.* 4 FAILED TEST")
