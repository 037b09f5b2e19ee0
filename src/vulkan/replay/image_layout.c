#include "vulkan/replay/image_layout.h"

static bool is_whole(const struct backend_texture *t, struct subresources range) {
    return range.levels == t->levels && range.layers == t->layers;
}

static void transition(struct replay *r, const struct backend_texture *t, struct subresources range, VkImageLayout from,
                       VkImageLayout to) {
    VkImageMemoryBarrier2 barrier = vk_transition(t, from, to);
    if (!is_whole(t, range))
        barrier.subresourceRange =
            (VkImageSubresourceRange){formats[t->format].aspects, range.level, range.levels, range.layer, range.layers};
    vk_add_transition(r, barrier);
}

/* One transition for each run of layers that were alike. */
static void move_level(struct replay *r, struct backend_texture *t, struct subresources range, VkImageLayout layout) {
    uint8_t *layouts = t->layouts + (size_t)range.level * t->layers;
    for (uint32_t first = range.layer, end = first + range.layers, next; first < end; first = next) {
        for (next = first + 1; next < end && layouts[next] == layouts[first];) next++;
        if (layouts[first] != layout)
            transition(r, t, (struct subresources){range.level, 1, first, next - first}, layouts[first], layout);
    }
    memset(layouts + range.layer, (int)layout, range.layers);
}

void vk_move_subresources(struct replay *r, struct backend_texture *t, struct subresources range,
                          VkImageLayout layout) {
    if (t->layout != MIXED_LAYOUTS && is_whole(t, range)) {
        transition(r, t, range, t->layout, layout);
        t->history = (struct history){0}; /* the transition orders all of it */
    } else {
        if (t->layout != MIXED_LAYOUTS) memset(t->layouts, t->layout, (size_t)t->levels * t->layers);
        for (uint32_t level = range.level; level < range.level + range.levels; level++)
            move_level(r, t, (struct subresources){level, 1, range.layer, range.layers}, layout);
    }
    t->layout = is_whole(t, range) ? (uint8_t)layout : MIXED_LAYOUTS;
}

void vk_need_transfer_layout(struct replay *r, const struct transfer *transfer, VkImageLayout layout) {
    struct backend_texture *t = transfer->texture;
    for (uint32_t i = 0; i < transfer->count && t->layout != layout; i++)
        vk_move_subresources(r, t, vk_under(t, &transfer->placements[i].box), layout);
}

/* Copies may need one subresource in two layouts. Their first use of a texture that comes from another kind of pass is
 * moved ahead of them all, so that a write to each of many textures does not take a barrier each. */
static bool awaits_copies(const struct backend_texture *t) {
    return t->layout != MIXED_LAYOUTS && t->layout != t->layout_in[ROLE_COPY_READ] &&
           t->layout != t->layout_in[ROLE_COPY_WRITE];
}

void vk_need_pass_layouts(struct replay *r, const struct pass *pass) {
    const bool copies = pass->kind == PASS_COPY && !pass->raw;
    if (copies && !pass->cmd_count) return;
    for (const struct use *use = pass->uses; use != pass->uses + pass->use_count; use++) {
        if (!use->is_texture || !use->access || (copies && !awaits_copies(use->texture))) continue;
        struct backend_texture *t = use->texture;
        if (pass->raw) vk_need_layout(r, t, vk_whole(t), VK_IMAGE_LAYOUT_GENERAL);
        else
            vk_need_layout(r, t, (struct subresources){use->level, use->levels, use->layer, use->layers},
                           vk_layout_for(t, use->access));
    }
    /* A render pass has one barrier for all. */
    if (pass->kind != PASS_RENDER) vk_barrier(r);
}
