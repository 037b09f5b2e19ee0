/* Every blend, against its formula. */
#include "common.h"

static const uint32_t source = RGBA(200, 90, 30, 170), stored = RGBA(60, 150, 220, 110),
                      constant = RGBA(20, 240, 130, 75);

static float factor_value(pawl_factor factor, int channel) {
    const struct vec4 s = to_vec4(source), t = to_vec4(stored), k = to_vec4(constant);
    const float saturated = channel == 3 ? 1 : fminf(s.v[3], 1 - t.v[3]);
    const float values[] = {
        0,      1,          s.v[channel], 1 - s.v[channel], s.v[3],          1 - s.v[3], t.v[channel], 1 - t.v[channel],
        t.v[3], 1 - t.v[3], saturated,    k.v[channel],     1 - k.v[channel]};
    return values[factor];
}

static uint32_t expected_blend(pawl_blend_equation color, pawl_blend_equation alpha) {
    struct vec4 result;
    for (int channel = 0; channel < 4; channel++) {
        const pawl_blend_equation how = channel == 3 ? alpha : color;
        const float s = to_vec4(source).v[channel], t = to_vec4(stored).v[channel];
        const float a = s * factor_value(how.source, channel), b = t * factor_value(how.target, channel);
        const float results[] = {a + b, a - b, b - a, fminf(s, t), fmaxf(s, t)};
        result.v[channel] = results[how.op];
    }
    return to_color(result);
}

static pawl_color to_clear(uint32_t color) {
    const struct vec4 value = to_vec4(color);
    return (pawl_color){value.v[0], value.v[1], value.v[2], value.v[3]};
}

static uint32_t blend(pawl_device gpu, pawl_color_state state, bool set_constant) {
    state.format = RGBA8;
    const pawl_texture target = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline painter = make_painter(gpu, &(pawl_pipeline_desc){.colors[0] = state});
    IN_PASS(begin_render(frame, .colors[0] = {target, .clear = to_clear(stored)}),
            set_constant ? pawl_set_blend_constant(pass, to_clear(constant)) : PAWL_OK, paint(pass, painter, source));
    return read_pixel(target, 0, 0);
}

static void assert_custom_blend(pawl_device gpu, pawl_blend_equation color, pawl_blend_equation alpha) {
    const pawl_color_state state = {.blend = PAWL_BLEND_CUSTOM, .color = color, .alpha = alpha};
    assert_pixel_near(blend(gpu, state, true), expected_blend(color, alpha), 2);
}

TEST(every_factor_weighs_either_side) {
    for (pawl_factor factor = PAWL_FACTOR_ZERO; factor <= PAWL_FACTOR_ONE_MINUS_CONSTANT; factor++) {
        const pawl_blend_equation of_source = {.source = factor}, of_target = {.target = factor};
        assert_custom_blend(gpu, of_source, of_target);
        assert_custom_blend(gpu, of_target, of_source);
    }
}

TEST(every_operation_combines_colour_and_alpha_apart) {
    for (uint32_t op = 0; op < 5; op++)
        assert_custom_blend(
            gpu, (pawl_blend_equation){PAWL_FACTOR_SOURCE_ALPHA, PAWL_FACTOR_TARGET, (pawl_blend_op)op},
            (pawl_blend_equation){PAWL_FACTOR_ONE, PAWL_FACTOR_CONSTANT, (pawl_blend_op)((op + 1) % 5)});
}

TEST(named_blends_are_their_equations) {
    const pawl_blend_equation over = {PAWL_FACTOR_ONE, PAWL_FACTOR_ONE_MINUS_SOURCE_ALPHA, PAWL_BLEND_OP_ADD};
    const pawl_blend_equation straight = {PAWL_FACTOR_SOURCE_ALPHA, PAWL_FACTOR_ONE_MINUS_SOURCE_ALPHA,
                                          PAWL_BLEND_OP_ADD};
    const pawl_blend_equation sum = {PAWL_FACTOR_ONE, PAWL_FACTOR_ONE, PAWL_BLEND_OP_ADD};
    const uint32_t expected[] = {source, expected_blend(straight, over), expected_blend(over, over),
                                 expected_blend(sum, sum)};
    for (pawl_blend named = PAWL_BLEND_NONE; named < PAWL_BLEND_CUSTOM; named++)
        assert_pixel_near(blend(gpu, (pawl_color_state){.blend = named}, false), expected[named], 2);
}

TEST(blend_constant_starts_as_zeros) {
    const pawl_blend_equation keep = {PAWL_FACTOR_CONSTANT, PAWL_FACTOR_ONE_MINUS_CONSTANT, PAWL_BLEND_OP_ADD};
    assert_custom_blend(gpu, keep, keep);
    assert_int_equal(blend(gpu, (pawl_color_state){.blend = PAWL_BLEND_CUSTOM, .color = keep, .alpha = keep}, false),
                     stored);
}

TEST(masked_channel_is_left_unwritten) {
    for (uint32_t channel = 0; channel < 4; channel++) {
        const uint32_t bits = UINT32_C(0xff) << channel * 8;
        assert_int_equal(blend(gpu, (pawl_color_state){.masked = 1U << channel}, false),
                         (source & ~bits) | (stored & bits));
    }
}
