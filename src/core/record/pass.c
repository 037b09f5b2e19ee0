#include "core/record/pass.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"
#include "core/record/bind.h"
#include "core/record/conflicts.h"
#include "core/record/copy_batch.h"
#include "core/record/parts.h"
#include "core/record/uses.h"

#include <pawl/extend.h>

/* The open frame that the pass is or was part of. */
static struct frame *frame_around_pass(pawl_pass pass) {
    const struct device *d = owned_device(pass.id);
    return d && id_type(pass.id) == TYPE_PASS ? frame_around(d, pass.id) : NULL;
}

struct frame *frame_of_pass(pawl_pass pass) {
    struct frame *f = frame_around_pass(pass);
    return f && f->pass_id == pass.id ? f : NULL;
}

static bool is_for_this_thread(const struct frame *f) { return !f->thread || f->thread == this_thread.id; }

static void enter_pass(struct frame *f) {
    if (device_of(f)->shared) f->thread = this_thread.id;
    start_recording(f);
}

static struct frame *resume_recording(pawl_pass pass) {
    LOCKED(struct frame *, pass.id, resume_recording(pass));
    struct frame *f = frame_of_pass(pass);
    if (!f || !is_for_this_thread(f) || frame_verdict(f) != PAWL_OK) return NULL;
    enter_pass(f);
    return f;
}

struct frame *find_recording(pawl_pass pass) {
    stop_recording();
    return resume_recording(pass);
}

pawl_status explain_pass(const char *call, pawl_pass pass, uint32_t kinds) {
    LOCKED(pawl_status, pass.id ? pass.id : this_thread.failed_frame, explain_pass(call, pass, kinds));
    static const char *const names[] = {"a render pass", "a compute pass", "a copy pass", "a bundle"};
    struct frame *f = pass.id ? frame_around_pass(pass) : find_object(TYPE_FRAME, this_thread.failed_frame);
    if (!f || f->pass_id != pass.id || f->head.status != PAWL_OK) return BAD_HANDLE(call, f, NULL, PASS, pass);
    TRY(check_thread(call, f));
    return FAIL(call, f, PASS_KIND, "this call needs %s, but \"%s\" is %s.", names[lowest_bit(kinds)], pass_name(f),
                names[lowest_bit(f->head.role == FRAME_BUNDLE ? IN_BUNDLE : f->takes)]);
}

pawl_status open_pass(const char *call, struct frame *f, enum pass_kind kind, const char *label) {
    static const uint32_t takes[] = {[PASS_RENDER] = IN_RENDER, [PASS_COMPUTE] = IN_COMPUTE, [PASS_COPY] = IN_COPY};
    struct frame_memory *m = &f->memory;
    f->pass_label = NULL;
    if (label && *label) TRY(keep_text(call, f, label, &f->pass_label));
    struct recorded_pass *pass = begin_uses(f) ? vec_push(heap_of(f), &m->passes) : NULL;
    CHECK_MEMORY(call, f, pass);
    *pass = (struct recorded_pass){
        .pass = {.kind = kind, .timestamp = NO_TIMESTAMP, .end_timestamp = NO_TIMESTAMP, .label = f->pass_label},
        .first_cmd = m->cmds.count,
        .first_use = m->uses.count};

    f->takes = f->head.role == FRAME_BUNDLE && kind == PASS_RENDER ? IN_BUNDLE : takes[kind];
    f->groups_outside_pass = f->groups;
    f->targets = NULL;
    f->indices.buffer = NULL;
    f->index_count = 0;
    f->compares_on_clear = 0;
    f->written_aspects = 0;
    f->depth_written = f->writes_storage = false;
    m->slots.count = m->claims.count = f->target_claims = 0;
    unbind_pipeline(f);
    return PAWL_OK;
}

static bool draws(const struct cmd *cmds, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (cmds[i].kind >= CMD_DRAW && cmds[i].kind <= CMD_DRAW_INDEXED_INDIRECT) return true;
        if (cmds[i].kind == CMD_DRAW_BUNDLE && draws(cmds[i].bundle.cmds, 0, cmds[i].bundle.count)) return true;
    }
    return false;
}

/* When a pass discards a target without having drawn, NVIDIA's driver can fault the GPU. Storing changes no result: the
 * pass's uses still say that the target is stale. */
static void store_everything(struct targets *targets) {
    for (uint32_t i = 0; i < targets->color_count; i++) targets->colors[i].store = PAWL_STORE_KEEP;
    targets->depth.store = targets->depth.stencil_store = PAWL_STORE_KEEP;
}

pawl_status close_pass(const char *call, struct frame *f) {
    struct frame_memory *m = &f->memory;
    TRY(close_batch(call, f));
    if (UNLIKELY(f->head.last_part)) TRY(close_parts(call, f));
    if (f->writes_storage && f->takes & IN_DRAWS)
        TRY(check_claims(call, f, m->claims.items + f->target_claims, m->claims.count - f->target_claims, true));
    struct recorded_pass *pass = &m->passes.items[m->passes.count - 1];
    if (f->targets && f->head.role != FRAME_PART && !draws(m->cmds.items, pass->first_cmd, m->cmds.count))
        store_everything(f->targets);
    pass->pass.targets = f->targets;
    pass->pass.cmd_count = m->cmds.count - pass->first_cmd;
    pass->pass.use_count = m->uses.count - pass->first_use;
    f->takes = 0;
    return PAWL_OK;
}

pawl_status count_pass(const char *call, struct frame *f) {
    CHECK(call, f, f->pass_count < PAWL_MAX_PASSES, LIMIT_PASSED, "the frame already has %d passes.", PAWL_MAX_PASSES);
    f->pass_count++;
    f->memory.passes.items[f->memory.passes.count - 1].counts = true;
    return PAWL_OK;
}

pawl_pass name_pass(struct frame *f) {
    PUBLISH(f->head.object.generation, f->head.object.generation + 1);
    f->pass_id = retype(object_latest_id(&f->head.object), TYPE_PASS);
    PUBLISH(f->head.live_pass, f->pass_id);
    return (pawl_pass){f->pass_id};
}

void unname_pass(struct frame *f) {
    end_live_pass(f);
    f->pass_id = f->thread = 0;
}

pawl_pass publish_pass(const char *call, struct frame *f, pawl_status opened) {
    if (opened != PAWL_OK || count_pass(call, f) != PAWL_OK) {
        if (!this_thread.in_handler) this_thread.failed_frame = f ? f->head.object.id : 0;
        return (pawl_pass){0};
    }
    enter_pass(f);
    return name_pass(f);
}

static pawl_pass begin_plain_pass(const char *call, pawl_frame frame, enum pass_kind kind, const char *label) {
    stop_recording();
    LOCKED(pawl_pass, frame.id, begin_plain_pass(call, frame, kind, label));
    struct frame *f = NULL;
    pawl_status status = find_idle_frame(call, frame, &f);
    if (status == PAWL_OK) status = open_pass(call, f, kind, label);
    return publish_pass(call, f, status);
}

pawl_pass pawl_compute_begin(pawl_frame frame, const char *label) {
    return begin_plain_pass(__func__, frame, PASS_COMPUTE, label);
}
pawl_pass pawl_copy_begin(pawl_frame frame, const char *label) {
    return begin_plain_pass(__func__, frame, PASS_COPY, label);
}

static pawl_status end_public_pass(const char *call, struct frame *f) {
    TRY(frame_verdict(f));
    CHECK(call, f, f->groups == f->groups_outside_pass, GROUP_UNBALANCED,
          "pass \"%s\" ends with %" PRIu32 " of its groups open.", pass_name(f), f->groups - f->groups_outside_pass);
    CHECK(call, f, !f->querying, OCCLUSION_UNBALANCED, "pass \"%s\" ends with query %" PRIu32 " open.", pass_name(f),
          f->open_query);
    return close_pass(call, f);
}

static ALWAYS_INLINE pawl_status end_own_pass(const char *call, struct frame *f) {
    const pawl_status status = end_public_pass(call, f);
    if (this_thread.pinned == f) stop_recording(); /* before another thread can take the frame */
    unname_pass(f);
    if (f->head.role != FRAME_PUBLIC) object_destroy_handle(&f->head.object);
    return status;
}

static NOINLINE pawl_status end_pass(const char *call, pawl_pass pass) {
    LOCKED(pawl_status, pass.id, end_pass(call, pass));
    struct frame *f = frame_of_pass(pass);
    return f && is_for_this_thread(f) ? end_own_pass(call, f) : explain_pass(call, pass, IN_ANY);
}

pawl_status pawl_pass_end(pawl_pass pass) {
    struct frame *f = last_recording(pass);
    if (f) (void)close_batch(__func__, f); /* the slow part, which needs no lock; a failure spoils the frame */
    const pawl_status status = f && !this_thread.pinned ? end_own_pass(__func__, f) : end_pass(__func__, pass);
    stop_recording(); /* the frame may have been discarded meanwhile */
    return status;
}

static pawl_status detach_pass(const char *call, pawl_pass pass) {
    LOCKED(pawl_status, pass.id, detach_pass(call, pass));
    struct frame *f = frame_of_pass(pass);
    if (!f || !is_for_this_thread(f)) return explain_pass(call, pass, IN_ANY);
    if (this_thread.pinned == f) stop_recording(); /* before another thread can take the frame */
    f->thread = 0;
    return PAWL_OK;
}

pawl_status pawl_pass_detach(pawl_pass pass) {
    const pawl_status status = detach_pass(__func__, pass);
    stop_recording(); /* the frame may have been discarded meanwhile */
    return status;
}

pawl_pass_info pawl_pass_describe(pawl_pass pass) {
    LOCKED(pawl_pass_info, pass.id, pawl_pass_describe(pass));
    const struct frame *f = frame_of_pass(pass);
    if (!f) {
        (void)explain_pass(__func__, pass, IN_ANY);
        return (pawl_pass_info){0};
    }
    const struct targets *t = f->targets;
    const pawl_device device = borrowed_device(device_of(f));
    if (!t) return (pawl_pass_info){.device = device};
    return (pawl_pass_info){.layout = t->layout,
                            .width = t->width,
                            .height = t->height,
                            .depth_read_only = t->depth.depth_read_only,
                            .device = device,
                            .stencil_read_only = t->depth.stencil_read_only};
}

pawl_frame pawl_pass_frame(pawl_pass pass) {
    LOCKED(pawl_frame, pass.id, pawl_pass_frame(pass));
    const struct frame *f = frame_of_pass(pass);
    if (f && f->head.role != FRAME_BUNDLE) return (pawl_frame){f->head.object.id};
    (void)explain_pass(__func__, pass, IN_ANY & ~IN_BUNDLE);
    return (pawl_frame){0};
}
