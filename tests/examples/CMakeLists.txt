if(NOT TARGET example_common OR NOT UNIX)
    return()
endif()
find_package(PNG REQUIRED)
# Examples are processes of their own, with no fixture to pass over a known message. None of them draws one.
list(FILTER PAWL_SDL_TEST_ENVIRONMENT EXCLUDE REGEX KNOWN_MESSAGES)
list(FILTER PAWL_WEBGPU_TEST_ENVIRONMENT EXCLUDE REGEX KNOWN_MESSAGES)

add_library(example_tests STATIC picture.c)
pawl_set_warnings(example_tests)
target_link_libraries(example_tests PUBLIC pawl_test_folder pawl_util PNG::PNG m)
list(JOIN PAWL_BACKENDS " " backends)
set(pictures "${CMAKE_CURRENT_BINARY_DIR}/pictures")
file(MAKE_DIRECTORY "${pictures}")
target_compile_definitions(example_tests PUBLIC "PROGRAMS=\"${PROJECT_BINARY_DIR}/examples/\""
                           "SOURCES=\"${PROJECT_SOURCE_DIR}/examples/\"" "PICTURES=\"${pictures}/\"" "BACKENDS=\"${backends}\""
                           HAS_LIVE=$<TARGET_EXISTS:live> HAS_SDL_RENDERER=$<TARGET_EXISTS:sdl_renderer> HAS_IMGUI=$<TARGET_EXISTS:imgui>
                           HAS_VIEWER=$<TARGET_EXISTS:viewer>)

pawl_add_test(examples runs.c GPU ONCE LIBRARIES example_tests)
foreach(example IN ITEMS compute triangle demo cube compositor particles medians picking streaming export live imgui sdl_renderer)
    if(TARGET ${example})
        add_dependencies(test_examples ${example})
    endif()
endforeach()

pawl_add_test(example_blur blur.c GPU ONCE LIBRARIES example_tests example_common)
add_dependencies(test_example_blur blur)

pawl_add_test(example_canvas canvas.c GPU ONCE LIBRARIES example_common)

pawl_add_test(examples_agree agree.c LIBRARIES example_tests)
set_property(TEST examples_agree PROPERTY FIXTURES_REQUIRED example_pictures)
foreach(backend IN LISTS PAWL_BACKENDS)
    set_property(TEST ${backend}.examples APPEND PROPERTY FIXTURES_SETUP example_pictures)
endforeach()

if(TARGET viewer)
    find_package(libjpeg-turbo REQUIRED CONFIG)
    pawl_add_test(example_viewer viewer.c GPU ONCE LIBRARIES example_tests libjpeg-turbo::turbojpeg)
    target_compile_definitions(test_example_viewer PRIVATE HAS_BENCH=$<TARGET_EXISTS:bench_model>)
    add_dependencies(test_example_viewer viewer)
    if(TARGET bench_model)
        add_dependencies(test_example_viewer bench_model)
    endif()
    foreach(backend IN LISTS PAWL_BACKENDS)
        set_property(TEST ${backend}.example_viewer APPEND PROPERTY FIXTURES_SETUP example_pictures)
    endforeach()
endif()

if(TARGET imgui)
    pawl_import(dear_imgui HEADER imgui.h FOLDERS imgui LIBRARY imgui)
    # imgui's library may load SDL2, which has many of SDL3's names. The one that is linked first wins.
    pawl_add_test(imgui imgui.cpp GPU ONCE LIBRARIES $<$<BOOL:${PAWL_SDL}>:SDL3::SDL3> pawl::dear_imgui)
    target_link_options(test_imgui PRIVATE $<$<BOOL:${PAWL_ELF}>:LINKER:--no-as-needed>)
    pawl_add_imgui(test_imgui)
endif()
