/* Parts of a render pass, which one thread fills by turns. */
#include "stress/model.h"

enum { MAX_PARTS = 3 };

static void split(struct frame *f);

/* An error in one spoils them all. */
static void work_on(struct frame *part, struct frame *f) {
    SIDE_CHOICES;
    part->status = f->status;
    if (one_in(12)) split(part);
    else if (one_in(4)) move_viewport(part);
    else draw_some(part);
    f->status = part->status;
}

static void end_part(struct frame *part, struct frame *f) {
    part->status = f->status;
    while (!CALL(part, pawl_pass_end, PASS(part)) && outcome.strayed) continue;
    f->status = part->status;
}

/* The last of `pieces` is the pass itself, from the split on. */
static void split(struct frame *f) {
    const uint32_t count = below(MAX_PARTS + 1);
    pawl_pass handles[MAX_PARTS];
    if (!allowed(!f->canvas.query, "occlusion.unbalanced") ||
        !CALL(f, pawl_pass_split, PASS(f), twist_count(count, "limit.passed"), &handles[0]))
        return;
    f->bound.recipe = NULL;
    struct frame pieces[MAX_PARTS + 1];
    for (uint32_t i = 0; i <= count; i++) {
        pieces[i] = *f;
        pieces[i].effects = NULL;
        if (i == count) break;
        pieces[i].pass = born(KIND_pass, sizeof *f->pass, handles[i].id);
        pieces[i].bound = (struct bindings){0};
    }
    for (uint32_t left = repeats(between(1, 5)); left; left--) work_on(&pieces[below(count + 1)], f);
    for (uint32_t i = 0, first = below(MAX_PARTS); i < count; i++) end_part(&pieces[(first + i) % count], f);
    for (uint32_t i = 0; i <= count; i++)
        for (const struct effect *e = pieces[i].effects; e; e = e->next) record(f, *e);
    f->bound = pieces[count].bound;
    f->canvas = pieces[count].canvas;
}

void op_split_pass(void) {
    struct frame *f = some_pass(RENDER_PASS);
    if (f) split(f);
}
