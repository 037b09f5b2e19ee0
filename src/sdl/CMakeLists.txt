if(NOT PAWL_VULKAN)
    message(FATAL_ERROR "PAWL_SDL needs PAWL_VULKAN, through which it learns the limits that SDL does not tell.")
endif()

pawl_add_layer(sdl
    adapter.c allocator.c attachments.c bind.c buffer.c calls.c compute.c convert.c copy.c device.c graphics.c
    instance.c kernel.c layout.c pipeline.c render.c submit.c surface.c texel_copy.c texture.c transfer.c
    transfer_buffer.c)
target_link_libraries(pawl_sdl PRIVATE SDL3::Headers pawl::vulkan_headers pawl::vma)
if(PAWL_LINKS_SDL)
    target_link_libraries(pawl_sdl PRIVATE SDL3::SDL3)
    target_compile_definitions(pawl_sdl PRIVATE PAWL_LINKS_SDL)
endif()

# An adopted device may have only Vulkan 1.0.
set(options OPTIONS --strip --spirv 1.0)
pawl_add_shaders(pawl_sdl ../vulkan/shaders/guard.comp shaders/nothing.frag shaders/unpack.vert ${options})
function(add_texel_shaders name scalar prefix)
    set(types SCALAR=${scalar} TEXEL=${prefix}vec4 ${ARGN})
    pawl_add_shaders(pawl_sdl shaders/unpack.frag NAME unpack_${name} DEFINES ${types} ${options})
    pawl_add_shaders(pawl_sdl shaders/pack.comp NAME pack_${name} DEFINES ${types} IMAGE=${prefix}sampler2D FETCHES ${options})
    if(prefix)
        pawl_add_shaders(pawl_sdl shaders/pack.comp NAME pack_small_${name} DEFINES ${types} IMAGE=${prefix}image2D ${options})
    endif()
endfunction()
add_texel_shaders(float float "")
add_texel_shaders(sint int i INTEGER)
add_texel_shaders(uint uint u INTEGER)
pawl_add_shaders(pawl_sdl shaders/unpack.frag NAME unpack_depth DEFINES SCALAR=float TEXEL=vec4 DEPTH ${options})
