/* Timings and occlusion. In a slot, the GPU's raw 64-bit queries come first; for timings the passes' labels follow,
 * written by the GPU too, so that a ring needs no memory beside its slots. */
#include "core/readback.h"

enum { LABEL_SIZE = sizeof(((pawl_timing *)NULL)->label) };

pawl_status pawl_occlusion_begin(pawl_pass pass, uint32_t *index) {
    RECORDING(f, pass, IN_RENDER);
    TRY(check_features(__func__, f, device_of(f), PAWL_FEATURE_OCCLUSION, "pass", f->pass_label));
    CHECK(__func__, f, !f->querying, OCCLUSION_UNBALANCED, "query %" PRIu32 " is still open in pass \"%s\".",
          f->occlusion_count - 1, pass_name(f));
    CHECK(__func__, f, f->occlusion_count < PAWL_MAX_QUERIES, LIMIT_PASSED,
          "the frame already has %d occlusion queries.", PAWL_MAX_QUERIES);
    if (index) *index = f->occlusion_count;
    f->querying = true;
    return emit(__func__, f, (struct cmd){.kind = CMD_BEGIN_OCCLUSION, .index = f->occlusion_count++});
}

pawl_status pawl_occlusion_end(pawl_pass pass) {
    RECORDING(f, pass, IN_RENDER);
    CHECK(__func__, f, f->querying, OCCLUSION_UNBALANCED, "no query is open in pass \"%s\".", pass_name(f));
    f->querying = false;
    return emit(__func__, f, (struct cmd){.kind = CMD_END_OCCLUSION, .index = f->occlusion_count - 1});
}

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

static void convert_timings(const struct device_caps *caps, const uint64_t *ticks, size_t count, char *out) {
    const char *labels = (const char *)(ticks + 2 * count);
    for (size_t i = 0; i < count; i++) {
        pawl_timing timing;
        memcpy(timing.label, labels + i * LABEL_SIZE, LABEL_SIZE);
        /* The counter wraps. A pass that overlaps the first can also start just before it, which counts as with it. */
        const uint64_t begin = (ticks[2 * i] - ticks[0]) & caps->tick_mask,
                       end = (ticks[2 * i + 1] - ticks[0]) & caps->tick_mask;
        timing.begin_ns = begin > caps->tick_mask / 2 ? 0 : (uint64_t)((double)begin * caps->tick_ns);
        timing.end_ns = end > caps->tick_mask / 2 ? 0 : (uint64_t)((double)end * caps->tick_ns);
        timing.end_ns = MAX(timing.end_ns, timing.begin_ns);
        memcpy(out + i * sizeof timing, &timing, sizeof timing);
    }
}

void convert_queries(const struct ticket *t, const void *raw, void *out) {
    const uint64_t *queries = raw;
    if (t->kind == RESULT_TIMINGS) {
        convert_timings(&t->object.device->caps, queries, (size_t)t->size / sizeof(pawl_timing), out);
        return;
    }
    for (size_t i = 0; i < t->size / sizeof(uint32_t); i++) {
        const uint32_t passed = queries[i] != 0;
        memcpy((char *)out + i * sizeof passed, &passed, sizeof passed);
    }
}
