#include "webgpu/transfer.h"

#include "webgpu/buffer.h"
#include "webgpu/copy.h"
#include "webgpu/draw_copy.h"
#include "webgpu/formats.h"
#include "webgpu/scratch.h"

/* One or more slices to copy between a buffer and a texture. */
struct move {
    bool to_texture;
    WGPUTexelCopyTextureInfo texels;
    WGPUExtent3D extent;
    struct buffer_offset bytes;
    uint64_t row_size, row_pitch;
    uint32_t rows;
};

static WGPUTexelCopyTextureInfo texels_at(const struct backend_texture *t, const struct box *box, uint32_t aspects) {
    return (WGPUTexelCopyTextureInfo){t->handle, box->level, {box->x, box->y, box->z}, web_aspect(t->format, aspects)};
}

/* In whole blocks, even past the edge of a small level. */
static WGPUExtent3D extent_of(pawl_format format, const struct box *box) {
    const uint32_t width = formats[format].block_width, height = formats[format].block_height;
    return (WGPUExtent3D){divide_up(box->width, width) * width, divide_up(box->height, height) * height, box->depth};
}

static void copy(struct replay *r, const struct move *m, uint32_t rows_per_image) {
    const uint32_t pitch =
        (uint32_t)(m->rows > 1 || m->extent.depthOrArrayLayers > 1 ? m->row_pitch
                                                                   : align_up(m->row_size, ROW_ALIGNMENT));
    const WGPUTexelCopyBufferInfo bytes = {{m->bytes.offset, pitch, rows_per_image}, m->bytes.buffer};
    r->d->copy_calls++;
    if (m->to_texture) wgpu.CommandEncoderCopyBufferToTexture(r->encoder, &bytes, &m->texels, &m->extent);
    else wgpu.CommandEncoderCopyTextureToBuffer(r->encoder, &m->texels, &bytes, &m->extent);
}

static void copy_row_by_row(struct replay *r, const struct move *slice) {
    struct move row = *slice;
    row.extent.height /= slice->rows;
    row.rows = 1;
    for (uint32_t i = 0; i < slice->rows; i++) {
        copy(r, &row, 1);
        row.texels.origin.y += row.extent.height;
        row.bytes.offset += row.row_pitch;
    }
}

static void copy_through_scratch(struct replay *r, const struct move *slice) {
    struct move aligned = *slice;
    aligned.row_pitch = align_up(slice->row_size, ROW_ALIGNMENT);
    aligned.bytes = (struct buffer_offset){web_scratch_bytes(r->d, aligned.row_pitch * slice->rows), 0};
    if (!slice->to_texture) copy(r, &aligned, slice->rows);
    for (uint32_t i = 0; i < slice->rows; i++) {
        const struct buffer_offset given = {slice->bytes.buffer, slice->bytes.offset + i * slice->row_pitch};
        const struct buffer_offset scratch = {aligned.bytes.buffer, i * aligned.row_pitch};
        web_copy_bytes(r, slice->to_texture ? scratch : given, slice->to_texture ? given : scratch, slice->row_size);
    }
    if (slice->to_texture) copy(r, &aligned, slice->rows);
}

/* WebGPU copies only whole layers of depth and stencil, so the rows are cut from a copy of one. */
static void read_part_of_layer(struct replay *r, const struct move *part, WGPUExtent3D layer, uint64_t texel) {
    struct move whole = {
        .texels = part->texels, .extent = layer, .row_size = layer.width * texel, .rows = layer.height};
    whole.texels.origin.x = whole.texels.origin.y = 0;
    whole.row_pitch = align_up(whole.row_size, ROW_ALIGNMENT);
    whole.bytes.buffer = web_scratch_bytes(r->d, whole.row_pitch * whole.rows);
    copy(r, &whole, whole.rows);
    const uint64_t first = part->texels.origin.y * whole.row_pitch + part->texels.origin.x * texel;
    for (uint32_t i = 0; i < part->rows; i++)
        web_copy_bytes(r, (struct buffer_offset){part->bytes.buffer, part->bytes.offset + i * part->row_pitch},
                       (struct buffer_offset){whole.bytes.buffer, first + i * whole.row_pitch}, part->row_size);
}

static void copy_slice(struct replay *r, const struct move *slice, bool is_color) {
    const bool aligned =
        (slice->rows == 1 || slice->row_pitch % ROW_ALIGNMENT == 0) && (is_color || slice->bytes.offset % 4 == 0);
    if (aligned) copy(r, slice, slice->rows);
    else if (is_color) copy_row_by_row(r, slice);
    else copy_through_scratch(r, slice);
}

static void draw_slice(struct replay *r, const struct backend_texture *t, const struct move *slice) {
    struct move floats = *slice;
    floats.texels = (WGPUTexelCopyTextureInfo){
        .texture = web_temporary_texture(r->d, PAWL_FORMAT_R32_FLOAT, PAWL_TEXTURE_2D, slice->extent),
        .aspect = WGPUTextureAspect_All};
    copy_slice(r, &floats, true);
    if (r->status == PAWL_OK)
        r->status = web_draw_copy(r->d, r->encoder, t->format, &slice->texels, floats.texels.texture, r->failure);
    wgpu.TextureRelease(floats.texels.texture);
}

static bool is_drawn(pawl_format format) {
    return format == PAWL_FORMAT_D32_FLOAT || format == PAWL_FORMAT_D32_FLOAT_S8;
}

void web_expect_format(struct backend_device *d, pawl_format format) {
    if (is_drawn(format)) web_expect_draw_copy(d, format, JOB_SPECULATIVE);
}

static void copy_placement(struct replay *r, const struct transfer *transfer, const struct placement *at,
                           bool to_texture) {
    const struct backend_texture *t = transfer->texture;
    const uint32_t block = block_size(t->format, transfer->aspect);
    struct move m = {.to_texture = to_texture,
                     .texels = texels_at(t, &at->box, transfer->aspect),
                     .extent = extent_of(t->format, &at->box),
                     .bytes = {transfer->buffer->handle, at->offset},
                     .row_size = (uint64_t)divide_up(at->box.width, formats[t->format].block_width) * block,
                     .row_pitch = at->row_pitch,
                     .rows = divide_up(at->box.height, formats[t->format].block_height)};
    const bool drawn = to_texture && transfer->aspect == ASPECT_DEPTH && is_drawn(t->format);
    const WGPUExtent3D layer = {level_size(t->width, at->box.level), level_size(t->height, at->box.level), 1};
    const bool is_part = !is_color(t->format) && (at->box.width < layer.width || at->box.height < layer.height);
    if (at->box.depth > 1 && !drawn && !is_part && at->row_pitch % ROW_ALIGNMENT == 0 &&
        at->slice_pitch % at->row_pitch == 0 && at->slice_pitch < INT32_MAX) {
        copy(r, &m, (uint32_t)(at->slice_pitch / at->row_pitch));
        return;
    }
    m.extent.depthOrArrayLayers = 1;
    for (uint32_t z = 0; z < at->box.depth; z++) {
        if (drawn) draw_slice(r, t, &m);
        else if (is_part) read_part_of_layer(r, &m, layer, block);
        else copy_slice(r, &m, transfer->aspect == ASPECT_COLOR);
        m.texels.origin.z++;
        m.bytes.offset += at->slice_pitch;
    }
}

void web_transfer(struct replay *r, const struct transfer *transfer, bool to_texture) {
    web_buffer_unmap(r->d, transfer->buffer);
    for (uint32_t i = 0; i < transfer->count; i++) copy_placement(r, transfer, &transfer->placements[i], to_texture);
}

static bool share_layers(const struct texture_pair *pair) {
    const struct box *a = &pair->to_box, *b = &pair->from_box;
    return pair->to == pair->from && a->level == b->level &&
           (pair->to->kind == PAWL_TEXTURE_3D || (a->z < b->z + b->depth && b->z < a->z + a->depth));
}

/* Only volumes go whole. Between slices and layers wgpu copies just the first of several, and with several layers it
 * aborts if they were last used in different ways. */
static void copy_texels(struct replay *r, WGPUTexelCopyTextureInfo to, WGPUTexelCopyTextureInfo from,
                        WGPUExtent3D extent, bool are_volumes) {
    const uint32_t depth = extent.depthOrArrayLayers;
    if (!are_volumes) extent.depthOrArrayLayers = 1;
    for (uint32_t z = 0; z < depth; z += extent.depthOrArrayLayers, to.origin.z++, from.origin.z++)
        wgpu.CommandEncoderCopyTextureToTexture(r->encoder, &from, &to, &extent);
}

void web_copy_texture(struct replay *r, const struct texture_pair *pair) {
    const pawl_format format = pair->to->format;
    const WGPUExtent3D extent = extent_of(format, &pair->to_box);
    const WGPUTexelCopyTextureInfo to = texels_at(pair->to, &pair->to_box, formats[format].aspects);
    const WGPUTexelCopyTextureInfo from = texels_at(pair->from, &pair->from_box, formats[format].aspects);
    const bool are_volumes = pair->to->kind == PAWL_TEXTURE_3D && pair->from->kind == PAWL_TEXTURE_3D;
    r->d->copy_calls++;
    if (!share_layers(pair)) {
        copy_texels(r, to, from, extent, are_volumes);
        return;
    }
    const WGPUTexelCopyTextureInfo between = {.texture = web_temporary_texture(r->d, format, pair->to->kind, extent),
                                              .aspect = WGPUTextureAspect_All};
    copy_texels(r, between, from, extent, are_volumes);
    copy_texels(r, to, between, extent, are_volumes);
    wgpu.TextureRelease(between.texture);
}
