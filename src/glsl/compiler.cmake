# The layer that pawl-shader and pawl::glsl share. Either may be built without the other.
pawl_import_compiler()
if(NOT TARGET pawl_compiler)
    set(sources compile.c frontend.c sources.c)
    list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
    pawl_add_layer(compiler ${sources} ALONE)
    target_link_libraries(pawl_compiler PRIVATE pawl::shaderc pawl::spirv_opt pawl::spirv_tools)
    # The header of SPIRV-Tools 2025.1 defines this in each C file that includes it, and the validator's file does too.
    target_compile_definitions(pawl_compiler PRIVATE kDefaultMaxIdBound=compiler_max_id_bound)
endif()
