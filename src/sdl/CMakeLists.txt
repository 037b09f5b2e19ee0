if(NOT PAWL_VULKAN)
    message(FATAL_ERROR "PAWL_SDL needs PAWL_VULKAN, through which it learns the limits that SDL does not tell.")
endif()

pawl_add_layer(sdl
    allocator.c attachments.c bind.c buffer.c compute.c convert.c copy_buffer.c copy_texture.c device.c graphics.c guard.c
    host.c instance.c layout.c pipeline.c ready.c render.c shader.c spares.c submit.c surface.c survey.c texture.c
    transfer.c)
target_link_libraries(pawl_sdl PRIVATE SDL3::SDL3 Vulkan::Vulkan pawl::vma)
pawl_add_shaders(pawl_sdl ../vulkan/shaders/guard.comp OPTIONS --strip)
pawl_add_shaders(pawl_sdl shaders/nothing.frag OPTIONS --strip --spirv 1.0)
