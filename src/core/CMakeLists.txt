pawl_add_layer(core
    ../format.c
    ../shader_cache.c
    adapter.c
    batch.c
    bind.c
    bindings.c
    blit.c
    blit_draw.c
    buffer.c
    bundle.c
    cache.c
    constants.c
    copy_buffer.c
    copy_texture.c
    device.c
    draw.c
    encode.c
    error.c
    extend.c
    failed_creation.c
    frame.c
    interop.c
    names.c
    object.c
    pass.c
    pipeline.c
    process.c
    queries.c
    region.c
    relay.c
    render_state.c
    ring.c
    rule.c
    sampler.c
    shader.c
    staging.c
    submit.c
    surface.c
    targets.c
    texture.c
    thread.c
    ticket.c
    timeline.c
    uses.c
    vertices.c
    view.c
    viewport.c
    watch.c
    zeroing.c)
pawl_import(spirv_headers HEADER spirv/unified1/spirv.h)
target_link_libraries(pawl_core PRIVATE pawl::spirv_headers)

# A cache file holds rewritten shaders, so it goes stale with any change to what rewrites them.
file(GLOB rewriters CONFIGURE_DEPENDS ../spirv/*.[ch] ../shader_cache.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rewriters})
set(stamp "")
foreach(file IN LISTS rewriters)
    file(SHA1 "${file}" hash)
    string(SHA1 stamp "${stamp}${hash}")
endforeach()
set_source_files_properties(cache.c PROPERTIES COMPILE_DEFINITIONS REWRITER_STAMP="${stamp}")

pawl_add_shaders(pawl_core shaders/blit.vert OPTIONS --strip)
function(add_blit_shaders scalar prefix)
    pawl_add_shaders(pawl_core shaders/blit.frag NAME blit_${scalar}_2d OPTIONS --strip
                     DEFINES SAMPLER=${prefix}sampler2D TEXEL=${prefix}vec4 AXES=xy ${ARGN})
    pawl_add_shaders(pawl_core shaders/blit.frag NAME blit_${scalar}_3d OPTIONS --strip
                     DEFINES SAMPLER=${prefix}sampler3D TEXEL=${prefix}vec4 AXES=xyz ${ARGN})
endfunction()
add_blit_shaders(float "" FILTERS)
add_blit_shaders(sint i)
add_blit_shaders(uint u)
