# scripts/test-install.sh builds and runs the projects in these folders. This puts their code under the lint.
add_library(install_cxx OBJECT cxx/compute.cpp)
target_link_libraries(install_cxx PRIVATE pawl::pawl)
pawl_set_warnings(install_cxx)
target_compile_options(install_cxx PRIVATE -Wno-missing-field-initializers)

if(TARGET imgui)
    pawl_import(dear_imgui HEADER imgui.h FOLDERS imgui LIBRARY imgui)
    add_library(install_imgui OBJECT imgui/panel.cpp)
    target_include_directories(install_imgui PRIVATE "${PROJECT_SOURCE_DIR}/extras/imgui")
    target_link_libraries(install_imgui PRIVATE pawl::pawl pawl::dear_imgui)
    pawl_set_warnings(install_imgui)
endif()
