/* Textures, views, layouts and modules are kept for reuse, which must save work and not show. */
#include "halves.comp.h"
#include "spy.h"

/* It has drawn once, and so has the groups that no texture is in. */
static pawl_pipeline make_used_shower(pawl_device gpu, pawl_texture target) {
    const pawl_pipeline shower = make_shower(gpu, NULL);
    IN_RENDER(target, show(pass, shower, make_solid(gpu, 1, 1, BLUE)));
    return shower;
}

static int groups_made_by_showing(pawl_device gpu, pawl_pipeline shower, pawl_texture target, pawl_texture source) {
    const int before = spy.groups_made;
    IN_RENDER(target, show(pass, shower, source));
    return spy.groups_made - before;
}

FRESH_TEST(small_texture_that_is_made_again_keeps_its_bind_group_and_not_its_texels) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline shower = make_used_shower(gpu, target);
    for (uint32_t levels = 1; levels <= 2; levels++) {
        for (int round = 0; round < 3; round++) {
            const pawl_texture texture = new_texture(.width = 2, .height = 2, .levels = levels);
            assert_int_equal(groups_made_by_showing(gpu, shower, target, texture), round == 0);
            assert_texture_is(target, 0);
            for (uint32_t level = 0; level < levels; level++) {
                assert_region_is(pawl_whole(texture, level), 0);
                IN_COPY(write_solid(pass, pawl_whole(texture, level), RED));
            }
            assert_ok(pawl_texture_destroy(texture));
            settle(gpu);
        }
    }
}

FRESH_TEST(pipelines_that_bind_alike_share_their_bind_groups) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1), source = make_solid(gpu, 1, 1, RED);
    const pawl_pipeline first = make_used_shower(gpu, target);
    const pawl_pipeline second = make_shower(gpu, &(pawl_pipeline_desc){.colors[0] = {RGBA8, .blend = PAWL_BLEND_ADD}});
    assert_int_equal(groups_made_by_showing(gpu, first, target, source), 1);
    assert_ok(pawl_pipeline_destroy(first));
    settle(gpu);
    assert_int_equal(groups_made_by_showing(gpu, second, target, source), 0);
    assert_texture_is(target, RED);
}

FRESH_TEST(view_that_is_made_again_keeps_its_bind_group_and_its_own_layer) {
    enum { LAYERS = 70, KEPT = 64 };
    const pawl_texture target = make_target(gpu, RGBA8, LAYERS, 1);
    const pawl_pipeline shower = make_used_shower(gpu, target);
    uint32_t texels[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) texels[i] = RGBA(i, 0, 0, 255);
    const pawl_texture array = new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = 1, .height = 1, .depth = LAYERS,
                                           .data = texels, .data_size = sizeof texels);
    for (int round = 0; round < 3; round++) {
        const int before = spy.groups_made;
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_pass pass = begin_drawing(frame, target);
        for (uint32_t layer = 0; layer < LAYERS; layer++) {
            const pawl_texture view = new_view(array, .kind = PAWL_TEXTURE_2D, .layer = layer, .layers = 1);
            pawl_set_scissor(pass, (pawl_rect){(int32_t)layer, 0, 1, 1});
            show(pass, shower, view);
            pawl_texture_destroy(view);
        }
        pawl_pass_end(pass);
        finish(frame);
        assert_int_equal(spy.groups_made - before, round ? LAYERS - KEPT : LAYERS);
        assert_region(pawl_whole(target, 0), texels, sizeof texels);
        settle(gpu);
    }
}

FRESH_TEST(shader_that_wgpu_refuses_is_refused_for_its_own_reason_each_time) {
    const pawl_pipeline_desc desc = {.compute = make_shader(gpu, &halves_comp)};
    for (int i = 0; i < 2; i++) {
        spy.spoils_shaders = true;
        const pawl_pipeline pipeline = pawl_pipeline_create(gpu, &desc);
        spy.spoils_shaders = false;
        assert_none(pipeline, "driver.unsupported");
        assert_mentions("halves.comp", "header");
    }
}
