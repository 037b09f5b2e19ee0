/* What SDL cannot do is refused when it is asked for, and the device goes on. */
#include "own.h"

#include "buffer_array.h"
#include "cover.vert.h"
#include "loads.frag.h"
#include "logical_copy.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "narrow.frag.h"
#include "nine_buffers.h"
#include "storage_layers.h"
#include "unmarked.vert.h"
#include "writing_fragments.h"
#include "writing_vertices.h"

#define assert_lacks(handle, feature)          \
    do {                                       \
        assert_none(handle, "device.feature"); \
        assert_mentions(feature);              \
    } while (0)

TEST(textures_and_views_that_sdl_lacks_are_refused) {
    const pawl_texture stencil = make_target(gpu, PAWL_FORMAT_D24_PLUS_S8, 1, 1);
    assert_lacks(new_view(stencil, .stencil = true), "stencil_access");
    assert_lacks(new_view(make_solid(gpu, 1, 1, RED), .format = PAWL_FORMAT_RGBA8_SRGB), "twin_formats");
    assert_lacks(new_texture(.kind = PAWL_TEXTURE_3D, .width = 2, .height = 2, .levels = 2), "volume_mipmaps");
    assert_lacks(
        new_texture(.width = 1, .height = 1, .samples = 4, .usage = PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED),
        "multisampled_reads");
    assert_lacks(new_texture(.format = PAWL_FORMAT_S8, .width = 1, .height = 1, .usage = PAWL_TEXTURE_TARGET,
                             .data = "x", .data_size = 1),
                 "stencil_access");
    assert_none(new_texture(.format = PAWL_FORMAT_R8_UINT, .width = 1, .height = 1), "texture.format");
}

TEST(commands_that_sdl_lacks_are_refused) {
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1),
                       twin = make_texture(gpu, PAWL_FORMAT_RGBA8_SRGB, 1, 1, NULL);
    const pawl_region stencil = {make_target(gpu, PAWL_FORMAT_D24_PLUS_S8, 1, 1), .width = 1, .height = 1,
                                 .stencil = true};
    REFUSED_IN_COPY("device.feature", pawl_copy_texture(pass, pawl_whole(twin, 0), pawl_whole(target, 0)));
    REFUSED_IN_COPY("device.feature", pawl_write_texture(pass, stencil, packed("x", 1)));

    const pawl_pipeline strip =
        make_painter(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .topology = PAWL_TRIANGLE_STRIP});
    REFUSED_IN_RENDER(target, "device.feature", pawl_set_indices(pass, (uint32_t[]){0, 1, 2}, 12, PAWL_INDEX_32),
                      paint(pass, strip, RED), pawl_draw_indexed(pass, 3, 1, 0, 0, 0));
    assert_mentions("pawl_draw_indexed", "indexed_strips");
}

TEST(pipelines_that_sdl_lacks_are_refused) {
    const pawl_shader vertex = make_shader(gpu, &cover_vert);
    assert_lacks(new_pipeline(.compute = make_shader(gpu, &storage_layers)), "layered_storage");
    assert_lacks(new_pipeline(.vertex = vertex, .fragment = make_shader(gpu, &loads_frag), .colors[0].format = RGBA8),
                 "render_storage_images");
    assert_none(new_pipeline(.compute = make_shader(gpu, &nine_buffers)), "driver.unsupported");
    assert_mentions("crowded.comp", "has 9 uniform blocks", "room for 8");
}

TEST(shaders_that_sdl_lacks_are_refused) {
    assert_lacks(pawl_shader_create(gpu, &writing_vertices), "vertex_writes");
    assert_lacks(pawl_shader_create(gpu, &writing_fragments), "fragment_writes");
    assert_lacks(pawl_shader_create(gpu, &buffer_array), "binding_arrays");
}

TEST(formats_that_sdl_lacks_are_refused) {
    const pawl_format textures[] = {
        PAWL_FORMAT_ETC2_RGB8_UNORM, PAWL_FORMAT_EAC_R11_UNORM, PAWL_FORMAT_BC4_SNORM, PAWL_FORMAT_BC5_SNORM,
        PAWL_FORMAT_RGB9E5_UFLOAT,   PAWL_FORMAT_RGB10A2_UINT,  PAWL_FORMAT_S8,        PAWL_FORMAT_RGBA16_SINT};
    for (size_t i = 0; i < LENGTH(textures); i++)
        assert_none(new_texture(.format = textures[i], .width = 4, .height = 4, .usage = PAWL_TEXTURE_SAMPLED),
                    "texture.format");
    const pawl_vertex_format attributes[] = {PAWL_VERTEX_UNORM8, PAWL_VERTEX_SNORM16, PAWL_VERTEX_UNORM8X4_BGRA,
                                             PAWL_VERTEX_UNORM10_10_10_2};
    for (size_t i = 0; i < LENGTH(attributes); i++)
        assert_none(new_pipeline(.vertex = make_shader(gpu, &mesh_vert), .fragment = make_shader(gpu, &mesh_frag),
                                 .colors[0].format = RGBA8,
                                 .attributes = {{.format = PAWL_VERTEX_FLOAT3}, {.format = attributes[i]}}),
                    "driver.unsupported");
}

TEST(queries_and_importing_are_missing) {
    assert_false(has_features(gpu, PAWL_FEATURE_HOST_IMPORT));
    REFUSED_IN_FRAME("device.feature", pawl_read_timings(frame));
    assert_mentions("timings");
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    REFUSED_IN_RENDER(target, "device.feature", pawl_occlusion_begin(pass, &(uint32_t){0}));
    assert_mentions("occlusion");
}

TEST(device_that_was_not_prepared_refuses_what_vulkan_1_0_lacks) {
    const struct own own = own_create(false);
    assert_true(make_compute(gpu, &logical_copy).id);
    gpu = own.gpu;
    assert_false(has_features(gpu, PAWL_FEATURE_SUBGROUPS));
    assert_none(new_pipeline(.compute = make_shader(gpu, &logical_copy)), "driver.unsupported");
    assert_mentions("pawl_sdl_prepare");
    assert_none(new_pipeline(.vertex = make_shader(gpu, &unmarked_vert), .fragment = make_shader(gpu, &narrow_frag),
                             .colors[0].format = RGBA8),
                "driver.unsupported");
    assert_mentions("more components", "pawl_sdl_prepare");
    own_destroy(own);
}
