add_library(pawl)
add_library(pawl::pawl ALIAS pawl)
target_include_directories(pawl PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

pawl_add_folder(util)
pawl_add_folder(spirv)
# The layers below compile their own shaders with this tool.
pawl_add_folder(../tools/shader "${PROJECT_BINARY_DIR}/tools/shader")
foreach(folder IN ITEMS core kit ${PAWL_BACKENDS} interop glsl)
    pawl_add_folder(${folder})
endforeach()

get_target_property(layers pawl PAWL_LAYERS)
pawl_link_layers(pawl LAYERS ${layers} LIBRARIES ${PAWL_LINKED_TARGETS})
