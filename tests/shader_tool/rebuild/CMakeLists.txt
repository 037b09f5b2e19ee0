# A user's project, with stand-ins for the installed package's targets. rebuild.cmake copies it and adds its shaders.
cmake_minimum_required(VERSION 3.25)
project(rebuild LANGUAGES C)

add_library(pawl::pawl INTERFACE IMPORTED)
target_include_directories(pawl::pawl INTERFACE "${PAWL_SOURCE}/include" "${PROJECT_SOURCE_DIR}/shipped")
if(IMPORTED_TOOL)
    add_executable(pawl::shader IMPORTED)
    set_target_properties(pawl::shader PROPERTIES IMPORTED_LOCATION "${IMPORTED_TOOL}")
endif()
include("${PAWL_SOURCE}/cmake/PawlShaders.cmake")

add_executable(show show.c)
target_link_libraries(show PRIVATE pawl::pawl)
pawl_add_shaders(show "my shaders/a.comp" INCLUDES "common code" DEFINES "Y=(1 + 1)")
add_subdirectory(other)
