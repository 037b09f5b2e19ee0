cmake_minimum_required(VERSION 3.25)
project(compute CXX)

find_package(pawl 0.1 REQUIRED) # any later version will do
add_executable(compute compute.cpp)
target_link_libraries(compute PRIVATE pawl::pawl pawl::glsl)
