pawl_add_test(bounds bounds.c GPU LIBRARIES pawl_test_scenes)
target_compile_options(test_bounds PRIVATE -Wno-missing-field-initializers)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
pawl_add_shaders(test_bounds ${shaders})

# lavapipe's own robustness is tight whether or not it is asked to be.
if(TARGET pawl_test_least AND PAWL_TEST_DRIVER)
    pawl_add_run(vulkan-least.bounds test_bounds PAWL_BACKEND=vulkan ${PAWL_GPU_TEST_ENVIRONMENT}
                 VK_LOADER_LAYERS_ENABLE=VK_LAYER_PAWL_least)
    set_property(TEST vulkan-least.bounds PROPERTY ENVIRONMENT_MODIFICATION
                 "VK_ADD_LAYER_PATH=path_list_append:$<TARGET_FILE_DIR:pawl_test_least>")
endif()
