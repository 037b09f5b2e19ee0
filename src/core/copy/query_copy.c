#include "core/copy/query_copy.h"

#include "core/copy/buffer_copy.h"
#include "core/record/commands.h"
#include "core/record/pass.h"

#include <string.h>

static pawl_status number_timestamps(const char *call, struct frame *f) {
    CHECK(call, f, f->pass_count <= PAWL_MAX_QUERIES, LIMIT_PASSED,
          "the frame has %" PRIu32 " passes, and one that is timed may have %d.", f->pass_count, PAWL_MAX_QUERIES);
    int32_t next = 0;
    struct pass *last = NULL;
    VEC_EACH(pass, f->memory.passes) {
        if (pass->counts) pass->pass.timestamp = 2 * next++;
        else if (pass->continues && last) last->end_timestamp = NO_TIMESTAMP;
        else continue;
        last = &pass->pass;
        last->end_timestamp = 2 * next - 1;
    }
    return PAWL_OK;
}

static pawl_status write_labels(const char *call, struct frame *f, struct buffer *slot, uint64_t offset) {
    for (size_t i = 0; i < f->memory.passes.count; i++) {
        const struct recorded_pass *pass = &f->memory.passes.items[i];
        if (!pass->counts) continue;
        char label[LABEL_SIZE] = {0};
        if (pass->pass.label) memcpy(label, pass->pass.label, text_cut(pass->pass.label, LABEL_SIZE - 1));
        TRY(record_write(call, f, slot, offset, label, LABEL_SIZE));
        offset += LABEL_SIZE;
    }
    return PAWL_OK;
}

static pawl_status resolve_into(const char *call, struct frame *f, struct ticket *t, uint32_t *query_counts) {
    const bool timings = t->kind == RESULT_TIMINGS;
    const enum query_kind kind = timings ? QUERY_TIMESTAMP : QUERY_OCCLUSION;
    if (timings && !query_counts[kind]) {
        TRY(number_timestamps(call, f));
        query_counts[kind] = 2 * f->pass_count;
    }
    const uint64_t raw_size = query_counts[kind] * sizeof(uint64_t);
    const uint64_t room = timings ? f->pass_count * sizeof(pawl_timing) : raw_size;
    if (!t->slot) TRY(create_slot(call, f, device_of(f), NULL, room, &t->slot));
    TRY(check_slot_size(call, f, t, room));
    t->size = timings ? room : f->occlusion_count * sizeof(uint32_t);
    if (raw_size == 0) return PAWL_OK;

    TRY(open_pass(call, f, PASS_COPY, NULL));
    TRY(use_in_copy(call, f, t->slot, ACCESS_COPY_WRITE, false));
    TRY(emit(call, f,
             (struct cmd){.kind = CMD_RESOLVE_QUERIES, .index = kind, .range = {t->slot->native, 0, raw_size}}));
    if (timings) TRY(write_labels(call, f, t->slot, raw_size));
    return close_pass(call, f);
}

pawl_status resolve_queries(const char *call, struct frame *f, uint32_t *query_counts) {
    query_counts[QUERY_OCCLUSION] = f->occlusion_count;
    VEC_EACH(t, f->memory.tickets) {
        if (has_handle(&(*t)->object) && (*t)->kind != RESULT_BYTES) TRY(resolve_into(call, f, *t, query_counts));
    }
    return PAWL_OK;
}
