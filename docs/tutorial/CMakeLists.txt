cmake_minimum_required(VERSION 3.25)
project(bars C)

find_package(pawl 0.2 REQUIRED)
add_executable(bars bars.c)
target_link_libraries(bars PRIVATE pawl::pawl)
pawl_add_shaders(bars wave.comp bar.vert bar.frag)
