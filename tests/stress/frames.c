/* Frames, their passes and their groups. */
#include "stress/model.h"

enum { MAX_FRAMES = 3 };

struct effect *record(struct frame *f, struct effect effect) {
    struct effect *kept = keep(sizeof effect);
    *kept = effect;
    kept->next = NULL;
    *(f->effects ? f->last_effect : &f->effects) = kept;
    f->last_effect = &kept->next;
    return kept;
}

bool frame_uses(const struct frame *f, const struct buffer *b) {
    for (const struct effect *effect = f->effects; effect; effect = effect->next)
        if (effect->to.buffer == b || effect->from.buffer == b) return true;
    return false;
}

struct frame *begin_frame(void) {
    expect_remarks("device.lost", world.lost);
    if (!CALL(NULL, pawl_frame_begin, world.device)) return NULL;
    struct frame *f = born(KIND_frame, sizeof *f, outcome.value);
    f->status = world.lost ? PAWL_ERROR_LOST : PAWL_OK;
    return f;
}

void op_begin_frame(void) {
    if (count_live(KIND_frame) < MAX_FRAMES) begin_frame();
}

struct frame *some_frame(void) {
    SIDE_CHOICES;
    struct frame *f = PICK(frame, frame, it, true);
    if (f && f->status != PAWL_OK && one_in(2)) submit_frame(f);
    return f && f->is.live ? f : begin_frame();
}

/* ---- Passes ---- */

void pass_began(struct frame *f, enum pass_type type) {
    f->pass = born(KIND_pass, sizeof *f->pass, outcome.value);
    f->type = type;
    f->layout = LAYOUT_COMPUTE;
    f->bound = (struct bindings){0};
    f->canvas = (struct canvas){0};
    f->targets = (pawl_render_desc){0};
    f->sink = NULL;
    f->outer_groups = f->groups;
    f->passes++;
}

static void pop_groups(struct frame *f, uint32_t down_to) {
    while (f->groups > down_to && !dare(4) && CALL(f, pawl_group_pop, HANDLE(frame, f))) f->groups--;
}

void end_pass(struct frame *f) {
    if (!f->type) return;
    pop_groups(f, f->outer_groups);
    if (f->canvas.query && !dare(4)) end_query(f);
    if (f->groups > f->outer_groups) expect("group.unbalanced");
    if (f->canvas.query) expect("occlusion.unbalanced");
    if (CALL(f, pawl_pass_end, PASS(f)) && f->type == RENDER_PASS) record_stores(f);
    if (!outcome.strayed) f->type = NO_PASS;
}

void op_end_pass(void) {
    struct frame *f = PICK(frame, frame, it, it->type);
    if (f) end_pass(f);
}

void make_idle(struct frame *f) {
    if (f->type && !dare(12)) end_pass(f);
}

static bool begin_pass(struct frame *f, enum pass_type type) {
    if (type == RENDER_PASS) return begin_render(f, ONE_OF(LAYOUT_COLOR, LAYOUT_COLOR, LAYOUT_DEPTH, LAYOUT_SAMPLES));
    make_idle(f);
    if (f->type) expect("frame.pass-open");
    const char *label = one_in(2) ? "label" : NULL;
    if (type == COPY_PASS ? !CALL(f, pawl_copy_begin, HANDLE(frame, f), label)
                          : !CALL(f, pawl_compute_begin, HANDLE(frame, f), label))
        return false;
    pass_began(f, type);
    return true;
}

static void call_in_wrong_pass(struct frame *f) {
    expect("pass.kind");
    if (f->type == COMPUTE_PASS) CALL(f, pawl_draw, PASS(f), 1u, 1u, 0u, 0u);
    else CALL(f, pawl_dispatch, PASS(f), 1u, 1u, 1u);
}

struct frame *some_pass(enum pass_type type) {
    SIDE_CHOICES;
    struct frame *f = PICK(frame, frame, it, it->type == type && it->status == PAWL_OK);
    if (!f || one_in(8)) f = some_frame();
    if (f && f->type && dare(24)) call_in_wrong_pass(f);
    return f && ((f->type == type && f->layout != LAYOUT_OTHER) || begin_pass(f, type)) ? f : NULL;
}

void op_group(void) {
    struct frame *f = some_frame();
    if (!f) return;
    const uint32_t way = below(3);
    if (way == 0) CALL(f, pawl_mark, HANDLE(frame, f), twist_pointer("mark"));
    if (way == 1 && f->groups < 8 && CALL(f, pawl_group_push, HANDLE(frame, f), twist_pointer("group"))) {
        f->groups++;
        f->timed_groups += f->type != RENDER_PASS;
    }
    if (way == 2 && allowed(f->groups > (f->type ? f->outer_groups : 0), "group.unbalanced") &&
        CALL(f, pawl_group_pop, HANDLE(frame, f)))
        f->groups--;
}

/* ---- Ends ---- */

static void frame_ended(struct frame *f) {
    if (f->pass) ended_handles[KIND_pass] = f->pass->id;
    ended(f);
}

static void try_submit(struct frame *f, uint64_t timeout) {
    make_idle(f);
    if (!f->type) pop_groups(f, 0);
    LIVE(buffer, buffer, b) {
        if (b->mapped && frame_uses(f, b) && !dare(2)) unmap_buffer(b);
    }
    bool uses_mapped = false;
    LIVE(buffer, buffer, b) uses_mapped |= b->mapped && frame_uses(f, b);
    if (uses_mapped) expect("buffer.mapped");
    if (f->type) expect("frame.pass-open");
    if (f->groups) expect("group.unbalanced");
    expect_remarks("device.lost", f->loss_is_news);
    pawl_fence fence = {0};
    if (timeout != PAWL_FOREVER && (world.finished < world.submitted || settings.threads)) tolerate(NULL);
    const bool submitted = timeout == PAWL_FOREVER ? CALL(f, pawl_frame_submit, HANDLE(frame, f), &fence)
                                                   : CALL(f, pawl_frame_try_submit, HANDLE(frame, f), timeout, &fence);
    REQUIRE(submitted == (fence.id != 0));
    if (outcome.strayed || outcome.status == PAWL_PENDING) return;
    if (submitted) {
        counts->submits++;
        world.submitted++;
        world.fence = fence;
        for (const struct effect *effect = f->effects; effect; effect = effect->next)
            if (effect->apply) effect->apply(effect);
    }
    settle_tickets(f, submitted);
    frame_ended(f);
}

void submit_frame(struct frame *f) { try_submit(f, PAWL_FOREVER); }

void op_submit_frame(void) {
    struct frame *f = PICK(frame, frame, it, true);
    if (f) try_submit(f, one_in(4) ? ONE_OF(0, 1000) : PAWL_FOREVER);
}

void frame_discarded(struct frame *f) {
    settle_tickets(f, false);
    frame_ended(f);
}

void op_discard_frame(void) {
    struct frame *f = PICK(frame, frame, it, true);
    if (f && CALL(NULL, pawl_frame_discard, HANDLE(frame, f))) frame_discarded(f);
}

static void wait_for_fence(uint64_t timeout) {
    if (!world.fence.id || (world.lost && settings.valid_only)) return;
    if (timeout != PAWL_FOREVER && world.finished < world.submitted) tolerate(NULL);
    expect_loss();
    if (!CALL(NULL, pawl_fence_wait, world.fence, timeout)) return;
    world.finished = world.submitted;
    LIVE(buffer, buffer, b) {
        if (b->host) compare_bytes(b->is.name, b->host, b->bytes, b->size);
    }
}

void wait_for_gpu(void) { wait_for_fence(PAWL_FOREVER); }
void op_wait_fence(void) { wait_for_fence(one_in(2) ? PAWL_FOREVER : ONE_OF(0, 1000)); }
