#include "core/resource/stale.h"

#include <string.h>

static bool has_two_planes(const struct texture *root) {
    return formats[root->desc.format].aspects == (ASPECT_DEPTH | ASPECT_STENCIL);
}

static size_t stale_index(const struct texture *root, uint32_t aspect, uint32_t level, uint32_t layer) {
    const size_t plane = aspect == ASPECT_STENCIL && has_two_planes(root);
    return (plane * root->desc.levels + level) * layer_count(root) + layer;
}

bool mark_all_stale(struct texture *root) {
    const size_t count = (size_t)(has_two_planes(root) ? 2 : 1) * root->desc.levels * layer_count(root),
                 words = (count + 63) / 64;
    root->stale = words == 1 ? &root->few_stale : mem_alloc(&root->object.device->heap, words, sizeof *root->stale);
    if (!root->stale) return false;
    memset(root->stale, 0xff, words * sizeof *root->stale);
    root->stale_count = count;
    return true;
}

void mark_none_stale(struct texture *root) {
    memset(root->stale, 0, (root->stale_count + 63) / 64 * sizeof *root->stale);
    root->stale_count = 0;
}

uint32_t set_stale(struct texture *root, uint32_t aspects, uint32_t level, uint32_t layer, bool stale) {
    uint32_t were_stale = 0;
    for (uint32_t rest = aspects; rest; rest &= rest - 1) {
        const uint32_t aspect = 1u << lowest_bit(rest);
        const size_t index = stale_index(root, aspect, level, layer);
        const bool was = root->stale[index / 64] >> index % 64 & 1;
        if (was) were_stale |= aspect;
        if (was == stale) continue;
        root->stale[index / 64] ^= bit(index % 64);
        root->stale_count = stale ? root->stale_count + 1 : root->stale_count - 1;
    }
    return were_stale;
}
