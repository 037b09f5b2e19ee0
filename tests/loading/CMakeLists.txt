if(NOT TARGET pawl_test_subset)
    return()
endif()

pawl_add_test(loading_missing hide.c missing.c LIBRARIES ${CMAKE_DL_LIBS} GPU BACKENDS vulkan ONCE)
pawl_add_test(loading_own hide.c own_copy.c ../vulkan/own.c LIBRARIES Vulkan::Vulkan ${CMAKE_DL_LIBS}
              GPU BACKENDS vulkan ONCE)
if(PAWL_SDL AND NOT PAWL_LINKS_SDL)
    target_compile_definitions(test_loading_missing PRIVATE HAS_SDL)
    target_compile_definitions(test_loading_own PRIVATE HAS_SDL)
    target_link_libraries(test_loading_own PRIVATE SDL3::SDL3)
endif()

if(NOT PAWL_TEST_DRIVER)
    return()
endif()
# The loader shows a portability driver, such as MoltenVK, only to a program that asks for those.
file(READ "${PAWL_TEST_DRIVER}" manifest)
string(JSON library GET "${manifest}" ICD library_path)
if(library MATCHES /)
    cmake_path(GET PAWL_TEST_DRIVER PARENT_PATH folder)
    cmake_path(ABSOLUTE_PATH library BASE_DIRECTORY "${folder}")
endif()
string(JSON manifest SET "${manifest}" ICD library_path "\"${library}\"")
string(JSON manifest SET "${manifest}" ICD is_portability_driver true)
string(JSON manifest SET "${manifest}" file_format_version "\"1.0.1\"")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/portability_driver.json" "${manifest}")

pawl_add_test(loading_portability portability.c ../vulkan/own.c LIBRARIES Vulkan::Vulkan GPU BACKENDS vulkan ONCE)
pawl_add_shaders(test_loading_portability shaders/point.vert shaders/interpolates.frag)
add_dependencies(test_loading_portability pawl_test_subset)
set_property(TEST vulkan.loading_portability PROPERTY ENVIRONMENT_MODIFICATION
             "VK_DRIVER_FILES=set:${CMAKE_CURRENT_BINARY_DIR}/portability_driver.json"
             "VK_ADD_LAYER_PATH=path_list_append:$<TARGET_FILE_DIR:pawl_test_subset>"
             VK_INSTANCE_LAYERS=path_list_append:VK_LAYER_PAWL_subset)
