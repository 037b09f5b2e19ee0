pawl_add_layer(spirv
    harden/clamp.c
    harden/fold_constants.c
    harden/harden.c
    harden/matrices.c
    harden/narrow_io.c
    harden/rotate.c
    harden/texel_buffers.c
    harden/trailing_array.c
    harden/zero.c
    ir/constants.c
    ir/edit.c
    ir/entry.c
    ir/module.c
    ir/opcodes.c
    ir/sizes.c
    ir/split.c
    ir/texels.c
    ir/words.c
    load/load.c
    load/specialize.c
    load/validate.c
    merge/buffers.c
    merge/fragment.c
    merge/inputs.c
    merge/record.c
    merge/unpack.c
    merge/vertex.c
    reflect/bindings.c
    reflect/demands.c
    reflect/layout.c
    reflect/layout_compare.c
    reflect/locations.c
    reflect/matrices.c
    reflect/packing.c
    reflect/reflect.c
    reflect/support.c
    reflect/usage.c
    webgpu/arithmetic.c
    webgpu/atomics.c
    webgpu/blocks.c
    webgpu/constants.c
    webgpu/functions.c
    webgpu/images.c
    webgpu/interface.c
    webgpu/lower.c
    webgpu/refusals.c
    webgpu/resample.c
    webgpu/scopes.c
    webgpu/switches.c
    webgpu/wgsl.c)
pawl_import(spirv_headers HEADER spirv/unified1/spirv.h)
target_link_libraries(pawl_spirv PUBLIC pawl::spirv_headers)
if(NOT EMSCRIPTEN)
    target_sources(pawl_spirv PRIVATE sdl/ranges.c)
    target_link_libraries(pawl_spirv PRIVATE pawl::spirv_tools)
endif()
