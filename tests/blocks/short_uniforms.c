/* Uniforms may have fewer elements than the array that ends their block, and the rest read as zeros. */
#include "api/common.h"

#include "bones_256.h"
#include "bones_40.h"
#include "bones_frag.h"
#include "bones_wrapped.h"

enum { WIDTH = 32, HEAD = 16, BONE = 16, BASE = 7 };

struct pose {
    uint32_t x, base, padding[2];
    uint32_t bones[256][4];
};

static pawl_pipeline make_skinner(pawl_device gpu, const pawl_shader_desc *vertex) {
    return make_pipeline(gpu, vertex, &bones_frag,
                         &(pawl_pipeline_desc){.topology = PAWL_POINTS, .colors[0].format = RGBA8});
}

static pawl_status set_pose(pawl_pass pass, uint32_t x, size_t size) {
    static struct pose pose = {.base = BASE};
    pose.x = x;
    for (uint32_t i = 0; i < LENGTH(pose.bones); i++) pose.bones[i][0] = i + 1;
    return pawl_set_uniforms(pass, 0, &pose, size);
}

static uint32_t sum_of(uint32_t bones) { return BASE + bones * (bones + 1) / 2; }

enum order { PIPELINE_FIRST, UNIFORMS_FIRST };

static void draw_row(pawl_pass pass, pawl_pipeline pipeline, enum order order, const uint32_t counts[WIDTH]) {
    if (order == PIPELINE_FIRST) pawl_bind_pipeline(pass, pipeline);
    for (uint32_t x = 0; x < WIDTH; x++) {
        set_pose(pass, x, HEAD + BONE * counts[x]);
        if (order == UNIFORMS_FIRST) pawl_bind_pipeline(pass, pipeline);
        pawl_draw(pass, 1, 1, 0, 0);
    }
}

static void check_row(pawl_device gpu, pawl_pipeline pipeline, const uint32_t counts[WIDTH]) {
    uint32_t expected[WIDTH];
    for (int x = 0; x < WIDTH; x++) expected[x] = sum_of(counts[x]);
    const pawl_texture row = make_target(gpu, RGBA8, WIDTH, 1);
    for (enum order order = PIPELINE_FIRST; order <= UNIFORMS_FIRST; order++) {
        IN_RENDER(row, draw_row(pass, pipeline, order, counts));
        assert_region(pawl_whole(row, 0), expected, sizeof expected);

        const pawl_pass recording = begin_bundle(.layout.colors[0] = RGBA8);
        draw_row(recording, pipeline, order, counts);
        const pawl_bundle bundle = pawl_bundle_end(recording);
        IN_RENDER(row, pawl_draw_bundle(pass, bundle));
        assert_region(pawl_whole(row, 0), expected, sizeof expected);
    }
}

/* Whole blocks come first, so that memory which is used again is not zeros by chance. */
TEST(elements_that_are_not_set_read_as_zeros) {
    const struct {
        const pawl_shader_desc *shader;
        uint32_t bones;
    } cases[] = {{&bones_256, 256}, {&bones_40, 40}, {&bones_wrapped, 256}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const pawl_pipeline pipeline = make_skinner(gpu, cases[i].shader);
        uint32_t whole[WIDTH], same[WIDTH], rising[WIDTH], mixed[WIDTH];
        for (uint32_t x = 0; x < WIDTH; x++) {
            whole[x] = cases[i].bones, same[x] = 24, rising[x] = x;
            mixed[x] = x % 16 == 15 ? 3 : cases[i].bones - x % 16 / 12;
        }
        check_row(gpu, pipeline, whole);
        check_row(gpu, pipeline, same);
        check_row(gpu, pipeline, rising);
        check_row(gpu, pipeline, mixed);
    }
}

TEST(short_uniforms_last_for_a_pipeline_with_a_longer_array) {
    static const char filler[60000] = {1};
    const pawl_pipeline few = make_skinner(gpu, &bones_40), many = make_skinner(gpu, &bones_256);
    const pawl_texture row = make_target(gpu, RGBA8, WIDTH, 1);
    for (uint32_t bones = 39; bones <= 40; bones++) {
        IN_RENDER(row, pawl_bind_pipeline(pass, few), set_pose(pass, 0, HEAD + BONE * bones),
                  pawl_draw(pass, 1, 1, 0, 0), pawl_set_indices(pass, filler, sizeof filler, PAWL_INDEX_16),
                  pawl_set_indices(pass, filler, sizeof filler, PAWL_INDEX_16), pawl_bind_pipeline(pass, many),
                  pawl_draw(pass, 1, 1, 0, 0));
        assert_region(pawl_whole(row, 0), ((uint32_t[WIDTH]){sum_of(bones)}), WIDTH * sizeof(uint32_t));
    }
}

TEST(uniforms_end_with_an_element) {
    const pawl_pipeline pipeline = make_skinner(gpu, &bones_40);
    const pawl_texture row = make_target(gpu, RGBA8, WIDTH, 1);
    const size_t sizes[] = {0, HEAD - 8, HEAD + 4, HEAD + 24 * BONE - 1, HEAD + 41 * BONE};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        REFUSED_IN_RENDER(row, "draw.block-size", pawl_bind_pipeline(pass, pipeline), set_pose(pass, 0, sizes[i]),
                          pawl_draw(pass, 1, 1, 0, 0));
        REFUSED_IN_RENDER(row, "draw.block-size", pawl_bind_pipeline(pass, pipeline), set_pose(pass, 0, HEAD),
                          pawl_draw(pass, 1, 1, 0, 0), set_pose(pass, 0, sizes[i]), pawl_draw(pass, 1, 1, 0, 0));
        assert_mentions("\"Pose\"", "656 bytes", "from byte 16");
    }
}
