#include "stages.h"

enum { MAX_VARYINGS = 4 };

struct varyings {
    struct varying {
        const char *qualifiers;
        enum scalar scalar;
        uint32_t components;
        enum { VECTOR, ARRAY, MATRIX } shape; /* the last two are of two vectors */
    } items[MAX_VARYINGS];
    uint32_t count;
    bool in_block;
    bool off_center; /* one is `centroid` or `sample` */
};

static struct varyings pick_varyings(uint32_t samples) {
    static const char *const kinds[] = {"", "smooth ", "noperspective ", "flat "};
    struct varyings all = {.count = between(1, MAX_VARYINGS)};
    all.in_block = one_in(4);
    const bool per_sample = samples > 1 && one_in(4);
    if (per_sample) need(PAWL_FEATURE_SAMPLE_SHADING);
    for (struct varying *v = all.items; v != all.items + all.count; v++) {
        v->scalar = one_in(4) ? between(SCALAR_UINT, SCALAR_INT) : SCALAR_FLOAT;
        v->components = between(1, 4);
        v->shape = !one_in(4) ? VECTOR : v->scalar == SCALAR_FLOAT && v->components > 1 && one_in(2) ? MATRIX : ARRAY;
        const char *kind = v->scalar == SCALAR_FLOAT ? PICK(kinds) : "flat ";
        const char *place = per_sample && one_in(2) ? "sample " : one_in(samples > 1 ? 3 : 8) ? "centroid " : "";
        all.off_center |= *place != 0;
        v->qualifiers = text("%s%s", kind, place);
    }
    return all;
}

static void declare_varyings(struct source *s, const struct varyings *all, const char *direction) {
    if (all->in_block) declare(s, text("layout(location = 1) %s Varyings {", direction));
    for (uint32_t i = 0; i < all->count; i++) {
        const struct varying *v = &all->items[i];
        const char *type = v->shape == MATRIX
                               ? text("mat2x%u", v->components)
                               : text("%s%s", type_name(v->scalar, v->components), v->shape == ARRAY ? "[2]" : "");
        declare(s, all->in_block
                       ? text("    %s%s v%u;", v->qualifiers, type, i)
                       : text("layout(location = %u) %s%s %s v%u;", 2 * i, v->qualifiers, direction, type, i));
    }
    if (all->in_block) declare(s, "};");
}

static pawl_shader vertex_shader(struct stages *stages, pawl_pipeline_desc *desc, const struct varyings *varyings,
                                 bool pushes) {
    struct source s = begin_source(PAWL_GLSL_VERTEX);
    add_attributes(&s, &stages->vertex, desc);
    if (one_in(4)) add_input(&s, SCALAR_INT, 1, "gl_VertexIndex");
    if (one_in(4)) add_input(&s, SCALAR_INT, 1, "gl_InstanceIndex");
    if (one_in(10)) {
        need(PAWL_FEATURE_DRAW_PARAMETERS);
        add_input(&s, SCALAR_INT, 3, "ivec3(gl_BaseVertex, gl_BaseInstance, gl_DrawID)");
    }
    add_block(&s, &stages->vertex, pushes ? PUSH_BLOCK : UNIFORM_BLOCK);
    if (one_in(3)) add_block(&s, &stages->vertex, one_in(2) ? STORAGE_BLOCK : UNIFORM_BLOCK);
    if (one_in(6)) add_texture(&s, &stages->vertex);
    add_computation(&s);

    if (stages->for_depth_pair || one_in(4)) declare(&s, "invariant gl_Position;");
    if (stages->on_grid)
        add_code(&s, "gl_Position.xy = floor(a0.xy * 64.0) / 128.0 + to_float(hash).xy * 0.75;\n"
                     "gl_Position.w = 1.25 + floor(a0.x * 16.0) / 64.0;");
    else
        add_code(&s, "gl_Position.xy = a0.xy * 0.4 + to_float(hash).xy * 0.6 + total.xy * 0.2 + $f.xy * 0.1;\n"
                     "gl_Position.w = 1.25 + total.w * 0.25;");
    /* The steep slope keeps the last bits of `total` from being rounded away. */
    add_code(&s, "gl_Position.z = 0.5 + zigzag(vec4(dot(total, vec4(4)))).x * 0.25 + a0.x * a0.y * 0.1 + $f.z * 0.1;");

    declare_varyings(&s, varyings, "out");
    for (uint32_t i = 0; i < varyings->count; i++) {
        const struct varying *v = &varyings->items[i];
        const char *value = v->scalar == SCALAR_FLOAT ? "zigzag(total.$w + $f + a0.yxxy)" : "(hash + $u)";
        value = text("%s(%s.%s)", type_name(v->scalar, v->components), value, first_components(v->components));
        add_code(&s, v->shape == VECTOR ? text("v%u = %s;", i, value)
                                        : text("v%u[0] = %s;\nv%u[1] = %s;", i, value, i, value));
    }
    return finish_source(&s);
}

static pawl_shader fragment_shader(struct stages *stages, const pawl_pipeline_desc *desc,
                                   const struct varyings *varyings, bool pushes) {
    struct source s = begin_source(PAWL_GLSL_FRAGMENT);
    s.has_derivatives = !varyings->off_center;
    declare_varyings(&s, varyings, "in");
    for (uint32_t i = 0; i < varyings->count; i++) {
        const struct varying *v = &varyings->items[i];
        const char *value = text("v%u%s", i, v->shape == VECTOR ? "" : "[$U.x & 1u]");
        /* The middle of a pixel may lie outside the triangle, where a varying can have any size. */
        add_input(&s, v->scalar, v->components,
                  v->scalar == SCALAR_FLOAT ? text("clamp(%s, -1.0, 1.0)", value) : value);
    }
    if (one_in(4)) add_input(&s, SCALAR_UINT, 2, "uvec2(gl_FragCoord.xy)");
    if (one_in(4)) add_input(&s, SCALAR_FLOAT, 2, "clamp(gl_FragCoord.zw, 0.0, 1.0)");
    if (one_in(4)) add_input(&s, SCALAR_UINT, 1, "uint(gl_FrontFacing)");
    if (one_in(12)) {
        need(PAWL_FEATURE_PRIMITIVE_ID);
        add_input(&s, SCALAR_INT, 1, "gl_PrimitiveID");
    }
    add_block(&s, &stages->fragment, pushes ? PUSH_BLOCK : UNIFORM_BLOCK);
    if (one_in(5)) add_block(&s, &stages->fragment, STORAGE_BLOCK);
    for (uint32_t left = below(3); left; left--) add_texture(&s, &stages->fragment);
    add_computation(&s);

    if (!stages->for_depth_pair && one_in(5)) add_code(&s, "if ((hash.w & 7u) == 0u) discard;");
    if (!stages->for_depth_pair && desc->depth.write && one_in(6))
        add_code(&s, "gl_FragDepth = float(hash.z & 1023u) / 1024.0;");
    declare(&s, "layout(location = 0) out vec4 color;");
    add_code(&s, "color = total * 0.5 + 0.5;");
    if (desc->colors[1].format) {
        declare(&s, "layout(location = 1) out uint word;");
        add_code(&s, "word = hash.x | 1u;");
    }
    return finish_source(&s);
}

void make_stages(struct stages *stages, pawl_pipeline_desc *desc) {
    const struct varyings varyings = pick_varyings(desc->samples);
    const pawl_glsl_stage pusher = below(PAWL_GLSL_COMPUTE + 1);
    desc->vertex = vertex_shader(stages, desc, &varyings, pusher == PAWL_GLSL_VERTEX);
    desc->fragment = fragment_shader(stages, desc, &varyings, pusher == PAWL_GLSL_FRAGMENT);
}
