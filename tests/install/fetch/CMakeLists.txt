cmake_minimum_required(VERSION 3.25)
project(compute C)

include(FetchContent)
FetchContent_Declare(pawl GIT_REPOSITORY "${PAWL_URL}" GIT_TAG main)
FetchContent_MakeAvailable(pawl)

add_executable(compute compute.c)
target_link_libraries(compute PRIVATE pawl::pawl)
pawl_add_shaders(compute square.comp)
