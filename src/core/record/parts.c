#include "core/record/parts.h"

#include "core/base/lock.h"
#include "core/base/recorders.h"
#include "core/record/bind.h"
#include "core/record/commands.h"
#include "core/record/conflicts.h"
#include "core/record/dynamic_state.h"
#include "core/record/pass.h"

#include <string.h>

/* It takes copies of what it needs, since it may outlast a frame that is discarded. */
static pawl_status open_part(const char *call, struct frame *f, pawl_pass *handle) {
    struct frame *part = NULL;
    TRY(object_create(call, f, device_of(f), TYPE_FRAME, NULL, &part));
    part->head.role = FRAME_PART;
    part->head.parent = f;
    part->head.earlier_part = f->head.last_part;
    f->head.last_part = part;
    part->parent_pass = f->memory.passes.count - 1;
    part->parent_cmd = f->memory.cmds.count;
    TRY(emit(call, f, (struct cmd){.kind = CMD_DRAW_BUNDLE}));

    TRY(open_pass(call, part, PASS_RENDER, f->pass_label));
    part->targets = keep_in_frame(part, f->targets, sizeof *f->targets);
    CHECK_MEMORY(call, f, part->targets && append_claims(part, f->memory.claims.items, f->target_claims));
    part->target_claims = f->target_claims;
    part->zero_is_meant = f->zero_is_meant;
    part->depth_written = f->depth_written;
    f->depth_written = true; /* for all that comes later, since this part may write it */
    TRY(copy_dynamic_state(call, part, f));

    object_hold(&part->head.object);
    object_publish(part, PAWL_OK);
    *handle = name_pass(part);
    return PAWL_OK;
}

static pawl_status split_pass(const char *call, struct frame *f, uint32_t count, pawl_pass *parts) {
    LOCKED(pawl_status, device_of(f)->id, split_pass(call, f, count, parts));
    TRY(frame_verdict(f));
    CHECK(call, f, f->pass_id, HANDLE_ENDED, "the pass has ended.");
    for (uint32_t i = 0; i < count; i++) TRY(open_part(call, f, &parts[i]));
    unbind_pipeline(f);
    return copy_dynamic_state(call, f, f);
}

pawl_status pawl_pass_split(pawl_pass pass, uint32_t count, pawl_pass *parts) {
    if (parts && count <= PAWL_MAX_PARTS) memset(parts, 0, count * sizeof *parts);
    RECORDING(f, pass, IN_RENDER);
    if (count) CHECK_POINTER(__func__, f, parts);
    CHECK(__func__, f, count <= PAWL_MAX_PARTS, LIMIT_PASSED, "`count` is %" PRIu32 ", and may be at most %d.", count,
          PAWL_MAX_PARTS);
    CHECK(__func__, f, !f->querying, OCCLUSION_UNBALANCED, "query %" PRIu32 " is still open in pass \"%s\".",
          f->open_query, pass_name(f));
    return split_pass(__func__, f, count, parts);
}

static bool is_of_open_pass(const struct frame *part, const struct frame *f) {
    return part && part->parent_pass == f->memory.passes.count - 1;
}

pawl_status close_parts(const char *call, struct frame *f) {
    struct frame *const last = f->head.last_part;
    for (const struct frame *part = last; is_of_open_pass(part, f); part = part->head.earlier_part) {
        CHECK(call, f, !has_handle(&part->head.object), PASS_PART_OPEN, "a part of pass \"%s\" is still open.",
              pass_name(f));
        struct cmd *cmd = &f->memory.cmds.items[part->parent_cmd];
        cmd->bundle.cmds = part->memory.cmds.items;
        cmd->bundle.count = part->memory.cmds.count;
        f->writes_storage |= part->writes_storage;
    }
    /* A part of a part passes its claims up even if it writes nothing, since another may. */
    if (!f->writes_storage && f->head.role != FRAME_PART) return PAWL_OK;
    for (const struct frame *part = last; is_of_open_pass(part, f); part = part->head.earlier_part)
        CHECK_MEMORY(call, f,
                     append_claims(f, part->memory.claims.items + part->target_claims,
                                   part->memory.claims.count - part->target_claims));
    return PAWL_OK;
}

/* A pass's uses lie together, so they move to the end of the array, where there is room for more. */
static pawl_status join_part(const char *call, struct frame *f, struct frame *part) {
    TRY(join_parts(call, part));
    struct frame_memory *m = &f->memory;
    struct recorded_pass *pass = &m->passes.items[part->parent_pass];
    const struct recorded_pass *added = part->memory.passes.items;
    const size_t own = pass->pass.use_count, more = added->pass.use_count;
    const bool moves = pass->first_use + own != m->uses.count;
    CHECK_MEMORY(call, f, vec_reserve(heap_of(f), &m->uses, (moves ? own : 0) + more));
    note_unheld_uses(f);
    if (moves) {
        for (size_t i = 0; i < own; i++) m->uses.items[m->uses.count++] = m->uses.items[pass->first_use + i];
        pass->first_use = m->uses.count - own;
    }
    if (more)
        memcpy(m->uses.items + m->uses.count, part->memory.uses.items + added->first_use, more * sizeof *m->uses.items);
    m->uses.count += more;
    pass->pass.use_count += more;
    f->has_run_shaders |= part->has_run_shaders;
    part->is_joined = true;
    return PAWL_OK;
}

pawl_status join_parts(const char *call, struct frame *f) {
    for (struct frame *part = f->head.last_part; part && !part->is_joined; part = part->head.earlier_part)
        TRY(join_part(call, f, part));
    return PAWL_OK;
}
