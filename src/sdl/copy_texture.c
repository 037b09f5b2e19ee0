/* Copies and blits of textures.
 *
 * SDL copies texels only to and from transfer memory, and orders nothing that goes through it. So between a texture
 * and any other buffer they pass through the CPU, which waits for the commands so far. */
#include "sdl/replay.h"

#include <string.h>

/* As much of a placement as SDL copies at once: one layer, or all the slices where their pitch allows. */
struct piece {
    SDL_GPUTextureRegion region;
    uint64_t offset, row_pitch, slice_pitch;
    uint32_t row_size, rows;
};

static uint32_t count_pieces(const struct backend_texture *t, const struct placement *p) {
    return is_volume(t) && p->row_pitch && p->slice_pitch % p->row_pitch == 0 ? 1 : p->box.depth;
}

static SDL_GPUTextureLocation locate(const struct backend_texture *t, const struct box *box, uint32_t z) {
    return (SDL_GPUTextureLocation){t->handle, box->level, is_volume(t) ? 0 : box->z + z,
                                    box->x,    box->y,     is_volume(t) ? box->z + z : 0};
}

static struct piece piece_at(const struct backend_texture *t, const struct placement *p, uint32_t index) {
    const struct format *format = &formats[t->format];
    const SDL_GPUTextureLocation at = locate(t, &p->box, index);
    return (struct piece){
        .region = {at.texture, at.mip_level, at.layer, at.x, at.y, at.z, p->box.width, p->box.height,
                   p->box.depth / count_pieces(t, p)},
        .offset = p->offset + index * p->slice_pitch,
        .row_pitch = p->row_pitch,
        .slice_pitch = p->slice_pitch,
        .row_size = divide_up(p->box.width, format->block_width) * format->block_size,
        .rows = divide_up(p->box.height, format->block_height),
    };
}

static uint64_t row_offset(const struct piece *p, uint64_t row) {
    return row / p->rows * p->slice_pitch + row % p->rows * p->row_pitch;
}
static uint64_t count_rows(const struct piece *p) { return (uint64_t)p->rows * p->region.d; }
static uint64_t extent_of(const struct piece *p) { return row_offset(p, count_rows(p) - 1) + p->row_size; }
static uint64_t packed_size(const struct piece *p) { return count_rows(p) * p->row_size; }

/* A depth format needs each layer at a multiple of 4. */
static bool is_aligned(const struct backend_texture *t, const struct piece *p) {
    return is_color(t->format) || p->offset % 4 == 0;
}

static SDL_GPUTextureTransferInfo describe_memory(const struct backend_texture *t, const struct piece *p,
                                                  const struct host_block *block, uint64_t offset) {
    const struct format *format = &formats[t->format];
    const bool has_pitch = count_rows(p) > 1;
    return (SDL_GPUTextureTransferInfo){
        block->handle, block->offset + (Uint32)offset,
        has_pitch ? (Uint32)(p->row_pitch / format->block_size * format->block_width) : 0,
        p->region.d > 1 ? (Uint32)(p->slice_pitch / p->row_pitch * format->block_height) : 0};
}

typedef void piece_function(struct replay *r, const struct transfer *transfer, const struct piece *p);

static void for_each_piece(struct replay *r, const struct transfer *transfer, piece_function *call) {
    for (const struct placement *p = transfer->placements; p != transfer->placements + transfer->count; p++) {
        for (uint32_t i = 0; i < count_pieces(transfer->texture, p) && r->status == PAWL_OK; i++) {
            const struct piece piece = piece_at(transfer->texture, p, i);
            call(r, transfer, &piece);
        }
    }
}

/* ---- Into textures ---- */

static bool restage(struct replay *r, const char *bytes, uint64_t size, struct host_block *staged) {
    if (!sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size, staged)) return false;
    memcpy(staged->bytes, bytes, (size_t)size);
    return true;
}

static void upload_piece(struct replay *r, const struct transfer *transfer, const struct piece *p) {
    struct host_block from = transfer->buffer->host;
    const bool aligned = is_aligned(transfer->texture, p);
    if (!aligned && !restage(r, from.bytes + p->offset, extent_of(p), &from)) return;
    const SDL_GPUTextureTransferInfo memory = describe_memory(transfer->texture, p, &from, aligned ? p->offset : 0);
    SDL_UploadToGPUTexture(sdl_copying(r), &memory, &p->region, false);
}

static struct interval interval_of(const struct transfer *transfer) {
    struct interval all = {0};
    for (const struct placement *p = transfer->placements; p != transfer->placements + transfer->count; p++) {
        const struct piece last = piece_at(transfer->texture, p, count_pieces(transfer->texture, p) - 1);
        interval_add(&all, p->offset, last.offset - p->offset + extent_of(&last));
    }
    return all;
}

/* Gives host memory in which the bytes that the transfer reads lie at their offsets in its buffer. */
static bool bring_to_host(struct replay *r, const struct transfer *transfer, struct host_block *host) {
    const struct backend_buffer *b = transfer->buffer;
    if (b->is_zeros && !b->shared && b->size <= ZEROS_SIZE) {
        if (!sdl_zeros(r)) return false;
        *host = r->device->zeros;
        return true;
    }
    const struct interval read = interval_of(transfer);
    struct host_block landing;
    if (!sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, read.end - read.begin, &landing)) return false;
    sdl_download(r, &landing, 0, b->handle, read.begin, read.end - read.begin);
    if (!sdl_submit_so_far(r, true) || !sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, read.end, host))
        return false;
    memcpy(host->bytes + read.begin, landing.bytes, read.end - read.begin);
    return true;
}

void sdl_copy_to_texture(struct replay *r, const struct transfer *transfer) {
    struct backend_buffer on_host = {0};
    struct transfer from_host = *transfer;
    transfer->texture->version++;
    if (transfer->buffer->handle) {
        if (!bring_to_host(r, transfer, &on_host.host)) return;
        from_host.buffer = &on_host;
    }
    for_each_piece(r, &from_host, upload_piece);
}

/* ---- Out of textures ---- */

static bool download_packed(struct replay *r, const struct piece *p, struct host_block *landing) {
    if (!sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, packed_size(p), landing)) return false;
    SDL_DownloadFromGPUTexture(sdl_copying(r), &p->region,
                               &(SDL_GPUTextureTransferInfo){landing->handle, .offset = landing->offset});
    return true;
}

static void download_piece(struct replay *r, const struct transfer *transfer, const struct piece *p) {
    struct backend_buffer *to = transfer->buffer;
    struct host_block landing;
    if (sdl_claim_download(r, to, p->offset, extent_of(p)) && is_aligned(transfer->texture, p)) {
        const SDL_GPUTextureTransferInfo memory = describe_memory(transfer->texture, p, &to->host, p->offset);
        SDL_DownloadFromGPUTexture(sdl_copying(r), &p->region, &memory);
    } else if (download_packed(r, p, &landing)) {
        for (uint64_t row = 0; row < count_rows(p); row++)
            sdl_copy_late(r, (struct late_copy){to->host.bytes + p->offset + row_offset(p, row),
                                                landing.bytes + row * p->row_size, .size = p->row_size});
    }
}

static void bounce_piece(struct replay *r, const struct transfer *transfer, const struct piece *p) {
    struct backend_buffer *to = transfer->buffer;
    struct host_block landing, staged;
    if (!download_packed(r, p, &landing) || !sdl_submit_so_far(r, true) ||
        !restage(r, landing.bytes, packed_size(p), &staged))
        return;
    sdl_buffer_written(r->device, to, p->offset, extent_of(p));
    if (extent_of(p) == packed_size(p)) {
        sdl_upload(r, to->handle, p->offset, &staged, 0, packed_size(p));
        return;
    }
    for (uint64_t row = 0; row < count_rows(p); row++)
        sdl_upload(r, to->handle, p->offset + row_offset(p, row), &staged, row * p->row_size, p->row_size);
}

void sdl_copy_to_buffer(struct replay *r, const struct transfer *transfer) {
    for_each_piece(r, transfer, transfer->buffer->handle ? bounce_piece : download_piece);
}

/* ---- Between textures ---- */

/* SDL cannot have one image in two states, so a copy within one goes by way of a temporary. */
static void copy_box(struct replay *r, const struct texture_pair *pair, uint32_t z, uint32_t depth) {
    const SDL_GPUTextureLocation to = locate(pair->to, &pair->to_box, z);
    SDL_GPUTextureLocation from = locate(pair->from, &pair->from_box, z);
    const uint32_t width = pair->to_box.width, height = pair->to_box.height;
    if (to.texture == from.texture && to.mip_level == from.mip_level && to.layer == from.layer) {
        const SDL_GPUTextureCreateInfo info = sdl_describe_image(pair->from, from.mip_level);
        r->device->step++;
        const SDL_GPUTextureLocation between = {sdl_temporary(r, &info), .x = from.x, .y = from.y, .z = from.z};
        if (!between.texture) return;
        SDL_CopyGPUTextureToTexture(sdl_copying(r), &from, &between, width, height, depth, false);
        from = between;
    }
    SDL_CopyGPUTextureToTexture(sdl_copying(r), &from, &to, width, height, depth, false);
}

void sdl_copy_texture(struct replay *r, const struct texture_pair *pair) {
    const uint32_t depth = pair->to_box.depth, at_once = is_volume(pair->to) && is_volume(pair->from) ? depth : 1;
    for (uint32_t z = 0; z < depth; z += at_once) copy_box(r, pair, z, at_once);
    pair->to->version++;
}

static SDL_GPUBlitRegion blit_region(const struct backend_texture *t, const struct box *box, uint32_t z) {
    return (SDL_GPUBlitRegion){t->handle, box->level, box->z + z, box->x, box->y, box->width, box->height};
}

/* SDL blits only from what can be sampled, and only into targets. Vulkan pairs a volume only with layer 0. */
static void blit_slice(struct replay *r, const struct texture_pair *pair, uint32_t to_z, uint32_t from_z) {
    SDL_GPUBlitInfo blit = {
        .source = blit_region(pair->from, &pair->from_box, from_z),
        .destination = blit_region(pair->to, &pair->to_box, to_z),
        .load_op = SDL_GPU_LOADOP_LOAD,
        .flip_mode = (SDL_FlipMode)((pair->flip_x ? SDL_FLIP_HORIZONTAL : 0) | (pair->flip_y ? SDL_FLIP_VERTICAL : 0)),
        .filter = sdl_filter(pair->filter),
    };
    r->device->step++;
    if (!(pair->from->info.usage & SDL_GPU_TEXTUREUSAGE_SAMPLER)) {
        const SDL_GPUTextureLocation from = locate(pair->from, &pair->from_box, from_z);
        blit.source.texture = sdl_stand_in(r, pair->from, (struct image){from.texture, from.mip_level, from.layer},
                                           SDL_GPU_TEXTUREUSAGE_SAMPLER);
        blit.source.mip_level = 0;
        blit.source.layer_or_depth_plane = from.z;
    }
    const uint32_t width = pair->to_box.width, height = pair->to_box.height;
    const bool detours =
        !(pair->to->info.usage & SDL_GPU_TEXTUREUSAGE_COLOR_TARGET) || is_volume(pair->from) != is_volume(pair->to);
    if (detours) {
        const SDL_GPUTextureCreateInfo info =
            sdl_describe_flat(pair->to->info.format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET, width, height);
        blit.destination = (SDL_GPUBlitRegion){sdl_temporary(r, &info), .w = width, .h = height};
    }
    if (r->status != PAWL_OK) return;
    sdl_end_copies(r);
    SDL_BlitGPUTexture(r->commands, &blit);
    if (!detours) return;
    const SDL_GPUTextureLocation to = locate(pair->to, &pair->to_box, to_z);
    SDL_CopyGPUTextureToTexture(sdl_copying(r), &(SDL_GPUTextureLocation){.texture = blit.destination.texture}, &to,
                                width, height, 1, false);
}

void sdl_blit(struct replay *r, const struct texture_pair *pair) {
    const uint64_t to_depth = pair->to_box.depth, from_depth = pair->from_box.depth;
    for (uint32_t z = 0; z < to_depth; z++)
        blit_slice(r, pair, z, (uint32_t)((2 * z + 1) * from_depth / (2 * to_depth)));
    pair->to->version++;
}
