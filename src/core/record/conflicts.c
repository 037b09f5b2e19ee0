#include "core/record/conflicts.h"

static COLD pawl_status report_conflict(const char *call, struct frame *f, const struct claim *a, const struct claim *b,
                                        uint32_t level) {
    static const char *const ways[] = {"as vertices",
                                       "as indices",
                                       "as indirect arguments",
                                       "as uniforms",
                                       "by sampling",
                                       "as storage that is read",
                                       "as storage that is written",
                                       "as a colour target",
                                       "as a read-only depth target",
                                       "as a depth target"};
    const char *first = ways[lowest_bit(a->access)], *second = ways[lowest_bit(b->access)];
    CHECK(call, f, a->object->type == TYPE_TEXTURE, PASS_CONFLICT,
          "pass \"%s\" uses byte %" PRIu64 " of buffer \"%s\" both %s and %s.", pass_name(f), b->begin,
          label_of(a->object), first, second);
    const struct claim *read = a->access & ACCESS_WRITES ? b : a, *written = read == a ? b : a;
    const bool reads_more =
        !has_all(written->levels, read->levels) || read->begin < written->begin || read->end > written->end;
    const char *way_out = reads_more
                              ? " To read only its other levels or layers, bind a view of them from pawl_texture_view."
                          : written->access == ACCESS_DEPTH_WRITE && read->access == ACCESS_SAMPLED
                              ? " To sample the depth target, set `read_only` in the pass's `depth`."
                              : "";
    return FAIL(call, f, PASS_CONFLICT,
                "pass \"%s\" uses level %" PRIu32 ", layer %" PRIu64 " of texture \"%s\" both %s and %s.%s",
                pass_name(f), level % MAX_LEVELS, b->begin, label_of(a->object), first, second, way_out);
}

bool append_claims(struct frame *f, const struct claim *claims, size_t count) {
    if (!vec_reserve(heap_of(f), &f->memory.claims, count)) return false;
    for (size_t i = 0; i < count; i++) f->memory.claims.items[f->memory.claims.count++] = claims[i];
    return true;
}

static bool reaches(const struct claim *earlier, const struct claim *claim) {
    return earlier && earlier->end > claim->begin;
}

/* `order` lists the claims on one object, by where they begin. */
static pawl_status sweep_claims(const char *call, struct frame *f, const struct claim *claims,
                                const struct keyed *order, size_t count, bool writes_may_share) {
    /* For each level, the read and the write that reach furthest so far. */
    const struct claim *furthest[2 * MAX_LEVELS][2] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct claim *claim = &claims[order[i].index];
        const bool writes = claim->access & ACCESS_WRITES;
        for (uint32_t rest = claim->begin < claim->end ? claim->levels : 0; rest; rest &= rest - 1) {
            const uint32_t level = lowest_bit(rest);
            const struct claim **so_far = furthest[level];
            if (reaches(so_far[!writes], claim)) return report_conflict(call, f, so_far[!writes], claim, level);
            if (writes && !writes_may_share && reaches(so_far[1], claim))
                return report_conflict(call, f, so_far[1], claim, level);
            if (!so_far[writes] || so_far[writes]->end < claim->end) so_far[writes] = claim;
        }
    }
    return PAWL_OK;
}

/* As most dispatches' are, which then need no sorting. */
static bool are_few_and_apart(const struct claim *claims, size_t count) {
    enum { FEW = 8 };
    if (count > FEW) return false;
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (claims[i].object == claims[j].object) return false;
    return true;
}

pawl_status check_claims(const char *call, struct frame *f, const struct claim *claims, size_t count,
                         bool writes_may_share) {
    if (are_few_and_apart(claims, count)) return PAWL_OK;
    struct keyed *order = room_to_sort(f, count);
    CHECK_MEMORY(call, f, order);
    for (size_t i = 0; i < count; i++) order[i] = (struct keyed){position_key(claims[i].object, claims[i].begin), i};
    sort_keyed(order, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && claims[order[end].index].object == claims[order[first].index].object) end++;
        if (end - first > 1) TRY(sweep_claims(call, f, claims, order + first, end - first, writes_may_share));
    }
    return PAWL_OK;
}
