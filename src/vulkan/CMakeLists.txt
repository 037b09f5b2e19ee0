pawl_add_layer(vulkan
    adapter.c adopt.c allocator.c barrier.c blocks.c buffer.c compute.c convert.c copy.c descriptors.c device.c
    formats.c graphics.c guard.c instance.c kernel.c merge.c parts.c pipeline.c queue.c render.c scatter.c scratch.c
    share.c split.c submit.c surface.c swapchain.c table.c texture.c transfer.c variant.c vma.cpp window.c wrap.c)
target_link_libraries(pawl_vulkan PRIVATE Vulkan::Vulkan pawl::vma ${CMAKE_DL_LIBS})

pawl_add_shaders(pawl_vulkan shaders/guard.comp OPTIONS --strip)
pawl_add_shaders(pawl_vulkan shaders/spans.comp shaders/texels.comp OPTIONS --strip --unchecked --spirv 1.5)
