# Installs the library, its headers, the CMake package and pawl.pc, or packs them. The tree can be moved afterwards.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pawl")
pawl_install(pawl LIBDIR EXPORT pawl)
if(PAWL_BUNDLES)
    if(POLICY CMP0207)
        install(CODE "cmake_policy(SET CMP0207 NEW)")
    endif()
    install(RUNTIME_DEPENDENCY_SET pawl DESTINATION "${CMAKE_INSTALL_LIBDIR}/pawl"
            PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread)\\.so)" POST_INCLUDE_REGEXES "/\\.pixi/" POST_EXCLUDE_REGEXES .)
endif()
install(EXPORT pawl NAMESPACE pawl:: FILE pawlTargets.cmake DESTINATION "${package_dir}")
install(DIRECTORY include/pawl TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(FILES bindings/pawl.json DESTINATION "${CMAKE_INSTALL_DATADIR}/pawl")

configure_file(cmake/pawlConfig.cmake.in pawlConfig.cmake @ONLY)
write_basic_package_version_file(pawlConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/pawlConfig.cmake" "${PROJECT_BINARY_DIR}/pawlConfigVersion.cmake"
              cmake/PawlDependencies.cmake DESTINATION "${package_dir}")
install(FILES cmake/PawlShaders.cmake DESTINATION "${package_dir}")
if(EMSCRIPTEN)
    install(FILES "${PAWL_BROWSER_JS}" DESTINATION "${package_dir}")
endif()

file(RELATIVE_PATH pc_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(pc_libraries -lpawl)
if(NOT BUILD_SHARED_LIBS)
    list(TRANSFORM PAWL_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE runtime_flags)
    list(APPEND pc_libraries ${PAWL_LINKED_FLAGS} ${runtime_flags})
endif()
list(JOIN pc_libraries " " pc_libraries)
configure_file(cmake/pawl.pc.in pawl.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pawl.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR "") # git archive does that, and leaves the build folders out
    set(CPACK_PACKAGE_FILE_NAME "pawl-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
