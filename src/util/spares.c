#include "util/spares.h"

#define LARGEST_SPARE (256 * KIB)
#define LEAST_COST (4 * KIB) /* what a driver spends on even the smallest */
#define ALL_SPARES (64 * MIB)

static uint32_t shelf_number(struct spare_key key) {
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((key.words[0] * golden + key.words[1]) * golden >> 58);
}

static bool holds(const struct shelf *shelf, struct spare_key key) {
    return shelf->items.count && shelf->key.words[0] == key.words[0] && shelf->key.words[1] == key.words[1];
}

void *spares_take(struct spares *spares, struct spare_key key) {
    struct shelf *shelf = &spares->shelves[shelf_number(key)];
    if (!holds(shelf, key)) return NULL;
    spares->bytes -= shelf->bytes_each;
    return shelf->items.items[--shelf->items.count];
}

bool spares_keep(const pawl_allocator *heap, struct spares *spares, struct spare_key key, void *item, uint64_t bytes,
                 uint64_t time) {
    const uint32_t number = shelf_number(key);
    struct shelf *shelf = &spares->shelves[number];
    const uint64_t cost = MAX(bytes, LEAST_COST);
    if (bytes > LARGEST_SPARE || (shelf->items.count && !holds(shelf, key)) || spares->bytes + cost > ALL_SPARES ||
        !vec_reserve(heap, &shelf->items, 1))
        return false;
    shelf->items.items[shelf->items.count++] = item;
    shelf->key = key;
    shelf->bytes_each = cost;
    shelf->time = time;
    spares->bytes += cost;
    spares->stocked |= bit(number);
    return true;
}

void spares_drop(const pawl_allocator *heap, struct spares *spares, uint64_t time, spare_release *release,
                 void *context) {
    for (uint64_t rest = spares->stocked; rest; rest &= rest - 1) {
        struct shelf *shelf = &spares->shelves[lowest_bit(rest)];
        if (shelf->time >= time) continue;
        VEC_EACH(item, shelf->items) release(context, shelf->key, *item);
        spares->bytes -= shelf->items.count * shelf->bytes_each;
        spares->stocked &= ~bit(lowest_bit(rest));
        vec_free(heap, &shelf->items);
    }
}
