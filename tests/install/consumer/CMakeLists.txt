cmake_minimum_required(VERSION 3.25)
project(consumer C)

find_package(pawl REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE pawl::pawl)
