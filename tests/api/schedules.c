/* Frames of random commands on one texture, recorded side by side and then submitted or discarded in any order, against
 * a model. Barriers, zeroing that is put off, and merged copies all have to be right at once. */
#include "common.h"

enum { LEVELS = 2, LAYERS = 3, SIDE = 4, FRAMES = 3, STEPS = 5 };
enum kind { WRITE, CLEAR, PAINT, DISCARD, COPY, SHOW, BLIT, READ, KINDS };

struct step {
    enum kind kind;
    pawl_region to; /* a whole level of a layer, or its top left */
    uint32_t from;  /* another layer */
    uint32_t color;
    pawl_ticket ticket;
};

struct world {
    pawl_pipeline painter, shower;
    pawl_texture texture, views[LEVELS][LAYERS];
    uint32_t texels[LEVELS][LAYERS][SIDE][SIDE];
};

static struct step random_step(const struct world *w, uint64_t *seed) {
    struct step step = {.kind = (enum kind)random_below(seed, KINDS)};
    const uint32_t level = random_below(seed, LEVELS), layer = random_below(seed, LAYERS);
    step.to = layer_of(w->texture, level, layer);
    step.from = (layer + 1 + random_below(seed, LAYERS - 1)) % LAYERS;
    step.color = random_next(seed);
    if (step.kind != CLEAR && step.kind != DISCARD && random_below(seed, 2)) step.to.width = step.to.height /= 2;
    return step;
}

static void record_draw(const struct world *w, pawl_frame frame, const struct step *step) {
    const pawl_pass pass =
        begin_render(frame, .colors[0] = {w->texture, .level = step->to.level, .layer = step->to.z,
                                          .load = step->kind == CLEAR ? PAWL_LOAD_CLEAR : PAWL_LOAD_KEEP,
                                          .store = step->kind == DISCARD ? PAWL_STORE_DISCARD : PAWL_STORE_KEEP,
                                          .clear = {0, 1, 0, 1}});
    pawl_set_scissor(pass, (pawl_rect){0, 0, (int32_t)step->to.width, (int32_t)step->to.height});
    if (step->kind == SHOW) show(pass, w->shower, w->views[step->to.level][step->from]);
    else if (step->kind != CLEAR) paint(pass, w->painter, step->color);
    pawl_pass_end(pass);
}

static void record(const struct world *w, pawl_frame frame, struct step *step) {
    pawl_region from = step->to;
    from.z = step->from;
    if (step->kind == READ) {
        step->ticket = pawl_read_texture(frame, step->to);
    } else if (step->kind == WRITE || step->kind == COPY || step->kind == BLIT) {
        const pawl_pass pass = pawl_copy_begin(frame, NULL);
        if (step->kind == WRITE) write_solid(pass, step->to, step->color);
        if (step->kind == COPY) pawl_copy_texture(pass, step->to, from);
        if (step->kind == BLIT) pawl_blit(pass, &(pawl_blit_desc){step->to, from, PAWL_FILTER_NEAREST});
        pawl_pass_end(pass);
    } else {
        record_draw(w, frame, step);
    }
}

static void play(struct world *w, const struct step *step) {
    uint32_t read[SIDE * SIDE];
    if (step->kind == READ) assert_ok(pawl_ticket_read(step->ticket, read, sizeof read, PAWL_FOREVER));
    for (uint32_t i = 0; i < step->to.width * step->to.height; i++) {
        const uint32_t x = i % step->to.width, y = i / step->to.width;
        uint32_t *texel = &w->texels[step->to.level][step->to.z][y][x];
        switch (step->kind) {
        case WRITE:
        case PAINT: *texel = step->color; break;
        case CLEAR: *texel = GREEN; break;
        case DISCARD: *texel = 0; break;
        case READ: assert_int_equal(read[i], *texel); break;
        default: *texel = w->texels[step->to.level][step->from][y][x];
        }
    }
}

static void run_frames(pawl_device gpu, struct world *w, uint64_t *seed) {
    pawl_frame frames[FRAMES];
    struct step steps[FRAMES][STEPS];
    for (size_t f = 0; f < FRAMES; f++) frames[f] = pawl_frame_begin(gpu);
    for (size_t i = 0; i < FRAMES * STEPS; i++) {
        steps[i % FRAMES][i / FRAMES] = random_step(w, seed);
        record(w, frames[i % FRAMES], &steps[i % FRAMES][i / FRAMES]);
    }
    const size_t first = random_below(seed, FRAMES), stride = 1 + random_below(seed, FRAMES - 1);
    const size_t discarded = random_below(seed, FRAMES + 1);
    for (size_t i = 0; i < FRAMES; i++) {
        const size_t f = (first + i * stride) % FRAMES;
        assert_ok(f == discarded ? pawl_frame_discard(frames[f]) : pawl_frame_submit(frames[f], NULL));
    }
    for (size_t i = 0; i < FRAMES * STEPS; i++) {
        const size_t f = (first + i / STEPS * stride) % FRAMES;
        if (f == discarded) pawl_ticket_cancel(steps[f][i % STEPS].ticket);
        else play(w, &steps[f][i % STEPS]);
    }
}

TEST(frames_in_any_order_match_a_model_of_a_texture) {
    const pawl_pipeline painter = make_painter(gpu, NULL), shower = make_shower(gpu, NULL);
    for (uint64_t round = 1, seed = 1; round <= 24; round++) {
        struct world w = {painter, shower,
                          new_texture(.kind = PAWL_TEXTURE_2D_ARRAY, .width = SIDE, .height = SIDE, .depth = LAYERS,
                                      .levels = LEVELS, .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET)};
        for (uint32_t i = 0; i < LEVELS * LAYERS; i++)
            w.views[i / LAYERS][i % LAYERS] =
                new_view(w.texture, .level = i / LAYERS, .levels = 1, .layer = i % LAYERS);
        for (uint64_t i = 0; i <= round % 2; i++) run_frames(gpu, &w, &seed);
        assert_region(pawl_whole(w.texture, 0), w.texels[0], sizeof w.texels[0]);
        for (uint32_t i = 0; i < LEVELS * LAYERS; i++) pawl_texture_destroy(w.views[i / LAYERS][i % LAYERS]);
        pawl_texture_destroy(w.texture);
    }
}
