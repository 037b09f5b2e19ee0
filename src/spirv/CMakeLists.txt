pawl_add_layer(spirv
    clamp.c
    constants.c
    edit.c
    entry.c
    flatten.c
    freeze.c
    layout.c
    layout_compare.c
    load.c
    merge_fragment.c
    merge_vertex.c
    module.c
    opcodes.c
    portable.c
    reflect.c
    reflect_bindings.c
    reflect_locations.c
    refusals.c
    repair_arithmetic.c
    repair_atomics.c
    repair_blocks.c
    repair_constants.c
    repair_functions.c
    repair_images.c
    repair_interface.c
    repair_scopes.c
    repair_switches.c
    resample.c
    sizes.c
    specialize.c
    split.c
    support.c
    trailing_array.c
    usage.c
    validate.c
    wgsl.c
    words.c
    zero.c)
pawl_import(spirv_headers HEADER spirv/unified1/spirv.h)
target_link_libraries(pawl_spirv PUBLIC pawl::spirv_headers)
if(NOT EMSCRIPTEN)
    target_sources(pawl_spirv PRIVATE ranges.c)
    target_link_libraries(pawl_spirv PRIVATE pawl::spirv_tools)
endif()
