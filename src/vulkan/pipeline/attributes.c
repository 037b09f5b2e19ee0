#include "vulkan/pipeline/attributes.h"

#include "spirv/merge/unpack.h"

static bool is_words(pawl_vertex_format format) {
    return vertex_formats[format].size == 4 * vertex_formats[format].components;
}

pawl_vertex_format vk_fetched_format(const struct backend_device *d, pawl_vertex_format format) {
    static const pawl_vertex_format by_size[] = {
        [1] = PAWL_VERTEX_UINT8, [2] = PAWL_VERTEX_UINT16, [4] = PAWL_VERTEX_UINT, [8] = PAWL_VERTEX_UINT2};
    return !d->paths.matches_variants || is_words(format) ? format : by_size[vertex_formats[format].size];
}

static struct spirv_attribute describe(uint32_t location, pawl_vertex_format format) {
    _Static_assert(PAWL_VERTEX_FORMAT_COUNT == PAWL_VERTEX_UNORM10_10_10_2 + 1, "each format is described");
    const struct vertex_format *f = &vertex_formats[format];
    const bool is_snorm = (format >= PAWL_VERTEX_SNORM8 && format <= PAWL_VERTEX_SNORM8X4) ||
                          (format >= PAWL_VERTEX_SNORM16 && format <= PAWL_VERTEX_SNORM16X4);
    const bool is_normalized = f->scalar == SPIRV_FLOAT && format > PAWL_VERTEX_HALF4;
    return (struct spirv_attribute){.location = location,
                                    .components = f->components,
                                    .bits = format == PAWL_VERTEX_UNORM10_10_10_2 ? 10 : 8u * f->size / f->components,
                                    .scalar = is_snorm        ? SPIRV_SINT
                                              : is_normalized ? SPIRV_UINT
                                                              : f->scalar,
                                    .is_normalized = is_normalized,
                                    .is_bgra = format == PAWL_VERTEX_UNORM8X4_BGRA};
}

bool vk_unpack_attributes(const struct backend_device *d, const struct pipeline_info *info, struct spirv_code *code,
                          struct spirv_error *error) {
    struct spirv_attribute attributes[PAWL_MAX_ATTRIBUTES];
    size_t count = 0;
    bool are_plain = true;
    for (uint32_t location = 0; d->paths.matches_variants && location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_vertex_format format = info->desc.attributes[location].format;
        if (!format) continue;
        attributes[count++] = describe(location, format);
        are_plain &= is_words(format) && info->stages[SPIRV_VERTEX].interface->inputs[location].components <=
                                             vertex_formats[format].components;
    }
    if (are_plain) return true;
    const struct spirv_code packed = *code;
    const bool ok = spirv_unpack_attributes(d->heap, packed, attributes, count, code, error);
    mem_free(d->heap, packed.words);
    return ok;
}
