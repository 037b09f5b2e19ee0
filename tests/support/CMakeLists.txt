add_library(pawl_test_support STATIC fixture.c main.c memory.c objects.c system.c)
pawl_set_warnings(pawl_test_support)
target_include_directories(pawl_test_support PUBLIC ..)
target_link_libraries(pawl_test_support PUBLIC pawl cmocka::cmocka)
