/* Vertex inputs: any format, read with any number of components, from buffers of any layout. */
#include "inputs.h"

enum { MAX_BUFFERS = 3, MAX_ATTRIBUTES = 4 };

#define ROW(name, encoding, components, size) {#name, PAWL_VERTEX_##name, encoding, components, size}
#define WORDS(name, encoding)                                                               \
    ROW(name, encoding, 1, 4), ROW(name##2, encoding, 2, 8), ROW(name##3, encoding, 3, 12), \
        ROW(name##4, encoding, 4, 16)
#define SMALL(name, encoding, size) \
    ROW(name, encoding, 1, size), ROW(name##X2, encoding, 2, 2 * size), ROW(name##X4, encoding, 4, 4 * size)

static const struct format {
    const char *name;
    pawl_vertex_format format;
    enum encoding encoding;
    uint32_t components, size;
} formats[] = {
    WORDS(FLOAT, FLOAT),
    WORDS(UINT, UINT),
    WORDS(SINT, SINT),
    ROW(HALF, HALF, 1, 2),
    ROW(HALF2, HALF, 2, 4),
    ROW(HALF4, HALF, 4, 8),
    SMALL(UNORM8, UNORM8, 1),
    SMALL(SNORM8, SNORM8, 1),
    SMALL(UINT8, UINT, 1),
    SMALL(SINT8, SINT, 1),
    SMALL(UNORM16, UNORM16, 2),
    SMALL(SNORM16, SNORM16, 2),
    SMALL(UINT16, UINT, 2),
    SMALL(SINT16, SINT, 2),
    ROW(UNORM8X4_BGRA, UNORM8, 4, 4),
    ROW(UNORM10_10_10_2, UNORM10, 4, 4),
};
_Static_assert(COUNT(formats) == PAWL_VERTEX_FORMAT_COUNT - 1, "every vertex format has a row");

static const struct format *pick_format(bool is_position) {
    for (;;) {
        const struct format *f = &PICK(formats);
        if (is_position && (is_integer(f->encoding) || f->components < 2)) continue;
        if ((f->components == 1 && f->size < 4) || f->format >= PAWL_VERTEX_UNORM8X4_BGRA)
            need(PAWL_FEATURE_ALL_VERTEX_FORMATS);
        return f;
    }
}

static uint32_t round_up(uint32_t value, uint32_t step) { return (value + step - 1) / step * step; }

static struct input *add_buffer(struct inputs *inputs, const pawl_pipeline_desc *desc,
                                const struct format *const *chosen, uint32_t index) {
    struct input *input = new_input(inputs, VERTEX_BUFFER, PAWL_GLSL_VERTEX);
    const size_t stride = desc->buffers[index].stride;
    input->slot = index;
    input->size = VERTICES * stride;
    for (uint32_t i = 0; i < VERSIONS; i++) {
        uint8_t *bytes = scratch(input->size);
        fill_randomly(bytes, input->size, UINT);
        for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
            const pawl_attribute *a = &desc->attributes[location];
            if (!chosen[location] || a->buffer != index) continue;
            for (size_t at = a->offset; at < input->size; at += stride)
                fill_randomly(bytes + at, chosen[location]->size, chosen[location]->encoding);
        }
        input->versions[i].bytes = bytes;
    }
    place_versions(input, PAWL_BUFFER_VERTEX);
    return input;
}

void add_attributes(struct source *s, struct inputs *inputs, pawl_pipeline_desc *desc) {
    const struct format *chosen[PAWL_MAX_ATTRIBUTES] = {0};
    for (uint32_t location = 0, left = between(1, MAX_ATTRIBUTES); left; left--, location += between(1, 2)) {
        const struct format *f = chosen[location] = pick_format(location == 0);
        const uint32_t buffer = below(MAX_BUFFERS);
        uint32_t *end = &desc->buffers[buffer].stride;
        const uint32_t offset = round_up(*end + (one_in(4) ? 4 : 0), f->size < 4 ? f->size : 4);
        desc->attributes[location] = (pawl_attribute){f->format, buffer, offset};
        *end = offset + f->size;

        const uint32_t components = one_in(2) ? f->components : between(location == 0 ? 2 : 1, 4);
        declare(s, text("layout(location = %u) in %s a%u; // %s at %u of buffer %u", location,
                        type_name(scalar_of(f->encoding), components), location, f->name, offset, buffer));
        add_input(s, scalar_of(f->encoding), components, text("a%u", location));
    }
    for (uint32_t i = 0; i < MAX_BUFFERS; i++) {
        pawl_vertex_buffer *buffer = &desc->buffers[i];
        if (!buffer->stride) continue;
        buffer->stride = round_up(buffer->stride, 4) + (one_in(4) ? 8 : 0);
        buffer->per_instance = i != desc->attributes[0].buffer && one_in(3);
        add_buffer(inputs, desc, chosen, i)->merges = true;
        if (i != desc->attributes[0].buffer && one_in(8)) buffer->stride = PAWL_ZERO_STRIDE;
    }
}
