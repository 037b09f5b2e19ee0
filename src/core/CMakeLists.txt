pawl_add_layer(core
    ../backend.c
    ../format.c
    ../portable/device.c
    ../portable/pipeline.c
    ../portable/sdl.c
    ../portable/webgpu.c
    ../shader_cache.c
    base/device_state.c
    base/error.c
    base/failed_creation.c
    base/lock.c
    base/lookup.c
    base/names.c
    base/object.c
    base/pool.c
    base/recorders.c
    base/registry.c
    base/rule.c
    base/spoil.c
    base/thread.c
    copy/blit.c
    copy/blit_draw.c
    copy/buffer_copy.c
    copy/precompile.c
    copy/region.c
    copy/shader_log.c
    copy/texture_copy.c
    copy/ticket_copy.c
    create/new_buffer.c
    create/new_texture.c
    device/adapter.c
    device/cache.c
    device/device.c
    device/extend.c
    device/info.c
    device/interop.c
    device/process.c
    pipeline/compile.c
    pipeline/constants.c
    pipeline/instrumented.c
    pipeline/layout.c
    pipeline/pipeline.c
    pipeline/render_state.c
    pipeline/shader.c
    present/acquire.c
    present/surface.c
    present/wayland.c
    readback/result.c
    readback/ring.c
    readback/ticket.c
    record/bind.c
    record/bind_table.c
    record/bundle.c
    record/conflicts.c
    record/copy_batch.c
    record/draw.c
    record/dynamic_state.c
    record/frame.c
    record/groups.c
    record/occlusion.c
    record/parts.c
    record/pass.c
    record/short_uniforms.c
    record/slots.c
    record/staged_vertices.c
    record/targets.c
    record/uses.c
    resource/buffer.c
    resource/mapping.c
    resource/sampler.c
    resource/spare_textures.c
    resource/stale.c
    resource/table.c
    resource/texture.c
    resource/view.c
    submit/first_contents.c
    submit/frame_life.c
    submit/submit.c
    submit/tables.c
    submit/zeroing.c
    timeline/loss.c
    timeline/staging.c
    timeline/timeline.c
    timeline/uploads.c
    timeline/watch.c)
pawl_import(spirv_headers HEADER spirv/unified1/spirv.h)
target_link_libraries(pawl_core PRIVATE pawl::spirv_headers)

# A cache file holds rewritten shaders, so it goes stale with any change to what rewrites them.
file(GLOB rewriters CONFIGURE_DEPENDS ../spirv/*.h ../spirv/*/*.[ch] ../shader_cache.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rewriters})
set(stamp "")
foreach(file IN LISTS rewriters)
    file(SHA1 "${file}" hash)
    string(SHA1 stamp "${stamp}${hash}")
endforeach()
set_source_files_properties(device/cache.c PROPERTIES COMPILE_DEFINITIONS REWRITER_STAMP="${stamp}")

pawl_add_shaders(pawl_core copy/shaders/blit.vert OPTIONS --strip)
function(add_blit_shaders scalar prefix)
    pawl_add_shaders(pawl_core copy/shaders/blit.frag NAME blit_${scalar}_2d OPTIONS --strip
                     DEFINES SAMPLER=${prefix}sampler2D TEXEL=${prefix}vec4 AXES=xy ${ARGN})
    pawl_add_shaders(pawl_core copy/shaders/blit.frag NAME blit_${scalar}_3d OPTIONS --strip
                     DEFINES SAMPLER=${prefix}sampler3D TEXEL=${prefix}vec4 AXES=xyz ${ARGN})
endfunction()
add_blit_shaders(float "" FILTERS)
add_blit_shaders(sint i)
add_blit_shaders(uint u)
