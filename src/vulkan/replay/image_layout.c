#include "vulkan/replay/image_layout.h"

static bool is_whole(const struct backend_texture *t, struct subresources range) {
    return range.levels == t->levels && range.layers == t->layers;
}

static void transition(struct replay *r, const struct backend_texture *t, struct subresources range, VkImageLayout from,
                       VkImageLayout to) {
    VkImageMemoryBarrier2 barrier = vk_transition(t, from, to);
    if (!is_whole(t, range))
        barrier.subresourceRange =
            (VkImageSubresourceRange){formats[t->format].aspects, range.level, range.levels, range.layer,
                                      t->is_3d ? VK_REMAINING_ARRAY_LAYERS : range.layers};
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

VkImageLayout vk_half_read_only_layout(const struct targets *t) {
    if (t->depth_view->texture->layout_in[ROLE_SHADER] == VK_IMAGE_LAYOUT_GENERAL) return VK_IMAGE_LAYOUT_GENERAL;
    return t->depth.depth_read_only ? VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL
                                    : VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL;
}

void vk_move_half_read_only(struct replay *r, const struct targets *targets, bool entering) {
    if (!is_half_read_only(targets)) return;
    const struct backend_view *v = targets->depth_view;
    const VkImageLayout outside = v->texture->layout_in[ROLE_SHADER], inside = vk_half_read_only_layout(targets);
    if (inside == outside) return;
    /* Between general layouts, it orders every kind of access. */
    VkImageMemoryBarrier2 barrier = vk_transition(v->texture, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
    barrier.oldLayout = entering ? outside : inside;
    barrier.newLayout = entering ? inside : outside;
    barrier.subresourceRange =
        (VkImageSubresourceRange){formats[v->texture->format].aspects, v->level, 1, v->layer, v->layers};
    vk_add_transition(r, barrier);
    vk_barrier(r);
}

static VkImageLayout layout_for_use(const struct pass *pass, const struct use *use) {
    const bool is_half = use->access == ACCESS_DEPTH_WRITE && pass->kind == PASS_RENDER &&
                         is_half_read_only(pass->targets) && use->texture == pass->targets->depth_view->texture;
    return vk_layout_for(use->texture, is_half ? ACCESS_DEPTH_READ : use->access);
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
                           layout_for_use(pass, use));
    }
    /* A render pass has one barrier for all. */
    if (pass->kind != PASS_RENDER) vk_barrier(r);
}
