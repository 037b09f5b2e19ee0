/* Texel buffers. */
#include "kernels.h"

#include "fetch.comp.h"
#include "fetch_plain.h"
#include "texels_r11f_g11f_b10f.h"
#include "texels_r16i.h"
#include "texels_r8.h"
#include "texels_rg16f.h"
#include "texels_rg32f.h"
#include "texels_rg8_snorm.h"
#include "texels_rgb10_a2.h"
#include "texels_rgba16.h"
#include "texels_rgba8ui.h"

enum { TEXELS = 4 };

union vector {
    float f[4];
    int32_t i[4];
};

/* A texel's bits, what it is read as, and another value that is written as those bits. */
static const struct format {
    const pawl_shader_desc *shader;
    size_t size;
    uint64_t bits;
    union vector read, written;
    bool is_integer;
} formats[] = {
    {&texels_r8, 1, 0x33, {{0.2f, 0, 0, 1}}, {{0.201f, 5, 5, 5}}},
    {&texels_rg8_snorm, 2, 0x81c0, {{-64 / 127.0f, -1, 0, 1}}, {{-0.503f, -7, 1, 1}}},
    {&texels_rgba16, 8, 0xffff000033336666, {{0.4f, 0.2f, 0, 1}}, {{0.4f, 0.2f, -1, 2}}},
    {&texels_rgb10_a2, 4, 1023 | 341 << 20 | 2u << 30, {{1, 0, 1 / 3.0f, 2 / 3.0f}}, {{1, 0, 1 / 3.0f, 0.6f}}},
    {&texels_rg16f, 4, 0xc1003800, {{0.5f, -2.5f, 0, 1}}, {{0.5f, -2.5f, 9, 9}}},
    {&texels_r11f_g11f_b10f, 4, 0x3e0 | 0x208u << 22, {{1.5f, 0, 2.5f, 1}}, {{1.5f, -1, 2.5f, 9}}},
    {&texels_rg32f, 8, 0xc00000003f800000, {{1, -2, 0, 1}}, {{1, -2, 9, 9}}},
    {&texels_r16i, 2, 0xfffd, {.i = {-3, 0, 0, 1}}, {.i = {-3, 9, 9, 9}}, true},
    {&texels_rgba8ui, 4, 0xff030201, {.i = {1, 2, 3, 255}}, {.i = {1, 2, 3, 255}}, true},
};

TEST(texel_buffers_convert_to_and_from_the_shaders_format) {
    for (const struct format *format = formats; format != formats + LENGTH(formats); format++) {
        struct {
            union vector read[TEXELS], written[TEXELS];
            int32_t count;
        } values = {.written = {format->written, {{0}}, format->written, format->written}};
        /* The second texel of each half is zeros. Those that will be written start as ones. */
        char bytes[2 * TEXELS * sizeof format->bits] = {0};
        const size_t half = TEXELS * format->size;
        for (size_t i = 0; i < TEXELS; i++) memcpy(bytes + i * format->size, &format->bits, i == 1 ? 0 : format->size);
        memset(bytes + half, 0xff, half);
        const pawl_buffer texels = make_buffer(gpu, PAWL_BUFFER_STORAGE, bytes, 2 * half);
        RUN_KERNEL(make_compute(gpu, format->shader), &values, sizeof values,
                   pawl_bind_buffer(pass, 1, texels, 0, PAWL_WHOLE));
        assert_int_equal(values.count, 2 * TEXELS);
        for (size_t i = 0; i < TEXELS; i++) {
            const union vector *read = &values.read[i];
            if (i == 1) assert_int_equal(read->i[0], 0);
            else if (format->is_integer) assert_memory_equal(read, &format->read, sizeof *read);
            else
                for (size_t c = 0; c < 4; c++) assert_float_equal(read->f[c], format->read.f[c], 1e-6f);
        }
        memcpy(bytes + half, bytes, half);
        assert_buffer(texels, bytes, 2 * half);
    }
}

TEST(texel_without_a_format_is_four_words_and_atomics_stay_in_their_buffer) {
    need_software(gpu);
    const struct vec4 rows[] = {{{0}}, {{1, 2, 3, 4}}, {{5, 6, 7, 8}}};
    const pawl_buffer read = make_buffer(gpu, PAWL_BUFFER_STORAGE, rows, sizeof rows);
    const pawl_shader_desc *shaders[] = {&fetch_comp, &fetch_plain};
    for (size_t s = 0; s < LENGTH(shaders); s++) {
        const pawl_buffer counters = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
        fetch_comp_values values = {0};
        RUN_KERNEL(make_compute(gpu, shaders[s]), &values, sizeof values,
                   pawl_bind_buffer(pass, 1, read, 0, PAWL_WHOLE), pawl_bind_buffer(pass, 2, counters, 0, PAWL_WHOLE));
        assert_memory_equal(values.fetched, ((struct vec4[]){rows[2], rows[1]}), sizeof values.fetched);
        assert_int_equal(values.count, 3);
        assert_buffer(counters, ((int32_t[]){0, -6, 3}), 12);
    }
}
