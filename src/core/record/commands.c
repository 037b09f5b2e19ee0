#include "core/record/commands.h"

pawl_status grow_cmds(const char *call, struct frame *f) {
    CHECK_MEMORY(call, f, vec_reserve(heap_of(f), &f->memory.cmds, 1));
    return PAWL_OK;
}
