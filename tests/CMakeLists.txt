if(EMSCRIPTEN)
    include(web/Libraries.cmake)
elseif(CMAKE_CROSSCOMPILING)
    include(cross/Libraries.cmake)
else()
    find_package(cmocka REQUIRED CONFIG)
endif()
find_file(PAWL_TEST_DRIVER NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json PATHS ${CMAKE_PREFIX_PATH} /usr
          PATH_SUFFIXES share/vulkan/icd.d DOC "The manifest of the Vulkan driver for tests; empty for any driver")

set(PAWL_GPU_TEST_ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true)
if(PAWL_TEST_DRIVER)
    list(APPEND PAWL_GPU_TEST_ENVIRONMENT "VK_DRIVER_FILES=${PAWL_TEST_DRIVER}")
endif()
# support/system.c lists the messages that SDL's own barriers draw.
set(PAWL_SDL_TEST_ENVIRONMENT PAWL_SDL_DEBUG=1 SDL_ASSERT=abort PAWL_KNOWN_MESSAGES=sdl)
if(PAWL_SANITIZE)
    # lavapipe's compiler leaks, and is known by name only while it is loaded.
    list(APPEND PAWL_GPU_TEST_ENVIRONMENT VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1
         "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp'")
endif()

# Nearly any shader that naga writes draws these two: it gives layouts to private and local types too, and names a storage
# class in relaxed atomics. support/system.c lists the other messages that wgpu's own use of Vulkan draws.
set(PAWL_WEBGPU_TEST_ENVIRONMENT PAWL_KNOWN_MESSAGES=wgpu
    VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER=VUID-StandaloneSpirv-None-10684,VUID-StandaloneSpirv-MemorySemantics-10871)

set(PAWL_RULE_LOGS "${CMAKE_CURRENT_BINARY_DIR}/rules")
file(MAKE_DIRECTORY "${PAWL_RULE_LOGS}")

# One run of a program. It logs the rules that it asserts, for the test that no rule is left out.
function(pawl_add_run name program)
    set(log "${PAWL_RULE_LOGS}/${name}.log")
    set_property(GLOBAL APPEND PROPERTY PAWL_RULE_LOG_FILES "${log}")
    add_test(NAME ${name} COMMAND ${program})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300 FIXTURES_SETUP rule_logs
                         ENVIRONMENT "PAWL_RULE_LOG=${log};${ARGN}"
                         FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")
endfunction()

# Runs a test under support/queues.h, which gives lavapipe a second queue.
function(pawl_give_second_queue name program)
    add_dependencies(${program} pawl_test_queues)
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
                 "VK_ADD_LAYER_PATH=path_list_append:$<TARGET_FILE_DIR:pawl_test_queues>"
                 VK_INSTANCE_LAYERS=path_list_append:VK_LAYER_PAWL_queues)
endfunction()

# For runs that exit with a device alive, which leaves the driver's objects to the system.
function(pawl_leave_leaks)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endfunction()

# pawl_add_test(name sources... [LIBRARIES libraries...] [GPU [BACKENDS backends...] [ONCE]]) makes the cmocka program
# test_<name>. A GPU test links support/ and runs on each back end, or on those listed, as <backend>.<name>. Unless it
# runs ONCE, it also does as vulkan-forced.<name> and vulkan-off.<name>, with those values of PAWL_FAST_PATHS.
function(pawl_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;ONCE" "" "LIBRARIES;BACKENDS")
    add_executable(test_${name} ${arg_UNPARSED_ARGUMENTS})
    pawl_set_warnings(test_${name})
    target_link_libraries(test_${name} PRIVATE cmocka::cmocka ${arg_LIBRARIES})
    set_target_properties(test_${name} PROPERTIES PAWL_JSPI ON)
    if(NOT arg_GPU)
        pawl_add_run(${name} test_${name})
        return()
    endif()
    target_link_libraries(test_${name} PRIVATE pawl_test_support)
    foreach(backend IN LISTS PAWL_BACKENDS)
        if(arg_BACKENDS AND NOT backend IN_LIST arg_BACKENDS)
            continue()
        endif()
        set(environment PAWL_BACKEND=${backend} ${PAWL_GPU_TEST_ENVIRONMENT})
        if(backend STREQUAL sdl)
            list(APPEND environment ${PAWL_SDL_TEST_ENVIRONMENT})
        endif()
        if(backend STREQUAL webgpu)
            list(APPEND environment ${PAWL_WEBGPU_TEST_ENVIRONMENT})
        endif()
        pawl_add_run(${backend}.${name} test_${name} ${environment})
        if(backend STREQUAL vulkan AND NOT arg_ONCE)
            foreach(mode IN ITEMS forced off)
                pawl_add_run(vulkan-${mode}.${name} test_${name} PAWL_FAST_PATHS=${mode} ${environment})
            endforeach()
            pawl_add_run(vulkan-shared.${name} test_${name} PAWL_TEST_SHARED=1 ${environment})
        endif()
    endforeach()
endfunction()

add_subdirectory(support)
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/support/CMakeLists.txt$")
if(EMSCRIPTEN)
    list(FILTER suites INCLUDE REGEX "/(api|blocks|bounds|faults|kit|web|webgpu|window)/CMakeLists.txt$")
endif()
set(PAWL_TEST_SUITES ".*" CACHE STRING "The folders of tests/ to build, as a regular expression")
list(FILTER suites INCLUDE REGEX "/(${PAWL_TEST_SUITES})/CMakeLists.txt$")
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()

# Some rules can be provoked only through the layer that makes Vulkan fail. Asking for this test runs all the others.
if(TARGET pawl_test_faults)
    add_executable(test_rules support/rules.c)
    pawl_set_warnings(test_rules)
    target_link_libraries(test_rules PRIVATE pawl)
    get_property(logs GLOBAL PROPERTY PAWL_RULE_LOG_FILES)
    add_test(NAME every_rule_is_provoked COMMAND test_rules ${logs})
    set_tests_properties(every_rule_is_provoked PROPERTIES FIXTURES_REQUIRED rule_logs)
endif()
