# cmocka and Jansson for another system, from Debian's source packages.
set(PAWL_TEST_SOURCES "" CACHE PATH "Holds the source folders cmocka and jansson")

add_library(test_cmocka STATIC "${PAWL_TEST_SOURCES}/cmocka/src/cmocka.c")
add_library(cmocka::cmocka ALIAS test_cmocka)
target_include_directories(test_cmocka SYSTEM PUBLIC "${CMAKE_CURRENT_LIST_DIR}/../web/include" "${PAWL_TEST_SOURCES}/cmocka/include")
target_compile_definitions(test_cmocka PRIVATE HAVE_INTTYPES_H HAVE_SIGNAL_H HAVE_STRINGS_H)
target_compile_options(test_cmocka PRIVATE -w)

file(GLOB sources "${PAWL_TEST_SOURCES}/jansson/src/*.c")
add_library(test_jansson STATIC ${sources})
add_library(pawl::jansson ALIAS test_jansson)
target_include_directories(test_jansson SYSTEM PUBLIC "${PAWL_TEST_SOURCES}/jansson/src" "${PAWL_TEST_SOURCES}/jansson/android")
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "")
target_compile_definitions(test_jansson PRIVATE HAVE_STDINT_H HAVE_UNISTD_H)
target_include_directories(test_jansson PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(test_jansson PRIVATE -w)
