cmake_minimum_required(VERSION 3.25)
project(compute C)

find_package(pawl 0.2 REQUIRED)
add_executable(compute compute.c)
target_link_libraries(compute PRIVATE pawl::pawl)
pawl_add_shaders(compute square.comp)
