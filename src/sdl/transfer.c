/* Copies that involve textures.
 *
 * SDL copies texels only to and from transfer memory. For a buffer on the GPU, a shader does it where it can keep every
 * bit. Other formats go by way of the CPU, which must wait for the commands so far. */
#include "sdl/attachments.h"
#include "sdl/texel_copy.h"

typedef void slice_function(struct replay *r, const struct transfer *transfer, const struct slice *s);

static void for_each_slice(struct replay *r, const struct transfer *transfer, slice_function *call) {
    const struct format *format = &formats[transfer->texture->format];
    for (const struct placement *p = transfer->placements; p != transfer->placements + transfer->count; p++) {
        struct slice s = {.width = p->box.width,
                          .height = p->box.height,
                          .row_size = divide_up(p->box.width, format->block_width) * format->block_size,
                          .rows = divide_up(p->box.height, format->block_height)};
        s.row_pitch = s.rows > 1 ? p->row_pitch : s.row_size;
        s.extent = (s.rows - 1) * s.row_pitch + s.row_size;
        for (uint32_t z = 0; z < p->box.depth && r->status == PAWL_OK; z++) {
            s.at = locate(transfer->texture, &p->box, z);
            s.offset = p->offset + z * p->slice_pitch;
            call(r, transfer, &s);
        }
    }
}

static SDL_GPUTextureRegion region_of(const struct slice *s) {
    return (SDL_GPUTextureRegion){s->at.texture, s->at.mip_level, s->at.layer, s->at.x, s->at.y,
                                  s->at.z,       s->width,        s->height,   1};
}

/* Vulkan wants depth texels to start at a multiple of 4 bytes. */
static bool is_aligned(const struct transfer *transfer, const struct slice *s) {
    return transfer->aspect == ASPECT_COLOR || s->offset % 4 == 0;
}

/* Commands that cannot be split cannot wait either, so there equal values must do. */
static bool goes_by_shader(const struct replay *r, const struct transfer *transfer, enum access access) {
    const pawl_format format = transfer->texture->format;
    return r->device->shader_copies[format] & access && (r->stays_whole || sdl_shader_keeps_bits(format));
}

/* Waits for a download, and gives its bytes in a block that can be uploaded. */
static bool turn_around(struct replay *r, struct transfer_block downloaded, uint64_t size, struct transfer_block *out) {
    if (!sdl_split(r, true)) return false;
    const char *bytes = sdl3.MapGPUTransferBuffer(r->device->handle, downloaded.handle, false);
    if (!bytes) return sdl_stop(r, "map a transfer buffer");
    const bool staged = sdl_stage(r, bytes + downloaded.offset, size, out);
    sdl3.UnmapGPUTransferBuffer(r->device->handle, downloaded.handle);
    return staged;
}

static void upload_from(struct replay *r, const struct transfer *transfer, const struct slice *s,
                        struct transfer_block from) {
    const struct format *format = &formats[transfer->texture->format];
    const SDL_GPUTextureRegion region = region_of(s);
    const Uint32 row_length = (Uint32)(s->row_pitch / format->block_size * format->block_width);
    sdl_before_copy_into(r, transfer->texture, s->at.mip_level, s->at.layer);
    sdl3.UploadToGPUTexture(sdl_copying(r),
                            &(SDL_GPUTextureTransferInfo){from.handle, from.offset, .pixels_per_row = row_length},
                            &region, false);
}

static void upload_slice(struct replay *r, const struct transfer *transfer, const struct slice *s) {
    struct backend_buffer *b = transfer->buffer;
    struct transfer_block downloaded, staged;
    if (!b->handle) {
        if (is_aligned(transfer, s)) upload_from(r, transfer, s, sdl_upload_block(r, b, s->offset));
        else if (sdl_stage(r, b->bytes + s->offset, s->extent, &staged)) upload_from(r, transfer, s, staged);
    } else if (b->is_zeros && !b->shared && s->extent <= ZEROS_SIZE) { /* as when the core zeroes a texture */
        if (sdl_zeros(r)) upload_from(r, transfer, s, sdl_upload_block(r, r->device->zeros, 0));
    } else if (goes_by_shader(r, transfer, ACCESS_COPY_WRITE)) {
        sdl_unpack_slice(r, transfer, s);
    } else if (sdl_lend_block(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, s->extent, &downloaded)) {
        sdl_download(r, downloaded, b->handle, s->offset, s->extent);
        if (turn_around(r, downloaded, s->extent, &staged)) upload_from(r, transfer, s, staged);
    }
}

void sdl_copy_to_texture(struct replay *r, const struct transfer *transfer) {
    transfer->texture->version++;
    for_each_slice(r, transfer, upload_slice);
}

static void download_slice(struct replay *r, const struct transfer *transfer, const struct slice *s) {
    struct backend_buffer *to = transfer->buffer;
    if (to->handle) sdl_buffer_written(r->device, to, s->offset, s->extent);
    if (to->handle && goes_by_shader(r, transfer, ACCESS_COPY_READ)) {
        sdl_pack_slice(r, transfer, s);
        return;
    }
    struct transfer_block packed;
    const bool has_block = !to->handle && is_aligned(transfer, s)
                               ? sdl_download_block(r, to, s->offset, packed_size(s), &packed)
                               : sdl_lend_block(r, SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, packed_size(s), &packed);
    if (!has_block) return;
    const SDL_GPUTextureRegion region = region_of(s);
    sdl3.DownloadFromGPUTexture(sdl_copying(r), &region,
                                &(SDL_GPUTextureTransferInfo){packed.handle, .offset = packed.offset});
    if (to->handle && !turn_around(r, packed, packed_size(s), &packed)) return;
    /* Rows with no gaps between them move as one. */
    const uint64_t run = s->row_pitch == s->row_size ? packed_size(s) : s->row_size;
    for (uint64_t done = 0, offset = s->offset; done < packed_size(s); done += run, offset += s->row_pitch) {
        if (to->handle) sdl_upload(r, to->handle, offset, block_from(packed, done), run);
        else
            sdl_defer_copy(r,
                           (struct deferred_copy){to->bytes + offset, (size_t)run, .block = block_from(packed, done)});
    }
}

void sdl_copy_to_buffer(struct replay *r, const struct transfer *transfer) {
    for_each_slice(r, transfer, download_slice);
}

/* ---- Between textures ---- */

/* SDL cannot have one subresource in two layouts, so a copy within one goes by way of a temporary. */
void sdl_copy_texture(struct replay *r, const struct texture_pair *pair) {
    const uint32_t width = pair->to_box.width, height = pair->to_box.height;
    pair->to->version++;
    for (uint32_t z = 0; z < pair->to_box.depth; z++) {
        const SDL_GPUTextureLocation to = locate(pair->to, &pair->to_box, z);
        SDL_GPUTextureLocation from = locate(pair->from, &pair->from_box, z);
        if (to.texture == from.texture && to.mip_level == from.mip_level && to.layer == from.layer) {
            const SDL_GPUTextureCreateInfo info = sdl_describe_level(pair->from, from.mip_level);
            sdl_recycle_temporaries(r->device);
            const SDL_GPUTextureLocation between = {sdl_temporary(r, &info), .x = from.x, .y = from.y};
            if (!between.texture) return;
            sdl3.CopyGPUTextureToTexture(sdl_copying(r), &from, &between, width, height, 1, false);
            from = between;
        }
        sdl_before_copy_into(r, pair->to, to.mip_level, to.layer);
        sdl3.CopyGPUTextureToTexture(sdl_copying(r), &from, &to, width, height, 1, false);
    }
}
