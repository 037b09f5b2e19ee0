pawl_add_layer(vulkan
    device/adapter.c device/allocator.c device/backlog.c
    device/calls.c device/convert.c device/device.c device/formats.c
    device/limits.c device/paths.c device/result.c device/vma.cpp
    resource/bindless.c resource/buffer.c resource/buffer_pool.c resource/disposal.c resource/texture.c
    pipeline/attributes.c pipeline/descriptors.c pipeline/graphics.c pipeline/layout.c pipeline/pipeline.c
    pipeline/table.c pipeline/variant.c
    replay/barrier.c replay/context.c replay/image_layout.c replay/kernel.c replay/range_tree.c replay/replay.c
    fast/merge.c fast/pieces.c fast/scatter.c
    pass/compute.c pass/copy.c pass/guard.c pass/indirect.c pass/render.c pass/transfer.c
    present/surface.c present/swapchain.c present/wsi.c
    interop/adopt.c interop/external.c interop/share.c
    backend.c instance.c submit.c upload.c)
target_link_libraries(pawl_vulkan PRIVATE pawl::vulkan_headers pawl::vma ${CMAKE_DL_LIBS})

pawl_add_shaders(pawl_vulkan shaders/guard.comp OPTIONS --strip)
pawl_add_shaders(pawl_vulkan shaders/spans.comp shaders/texels.comp OPTIONS --strip --unchecked --spirv 1.5)
