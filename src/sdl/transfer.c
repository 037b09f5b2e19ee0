/* Copies between textures and buffers.
 *
 * SDL copies texels only to and from transfer memory, and orders nothing that goes through it. For any other buffer
 * they go through the lane or, on a device that has none, through the CPU, which waits for the commands so far. */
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
    const bool has_pitch = p->row_pitch && count_rows(p) > 1;
    return (SDL_GPUTextureTransferInfo){
        block->handle, block->offset + (Uint32)offset,
        has_pitch ? (Uint32)(p->row_pitch / format->block_size * format->block_width) : 0,
        has_pitch && p->region.d > 1 ? (Uint32)(p->slice_pitch / p->row_pitch * format->block_height) : 0};
}

static void upload(struct replay *r, const struct backend_texture *t, const struct piece *p,
                   const SDL_GPUTextureTransferInfo *memory) {
    sdl_ready_to_overwrite(r, t, p->region.mip_level, p->region.layer);
    SDL_UploadToGPUTexture(sdl_copying(r), memory, &p->region, false);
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

/* ---- The lane ---- */

/* The lane is a GPU buffer that SDL is given in place of a transfer buffer. The texels follow two spare words, at a
 * multiple of every block's size. */
enum { LANE_START = 16 };

static bool open_lane(struct replay *r, const struct transfer *transfer, const struct piece *p,
                      SDL_GPUTextureTransferInfo *memory) {
    struct backend_device *d = r->device;
    if (!sdl_reserve(r, &d->lane, (struct buffer_info){"pawl lane", .size = LANE_START + extent_of(p)})) return false;
    d->lane_serial = r->serial;
    const struct host_block block = {.handle = (SDL_GPUTransferBuffer *)d->lane->handle};
    *memory = describe_memory(transfer->texture, p, &block, LANE_START);
    return true;
}

/* SDL surrounds a copy within a buffer with barriers on all of it, which order the copies of texels on either side. */
static void order_lane(struct replay *r) {
    const struct backend_buffer *lane = r->device->lane;
    sdl_copy_range(r, lane->handle, sizeof(uint32_t), lane, 0, sizeof(uint32_t));
}

static void upload_by_lane(struct replay *r, const struct transfer *transfer, const struct piece *p) {
    SDL_GPUTextureTransferInfo memory;
    if (!open_lane(r, transfer, p, &memory)) return;
    sdl_copy_range(r, r->device->lane->handle, LANE_START, transfer->buffer, p->offset, extent_of(p));
    order_lane(r);
    upload(r, transfer->texture, p, &memory);
    order_lane(r);
}

/* The bytes between the rows go there and back, which takes fewer barriers than a copy for each row. */
static void download_by_lane(struct replay *r, const struct transfer *transfer, const struct piece *p) {
    struct backend_buffer *to = transfer->buffer;
    SDL_GPUTextureTransferInfo memory;
    if (!open_lane(r, transfer, p, &memory)) return;
    const struct backend_buffer *lane = r->device->lane;
    if (extent_of(p) != packed_size(p)) sdl_copy_range(r, lane->handle, LANE_START, to, p->offset, extent_of(p));
    order_lane(r);
    SDL_DownloadFromGPUTexture(sdl_copying(r), &p->region, &memory);
    order_lane(r);
    sdl_copy_range(r, to->handle, p->offset, lane, LANE_START, extent_of(p));
    sdl_buffer_written(r->device, to, p->offset, extent_of(p));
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
    upload(r, transfer->texture, p, &memory);
}

static struct interval interval_of(const struct transfer *transfer) {
    struct interval all = {0};
    for (const struct placement *p = transfer->placements; p != transfer->placements + transfer->count; p++) {
        const struct piece last = piece_at(transfer->texture, p, count_pieces(transfer->texture, p) - 1);
        interval_add(&all, p->offset, last.offset - p->offset + extent_of(&last));
    }
    return all;
}

/* Such as the one from which the core zeroes textures. */
static bool is_zeros(const struct backend_buffer *b) { return b->is_zeros && !b->shared && b->size <= ZEROS_SIZE; }

/* Gives host memory in which the bytes that the transfer reads lie at their offsets in its buffer. */
static bool bring_to_host(struct replay *r, const struct transfer *transfer, struct host_block *host) {
    const struct backend_buffer *b = transfer->buffer;
    if (is_zeros(b)) {
        if (!sdl_zeros(r)) return false;
        *host = r->device->zeros;
        return true;
    }
    const struct interval read = interval_of(transfer);
    struct host_block landing;
    if (!sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, interval_size(read), &landing)) return false;
    sdl_download(r, &landing, 0, b->handle, read.begin, interval_size(read));
    if (!sdl_submit_so_far(r, true) || !sdl_scratch(r, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, read.end, host))
        return false;
    memcpy(host->bytes + read.begin, landing.bytes, (size_t)interval_size(read));
    return true;
}

void sdl_copy_to_texture(struct replay *r, const struct transfer *transfer) {
    const struct backend_buffer *from = transfer->buffer;
    struct backend_buffer on_host = {0};
    struct transfer from_host = *transfer;
    from_host.buffer = &on_host;
    transfer->texture->version++;
    if (!from->handle) for_each_piece(r, transfer, upload_piece);
    else if (r->device->has_lane && !is_zeros(from)) for_each_piece(r, transfer, upload_by_lane);
    else if (bring_to_host(r, transfer, &on_host.host)) for_each_piece(r, &from_host, upload_piece);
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

static void download_by_cpu(struct replay *r, const struct transfer *transfer, const struct piece *p) {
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
    if (!transfer->buffer->handle) for_each_piece(r, transfer, download_piece);
    else for_each_piece(r, transfer, r->device->has_lane ? download_by_lane : download_by_cpu);
}
