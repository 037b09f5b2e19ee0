/* Small buffers that the program has destroyed, kept for the next of their size and usage: WebGPU takes far longer to
 * make one. The core zeroes a buffer before it is read, and its bind groups stay good. */
#include "webgpu/device.h"

#define MAX_SPARE_BYTES (64 * MIB)
#define LARGEST_SPARE (16 * KIB)
#define LEAST_COST KIB /* of a buffer of any size, in WebGPU's own records */
enum { SWEEP_PERIOD = 128 /* submissions */ };

uint64_t spares_kind(const struct backend_device *d, const struct buffer_info *info) {
    const bool kept = info->memory == MEMORY_DEVICE && info->size <= LARGEST_SPARE;
    return kept && d->fast_paths != PAWL_FAST_PATHS_OFF ? info->usage << 32 | info->size : 0;
}

static struct backend_buffer **list_of(struct spares *spares, uint64_t kind) {
    return &spares->lists[kind * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SPARE_LIST_BITS)];
}

static uint64_t cost_of(const struct backend_buffer *b) { return MAX(b->size, LEAST_COST); }

static struct backend_buffer *pop(struct spares *spares, struct backend_buffer **list) {
    struct backend_buffer *b = *list;
    *list = b->next_spare;
    spares->bytes -= cost_of(b);
    return b;
}

struct backend_buffer *spares_take(struct backend_device *d, uint64_t kind) {
    struct backend_buffer **list = list_of(&d->spares, kind);
    return kind && *list && (*list)->kind == kind ? pop(&d->spares, list) : NULL;
}

/* A list holds one kind at a time, so that nothing is searched. */
bool spares_keep(struct backend_device *d, struct backend_buffer *b) {
    struct backend_buffer **list = list_of(&d->spares, b->kind);
    if (!b->kind || (*list && (*list)->kind != b->kind) || d->spares.bytes + cost_of(b) > MAX_SPARE_BYTES) return false;
    b->spare_since = d->submitted;
    b->next_spare = *list;
    *list = b;
    d->spares.bytes += cost_of(b);
    return true;
}

static void drop(struct backend_device *d, uint64_t kept_before) {
    for (size_t i = 0; d->spares.bytes && i < COUNT(d->spares.lists); i++) {
        struct backend_buffer **link = &d->spares.lists[i];
        while (*link && (*link)->spare_since >= kept_before) link = &(*link)->next_spare;
        while (*link) web_buffer_free(d, pop(&d->spares, link));
    }
}

void spares_age(struct backend_device *d) {
    if (d->submitted % SWEEP_PERIOD == 0) drop(d, d->submitted - SWEEP_PERIOD);
}

void spares_clear(struct backend_device *d) { drop(d, UINT64_MAX); }
