/* Samplers, by what they read. */
#include "common.h"

#include "probe_2d.h"
#include "probe_3d.h"
#include "probe_fetch.h"
#include "probe_sampled_uint.h"
#include "probe_separate.h"
#include "probe_shadow.h"

#define NEAREST .min = PAWL_FILTER_NEAREST, .mag = PAWL_FILTER_NEAREST, .mip = PAWL_FILTER_NEAREST

static const uint8_t ramp[] = {0, 80, 160, 240};

#define assert_reads(expected, ...) assert_pixel_near(to_color(probe(__VA_ARGS__)) & 0xff, expected, 2)

TEST(sampler_filters_as_asked_and_by_default_is_linear_and_clamps) {
    const pawl_texture texture = make_texture(gpu, PAWL_FORMAT_R8_UNORM, 4, 1, ramp);
    const pawl_pipeline combined = make_compute(gpu, &probe_2d);
    const pawl_sampler defaults[] = {NO_SAMPLER, pawl_sampler_create(gpu, NULL), new_sampler(.anisotropy = 16)};
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        assert_reads(120, combined, texture, defaults[i], AT(0.5f));
        assert_reads(240, combined, texture, defaults[i], AT(1.3f));
    }
    const pawl_sampler sharp_near = new_sampler(.mag = PAWL_FILTER_NEAREST);
    const pawl_sampler sharp_far = new_sampler(.min = PAWL_FILTER_NEAREST);
    assert_reads(160, combined, texture, sharp_near, AT(0.55f, 0, 0, 0));
    assert_reads(136, combined, texture, sharp_near, AT(0.55f, 0, 0, 1));
    assert_reads(136, combined, texture, sharp_far, AT(0.55f, 0, 0, 0));
    assert_reads(160, combined, texture, sharp_far, AT(0.55f, 0, 0, 1));
}

TEST(sampler_wraps_each_axis_on_its_own) {
    const pawl_pipeline prober = make_compute(gpu, &probe_3d);
    const uint32_t expected[] = {[PAWL_WRAP_CLAMP] = 240, [PAWL_WRAP_REPEAT] = 80, [PAWL_WRAP_MIRROR] = 160};
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t size[3] = {1, 1, 1};
        size[axis] = 4;
        const pawl_texture texture =
            new_texture(.kind = PAWL_TEXTURE_3D, .format = PAWL_FORMAT_R8_UNORM, .width = size[0], .height = size[1],
                        .depth = size[2], .data = ramp, .data_size = 4);
        for (pawl_wrap wrap = PAWL_WRAP_CLAMP; wrap <= PAWL_WRAP_MIRROR; wrap++) {
            pawl_wrap wraps[3] = {0};
            wraps[axis] = wrap;
            const pawl_sampler sampler =
                new_sampler(NEAREST, .wrap_u = wraps[0], .wrap_v = wraps[1], .wrap_w = wraps[2]);
            assert_reads(expected[wrap], prober, texture, sampler, AT(1.375f, 1.375f, 1.375f));
        }
    }
}

TEST(sampler_chooses_and_bounds_levels) {
    const uint8_t levels[] = {0, 0, 0, 0, 100, 100, 200};
    const pawl_texture texture = new_texture(.format = PAWL_FORMAT_R8_UNORM, .width = 4, .height = 1, .levels = 3,
                                             .data = levels, .data_size = sizeof levels);
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    assert_reads(150, prober, texture, NO_SAMPLER, AT(0, 0, 0, 1.5f));
    assert_reads(200, prober, texture, new_sampler(NEAREST), AT(0, 0, 0, 1.75f));
    assert_reads(100, prober, texture, new_sampler(.min_level = 1), AT(0, 0, 0, 0));
    assert_reads(100, prober, texture, new_sampler(.max_level = 1), AT(0, 0, 0, 2));
}

TEST(shadow_sampler_compares_the_reference_with_the_texel) {
    const pawl_texture depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 1, 1);
    IN_PASS(begin_render(frame, .depth = {depth, .clear = 0.5f}), 0);
    const pawl_pipeline prober = make_compute(gpu, &probe_shadow);
    for (pawl_compare compare = PAWL_COMPARE_NONE; compare <= PAWL_COMPARE_ALWAYS; compare++) {
        const pawl_sampler sampler = compare ? new_sampler(NEAREST, .compare = compare) : NO_SAMPLER;
        for (int step = 1; step <= 3; step++) {
            const bool passes = compares(compare ? compare : PAWL_COMPARE_LESS_EQUAL, step, 2);
            assert_reads(passes ? 255 : 0, prober, depth, sampler, AT(0.5f, 0.5f, (float)step / 4));
        }
    }
}

TEST(separate_sampler_serves_a_separate_texture) {
    const pawl_texture texture = make_texture(gpu, PAWL_FORMAT_R8_UNORM, 4, 1, ramp);
    const pawl_pipeline prober = make_compute(gpu, &probe_separate);
    const pawl_buffer first = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16),
                      second = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    IN_COMPUTE(bind_probe(pass, prober, first, AT(1.375f)), pawl_bind_texture(pass, 2, texture, NO_SAMPLER),
               pawl_bind_sampler(pass, 3, new_sampler(.wrap_u = PAWL_WRAP_REPEAT)), pawl_dispatch(pass, 1, 1, 1),
               pawl_bind_sampler(pass, 3, new_sampler(.wrap_u = PAWL_WRAP_MIRROR)),
               pawl_bind_buffer(pass, 0, second, 0, PAWL_WHOLE), pawl_dispatch(pass, 1, 1, 1));
    struct vec4 value;
    read_buffer(first, 0, &value, sizeof value);
    assert_pixel_near(to_color(value), RGBA(80, 0, 0, 255), 1);
    read_buffer(second, 0, &value, sizeof value);
    assert_pixel_near(to_color(value), RGBA(160, 0, 0, 255), 1);
    REFUSED_IN_COMPUTE("draw.missing-binding", bind_probe(pass, prober, first, AT(0)),
                       pawl_bind_texture(pass, 2, texture, NO_SAMPLER), pawl_dispatch(pass, 1, 1, 1));
    assert_mentions("\"filtering\"");
}

TEST(sampler_must_fit_its_slot_and_its_texture) {
    const pawl_texture color = make_solid(gpu, 1, 1, RED), depth = make_target(gpu, PAWL_FORMAT_D32_FLOAT, 1, 1);
    const pawl_sampler plain = new_sampler(.label = "plain"), shadow = new_sampler(.compare = PAWL_COMPARE_LESS);
    const pawl_pipeline sampling = make_compute(gpu, &probe_2d), comparing = make_compute(gpu, &probe_shadow);
    const pawl_pipeline separate = make_compute(gpu, &probe_separate);
    REFUSED_IN_COMPUTE("bind.sampler-fit", pawl_bind_pipeline(pass, sampling),
                       pawl_bind_texture(pass, 2, color, shadow));
    REFUSED_IN_COMPUTE("bind.sampler-fit", pawl_bind_pipeline(pass, comparing),
                       pawl_bind_texture(pass, 2, depth, plain));
    assert_mentions("\"plain\"", "\"image\"");
    REFUSED_IN_COMPUTE("bind.sampler-fit", pawl_bind_pipeline(pass, separate), pawl_bind_sampler(pass, 3, shadow));
    REFUSED_IN_COMPUTE("bind.texture-fit", pawl_bind_pipeline(pass, comparing),
                       pawl_bind_texture(pass, 2, color, shadow));
    REFUSED_IN_COMPUTE("bind.unknown-slot", pawl_bind_pipeline(pass, sampling), pawl_bind_sampler(pass, 2, plain));
}

TEST(anisotropy_leaves_nearest_filters_as_they_are) {
    const pawl_texture texture = make_texture(gpu, PAWL_FORMAT_R8_UNORM, 4, 1, ramp);
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    assert_reads(136, prober, texture, new_sampler(.mip = PAWL_FILTER_NEAREST, .anisotropy = 8), AT(0.55f));
    assert_reads(160, prober, texture, new_sampler(NEAREST, .anisotropy = 8), AT(0.55f));
}

TEST(sampler_can_be_held_to_level_0) {
    const pawl_texture texture = new_texture(.format = PAWL_FORMAT_R8_UNORM, .width = 2, .height = 1, .levels = 2,
                                             .data = (uint8_t[]){80, 80, 240}, .data_size = 3);
    const pawl_pipeline prober = make_compute(gpu, &probe_2d);
    assert_reads(240, prober, texture, new_sampler(.max_level = 0), AT(0.5f, 0, 0, 1));
    assert_reads(80, prober, texture, new_sampler(.max_level = PAWL_ZERO), AT(0.5f, 0, 0, 1));
}

FRESH_TEST(sampler_description_is_checked) {
    assert_none(new_sampler(.label = "sharp", .anisotropy = 17), "argument.range");
    assert_mentions("\"sharp\"");
    assert_none(new_sampler(.min_level = 2, .max_level = 1), "argument.range");
    assert_none(new_sampler(.min_level = NAN), "argument.range");
    assert_none(new_sampler(.min = (pawl_filter)2), "argument.enum");
    assert_none(new_sampler(.wrap_w = (pawl_wrap)4), "argument.enum");
    assert_none(new_sampler(.compare = (pawl_compare)9), "argument.enum");
}

TEST(format_that_does_not_filter_gets_a_nearest_sampler_and_refuses_a_linear_one) {
    need_features(gpu, PAWL_FEATURE_INTEGER_SAMPLING);
    const pawl_texture texture = make_texture(gpu, PAWL_FORMAT_R32_UINT, 4, 1, (uint32_t[]){0, 80, 160, 240});
    const pawl_pipeline prober = make_compute(gpu, &probe_sampled_uint);
    assert_float_equal(probe(prober, texture, NO_SAMPLER, AT(0.55f)).v[0], 160, 0);
    REFUSED_IN_COMPUTE("bind.sampler-fit", pawl_bind_pipeline(pass, prober),
                       pawl_bind_texture(pass, 2, texture, pawl_sampler_create(gpu, NULL)));
}

/* Where depth cannot be filtered, the two pipelines bind alike. */
TEST(sampler_that_one_pipeline_ignores_serves_the_next) {
    const pawl_texture depth = make_texture(gpu, D32, 4, 1, (float[]){0, 80 / 255.0f, 160 / 255.0f, 240 / 255.0f});
    const pawl_sampler repeating = new_sampler(NEAREST, .wrap_u = PAWL_WRAP_REPEAT);
    assert_reads(160, make_compute(gpu, &probe_fetch), depth, repeating, AT(2));
    assert_reads(80, make_compute(gpu, &probe_2d), depth, repeating, AT(1.375f));
}
