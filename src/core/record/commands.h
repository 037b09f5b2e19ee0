/* Appending to a frame's commands. */
#ifndef PAWL_CORE_COMMANDS_H
#define PAWL_CORE_COMMANDS_H

#include "core/record/frame.h"

/* Hot paths fill in their entries where they lie. A struct that is built on the stack and then copied has to wait for
 * every earlier store, and those to staging are slow. The arrays have often left the cache since the last frame. */
static ALWAYS_INLINE void prefetch_ahead(const void *entry) { PREFETCH_WRITE((const void *)((uintptr_t)entry + 512)); }

static ALWAYS_INLINE bool has_cmd_room(const struct frame *f) {
    return LIKELY(f->memory.cmds.count < f->memory.cmds.capacity);
}

/* There is room. In a copy pass, the caller has closed the batch. */
static ALWAYS_INLINE struct cmd *next_cmd(struct frame *f, enum cmd_kind kind, uint32_t index) {
    struct cmd *cmd = &f->memory.cmds.items[f->memory.cmds.count++];
    prefetch_ahead(cmd);
    cmd->kind = kind;
    cmd->index = index;
    return cmd;
}

static ALWAYS_INLINE pawl_status reserve_cmd(const char *call, struct frame *f) {
    return has_cmd_room(f) ? PAWL_OK : grow_cmds(call, f);
}

static ALWAYS_INLINE pawl_status emit_range(const char *call, struct frame *f, enum cmd_kind kind, uint32_t index,
                                            struct backend_buffer *buffer, uint64_t offset, uint64_t size) {
    TRY(reserve_cmd(call, f));
    next_cmd(f, kind, index)->range = (struct buffer_range){buffer, offset, size};
    return PAWL_OK;
}

static inline pawl_status emit(const char *call, struct frame *f, struct cmd cmd) {
    TRY(reserve_cmd(call, f));
    *next_cmd(f, cmd.kind, cmd.index) = cmd;
    return PAWL_OK;
}

#endif
