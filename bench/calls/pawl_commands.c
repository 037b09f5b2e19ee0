/* Frames, passes, and what is recorded in them. */
#include "calls/pawl_stage.h"

#define PIXELS ((pawl_pixels){.data = zeros, .size = sizeof zeros})
#define STORED(index) ((pawl_buffer_pixels){.buffer = stage.storage[index], .offset = piece_offset(i)})

CALL("frame_begin + frame_submit", in_frame, MILLION) { pawl_frame_submit(pawl_frame_begin(gpu), NULL); }
THEN("fence_wait, when done", alone) { pawl_fence_wait(stage.fence, PAWL_NOW); }
CALL("frame_begin + frame_try_submit", in_frame, MILLION) {
    pawl_frame_try_submit(pawl_frame_begin(gpu), PAWL_FOREVER, NULL);
}
CALL("frame_begin + frame_discard", alone, MILLION) { pawl_frame_discard(pawl_frame_begin(gpu)); }
CALL("frame_status", in_frame, MILLION) { pawl_frame_status(frame); }
THEN("frame_device", in_frame) { pawl_frame_device(frame); }
THEN("frame_set_user", in_frame) { pawl_frame_set_user(frame, &stage); }
THEN("frame_user", in_frame) { pawl_frame_user(frame); }
THEN("frame_pass_count", in_frame) { pawl_frame_pass_count(frame); }
THEN("frame_group_count", in_frame) { pawl_frame_group_count(frame); }
THEN("frame_uses", in_frame) { pawl_frame_uses(frame, &(uint64_t){0}, NULL, NULL); }
THEN("pass_frame", in_render) { pawl_pass_frame(pass); }
THEN("pass_describe", in_render) { pawl_pass_describe(pass); }
THEN("pass_detach", in_render) { pawl_pass_detach(pass); }
CALL("group_push + group_pop", in_frame, MILLION) {
    pawl_group_push(frame, "group");
    pawl_group_pop(frame);
}
CALL("mark", in_frame, MILLION) { pawl_mark(frame, "mark"); }
CALL("render_begin + pass_end", in_frame, MILLION) { pawl_pass_end(begin_render()); }
CALL("compute_begin + pass_end", in_frame, MILLION) { pawl_pass_end(pawl_compute_begin(frame, "empty")); }
CALL("copy_begin + pass_end", in_frame, MILLION) { pawl_pass_end(pawl_copy_begin(frame, "empty")); }
CALL("pass_split + pass_end, of one part", in_render, THOUSAND) {
    pawl_pass part;
    pawl_pass_split(pass, 1, &part);
    pawl_pass_end(part);
}
CALL("discard_contents", in_frame, MILLION) { pawl_discard_contents(frame, stage.target.id); }

CALL("draw", in_render, MILLION) { draw(); }
CALL("draw_indexed", in_render, MILLION) { pawl_draw_indexed(pass, 3, 1, 0, 0, 0); }
CALL("draw_indirect", in_render, MILLION) { pawl_draw_indirect(pass, stage.arguments, 0, 1); }
CALL("draw_indexed_indirect", in_render, MILLION) { pawl_draw_indexed_indirect(pass, stage.arguments, 0, 1); }
CALL("draw_indirect_count", in_render, MILLION) {
    pawl_draw_indirect_count(pass, stage.arguments, 0, 1, stage.arguments, 0);
}
THEN("draw_indexed_indirect_count", in_render) {
    pawl_draw_indexed_indirect_count(pass, stage.arguments, 0, 1, stage.arguments, 0);
}
CALL("bind_pipeline, its binds + draw", in_render, MILLION) {
    bind_drawing(pass, i);
    draw();
}
CALL("bind_vertices + draw", in_render, MILLION) {
    pawl_bind_vertices(pass, 0, stage.meshes[i % 2], 0);
    draw();
}
CALL("bind_indices + draw_indexed", in_render, MILLION) {
    pawl_bind_indices(pass, stage.indices[i % 2], 0, PAWL_INDEX_16);
    pawl_draw_indexed(pass, 3, 1, 0, 0, 0);
}
CALL("bind_texture + draw", in_render, MILLION) {
    pawl_bind_texture(pass, PAWL_SLOT(2, 0), stage.textures[i % 2], stage.samplers[0]);
    draw();
}
CALL("bind_sampler + draw", in_render, MILLION) {
    if (i == 0) {
        pawl_bind_pipeline(pass, stage.separate);
        pawl_bind_vertices(pass, 0, stage.meshes[0], 0);
        pawl_bind_texture(pass, PAWL_SLOT(2, 0), stage.textures[0], (pawl_sampler){0});
    }
    pawl_bind_sampler(pass, PAWL_SLOT(2, 1), stage.samplers[i % 2]);
    draw();
}
CALL("set_uniforms + draw", in_render, MILLION) {
    pawl_set_uniforms(pass, PAWL_SLOT(1, 0), &(struct uniform){.color[0] = (float)i}, sizeof(struct uniform));
    draw();
}
CALL("set_vertices + draw", in_render, MILLION) {
    pawl_set_vertices(pass, 0, zeros, sizeof(struct mesh));
    draw();
}
CALL("set_indices + draw_indexed", in_render, MILLION) {
    pawl_set_indices(pass, zeros, 3 * sizeof(uint16_t), PAWL_INDEX_16);
    pawl_draw_indexed(pass, 3, 1, 0, 0, 0);
}
CALL("set_scissor + draw", in_render, MILLION) {
    pawl_set_scissor(pass, (pawl_rect){(int32_t)(i % 8), 0, 8, 8});
    draw();
}
CALL("set_viewport + draw", in_render, MILLION) {
    pawl_set_viewport(pass, (pawl_viewport){(float)(i % 8), 0, 8, 8, 0, 1});
    draw();
}
CALL("set_stencil_reference + draw", in_render, MILLION) {
    pawl_set_stencil_reference(pass, (uint8_t)i);
    draw();
}
CALL("set_blend_constant + draw", in_render, MILLION) {
    pawl_set_blend_constant(pass, (pawl_color){.r = i % 2});
    draw();
}
CALL("occlusion_begin + draw + occlusion_end", in_render, THOUSAND) {
    pawl_occlusion_begin(pass, NULL);
    draw();
    pawl_occlusion_end(pass);
}

CALL("bundle_begin, a draw + bundle_end", alone, MILLION) {
    pawl_pass bundle = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.layout.colors[0] = PAWL_FORMAT_RGBA8_UNORM});
    bind_drawing(bundle, 0);
    pawl_set_uniforms(bundle, PAWL_SLOT(1, 0), zeros, sizeof(struct uniform));
    pawl_draw(bundle, 3, 1, 0, 0);
    made[i] = pawl_bundle_end(bundle).id;
}
THEN("draw_bundle", in_render) { pawl_draw_bundle(pass, MADE(bundle)); }
THEN("bundle_destroy", in_frame) { pawl_bundle_destroy(MADE(bundle)); }
CALL("bundle_begin, a dispatch + bundle_end", alone, MILLION) {
    pawl_pass bundle = pawl_bundle_begin(gpu, &(pawl_bundle_desc){.compute = true});
    bind_computing(bundle);
    pawl_dispatch(bundle, 1, 1, 1);
    made[i] = pawl_bundle_end(bundle).id;
}
THEN("dispatch_bundle", in_compute) { pawl_dispatch_bundle(pass, MADE(bundle)); }
THEN("bundle_destroy, of a dispatch", in_frame) { pawl_bundle_destroy(MADE(bundle)); }

CALL("dispatch", in_compute, MILLION) { pawl_dispatch(pass, 1, 1, 1); }
CALL("dispatch_indirect", in_compute, MILLION) { pawl_dispatch_indirect(pass, stage.arguments, DISPATCH_ARGUMENTS_AT); }
CALL("bind_buffer + dispatch", in_compute, MILLION) {
    pawl_bind_buffer(pass, PAWL_SLOT(1, 0), stage.storage[i % 2], 0, PAWL_WHOLE);
    pawl_dispatch(pass, 1, 1, 1);
}

CALL("write_buffer", in_copy, MILLION) {
    pawl_write_buffer(pass, stage.storage[0], piece_offset(i), zeros, PIECE_BYTES);
}
CALL("write_texture", in_copy, MILLION) { pawl_write_texture(pass, patch(stage.textures[0], i), PIXELS); }
CALL("write_damage", in_copy, MILLION) {
    struct point at = patch_origin(i);
    pawl_write_damage(pass, stage.textures[0], PIXELS, &(pawl_rect){(int32_t)at.x, (int32_t)at.y, PATCH, PATCH}, 1);
}
CALL("fill_buffer", in_copy, MILLION) { pawl_fill_buffer(pass, stage.storage[0], piece_offset(i), PIECE_BYTES, i); }
CALL("copy_buffer", in_copy, MILLION) {
    pawl_copy_buffer(pass, stage.storage[0], piece_offset(i), stage.storage[1], 0, PIECE_BYTES);
}
CALL("copy_texture", in_copy, MILLION) {
    pawl_copy_texture(pass, patch(stage.textures[0], i), patch(stage.textures[1], 0));
}
CALL("copy_to_texture", in_copy, MILLION) { pawl_copy_to_texture(pass, patch(stage.textures[0], i), STORED(0)); }
CALL("copy_to_buffer", in_copy, MILLION) { pawl_copy_to_buffer(pass, STORED(1), patch(stage.textures[0], i)); }
CALL("blit", in_copy, MILLION) {
    pawl_blit(pass, &(pawl_blit_desc){.to = patch(stage.target, i), .from = pawl_whole(stage.textures[0], 0)});
}
CALL("generate_mipmaps", in_copy, MILLION) { pawl_generate_mipmaps(pass, stage.mipmapped); }
