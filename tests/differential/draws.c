/* Cases of many small draws: in one pass, or in a depth pre-pass and an EQUAL pass of which only one can merge. */
#include "stages.h"
#include "state.h"

#include <unistd.h>

enum { WIDTH = 56, HEIGHT = 40, INDICES = 96, LONG_RUN = 16, MAX_ROUNDS = 7 };

/* The shares of texels that may stray across back ends. Off the grid, one rounding can move a corner by a step of the
 * rasteriser, and with it all that the triangle interpolates. */
static const double strays_on_grid = 0.005, strays_off_grid = 0.08;

struct scene {
    struct stages stages;
    pawl_pipeline_desc desc;
    pawl_render_desc targets;
    union draw {
        pawl_draw_args plain;
        pawl_draw_indexed_args indexed;
    } *draws;
    uint32_t draw_count;
    pawl_buffer indices[2]; /* by type, or none */
    pawl_buffer arguments;  /* the draws, if they are indirect */
    pawl_index_type index_type;
    bool mixes_widths, has_scissors; /* which change from draw to draw */
    uint8_t stencil_reference;
    pawl_color blend_constant;
};

struct pass {
    pawl_pipeline pipeline;
    pawl_render_desc targets;
    bool shades;
    bool bundled;
    bool kept_apart; /* each draw has another stencil reference, so the pipeline must have no stencil test */
};

/* ---- Making a scene ---- */

static pawl_color random_color(void) {
    double channels[4];
    for (int i = 0; i < 4; i++) channels[i] = below(256) / 255.0;
    return (pawl_color){channels[0], channels[1], channels[2], channels[3]};
}

static pawl_texture new_target(pawl_format format, uint32_t samples) {
    if (!format) return (pawl_texture){0};
    skip_unless(need_format(format, PAWL_TEXTURE_TARGET).samples & samples);
    return new_texture((pawl_texture_desc){
        .format = format, .width = WIDTH, .height = HEIGHT, .samples = samples, .usage = PAWL_TEXTURE_TARGET});
}

static pawl_render_desc new_targets(const pawl_pipeline_desc *d) {
    pawl_render_desc t = {.colors[0].clear = random_color()};
    for (int i = 0; i < 2; i++) t.colors[i].texture = new_target(d->colors[i].format, d->samples);
    if (d->samples > 1) t.colors[0].resolve = new_target(d->colors[0].format, 1);
    if (!d->depth.format) return t;
    t.depth.texture = new_target(d->depth.format, d->samples);
    t.depth.clear = d->depth.compare <= PAWL_COMPARE_LESS_EQUAL ? 1 : 0;
    t.depth.stencil_clear = (uint8_t)below(4);
    return t;
}

static void choose_periods(struct inputs *inputs, bool anything_changes) {
    for (struct input *input = inputs->items; input != inputs->items + inputs->count; input++)
        input->period = (input->merges || anything_changes) && !one_in(4) ? 1 : one_in(4) ? LONG_RUN : 0;
}

static void add_indices(struct scene *s) {
    if (s->desc.topology == PAWL_TRIANGLE_STRIP) need(PAWL_FEATURE_INDEXED_STRIPS);
    uint32_t wide[INDICES];
    uint16_t narrow[INDICES];
    /* No vertex comes twice, so no two triangles share a plane and fight over depth. */
    for (uint32_t i = 0; i < INDICES; i++) wide[i] = narrow[i] = (uint16_t)(i * 37 % INDICES);
    s->index_type = below(2);
    s->mixes_widths = one_in(3);
    s->indices[PAWL_INDEX_16] = new_buffer(PAWL_BUFFER_INDEX, narrow, sizeof narrow);
    s->indices[PAWL_INDEX_32] = new_buffer(PAWL_BUFFER_INDEX, wide, sizeof wide);
}

static void add_draws(struct scene *s) {
    if (one_in(s->desc.topology == PAWL_TRIANGLES ? 2 : 5)) add_indices(s);
    s->draw_count = one_in(10) ? between(260, 300) : between(12, 48);
    s->draws = scratch(s->draw_count * sizeof *s->draws);
    const bool instanced = one_in(3);
    for (union draw *d = s->draws; d != s->draws + s->draw_count; d++) {
        const uint32_t count = 3 * between(1, 2), first = 6 * below(INDICES / 6),
                       base = one_in(2) ? VERTICES - INDICES : 0;
        const uint32_t instances = instanced ? between(1, 2) : 1, first_instance = instanced ? below(VERTICES - 1) : 0;
        if (s->indices[0].id)
            d->indexed = (pawl_draw_indexed_args){count, instances, first, (int32_t)base, first_instance};
        else d->plain = (pawl_draw_args){count, instances, first + base, first_instance};
    }
    if (s->stages.for_depth_pair || !one_in(8)) return;
    if (instanced) need(PAWL_FEATURE_INDIRECT_FIRST_INSTANCE);
    s->arguments = new_buffer(PAWL_BUFFER_INDIRECT, s->draws, s->draw_count * sizeof *s->draws);
}

static struct scene *new_scene(bool for_depth_pair) {
    struct scene *s = scratch(sizeof *s);
    s->desc = random_state(for_depth_pair);
    s->targets = new_targets(&s->desc);
    s->stages.for_depth_pair = for_depth_pair;
    s->stages.on_grid = !one_in(3);
    make_stages(&s->stages, &s->desc);
    const bool anything_changes = !for_depth_pair && one_in(4);
    choose_periods(&s->stages.vertex, anything_changes);
    choose_periods(&s->stages.fragment, anything_changes);
    add_draws(s);
    s->has_scissors = one_in(4);
    s->stencil_reference = (uint8_t)below(4);
    s->blend_constant = random_color();
    return s;
}

/* ---- Drawing it ---- */

static void record_draw(pawl_pass pass, const struct scene *s, uint32_t i) {
    const pawl_draw_args *d = &s->draws[i].plain;
    const pawl_draw_indexed_args *x = &s->draws[i].indexed;
    if (s->arguments.id)
        (s->indices[0].id ? pawl_draw_indexed_indirect : pawl_draw_indirect)(pass, s->arguments, i * sizeof *s->draws,
                                                                             1);
    else if (s->indices[0].id)
        pawl_draw_indexed(pass, x->indices, x->instances, x->first_index, x->base_vertex, x->first_instance);
    else pawl_draw(pass, d->vertices, d->instances, d->first_vertex, d->first_instance);
}

static void record_draws(pawl_pass pass, const struct scene *s, const struct pass *p) {
    pawl_bind_pipeline(pass, p->pipeline);
    for (uint32_t i = 0; i < s->draw_count; i++) {
        const pawl_index_type type = s->mixes_widths ? i / 3 % 2 : s->index_type;
        if (s->indices[0].id) pawl_bind_indices(pass, s->indices[type], 0, type);
        if (s->has_scissors && !p->bundled)
            pawl_set_scissor(pass, (pawl_rect){(int32_t)(i * 7 % 20), (int32_t)(i * 5 % 14), WIDTH - 20, HEIGHT - 14});
        if (p->kept_apart) pawl_set_stencil_reference(pass, (uint8_t)i);
        bind_inputs(pass, &s->stages.vertex, i);
        if (p->shades) bind_inputs(pass, &s->stages.fragment, i);
        record_draw(pass, s, i);
    }
}

static void record_bundled(pawl_pass pass, const struct scene *s, const struct pass *p) {
    const pawl_pass recording =
        pawl_bundle_begin(trial->gpu, &(pawl_bundle_desc){.layout = pawl_pass_describe(pass).layout});
    record_draws(recording, s, p);
    const pawl_bundle bundle = pawl_bundle_end(recording);
    pawl_draw_bundle(pass, bundle);
    pawl_bundle_destroy(bundle);
}

/* True if the driver got fewer draws than the pass has. */
static bool draw_pass(const struct scene *s, const struct pass *p) {
    const uint64_t before = pawl_device_stats(trial->gpu).draw_calls;
    const pawl_frame frame = pawl_frame_begin(trial->gpu);
    const pawl_pass pass = pawl_render_begin(frame, &p->targets);
    pawl_set_stencil_reference(pass, s->stencil_reference);
    pawl_set_blend_constant(pass, s->blend_constant);
    (p->bundled ? record_bundled : record_draws)(pass, s, p);
    pawl_pass_end(pass);
    pawl_frame_submit(frame, NULL);
    return pawl_device_stats(trial->gpu).draw_calls - before < s->draw_count;
}

/* Unless it is forced, merging starts only once another thread has compiled for it. */
static void draw_passes(const struct scene *s, const struct pass *passes, uint32_t count) {
    trial->passes = count;
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        if (round) usleep(2000u << round);
        trial->merged_passes = 0;
        for (uint32_t i = 0; i < count; i++) trial->merged_passes += draw_pass(s, &passes[i]);
        if (trial->merged_passes >= trial->awaited_merges) break;
    }
}

static uint32_t count_holes(const uint32_t *words, const float *depths) {
    uint32_t holes = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) holes += depths[i] < 1 && !words[i];
    return holes;
}

static const void *keep_target(const struct scene *s, const char *name, pawl_texture texture, bool stencil) {
    pawl_region region = pawl_whole(texture, 0);
    region.stencil = stencil;
    return keep_texels(region, (struct result){.name = name,
                                               .agreement = CLOSE,
                                               .strays = s->stages.on_grid ? strays_on_grid : strays_off_grid});
}

static void keep_targets(const struct scene *s) {
    const pawl_color_target *colors = s->targets.colors;
    keep_target(s, "colour", s->desc.samples > 1 ? colors[0].resolve : colors[0].texture, false);
    if (s->desc.samples > 1) return;
    const uint32_t *words = keep_target(s, "integers", colors[1].texture, false);
    const pawl_format format = s->desc.depth.format;
    if (!format) return;
    const pawl_format_info info = pawl_format_describe(format);
    if (info.stencil && !pawl_has(pawl_device_features(trial->gpu), PAWL_FEATURE_STENCIL_ACCESS)) return;
    if (info.stencil) keep_target(s, "stencil", s->targets.depth.texture, true);
    if (!info.block_size) return;
    const void *depths = keep_target(s, "depth", s->targets.depth.texture, false);
    if (!s->stages.for_depth_pair || encoding_of(format) != DEPTH32 || trial->error) return;
    const uint32_t holes = count_holes(words, depths);
    if (holes) trial->error = text("The EQUAL pass leaves %u holes in what the pre-pass drew.", holes);
}

void triangles_case(void) {
    const struct scene *s = new_scene(false);
    const struct pass pass = {new_pipeline(&s->desc), s->targets, .shades = true, .bundled = one_in(6)};
    note(text("%u%s%s draws%s.", s->draw_count, s->indices[0].id ? " indexed" : "", s->arguments.id ? " indirect" : "",
              pass.bundled ? " in a bundle" : ""));
    draw_passes(s, &pass, 1);
    keep_targets(s);
}

void depth_pair_case(void) {
    struct scene *s = new_scene(true);
    pawl_pipeline_desc depth_only = s->desc, equal = s->desc;
    depth_only.fragment = (pawl_shader){0};
    depth_only.colors[0] = depth_only.colors[1] = (pawl_color_state){0};
    equal.depth.compare = PAWL_COMPARE_EQUAL;
    equal.depth.write = false;
    struct pass passes[2] = {{new_pipeline(&depth_only), {.depth = s->targets.depth}, .shades = false},
                             {new_pipeline(&equal), s->targets, .shades = true}};
    passes[1].targets.depth.load = PAWL_LOAD_KEEP;

    const uint32_t apart = below(2);
    passes[apart].kept_apart = true;
    note(text("%u draws, which stay apart in the %s.", s->draw_count, apart ? "EQUAL pass" : "pre-pass"));
    draw_passes(s, passes, 2);
    keep_targets(s);
}
