add_library(pawl)
add_library(pawl::pawl ALIAS pawl)
target_include_directories(pawl PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                       "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")

add_subdirectory(util)
add_subdirectory(spirv)
# The layers below compile their own shaders with this tool.
add_subdirectory(../tools/shader "${PROJECT_BINARY_DIR}/tools/shader")
foreach(folder IN ITEMS core kit ${PAWL_BACKENDS} interop glsl)
    add_subdirectory(${folder})
endforeach()

get_target_property(layers pawl PAWL_LAYERS)
pawl_link_layers(pawl LAYERS ${layers} LIBRARIES ${PAWL_LINKED_TARGETS})
