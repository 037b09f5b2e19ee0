pawl_add_layer(webgpu
    adapter.c backlog.c bind.c bind_groups.c buffer.c bundle.c compute.c copy.c device.c draw_copy.c events.c
    formats.c graphics.c layout.c markers.c parameters.c pipeline.c queue.c render.c scratch.c split.c
    submit.c surface.c texture.c transfer.c)
target_link_libraries(pawl_webgpu PRIVATE pawl::webgpu_headers ${CMAKE_DL_LIBS})
if(EMSCRIPTEN)
    target_sources(pawl_webgpu PRIVATE browser/commands.c browser/names.c browser/objects.c browser/runtime.c)
else()
    target_sources(pawl_webgpu PRIVATE native.c native_library.c native_window.c)
endif()
