if(NOT PAWL_VULKAN)
    message(FATAL_ERROR "PAWL_SDL needs PAWL_VULKAN, through which it learns the limits that SDL does not tell.")
endif()

pawl_add_layer(sdl
    adapter.c allocator.c attachments.c bind.c buffer.c compute.c convert.c copy.c device.c graphics.c guard.c
    instance.c kernel.c layout.c pipeline.c render.c submit.c surface.c texture.c transfer.c transfer_buffer.c)
target_link_libraries(pawl_sdl PRIVATE SDL3::SDL3 Vulkan::Vulkan pawl::vma)

# An adopted device may have only Vulkan 1.0.
set(options OPTIONS --strip --spirv 1.0)
pawl_add_shaders(pawl_sdl ../vulkan/shaders/guard.comp shaders/nothing.frag ${options})
foreach(scalar IN ITEMS UNORM SINT UINT)
    string(TOLOWER ${scalar} name)
    pawl_add_shaders(pawl_sdl shaders/texels.comp NAME pack_${name} DEFINES ${scalar} PACK ${options})
    pawl_add_shaders(pawl_sdl shaders/texels.comp NAME unpack_${name} DEFINES ${scalar} ${options})
endforeach()
