/* <pawl/sdl_gpu.h> */
#include "core/base/lock.h"
#include "core/device/interop.h"
#include "core/timeline/loss.h"
#include "sdl/buffer.h"
#include "sdl/texture.h"

/* ---- Devices ---- */

pawl_status pawl_sdl_prepare(SDL_PropertiesID properties) {
    static const pawl_allocator heap = {0};
    CHECK(__func__, NULL, properties, ARGUMENT_NULL, "`properties` is 0.");
    struct failure failure;
    const pawl_status status = sdl_prepare(&heap, properties, &failure);
    return status == PAWL_OK ? PAWL_OK : report_failure(__func__, NULL, NULL, NULL, status, &failure);
}

static pawl_status check_device(const char *call, const pawl_sdl_device_desc *sdl) {
    CHECK_DESC(call, NULL, sdl);
    CHECK_POINTER(call, NULL, sdl->device);
    return PAWL_OK;
}

pawl_device pawl_sdl_adopt(const pawl_sdl_device_desc *sdl, const pawl_device_desc *desc) {
    return check_device(__func__, sdl) == PAWL_OK ? interop_adopt(__func__, PAWL_BACKEND_SDL, sdl, desc)
                                                  : (pawl_device){0};
}

SDL_GPUDevice *pawl_sdl_device(pawl_device device) {
    LOCKED(SDL_GPUDevice *, device.id, pawl_sdl_device(device));
    struct backend_device *d = NULL;
    return interop_device(__func__, PAWL_BACKEND_SDL, device, &d) == PAWL_OK ? d->handle : NULL;
}

/* ---- Textures ---- */

static pawl_format format_of(SDL_GPUTextureFormat given) {
    pawl_format format = PAWL_FORMAT_COUNT - 1; /* from the end, so that S8 loses to the format that holds it */
    while (format && sdl_formats[format] != given) format--;
    return given ? format : PAWL_FORMAT_NONE;
}

static pawl_status describe_texture(const char *call, pawl_device device, const pawl_sdl_texture_desc *desc,
                                    pawl_texture_desc *out) {
    struct backend_device *d = NULL;
    TRY(interop_device(call, PAWL_BACKEND_SDL, device, &d));
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->texture);
    const SDL_GPUTextureCreateInfo *info = &desc->info;
    CHECK_ENUM(call, NULL, info->type, SDL_GPU_TEXTURETYPE_CUBE_ARRAY);
    CHECK_ENUM(call, NULL, info->sample_count, SDL_GPU_SAMPLECOUNT_8);
    *out = (pawl_texture_desc){.label = desc->label,
                               .format = format_of(info->format),
                               .width = info->width,
                               .height = info->height,
                               .depth = info->layer_count_or_depth,
                               .levels = info->num_levels,
                               .samples = 1u << info->sample_count};
    const char *label = label_or_none(desc->label);
    CHECK(call, NULL, out->format, TEXTURE_FORMAT, "texture \"%s\" has SDL's format %d, which pawl lacks.", label,
          (int)info->format);
    CHECK(call, NULL, out->depth && out->levels && out->levels != PAWL_ALL_LEVELS, TEXTURE_SIZE,
          "texture \"%s\" has %" PRIu32 " layers and %" PRIu32 " levels, which SDL does not make.", label, out->depth,
          out->levels);
    while (sdl_texture_types[out->kind] != info->type) out->kind++;
    if (info->usage & SDL_GPU_TEXTUREUSAGE_SAMPLER) out->usage |= PAWL_TEXTURE_SAMPLED;
    if (info->usage & sdl_texture_usage(out->format, PAWL_TEXTURE_TARGET) && out->kind != PAWL_TEXTURE_3D)
        out->usage |= PAWL_TEXTURE_TARGET;
    if (info->usage & SDL_GPU_TEXTUREUSAGE_COMPUTE_STORAGE_SIMULTANEOUS_READ_WRITE) out->usage |= PAWL_TEXTURE_STORAGE;
    CHECK(call, NULL, out->usage, TEXTURE_USAGE, "texture \"%s\" has none of the usages that pawl can use.", label);
    return PAWL_OK;
}

pawl_texture pawl_sdl_wrap_texture(pawl_device device, const pawl_sdl_texture_desc *desc) {
    LOCKED(pawl_texture, device.id, pawl_sdl_wrap_texture(device, desc));
    pawl_texture_desc described;
    if (describe_texture(__func__, device, desc, &described) != PAWL_OK) return (pawl_texture){0};
    struct backend_texture *t = NULL;
    const pawl_texture texture = interop_wrap_texture(__func__, device, &described,
                                                      &(struct wrapping){PAWL_BACKEND_SDL, desc, desc->ownership}, &t);
    if (t) t->owned = desc->ownership.owned;
    return texture;
}

SDL_GPUTexture *pawl_sdl_texture(pawl_texture texture) {
    LOCKED(SDL_GPUTexture *, texture.id, pawl_sdl_texture(texture));
    struct backend_texture *t = NULL;
    if (interop_share_texture(__func__, PAWL_BACKEND_SDL, texture, &t) != PAWL_OK) return NULL;
    t->shared = true;
    return t->handle;
}

/* ---- Buffers ---- */

static pawl_status describe_buffer(const char *call, const pawl_sdl_buffer_desc *desc, pawl_buffer_desc *out) {
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->buffer);
    const SDL_GPUBufferUsageFlags flags = desc->info.usage;
    *out = (pawl_buffer_desc){.label = desc->label, .size = desc->info.size};
    if (flags & SDL_GPU_BUFFERUSAGE_VERTEX) out->usage |= PAWL_BUFFER_VERTEX;
    if (flags & SDL_GPU_BUFFERUSAGE_INDEX) out->usage |= PAWL_BUFFER_INDEX;
    if (flags & SDL_GPU_BUFFERUSAGE_INDIRECT) out->usage |= PAWL_BUFFER_INDIRECT;
    if (flags & (SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ))
        out->usage |= PAWL_BUFFER_UNIFORM;
    if (flags & SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE) out->usage |= PAWL_BUFFER_STORAGE;
    CHECK(call, NULL, out->usage, BUFFER_USAGE, "buffer \"%s\" has none of SDL's usages.", label_or_none(desc->label));
    return PAWL_OK;
}

pawl_buffer pawl_sdl_wrap_buffer(pawl_device device, const pawl_sdl_buffer_desc *desc) {
    LOCKED(pawl_buffer, device.id, pawl_sdl_wrap_buffer(device, desc));
    pawl_buffer_desc described;
    if (describe_buffer(__func__, desc, &described) != PAWL_OK) return (pawl_buffer){0};
    struct backend_buffer *b = NULL;
    const pawl_buffer buffer = interop_wrap_buffer(__func__, device, &described,
                                                   &(struct wrapping){PAWL_BACKEND_SDL, desc, desc->ownership}, &b);
    if (b) b->owned = desc->ownership.owned;
    return buffer;
}

SDL_GPUBuffer *pawl_sdl_buffer(pawl_buffer buffer) {
    LOCKED(SDL_GPUBuffer *, buffer.id, pawl_sdl_buffer(buffer));
    struct backend_buffer *b = NULL;
    if (interop_share_buffer(__func__, PAWL_BACKEND_SDL, buffer, &b) != PAWL_OK) return NULL;
    b->shared = true;
    return b->handle;
}

/* ---- Frames ---- */

static void drop_commands(const void *desc) { sdl_drop_commands(desc); }

static pawl_status check_commands(const char *call, const pawl_sdl_frame_desc *desc) {
    CHECK_POINTER(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->commands);
    if (HAS_UNKNOWN_FIELDS(desc)) drop_commands(desc);
    CHECK_DESC(call, NULL, desc);
    return PAWL_OK;
}

pawl_frame pawl_sdl_frame_begin(pawl_device device, const pawl_sdl_frame_desc *desc) {
    LOCKED(pawl_frame, device.id, pawl_sdl_frame_begin(device, desc));
    if (check_commands(__func__, desc) != PAWL_OK) return (pawl_frame){0};
    const struct frame_extra extra = {.data = desc, .drop = drop_commands, .stays_whole = desc->presents};
    return interop_begin(__func__, PAWL_BACKEND_SDL, device, extra, sizeof *desc);
}

static void call_back(void (*record)(void), void *commands, void *user) {
    ((pawl_sdl_commands_fn *)record)(commands, user);
}

pawl_status pawl_sdl_commands(pawl_frame frame, pawl_sdl_commands_fn *record, const pawl_raw_desc *desc) {
    LOCKED(pawl_status, frame.id, pawl_sdl_commands(frame, record, desc));
    return interop_commands(__func__, PAWL_BACKEND_SDL, frame, call_back, (void (*)(void))record, desc);
}
