#include "state.h"

static pawl_blend_equation random_equation(void) {
    pawl_blend_equation e = {.op = below(PAWL_BLEND_OP_MAX + 1)};
    e.source = between(PAWL_FACTOR_ONE, PAWL_FACTOR_ONE_MINUS_CONSTANT);
    e.target = below(PAWL_FACTOR_ONE_MINUS_CONSTANT + 1);
    return e;
}

static pawl_color_state random_color(void) {
    static const pawl_format formats[] = {PAWL_FORMAT_RGBA8_UNORM, PAWL_FORMAT_RGBA8_SRGB, PAWL_FORMAT_BGRA8_UNORM,
                                          PAWL_FORMAT_RG8_UNORM, PAWL_FORMAT_RGBA16_FLOAT};
    pawl_color_state c = {.format = PICK(formats)};
    /* Only a normalised target bounds what the other blends add up to. */
    const pawl_blend last = c.format == PAWL_FORMAT_RGBA16_FLOAT ? PAWL_BLEND_ALPHA : PAWL_BLEND_CUSTOM;
    if (one_in(2)) c.blend = one_in(2) ? last : between(PAWL_BLEND_ALPHA, last);
    if (c.blend == PAWL_BLEND_CUSTOM) {
        c.color = random_equation();
        c.alpha = random_equation();
    }
    if (one_in(6)) c.masked = below(PAWL_CHANNEL_ALL);
    return c;
}

static pawl_stencil_face random_face(void) {
    pawl_stencil_face face = {.compare = between(PAWL_COMPARE_LESS, PAWL_COMPARE_ALWAYS)};
    face.pass = below(PAWL_STENCIL_DECREMENT_WRAP + 1);
    face.fail = below(PAWL_STENCIL_DECREMENT_WRAP + 1);
    face.depth_fail = below(PAWL_STENCIL_DECREMENT_WRAP + 1);
    return face;
}

static pawl_depth_state random_depth(bool for_depth_pair) {
    static const pawl_format formats[] = {PAWL_FORMAT_D32_FLOAT, PAWL_FORMAT_D32_FLOAT, PAWL_FORMAT_D16_UNORM,
                                          PAWL_FORMAT_D24_PLUS_S8, PAWL_FORMAT_D32_FLOAT_S8};
    static const pawl_compare compares[] = {PAWL_COMPARE_LESS, PAWL_COMPARE_LESS_EQUAL, PAWL_COMPARE_GREATER,
                                            PAWL_COMPARE_GREATER_EQUAL, PAWL_COMPARE_ALWAYS};
    pawl_depth_state d = {.format = PICK(formats), .compare = PAWL_COMPARE_LESS, .write = true};
    if (for_depth_pair) return d;
    if (one_in(5)) return (pawl_depth_state){0};
    d.compare = PICK(compares);
    d.write = !one_in(5);
    if (pawl_format_describe(d.format).stencil) {
        d.front = random_face();
        d.back = random_face();
        if (one_in(2)) d.masked_read = (uint8_t)below(256);
        if (one_in(2)) d.masked_write = (uint8_t)below(256);
    }
    return d;
}

pawl_pipeline_desc random_state(bool for_depth_pair) {
    pawl_pipeline_desc d = {.samples = one_in(for_depth_pair ? 4 : 2) ? 4 : 1};
    d.colors[0] = random_color();
    if (d.samples == 1) d.colors[1].format = PAWL_FORMAT_R32_UINT;
    d.depth = random_depth(for_depth_pair);
    d.topology = one_in(4) ? PAWL_TRIANGLE_STRIP : PAWL_TRIANGLES;
    d.cull = one_in(3) ? between(PAWL_CULL_BACK, PAWL_CULL_FRONT) : PAWL_CULL_NONE;
    d.clockwise = one_in(2);
    d.wireframe = !for_depth_pair && one_in(12);
    if (d.wireframe) need(PAWL_FEATURE_WIREFRAME);
    note(text("%u samples of %s with blend %d, and %s with compare %d. Topology %d.", d.samples,
              pawl_format_describe(d.colors[0].format).name, d.colors[0].blend,
              d.depth.format ? pawl_format_describe(d.depth.format).name : "no depth", d.depth.compare, d.topology));
    return d;
}
