/* Debug groups and marks. */
#include "core/record/groups.h"

#include "core/base/lock.h"
#include "core/record/commands.h"
#include "core/record/copy_batch.h"
#include "core/record/pass.h"

#include <pawl/frame.h>
#include <string.h>

static pawl_status note_border(const char *call, struct frame *f, const char *name) {
    const struct group_border *open = f->open_group;
    const struct group_border border = {
        f->last_border,      open, name, name ? f->group_count : open->group, f->memory.passes.count - 1,
        f->memory.cmds.count};
    const struct group_border *kept = keep_in_frame(f, &border, sizeof border);
    CHECK_MEMORY(call, f, kept);
    f->last_border = kept;
    f->open_group = name ? kept : open->outer;
    f->group_count += name != NULL;
    return PAWL_OK;
}

static pawl_status record_marker(const char *call, struct frame *f, enum cmd_kind kind, const char *text) {
    const struct device *d = device_of(f);
    /* WebGPU has no timestamps among draws, and on a tiling GPU they would mean nothing. */
    const bool is_timed = kind != CMD_MARK && !(f->takes & IN_DRAWS) && d->adapter.is.features & PAWL_FEATURE_TIMINGS;
    if (d->caps.ignores_markers && !is_timed) return PAWL_OK;
    struct cmd cmd = {.kind = kind};
    if (text) TRY(keep_text(call, f, text, &cmd.text));
    const bool is_between_passes = !f->takes;
    TRY(is_between_passes ? open_pass(call, f, PASS_MARKERS, NULL) : close_batch(call, f));
    if (is_timed) TRY(note_border(call, f, cmd.text));
    if (!d->caps.ignores_markers) TRY(emit(call, f, cmd));
    return is_between_passes ? close_pass(call, f) : PAWL_OK;
}

pawl_status insert_group_timestamps(const char *call, struct frame *f, uint32_t first_query) {
    struct frame_memory *m = &f->memory;
    size_t left = 2 * (size_t)f->group_count, end = m->cmds.count;
    if (!left) return PAWL_OK;
    CHECK_MEMORY(call, f, vec_reserve(heap_of(f), &m->cmds, left));
    m->cmds.count += left;
    for (const struct group_border *border = f->last_border; border; border = border->earlier) {
        struct cmd *at = m->cmds.items + border->cmd;
        memmove(at + left, at, (end - border->cmd) * sizeof *at);
        at[--left] = (struct cmd){.kind = CMD_TIMESTAMP, .index = first_query + 2 * border->group + !border->name};
        m->passes.items[border->pass].pass.cmd_count++;
        end = border->cmd;
    }
    for (struct recorded_pass *pass = m->passes.items + 1; pass < m->passes.items + m->passes.count; pass++)
        pass->first_cmd = pass[-1].first_cmd + pass[-1].pass.cmd_count;
    return PAWL_OK;
}

pawl_status pawl_group_push(pawl_frame frame, const char *name) {
    LOCKED(pawl_status, frame.id, pawl_group_push(frame, name));
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK_POINTER(__func__, f, name);
    CHECK(__func__, f, f->groups < PAWL_MAX_GROUP_DEPTH, LIMIT_PASSED, "group \"%s\" would open inside %d others.",
          name, PAWL_MAX_GROUP_DEPTH);
    TRY(record_marker(__func__, f, CMD_PUSH_GROUP, name));
    f->groups++;
    return PAWL_OK;
}

pawl_status pawl_group_pop(pawl_frame frame) {
    LOCKED(pawl_status, frame.id, pawl_group_pop(frame));
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK(__func__, f, f->groups, GROUP_UNBALANCED, "no group is open.");
    CHECK(__func__, f, !f->takes || f->groups > f->groups_outside_pass, GROUP_UNBALANCED,
          "the innermost group was opened outside pass \"%s\".", pass_name(f));
    TRY(record_marker(__func__, f, CMD_POP_GROUP, NULL));
    f->groups--;
    return PAWL_OK;
}

pawl_status pawl_mark(pawl_frame frame, const char *text) {
    LOCKED(pawl_status, frame.id, pawl_mark(frame, text));
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK_POINTER(__func__, f, text);
    return record_marker(__func__, f, CMD_MARK, text);
}
