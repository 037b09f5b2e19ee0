/* Cases of rectangles on the pixel grid, whose every texel a model predicts. Each is about one optional feature, and
 * may mix in others. */
#include "trial.h"

#include <string.h>

enum { MAX_SIDE = 20, MAX_LAYERS = PAWL_MAX_VIEWS, IMAGE_SIDE = 4, IMAGE_START = 2, SAMPLERS = 3 };

enum targets { ONE_LAYER, SLICES, LAYERS, VIEWS, RESOLVED };

struct scene {
    enum targets targets;
    bool second_source, borders, conservative, memoryless;

    uint32_t width, height, layers, level, views;
    pawl_color_state blend;
    pawl_pipeline pipeline;
    pawl_texture color, depth, color_samples, depth_samples, image;
    pawl_sampler_desc sampler_descs[SAMPLERS];
    pawl_sampler samplers[SAMPLERS];

    /* The model. Layers and rows are packed, as a read gives them. */
    uint8_t colors[MAX_LAYERS * MAX_SIDE * MAX_SIDE][4], texels[IMAGE_SIDE][IMAGE_SIDE][4];
    float depths[MAX_LAYERS * MAX_SIDE * MAX_SIDE];
};

/* The shaders' uniform block. */
struct rectangle {
    uint32_t edges[4];  /* left, top, right and bottom */
    uint32_t color[4];  /* bytes */
    uint32_t second[4]; /* 0 or 1, so that blending is exact */
    float depth;
    uint32_t layer, sampler, padding;
};

/* ---- Objects ---- */

static const char *vertex_source(const struct scene *s) {
    /* The inset leaves out the centres of the outer pixels, so only conservative rasterisation covers those. */
    return text("#version 450\n%s"
                "layout(binding = 0) uniform Rectangle { uvec4 edges, color, second; float depth; uint layer; } r;\n"
                "layout(location = 0) flat out uvec4 color;\n"
                "layout(location = 1) flat out uvec4 second;\n"
                "void main() {\n"
                "    vec4 edges = vec4(r.edges) + vec4(1, 1, -1, -1) * %g;\n"
                "    vec2 at = mix(edges.xy, edges.zw, vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));\n"
                "    gl_Position = vec4((at / vec2(%u, %u) * 2.0 - 1.0) * vec2(1, -1), r.depth, 1);\n"
                "    color = r.color;\n"
                "    second = r.second;\n%s}\n",
                s->targets == LAYERS ? "#extension GL_ARB_shader_viewport_layer_array : require\n" : "",
                s->conservative ? 0.625 : 0, s->width, s->height,
                s->targets == LAYERS ? "    gl_Layer = int(r.layer);\n" : "");
}

static const char *fragment_source(const struct scene *s) {
    const char *sample = text("    bytes ^= uvec4(round(255.0 * textureLod(image, (gl_FragCoord.xy - %d) / %d, 0)));\n",
                              IMAGE_START, IMAGE_SIDE);
    return text("#version 450\n%s%s"
                "layout(location = 0) flat in uvec4 color;\n"
                "layout(location = 1) flat in uvec4 second;\n"
                "layout(location = 0) out vec4 result;\n%s"
                "void main() {\n"
                "    uvec4 bytes = color;\n%s%s%s"
                "    result = vec4(bytes) / 255.0;\n}\n",
                s->views ? "#extension GL_EXT_multiview : require\n" : "",
                s->borders ? "layout(binding = 1) uniform sampler2D image;\n" : "",
                s->second_source ? "layout(location = 0, index = 1) out vec4 weights;\n" : "",
                s->views ? "    bytes ^= uint(gl_ViewIndex);\n" : "", s->borders ? sample : "",
                s->second_source ? "    weights = vec4(second);\n" : "");
}

static pawl_blend_equation random_equation(void) {
    pawl_blend_equation e = {.source = between(PAWL_FACTOR_SECOND, PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA)};
    e.target = between(PAWL_FACTOR_SECOND, PAWL_FACTOR_ONE_MINUS_SECOND_ALPHA);
    return e;
}

static void make_pipeline(struct scene *s) {
    s->blend.format = PAWL_FORMAT_RGBA8_UNORM;
    if (s->second_source) {
        s->blend.blend = PAWL_BLEND_CUSTOM;
        s->blend.color = random_equation();
        s->blend.alpha = random_equation();
    }
    pawl_pipeline_desc desc = {
        .colors[0] = s->blend,
        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_GREATER, .write = true},
        .topology = PAWL_TRIANGLE_STRIP,
        .samples = s->targets == RESOLVED ? 4 : 1,
        .conservative = s->conservative,
        .views = s->views};
    desc.vertex = new_shader(PAWL_GLSL_VERTEX, vertex_source(s), one_in(2));
    desc.fragment = new_shader(PAWL_GLSL_FRAGMENT, fragment_source(s), one_in(2));
    s->pipeline = new_pipeline(&desc);
}

/* The model starts from the same texels. */
static pawl_texture new_filled_texture(pawl_texture_desc desc, void *model) {
    const pawl_texture texture = new_random_texture(desc);
    const pawl_region last = pawl_whole(texture, desc.levels - 1);
    const void *bytes = keep_texels(last, (struct result){.name = "first contents"});
    memcpy(model, bytes, trial->results[trial->result_count - 1].size);
    return texture;
}

static void make_image(struct scene *s) {
    const pawl_texture_desc desc = {.format = PAWL_FORMAT_RGBA8_UNORM,
                                    .width = IMAGE_SIDE,
                                    .height = IMAGE_SIDE,
                                    .depth = 1,
                                    .levels = 1,
                                    .usage = PAWL_TEXTURE_SAMPLED};
    s->image = new_filled_texture(desc, s->texels);
    for (uint32_t i = 0; i < SAMPLERS; i++) {
        pawl_sampler_desc *d = &s->sampler_descs[i];
        d->min = d->mag = d->mip = PAWL_FILTER_NEAREST;
        d->wrap_u = one_in(4) ? PAWL_WRAP_CLAMP : PAWL_WRAP_BORDER;
        d->wrap_v = one_in(4) ? PAWL_WRAP_CLAMP : PAWL_WRAP_BORDER;
        d->border = i;
        s->samplers[i] = new_sampler(*d);
    }
}

static void make_targets(struct scene *s) {
    const pawl_texture_usage drawn = PAWL_TEXTURE_TARGET | (s->memoryless ? PAWL_TEXTURE_MEMORYLESS : 0);
    pawl_texture_desc color = {.kind = s->layers > 1 ? PAWL_TEXTURE_2D_ARRAY : PAWL_TEXTURE_2D,
                               .format = PAWL_FORMAT_RGBA8_UNORM,
                               .width = s->width,
                               .height = s->height,
                               .depth = s->layers,
                               .usage = PAWL_TEXTURE_TARGET};
    pawl_texture_desc depth = color;
    depth.format = PAWL_FORMAT_D32_FLOAT;
    if (s->targets == RESOLVED) {
        pawl_texture_desc samples = {
            .format = color.format, .width = s->width, .height = s->height, .samples = 4, .usage = drawn};
        s->color_samples = new_texture(samples);
        samples.format = depth.format;
        s->depth_samples = new_texture(samples);
    } else {
        depth.usage = drawn;
    }
    s->depth = new_texture(depth);

    color.levels = s->level + 1;
    color.width <<= s->level;
    color.height <<= s->level;
    if (s->targets == SLICES) {
        color.kind = PAWL_TEXTURE_3D;
        color.depth <<= s->level;
    }
    s->color = one_in(2) ? new_filled_texture(color, s->colors) : new_texture(color);
}

/* ---- The model ---- */

static uint32_t sampled_byte(const struct scene *s, uint32_t sampler, uint32_t x, uint32_t y, uint32_t channel) {
    const pawl_sampler_desc *d = &s->sampler_descs[sampler];
    const pawl_wrap wraps[] = {d->wrap_u, d->wrap_v};
    uint32_t at[] = {x, y};
    for (uint32_t i = 0; i < 2; i++) {
        const bool is_before = at[i] < IMAGE_START, is_after = at[i] >= IMAGE_START + IMAGE_SIDE;
        if (wraps[i] == PAWL_WRAP_BORDER && (is_before || is_after))
            return d->border == PAWL_BORDER_WHITE || (d->border == PAWL_BORDER_BLACK && channel == 3) ? 255 : 0;
        at[i] = is_before ? 0 : is_after ? IMAGE_SIDE - 1 : at[i] - IMAGE_START;
    }
    return s->texels[at[1]][at[0]][channel];
}

static uint32_t weight(pawl_factor factor, const struct rectangle *r, uint32_t channel) {
    const uint32_t second = r->second[factor >= PAWL_FACTOR_SECOND_ALPHA ? 3 : channel];
    return factor == PAWL_FACTOR_SECOND || factor == PAWL_FACTOR_SECOND_ALPHA ? second : 1 - second;
}

static void model_pixel(struct scene *s, const struct rectangle *r, uint32_t x, uint32_t y, uint32_t layer,
                        uint32_t view) {
    const uint32_t at = ((layer + view) * s->height + y) * s->width + x;
    if (r->depth <= s->depths[at]) return;
    s->depths[at] = r->depth;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t byte = r->color[i] ^ view ^ (s->borders ? sampled_byte(s, r->sampler, x, y, i) : 0);
        const pawl_blend_equation e = i < 3 ? s->blend.color : s->blend.alpha;
        if (s->second_source) byte = byte * weight(e.source, r, i) + s->colors[at][i] * weight(e.target, r, i);
        s->colors[at][i] = (uint8_t)(byte < 255 ? byte : 255);
    }
}

static void model_draw(struct scene *s, const struct rectangle *r, uint32_t first_layer) {
    for (uint32_t view = 0; view < (s->views ? s->views : 1); view++)
        for (uint32_t y = r->edges[1]; y < r->edges[3]; y++)
            for (uint32_t x = r->edges[0]; x < r->edges[2]; x++) model_pixel(s, r, x, y, first_layer + r->layer, view);
}

/* ---- Passes ---- */

static void draw_rectangle(struct scene *s, pawl_pass pass, uint32_t first_layer, uint32_t layers) {
    struct rectangle r = {.depth = (float)between(1, 63) / 64};
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t side = i ? s->height : s->width;
        r.edges[i] = below(side - 1);
        r.edges[i + 2] = between(r.edges[i] + 2, side);
    }
    for (uint32_t i = 0; i < 4; i++) {
        r.color[i] = below(256);
        r.second[i] = below(2);
    }
    r.layer = s->views ? 0 : below(layers);
    r.sampler = below(SAMPLERS);
    if (s->borders) pawl_bind_texture(pass, 1, s->image, s->samplers[r.sampler]);
    pawl_set_uniforms(pass, 0, &r, offsetof(struct rectangle, sampler));
    pawl_draw(pass, 4, 1, 0, 0);
    model_draw(s, &r, first_layer);
}

static pawl_render_desc random_pass(const struct scene *s, uint32_t first_layer, uint32_t layers) {
    pawl_render_desc desc = {.colors[0] = {.texture = s->color, .level = s->level, .layer = first_layer},
                             .depth = {.texture = s->depth, .layer = first_layer},
                             .layers = s->targets == LAYERS ? layers : 0,
                             .views = s->views};
    pawl_color_target *color = &desc.colors[0];
    color->clear.g = below(2);
    desc.depth.clear = (float)below(32) / 64;
    if (s->memoryless || one_in(6)) desc.depth.store = PAWL_STORE_DISCARD;
    if (s->targets == RESOLVED) {
        color->resolve = s->color;
        color->texture = s->color_samples;
        color->store = desc.depth.store;
        desc.depth.resolve = s->depth;
        desc.depth.texture = s->depth_samples;
        return desc;
    }
    if (one_in(2)) color->load = PAWL_LOAD_KEEP;
    if (!s->memoryless && one_in(2)) desc.depth.load = PAWL_LOAD_KEEP;
    return desc;
}

static void add_pass(struct scene *s, pawl_frame frame) {
    const uint32_t layers = s->views ? s->views : s->targets == LAYERS ? between(2, s->layers) : 1;
    const uint32_t first_layer = s->targets == RESOLVED ? 0 : below(s->layers - layers + 1);
    const uint32_t start = first_layer * s->width * s->height, count = layers * s->width * s->height;
    const pawl_render_desc desc = random_pass(s, first_layer, layers);
    const uint8_t clear[4] = {0, (uint8_t)(255 * desc.colors[0].clear.g)};
    for (uint32_t at = start; at < start + count; at++) {
        if (desc.colors[0].load == PAWL_LOAD_CLEAR) memcpy(s->colors[at], clear, sizeof clear);
        if (desc.depth.load == PAWL_LOAD_CLEAR) s->depths[at] = desc.depth.clear;
    }
    const pawl_pass pass = pawl_render_begin(frame, &desc);
    pawl_bind_pipeline(pass, s->pipeline);
    for (uint32_t left = one_in(3) ? between(64, 200) : between(1, 12); left; left--)
        draw_rectangle(s, pass, first_layer, layers);
    pawl_pass_end(pass);
    if (desc.depth.store == PAWL_STORE_DISCARD && s->targets != RESOLVED)
        memset(&s->depths[start], 0, count * sizeof *s->depths);
}

static void choose_scene(struct scene *s) {
    static const pawl_features needs[] = {[SLICES] = PAWL_FEATURE_VOLUME_TARGETS,
                                          [LAYERS] = PAWL_FEATURE_LAYERED_TARGETS,
                                          [VIEWS] = PAWL_FEATURE_MULTIVIEW,
                                          [RESOLVED] = PAWL_FEATURE_DEPTH_RESOLVE};
    s->second_source |= one_in(6);
    s->borders |= one_in(6);
    s->memoryless |= one_in(3);
    s->width = between(8, MAX_SIDE);
    s->height = between(8, MAX_SIDE);
    s->layers = s->targets == ONE_LAYER ? 1 : between(2, MAX_LAYERS);
    s->level = s->targets != RESOLVED && one_in(3);
    s->views = s->targets == VIEWS ? between(1, s->layers) : 0;
    note(text("Targets of kind %d%s, %u by %u by %u in level %u, with %u views.", s->targets,
              s->memoryless ? ", partly memoryless" : "", s->width, s->height, s->layers, s->level, s->views));
    need(needs[s->targets] | (s->second_source ? PAWL_FEATURE_DUAL_SOURCE_BLEND : 0) |
         (s->borders ? PAWL_FEATURE_BORDER_COLOR : 0) | (s->conservative ? PAWL_FEATURE_CONSERVATIVE_RASTER : 0));
}

static void run_scene(struct scene *s) {
    choose_scene(s);
    make_targets(s);
    if (s->borders) make_image(s);
    make_pipeline(s);
    for (uint32_t frames = between(1, 2); frames; frames--) {
        const pawl_frame frame = pawl_frame_begin(trial->gpu);
        for (uint32_t passes = between(1, 3); passes; passes--) add_pass(s, frame);
        pawl_frame_submit(frame, NULL);
    }
    expect_texels(pawl_whole(s->color, s->level), "colour", s->colors);
    if (!s->memoryless || s->targets == RESOLVED) expect_texels(pawl_whole(s->depth, 0), "depth", s->depths);
}

void slices_case(void) { run_scene(&(struct scene){.targets = SLICES}); }
void layers_case(void) { run_scene(&(struct scene){.targets = LAYERS}); }
void multiview_case(void) { run_scene(&(struct scene){.targets = VIEWS}); }
void depth_resolve_case(void) { run_scene(&(struct scene){.targets = RESOLVED}); }
void dual_source_case(void) { run_scene(&(struct scene){.second_source = true}); }
void border_case(void) { run_scene(&(struct scene){.borders = true}); }
void conservative_case(void) { run_scene(&(struct scene){.conservative = true}); }
void memoryless_case(void) { run_scene(&(struct scene){.memoryless = true}); }
