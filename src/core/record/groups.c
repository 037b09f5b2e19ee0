/* Debug groups and marks. */
#include "core/base/lock.h"
#include "core/record/commands.h"
#include "core/record/copy_batch.h"
#include "core/record/pass.h"

#include <pawl/frame.h>

static pawl_status record_marker(const char *call, struct frame *f, enum cmd_kind kind, const char *text) {
    if (device_of(f)->caps.ignores_markers) return PAWL_OK;
    struct cmd cmd = {.kind = kind};
    if (text) TRY(keep_text(call, f, text, &cmd.text));
    if (f->takes) {
        TRY(close_batch(call, f));
        return emit(call, f, cmd);
    }
    TRY(open_pass(call, f, PASS_MARKERS, NULL));
    TRY(emit(call, f, cmd));
    return close_pass(call, f);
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
