/* Textures of every kind, and the ways to read them. A read that jumps from texel to texel takes its coordinates from
 * integers, so that every back end lands on the same side of an edge. */
#include "inputs.h"

enum { IMAGES = 3 }; /* that a texture's versions take turns with */

static const struct shape {
    const char *suffix;
    uint32_t axes;
    bool layered, cube;
} shapes[] = {
    [PAWL_TEXTURE_2D] = {"2D", 2, false, false},    [PAWL_TEXTURE_2D_ARRAY] = {"2DArray", 2, true, false},
    [PAWL_TEXTURE_CUBE] = {"Cube", 3, false, true}, [PAWL_TEXTURE_CUBE_ARRAY] = {"CubeArray", 3, true, true},
    [PAWL_TEXTURE_3D] = {"3D", 3, false, false},
};

static const pawl_format filtered_formats[] = {
    PAWL_FORMAT_RGBA8_UNORM, PAWL_FORMAT_RGBA8_SRGB, PAWL_FORMAT_BGRA8_UNORM,  PAWL_FORMAT_RGBA8_SNORM,
    PAWL_FORMAT_R8_UNORM,    PAWL_FORMAT_RG8_UNORM,  PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RGB10A2_UNORM};
static const pawl_format fetched_formats[] = {PAWL_FORMAT_R32_FLOAT, PAWL_FORMAT_RGBA32_FLOAT, PAWL_FORMAT_R32_SINT,
                                              PAWL_FORMAT_RG32_UINT, PAWL_FORMAT_RGBA32_SINT,  PAWL_FORMAT_RGBA8_UINT};
static const pawl_format depth_formats[] = {PAWL_FORMAT_D16_UNORM, PAWL_FORMAT_D32_FLOAT};

enum reading { FETCHED, SAMPLED, SMOOTH, COMPARED }; /* the last two take derivatives */

static pawl_texture_desc random_desc(enum reading reading) {
    static const pawl_texture_kind fetched[] = {PAWL_TEXTURE_2D, PAWL_TEXTURE_2D_ARRAY, PAWL_TEXTURE_3D};
    pawl_texture_desc d = {.usage = PAWL_TEXTURE_SAMPLED};
    d.kind = reading == FETCHED ? PICK(fetched) : below(reading == COMPARED ? PAWL_TEXTURE_CUBE + 1 : COUNT(shapes));
    d.format = reading == COMPARED               ? PICK(depth_formats)
               : reading == FETCHED && one_in(2) ? PICK(fetched_formats)
                                                 : PICK(filtered_formats);
    const struct shape *shape = &shapes[d.kind];
    d.width = between(4, 9);
    d.height = shape->cube ? d.width : between(1, 9);
    d.depth = (shape->cube ? 6 : 1) * (shape->layered || d.kind == PAWL_TEXTURE_3D ? between(1, 3) : 1);
    d.levels = reading == COMPARED || one_in(d.kind == PAWL_TEXTURE_3D ? 2 : 4) ? 1 : between(2, 3);
    return d;
}

static pawl_sampler random_sampler(enum reading reading) {
    if (reading == FETCHED || reading == COMPARED) return (pawl_sampler){0};
    pawl_sampler_desc d = {.wrap_u = below(3)};
    d.wrap_v = below(3);
    d.wrap_w = below(3);
    if (reading == SAMPLED) {
        d.min = d.mag = below(2);
        d.mip = below(2);
        if (one_in(12)) {
            need(PAWL_FEATURE_SAMPLER_BIAS);
            d.level_bias = one_in(2) ? 1 : -1;
        }
    }
    return new_sampler(d);
}

/* The components of a coordinate: the axes of `point`, and then a layer that exists. */
static const char *coordinate(const pawl_texture_desc *d, const char *point) {
    const struct shape *shape = &shapes[d->kind];
    const char *axes = text("%s.%s", point, shape->axes == 2 ? "xy" : one_in(2) ? "xyz" : "zxy");
    return shape->layered ? text("%s, float($U.w %% %uu)", axes, d->depth / (shape->cube ? 6 : 1)) : axes;
}

static const char *fetch(const pawl_texture_desc *d, const char *sampler) {
    const uint32_t level = below(d->levels);
    return text("texelFetch(%s, ivec3($U.xyz %% uvec3(%u, %u, %u)).%s, %u)", sampler, level_size(d->width, level),
                level_size(d->height, level), level_size(d->depth, d->kind == PAWL_TEXTURE_3D ? level : 0),
                d->kind == PAWL_TEXTURE_2D ? "xy" : "xyz", level);
}

static const char *sample(const pawl_texture_desc *d, const char *sampler, enum reading reading) {
    /* Neither is ever the zero vector, which is no direction for a cube. */
    static const char exact[] = "((vec3($U.xyz & 63u) + 0.25) / 32.0 - 0.75)";
    static const char smooth[] = "($F.xyz * 0.5 + vec3(0, 0, 0.75))";
    const struct shape *shape = &shapes[d->kind];
    const uint32_t count = shape->axes + shape->layered;
    const char *parts = coordinate(d, reading == SMOOTH ? smooth : exact);
    if (reading == COMPARED)
        return text("vec4(texture(%s, vec%u(%s, float($U.z & 255u) / 256.0)))", sampler, count + 1, parts);
    const char *start = text("%s, vec%u(%s)", sampler, count, parts);
    if (reading == SMOOTH) return text("texture(%s%s)", start, one_in(3) ? ", 0.5" : "");
    if (shape->axes == 2 && one_in(10)) {
        need(PAWL_FEATURE_GATHER_OFFSETS);
        return text("textureGatherOffsets(%s, ivec2[](ivec2(-2), ivec2(1, 0), ivec2(0, 3), ivec2(2, -1)))", start);
    }
    if (d->kind != PAWL_TEXTURE_3D && one_in(4)) return text("textureGather(%s, %u)", start, below(4));
    if (one_in(4)) return text("textureGrad(%s, vec%u(0.25), vec%u(0.125))", start, shape->axes, shape->axes);
    const char *level = "float($U.y & 3u) * 0.625";
    if (!shape->cube && one_in(3)) return text("textureLodOffset(%s, %s, ivec%u(-2))", start, level, shape->axes);
    return text("textureLod(%s, %s)", start, level);
}

/* Gives an expression for the texture with its sampler. */
static const char *declare_texture(struct source *s, const struct input *input, const char *prefix,
                                   const char *suffix) {
    const char *name = new_name(s, s->stage == PAWL_GLSL_FRAGMENT ? "map" : "image");
    declare(s, text("layout(%s) uniform %s%s%s %s;", slot_qualifiers(input->slot), prefix,
                    input->separate ? "texture" : "sampler", suffix, name));
    if (!input->separate) return name;
    declare(s, text("layout(%s) uniform sampler %s_sampler;", slot_qualifiers(input->slot + 1), name));
    return text("sampler%s(%s, %s_sampler)", suffix, name, name);
}

void add_texture(struct source *s, struct inputs *inputs) {
    static const char *const prefixes[] = {[SCALAR_FLOAT] = "", [SCALAR_UINT] = "u", [SCALAR_INT] = "i"};
    const enum reading reading = below(s->has_derivatives ? COMPARED + 1 : SAMPLED + 1);
    const pawl_texture_desc d = random_desc(reading);
    const enum scalar scalar = scalar_of(encoding_of(d.format));
    struct input *input = new_input(inputs, TEXTURE, s->stage);
    input->separate = (reading == SAMPLED || reading == SMOOTH) && one_in(4);
    input->merges = s->stage == PAWL_GLSL_FRAGMENT;
    for (uint32_t i = 0; i < VERSIONS; i++) {
        input->versions[i].texture = i < IMAGES ? new_random_texture(d) : input->versions[i - IMAGES].texture;
        input->versions[i].sampler = random_sampler(reading);
    }

    const char *suffix = text("%s%s", shapes[d.kind].suffix, reading == COMPARED ? "Shadow" : "");
    const char *sampler = declare_texture(s, input, prefixes[scalar], suffix), *texel = new_name(s, "texel");
    note(text("%s is from %s, %u by %u by %u in %u levels.", texel, pawl_format_describe(d.format).name, d.width,
              d.height, d.depth, d.levels));
    add_code(s, text("%s %s = %s;", type_name(scalar, 4), texel,
                     reading == FETCHED ? fetch(&d, sampler) : sample(&d, sampler, reading)));
    /* A filter's weights move in steps, which further arithmetic must not enlarge. */
    if (reading == SMOOTH) add_code(s, text("total += %s * 0.5;", texel));
    else add_input(s, scalar, 4, texel);
    const uint32_t sizes = shapes[d.kind].layered || d.kind == PAWL_TEXTURE_3D ? 3 : 2;
    if (one_in(4)) add_input(s, SCALAR_INT, sizes, text("textureSize(%s, %u)", sampler, below(d.levels)));
    if (one_in(8)) add_input(s, SCALAR_INT, 1, text("textureQueryLevels(%s)", sampler));
}
