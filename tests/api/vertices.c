/* Vertex formats and buffers. */
#include "common.h"

#include "attribute_float.h"
#include "attribute_sint.h"
#include "attribute_uint.h"
#include "bits.frag.h"

enum encoding { FLOAT, UINT, SINT, HALF, UNORM, SNORM };

/* Formats come in families that differ only in how many components they have. */
static const struct family {
    pawl_vertex_format first;
    enum encoding encoding;
    uint32_t bits;
} families[] = {{PAWL_VERTEX_FLOAT, FLOAT, 32},   {PAWL_VERTEX_UINT, UINT, 32},   {PAWL_VERTEX_SINT, SINT, 32},
                {PAWL_VERTEX_HALF, HALF, 16},     {PAWL_VERTEX_UNORM8, UNORM, 8}, {PAWL_VERTEX_SNORM8, SNORM, 8},
                {PAWL_VERTEX_UINT8, UINT, 8},     {PAWL_VERTEX_SINT8, SINT, 8},   {PAWL_VERTEX_UNORM16, UNORM, 16},
                {PAWL_VERTEX_SNORM16, SNORM, 16}, {PAWL_VERTEX_UINT16, UINT, 16}, {PAWL_VERTEX_SINT16, SINT, 16}};

static const uint8_t bytes[16] = {0x90, 0xc1, 0x33, 0xc2, 0x10, 0x3c, 0xe0, 0x41,
                                  0x01, 0x02, 0x03, 0x3f, 0xfe, 0x7f, 0x80, 0xbe};

static double decode(const struct family *family, uint32_t component) {
    uint32_t word = 0;
    memcpy(&word, bytes + component * family->bits / 8, family->bits / 8);
    const double range = ldexp(1, (int)family->bits), with_sign = word < range / 2 ? word : word - range;
    float single;
    memcpy(&single, &word, sizeof single);
    const double half = ldexp(1024 + (word & 1023), (int)(word >> 10 & 31) - 25) * (with_sign < 0 ? -1 : 1);
    const double values[] = {single, word, with_sign, half, word / (range - 1), with_sign / (range / 2 - 1)};
    return values[family->encoding];
}

static void assert_attribute(pawl_device gpu, pawl_vertex_format format, enum encoding encoding,
                             const double expected[4]) {
    const pawl_shader_desc *shader = encoding == UINT   ? &attribute_uint
                                     : encoding == SINT ? &attribute_sint
                                                        : &attribute_float;
    const pawl_pipeline_desc state = {.attributes[3] = {format, .buffer = 5, .offset = 4},
                                      .buffers[5].per_instance = true,
                                      .colors[0].format = PAWL_FORMAT_RGBA32_UINT};
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA32_UINT, 1, 1);
    uint8_t vertex[20] = {0};
    memcpy(vertex + 4, bytes, sizeof bytes);
    IN_RENDER(target, pawl_bind_pipeline(pass, make_pipeline(gpu, shader, &bits_frag, &state)),
              pawl_set_vertices(pass, 5, vertex, sizeof vertex), pawl_draw(pass, 3, 1, 0, 0));
    union {
        uint32_t u;
        int32_t i;
        float f;
    } seen[4];
    read_texture(target, seen, sizeof seen);
    for (size_t c = 0; c < 4; c++) {
        const double value = encoding == UINT ? seen[c].u : encoding == SINT ? (double)seen[c].i : seen[c].f;
        if (!is_blind() && !(fabs(value - expected[c]) < 1e-4))
            fail_msg("Format %d has %g at %zu, not %g.", (int)format, value, c, expected[c]);
    }
}

TEST(every_vertex_format_is_read_as_its_name_says) {
    const bool has_all = has_features(gpu, PAWL_FEATURE_ALL_VERTEX_FORMATS);
    pawl_vertex_format format = PAWL_VERTEX_FLOAT;
    for (const struct family *family = families; family < families + LENGTH(families); family++) {
        assert_int_equal(format, family->first);
        for (uint32_t count = 1; count <= 4; count++) {
            if (count == 3 && family->bits < 32) continue;
            double expected[4] = {0, 0, 0, 1};
            for (uint32_t c = 0; c < count; c++) expected[c] = decode(family, c);
            if (has_all || count > 1 || family->bits == 32) assert_attribute(gpu, format, family->encoding, expected);
            format++;
        }
    }
    if (!has_all) return;
    assert_attribute(gpu, format++, UNORM, (double[]){0x33 / 255.0, 0xc1 / 255.0, 0x90 / 255.0, 0xc2 / 255.0});
    assert_attribute(gpu, format++, UNORM, (double[]){0x190 / 1023.0, 0x0f0 / 1023.0, 0x023 / 1023.0, 1});
    assert_int_equal(format, PAWL_VERTEX_FORMAT_COUNT);
}

static const float cover[] = {-1, -1, 3, -1, -1, 3};

static pawl_pipeline make_split(pawl_device gpu) {
    return make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.label = "split",
                                                         .attributes = {{PAWL_VERTEX_FLOAT2, .buffer = 1},
                                                                        {PAWL_VERTEX_UNORM8X4, .buffer = 3}},
                                                         .buffers[3] = {.stride = 8, .per_instance = true},
                                                         .colors[0].format = RGBA8});
}

static pawl_status bind_split(pawl_pass pass, pawl_pipeline split, pawl_buffer tints, uint64_t offset) {
    pawl_bind_pipeline(pass, split);
    pawl_set_vertices(pass, 1, cover, sizeof cover);
    return pawl_bind_vertices(pass, 3, tints, offset);
}

TEST(vertex_buffers_keep_their_indices_and_step_by_vertex_or_instance) {
    const uint32_t colors[] = {0, RED, 0, GREEN, 0, BLUE}; /* the last has no whole stride after it */
    const pawl_buffer tints = make_buffer(gpu, PAWL_BUFFER_VERTEX, colors, sizeof colors);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline split = make_split(gpu);
    IN_RENDER(target, bind_split(pass, split, tints, 4), pawl_draw(pass, 3, 2, 0, 0));
    assert_texture_is(target, GREEN);
    IN_RENDER(target, bind_split(pass, split, tints, 4), pawl_draw(pass, 3, 1, 0, 2));
    assert_texture_is(target, BLUE);
    REFUSED_IN_RENDER(target, "draw.out-of-range", bind_split(pass, split, tints, 4), pawl_draw(pass, 3, 2, 0, 2));
    REFUSED_IN_RENDER(target, "draw.out-of-range", bind_split(pass, split, tints, 4), pawl_draw(pass, 3, 1, 1, 0));
    REFUSED_IN_RENDER(target, "draw.out-of-range", bind_split(pass, split, tints, 4),
                      pawl_draw(pass, 3, 1, UINT32_MAX, 0));
    REFUSED_IN_RENDER(target, "draw.out-of-range", bind_split(pass, split, tints, 4),
                      pawl_draw(pass, 3, UINT32_MAX, 0, 2));
    assert_texture_is(target, BLUE);
}

static pawl_pipeline make_wider_split(pawl_device gpu) {
    return make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.attributes = {{PAWL_VERTEX_FLOAT2, .buffer = 1},
                                                                        {PAWL_VERTEX_UNORM8X4, .buffer = 3}},
                                                         .buffers[3] = {.stride = 12, .per_instance = true},
                                                         .colors[0].format = RGBA8});
}

static void draw_all_tints(pawl_pass pass, pawl_pipeline split, pawl_buffer tints) {
    bind_split(pass, split, tints, 0);
    pawl_draw(pass, 3, 3, 0, 0);
}

TEST(draw_that_fitted_once_is_checked_again_when_its_buffers_or_strides_change) {
    const pawl_buffer tints = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, 24);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline split = make_split(gpu), wider = make_wider_split(gpu);
    const char *rule = "draw.out-of-range";
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), pawl_draw(pass, 4, 1, 0, 0));
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), pawl_draw(pass, 3, 4, 0, 0));
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), pawl_set_vertices(pass, 1, cover, 16),
                      pawl_draw(pass, 3, 3, 0, 0));
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), pawl_bind_vertices(pass, 3, tints, 8),
                      pawl_draw(pass, 3, 3, 0, 0));
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), pawl_bind_vertices(pass, 3, tints, 8),
                      pawl_draw(pass, 3, 1, 0, 0), pawl_draw(pass, 3, 3, 0, 0));
    REFUSED_IN_RENDER(target, rule, draw_all_tints(pass, split, tints), bind_split(pass, wider, tints, 0),
                      pawl_draw(pass, 3, 0, 0, 0), pawl_draw(pass, 3, 3, 0, 0));
}

static void index_all_tints(pawl_pass pass, pawl_pipeline split, pawl_buffer tints) {
    bind_split(pass, split, tints, 0);
    pawl_set_indices(pass, (uint16_t[]){0, 1, 2}, 6, PAWL_INDEX_16);
    assert_ok(pawl_draw_indexed(pass, 3, 3, 0, 0, 0));
}

TEST(indexed_draw_that_fitted_once_excuses_no_more_instances_and_no_vertices) {
    const pawl_buffer tints = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, 24);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline split = make_split(gpu), wider = make_wider_split(gpu);
    const char *rule = "draw.out-of-range";
    REFUSED_IN_RENDER(target, rule, index_all_tints(pass, split, tints), pawl_draw_indexed(pass, 3, 4, 0, 0, 0));
    REFUSED_IN_RENDER(target, rule, index_all_tints(pass, split, tints), pawl_draw_indexed(pass, 3, 1, 0, 0, 3));
    REFUSED_IN_RENDER(target, rule, index_all_tints(pass, split, tints), pawl_draw(pass, 4, 1, 0, 0));
    REFUSED_IN_RENDER(target, rule, index_all_tints(pass, split, tints), pawl_bind_vertices(pass, 3, tints, 8),
                      pawl_draw_indexed(pass, 3, 3, 0, 0, 0));
    REFUSED_IN_RENDER(target, rule, index_all_tints(pass, split, tints), bind_split(pass, wider, tints, 0),
                      pawl_draw_indexed(pass, 3, 1, 0, 0, 0), pawl_draw_indexed(pass, 3, 3, 0, 0, 0));
}

TEST(vertex_buffers_are_checked) {
    const pawl_buffer tints = make_buffer(gpu, PAWL_BUFFER_VERTEX, NULL, 16);
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    const pawl_pipeline split = make_split(gpu);
    REFUSED_IN_RENDER(target, "draw.missing-vertices", bind_split(pass, split, tints, 0),
                      pawl_bind_pipeline(pass, split), pawl_set_vertices(pass, 1, cover, sizeof cover),
                      pawl_draw(pass, 3, 1, 0, 0));
    assert_mentions("\"split\"", "3");
    REFUSED_IN_RENDER(target, "bind.no-pipeline", pawl_bind_vertices(pass, 0, tints, 0));
    REFUSED_IN_RENDER(target, "buffer.usage", bind_split(pass, split, make_word(gpu, 0), 0));
    REFUSED_IN_RENDER(target, "buffer.alignment", bind_split(pass, split, tints, 2));
    REFUSED_IN_RENDER(target, "buffer.out-of-range", bind_split(pass, split, tints, 20));
    REFUSED_IN_RENDER(target, "argument.range", pawl_bind_pipeline(pass, split),
                      pawl_bind_vertices(pass, 33, tints, 0));
}

TEST(vertices_may_be_written_drawn_and_written_again_in_one_frame) {
    const pawl_buffer tints = make_buffer(gpu, PAWL_BUFFER_VERTEX | PAWL_BUFFER_STORAGE, NULL, 4);
    const pawl_texture first = make_target(gpu, RGBA8, 1, 1), second = make_target(gpu, RGBA8, 1, 1);
    const pawl_pipeline split = make_split(gpu), stepper = make_stepper(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        pawl_fill_buffer(pass, tints, 0, 4, 20);
    }
    for (int i = 0; i < 2; i++) {
        const pawl_pass drawing = begin_drawing(frame, i ? second : first);
        bind_split(drawing, split, tints, 0);
        pawl_draw(drawing, 3, 1, 0, 0);
        pawl_pass_end(drawing);
        PAWL_COMPUTE(pass, frame, NULL) {
            run_on(pass, stepper, tints, 1);
        }
    }
    assert_submits(frame);
    assert_texture_is(first, 20);
    assert_texture_is(second, 61);
}
