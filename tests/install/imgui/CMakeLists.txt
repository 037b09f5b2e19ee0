cmake_minimum_required(VERSION 3.25)
project(panel CXX)

find_package(pawl 0.1 REQUIRED)
find_path(IMGUI_HEADERS imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY imgui REQUIRED)

add_executable(panel panel.cpp)
target_include_directories(panel SYSTEM PRIVATE "${IMGUI_HEADERS}")
target_link_libraries(panel PRIVATE pawl::pawl "${IMGUI_LIBRARY}")
pawl_add_imgui(panel)
