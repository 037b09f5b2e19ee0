pawl_add_layer(webgpu
    adapter.c bind.c buffer.c compute.c copy.c cover.c device.c formats.c groups.c layout.c mailbox.c native.c
    native_window.c pipeline.c render.c scratch.c submit.c surface.c texture.c transfer.c variant.c)
target_link_libraries(pawl_webgpu PRIVATE pawl::wgpu ${CMAKE_DL_LIBS})
