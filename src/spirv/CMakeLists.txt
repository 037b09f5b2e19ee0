pawl_add_layer(spirv
    constants.c
    entry.c
    load.c
    module.c
    opcodes.c
    reflect.c
    reflect_bindings.c
    reflect_locations.c
    sizes.c
    specialize.c
    support.c
    usage.c
    validate.c)
target_link_libraries(pawl_spirv PRIVATE pawl::spirv_tools)
