#include "vulkan/pass/transfer.h"

#include "vulkan/device/convert.h"
#include "vulkan/replay/image_layout.h"

static VkImageSubresourceLayers layers_of(const struct backend_texture *t, const struct box *box, uint32_t aspects) {
    const struct subresources range = vk_under(t, box);
    return (VkImageSubresourceLayers){aspects, range.level, range.layer, range.layers};
}

static VkOffset3D origin_of(const struct backend_texture *t, const struct box *box) {
    return (VkOffset3D){(int32_t)box->x, (int32_t)box->y, t->is_3d ? (int32_t)box->z : 0};
}

/* ---- Between a buffer and a texture ---- */

struct texel_copy {
    const struct transfer *transfer;
    bool to_texture;
    VkImageLayout layout;
    const struct format *format;
    uint32_t block_bytes, alignment; /* of a texel or block, and of a region's offset */
    uint32_t count;
    VkBufferImageCopy regions[64];
};

static uint32_t rows_of(const struct texel_copy *c, const struct box *box) {
    return divide_up(box->height, c->format->block_height);
}

/* Vulkan counts pitches in texels and rows. */
static bool fits_region(const struct texel_copy *c, const struct placement *p) {
    const uint64_t rows = p->slice_pitch / p->row_pitch;
    return p->box.depth == 1 || (p->slice_pitch % p->row_pitch == 0 && rows >= rows_of(c, &p->box) &&
                                 rows <= UINT32_MAX / c->format->block_height);
}

VkBufferImageCopy vk_region_of(const struct transfer *transfer, const struct placement *p, uint64_t offset) {
    const struct backend_texture *t = transfer->texture;
    const struct format *format = &formats[t->format];
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .bufferRowLength = (uint32_t)(p->row_pitch / block_size(t->format, transfer->aspect)) * format->block_width,
        .bufferImageHeight = p->box.depth > 1 ? (uint32_t)(p->slice_pitch / p->row_pitch) * format->block_height : 0,
        .imageSubresource = layers_of(t, &p->box, transfer->aspect),
        .imageOffset = origin_of(t, &p->box),
        .imageExtent = {p->box.width, p->box.height, t->is_3d ? p->box.depth : 1},
    };
}

static void access_texture(struct replay *r, const struct texel_copy *c) {
    vk_access(r, &c->transfer->texture->history, c->to_texture ? ACCESS_COPY_WRITE : ACCESS_COPY_READ);
}

static void access_buffer(struct replay *r, const struct texel_copy *c) {
    vk_access_buffer(r, c->transfer->buffer, c->to_texture ? ACCESS_COPY_READ : ACCESS_COPY_WRITE);
}

static void copy_regions(struct replay *r, const struct texel_copy *c, VkBuffer buffer,
                         const VkBufferImageCopy *regions, uint32_t count) {
    VkImage image = c->transfer->texture->handle;
    if (c->to_texture) r->vk->CmdCopyBufferToImage(r->commands, buffer, image, c->layout, count, regions);
    else r->vk->CmdCopyImageToBuffer(r->commands, image, c->layout, buffer, count, regions);
    r->device->copy_calls += count;
}

static void end_regions(struct replay *r, struct texel_copy *c) {
    if (c->count) copy_regions(r, c, c->transfer->buffer->handle, c->regions, c->count);
    c->count = 0;
}

/* Copies the rows of a slice between the buffer and `packed`, leaving the bytes between them alone. */
static void copy_rows(struct replay *r, const struct texel_copy *c, const struct placement *slice,
                      const struct buffer_range *packed) {
    const struct backend_buffer *buffer = c->transfer->buffer;
    uint64_t rows = rows_of(c, &slice->box);
    if (slice->row_pitch * rows == packed->size) rows = 1;
    const uint64_t size = packed->size / rows;
    for (uint64_t row = 0; row < rows; row++) {
        const uint64_t in_buffer = buffer->offset + slice->offset + row * slice->row_pitch;
        const uint64_t in_scratch = vk_offset(packed) + row * size;
        VkBuffer handles[] = {buffer->handle, packed->buffer->handle};
        const VkBufferCopy region = {c->to_texture ? in_buffer : in_scratch, c->to_texture ? in_scratch : in_buffer,
                                     size};
        r->vk->CmdCopyBuffer(r->commands, handles[!c->to_texture], handles[c->to_texture], 1, &region);
    }
    r->device->copy_calls += rows;
}

/* A slice whose offset Vulkan would refuse goes through scratch memory, in two steps. */
static void bounce_slice(struct replay *r, const struct texel_copy *c, const struct placement *slice) {
    struct placement placement = *slice;
    placement.row_pitch = (uint64_t)divide_up(slice->box.width, c->format->block_width) * c->block_bytes;
    struct buffer_range packed;
    struct history history = {0};
    if (!vk_scratch_on_device(r, placement.row_pitch * rows_of(c, &slice->box), &packed)) return;
    const VkBufferImageCopy region = vk_region_of(c->transfer, &placement, vk_offset(&packed));
    for (int step = 0; step < 2; step++) {
        const bool with_buffer = (step == 0) == c->to_texture;
        vk_access(r, &history, step == 0 ? ACCESS_COPY_WRITE : ACCESS_COPY_READ);
        (with_buffer ? access_buffer : access_texture)(r, c);
        vk_barrier(r);
        if (with_buffer) copy_rows(r, c, slice, &packed);
        else copy_regions(r, c, packed.buffer->handle, &region, 1);
    }
}

static bool is_aligned(const struct texel_copy *c, const struct placement *p) {
    return ((c->transfer->buffer->offset + p->offset) & (c->alignment - 1)) == 0;
}

static struct placement slice_of(const struct placement *p, uint32_t index) {
    struct placement slice = *p;
    slice.box.z += index;
    slice.box.depth = 1;
    slice.offset += index * p->slice_pitch;
    return slice;
}

static void add_region(struct replay *r, struct texel_copy *c, const struct placement *p) {
    if (c->count == COUNT(c->regions)) end_regions(r, c);
    c->regions[c->count++] = vk_region_of(c->transfer, p, c->transfer->buffer->offset + p->offset);
}

/* Does either all that Vulkan copies directly or all the rest, and returns whether there is any of the rest. */
static bool copy_placements(struct replay *r, struct texel_copy *c, bool directly) {
    bool bounces = false;
    for (const struct placement *p = c->transfer->placements; p != c->transfer->placements + c->transfer->count; p++) {
        if (is_aligned(c, p) && fits_region(c, p)) {
            if (directly) add_region(r, c, p);
            continue;
        }
        for (uint32_t i = 0; i < p->box.depth; i++) {
            const struct placement slice = slice_of(p, i);
            const bool aligned = is_aligned(c, &slice);
            bounces |= !aligned;
            if (aligned && directly) add_region(r, c, &slice);
            if (!aligned && !directly) bounce_slice(r, c, &slice);
        }
    }
    end_regions(r, c);
    return bounces;
}

void vk_copy_texels(struct replay *r, const struct transfer *transfer, bool to_texture) {
    const pawl_format format = transfer->texture->format;
    struct texel_copy c;
    c.transfer = transfer;
    c.to_texture = to_texture;
    c.format = &formats[format];
    c.block_bytes = block_size(format, transfer->aspect);
    c.alignment = is_color(format) ? c.block_bytes : 4;
    c.count = 0;
    c.layout = transfer->texture->layout_in[to_texture ? ROLE_COPY_WRITE : ROLE_COPY_READ];
    vk_need_transfer_layout(r, transfer, c.layout);
    access_buffer(r, &c);
    access_texture(r, &c);
    vk_barrier(r);
    if (copy_placements(r, &c, true)) copy_placements(r, &c, false);
}

/* ---- Between textures ---- */

struct pair_layouts {
    VkImageLayout from, to;
};

static struct pair_layouts order_pair(struct replay *r, const struct texture_pair *pair) {
    const struct subresources from = vk_under(pair->from, &pair->from_box), to = vk_under(pair->to, &pair->to_box);
    struct pair_layouts layouts = {pair->from->layout_in[ROLE_COPY_READ], pair->to->layout_in[ROLE_COPY_WRITE]};
    /* Only the general layout lets a subresource be both source and destination. */
    if (pair->from == pair->to && from.level == to.level && from.layer < to.layer + to.layers &&
        to.layer < from.layer + from.layers)
        layouts.from = layouts.to = VK_IMAGE_LAYOUT_GENERAL;
    vk_need_layout(r, pair->from, from, layouts.from);
    vk_need_layout(r, pair->to, to, layouts.to);
    vk_access(r, &pair->from->history, ACCESS_COPY_READ);
    vk_access(r, &pair->to->history, ACCESS_COPY_WRITE);
    vk_barrier(r);
    r->device->copy_calls++;
    return layouts;
}

void vk_copy_texture(struct replay *r, const struct texture_pair *pair) {
    const uint32_t aspects = formats[pair->to->format].aspects;
    const struct box *box = &pair->from_box;
    const VkImageCopy region = {
        .srcSubresource = layers_of(pair->from, box, aspects),
        .srcOffset = origin_of(pair->from, box),
        .dstSubresource = layers_of(pair->to, &pair->to_box, aspects),
        .dstOffset = origin_of(pair->to, &pair->to_box),
        .extent = {box->width, box->height, pair->from->is_3d || pair->to->is_3d ? box->depth : 1},
    };
    const struct pair_layouts layouts = order_pair(r, pair);
    r->vk->CmdCopyImage(r->commands, pair->from->handle, layouts.from, pair->to->handle, layouts.to, 1, &region);
}

static void find_corners(const struct backend_texture *t, const struct box *box, bool flip_x, bool flip_y,
                         VkOffset3D *corners) {
    corners[0] = corners[1] = origin_of(t, box);
    corners[!flip_x].x += (int32_t)box->width;
    corners[!flip_y].y += (int32_t)box->height;
    corners[1].z += t->is_3d ? (int32_t)box->depth : 1;
}

static void blit_alike(struct replay *r, const struct texture_pair *pair) {
    const struct box *to = &pair->to_box, *from = &pair->from_box;
    VkImageBlit2 region = {TYPE(IMAGE_BLIT_2), .srcSubresource = layers_of(pair->from, from, ASPECT_COLOR),
                           .dstSubresource = layers_of(pair->to, to, ASPECT_COLOR)};
    find_corners(pair->from, from, false, false, region.srcOffsets);
    find_corners(pair->to, to, pair->flip_x, pair->flip_y, region.dstOffsets);
    const struct pair_layouts layouts = order_pair(r, pair);
    const VkBlitImageInfo2 info = {
        TYPE(BLIT_IMAGE_INFO_2),      .srcImage = pair->from->handle,    .srcImageLayout = layouts.from,
        .dstImage = pair->to->handle, .dstImageLayout = layouts.to,      .regionCount = 1,
        .pRegions = &region,          .filter = vk_filters[pair->filter]};
    r->vk->CmdBlitImage2(r->commands, &info);
}

/* An array with a layer for each slice of the box, which ends with the submission. */
static struct backend_texture *temporary_array(struct replay *r, pawl_format format, const struct box *box) {
    const pawl_texture_desc desc = {.kind = PAWL_TEXTURE_2D_ARRAY,
                                    .format = format,
                                    .width = box->width,
                                    .height = box->height,
                                    .depth = box->depth,
                                    .levels = 1,
                                    .samples = 1};
    struct backend_texture *layers;
    if (!vk_succeeds(r, vk_texture_make(r->device, &desc, &layers))) return NULL;
    layers->next = r->context->old_textures;
    r->context->old_textures = layers;
    vk_initialize_resources(r, &(struct use){.texture = layers, .access = ACCESS_COPY_WRITE, .is_texture = true}, 1);
    return layers;
}

/* Vulkan copies between slices and layers, but does not blit between them. */
void vk_blit(struct replay *r, const struct texture_pair *pair) {
    if (pair->from->is_3d == pair->to->is_3d) {
        blit_alike(r, pair);
        return;
    }
    const struct backend_texture *volume = pair->from->is_3d ? pair->from : pair->to;
    const struct box slices = pair->from->is_3d ? pair->from_box : pair->to_box;
    const struct box all = {.width = slices.width, .height = slices.height, .depth = slices.depth};
    struct backend_texture *layers = temporary_array(r, volume->format, &all);
    if (!layers) return;
    struct texture_pair blit = *pair;
    if (pair->from->is_3d) {
        vk_copy_texture(r, &(struct texture_pair){.to = layers, .from = pair->from, .to_box = all, .from_box = slices});
        blit.from = layers;
        blit.from_box = all;
        blit_alike(r, &blit);
    } else {
        blit.to = layers;
        blit.to_box = all;
        blit_alike(r, &blit);
        vk_copy_texture(r, &(struct texture_pair){.to = pair->to, .from = layers, .to_box = slices, .from_box = all});
    }
}
