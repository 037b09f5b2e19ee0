/* <pawl/webgpu.h> */
#include "core/base/lock.h"
#include "core/device/interop.h"
#include "interop/webgpu_handles.h"
#include "webgpu/buffer.h"
#include "webgpu/formats.h"

#include <pawl/extend.h>
#include <pawl/webgpu.h>

/* ---- Devices ---- */

static pawl_status check_handles(const char *call, const pawl_webgpu_handles *webgpu) {
    CHECK_POINTER(call, NULL, webgpu);
    CHECK_POINTER(call, NULL, webgpu->adapter);
    CHECK_POINTER(call, NULL, webgpu->device);
    return PAWL_OK;
}

pawl_device pawl_webgpu_adopt(const pawl_webgpu_handles *webgpu, const pawl_device_desc *desc) {
    if (check_handles(__func__, webgpu) != PAWL_OK) return (pawl_device){0};
    const pawl_webgpu_handles ours = {FROM_PROGRAM(Instance, webgpu->instance), FROM_PROGRAM(Adapter, webgpu->adapter),
                                      FROM_PROGRAM(Device, webgpu->device)};
    const pawl_device device = interop_adopt(__func__, PAWL_BACKEND_WEBGPU, &ours, desc);
    END_FROM_PROGRAM(ours.instance);
    END_FROM_PROGRAM(ours.adapter);
    END_FROM_PROGRAM(ours.device);
    return device;
}

/* The program is about to have the device, or something of its. NULL after an error. */
static struct backend_device *expose(const char *call, pawl_device device) {
    struct backend_device *d = NULL;
    if (interop_device(call, PAWL_BACKEND_WEBGPU, device, &d) != PAWL_OK) return NULL;
    backlog_flush(d->backlog);
    if (!d->exposed) runtime_probe(d); /* the first of which must come before the loss */
    d->exposed = true;
    return d;
}

pawl_webgpu_handles pawl_webgpu_device(pawl_device device) {
    LOCKED(pawl_webgpu_handles, device.id, pawl_webgpu_device(device));
    const struct backend_device *d = expose(__func__, device);
    if (!d) return (pawl_webgpu_handles){0};
    return (pawl_webgpu_handles){TO_PROGRAM(Instance, d->instance), TO_PROGRAM(Adapter, d->adapter),
                                 TO_PROGRAM(Device, d->handle)};
}

/* Without a device on this back end, `wgpu` may not be loaded. */
static pawl_status check_wrapping(const char *call, pawl_device device) {
    struct backend_device *d = NULL;
    return interop_device(call, PAWL_BACKEND_WEBGPU, device, &d);
}

/* ---- Textures ---- */

static pawl_format format_of(WGPUTextureFormat given) {
    pawl_format format = PAWL_FORMAT_COUNT - 1;
    while (format && web_format(format) != given) format--;
    return format;
}

static pawl_texture_kind kind_of(const pawl_webgpu_texture_desc *desc) {
    if (wgpu.TextureGetDimension(desc->texture) == WGPUTextureDimension_3D) return PAWL_TEXTURE_3D;
    const bool layered = wgpu.TextureGetDepthOrArrayLayers(desc->texture) > 1;
    return desc->kind == PAWL_TEXTURE_2D && layered ? PAWL_TEXTURE_2D_ARRAY : desc->kind;
}

static pawl_status describe_texture(const char *call, const pawl_webgpu_texture_desc *desc, pawl_texture_desc *out) {
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->texture);
    WGPUTexture t = desc->texture;
    const WGPUTextureUsage usage = wgpu.TextureGetUsage(t);
    const char *label = label_or_none(desc->label);
    *out = (pawl_texture_desc){.label = desc->label,
                               .kind = kind_of(desc),
                               .format = format_of(wgpu.TextureGetFormat(t)),
                               .width = wgpu.TextureGetWidth(t),
                               .height = wgpu.TextureGetHeight(t),
                               .depth = wgpu.TextureGetDepthOrArrayLayers(t),
                               .levels = wgpu.TextureGetMipLevelCount(t),
                               .samples = wgpu.TextureGetSampleCount(t)};
    const WGPUTextureDimension dimension =
        out->kind == PAWL_TEXTURE_3D ? WGPUTextureDimension_3D : WGPUTextureDimension_2D;
    CHECK(call, NULL, wgpu.TextureGetDimension(t) == dimension, INTEROP_RESOURCE,
          "texture \"%s\" is 1D, or is not of the kind given.", label);
    CHECK(call, NULL, out->format, TEXTURE_FORMAT, "texture \"%s\" has WebGPU's format %d, which pawl lacks.", label,
          (int)wgpu.TextureGetFormat(t));
    if (usage & WGPUTextureUsage_TextureBinding) out->usage |= PAWL_TEXTURE_SAMPLED;
    if (usage & WGPUTextureUsage_RenderAttachment && out->kind != PAWL_TEXTURE_3D) out->usage |= PAWL_TEXTURE_TARGET;
    if (has_all(usage, WGPUTextureUsage_StorageBinding | WGPUTextureUsage_TextureBinding))
        out->usage |= PAWL_TEXTURE_STORAGE;
    CHECK(call, NULL, out->usage, TEXTURE_USAGE, "texture \"%s\" has neither TextureBinding nor RenderAttachment.",
          label);
    CHECK(call, NULL, out->samples > 1 || has_all(usage, WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst),
          TEXTURE_USAGE, "texture \"%s\" lacks CopySrc or CopyDst.", label);
    CHECK(call, NULL, is_color(out->format) || out->usage & PAWL_TEXTURE_TARGET, TEXTURE_USAGE,
          "texture \"%s\" has depth or stencil, but lacks RenderAttachment.", label);
    return PAWL_OK;
}

pawl_texture pawl_webgpu_wrap_texture(pawl_device device, const pawl_webgpu_texture_desc *desc) {
    LOCKED(pawl_texture, device.id, pawl_webgpu_wrap_texture(device, desc));
    if (check_wrapping(__func__, device) != PAWL_OK) return (pawl_texture){0};
    pawl_webgpu_texture_desc ours = *desc;
    ours.texture = FROM_PROGRAM(Texture, desc->texture);
    const struct wrapping how = {PAWL_BACKEND_WEBGPU, ours.texture, desc->ownership};
    pawl_texture_desc described;
    pawl_texture texture = {0};
    struct backend_texture *t = NULL;
    if (describe_texture(__func__, &ours, &described) == PAWL_OK)
        texture = interop_wrap_texture(__func__, device, &described, &how, &t);
    END_FROM_PROGRAM(ours.texture);
    if (t && desc->ownership.owned) {
        t->borrowed = false;
        RELEASE_FOR_PROGRAM(Texture, desc->texture);
    }
    return texture;
}

WGPUTexture pawl_webgpu_texture(pawl_texture texture) {
    LOCKED(WGPUTexture, texture.id, pawl_webgpu_texture(texture));
    struct backend_texture *t = NULL;
    if (interop_share_texture(__func__, PAWL_BACKEND_WEBGPU, texture, &t) != PAWL_OK) return NULL;
    t->exposed = expose(__func__, pawl_handle_device(texture.id));
    return TO_PROGRAM(Texture, t->handle);
}

/* ---- Buffers ---- */

static pawl_status describe_buffer(const char *call, const pawl_webgpu_buffer_desc *desc, pawl_buffer_desc *out) {
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->buffer);
    const WGPUBufferUsage usage = wgpu.BufferGetUsage(desc->buffer);
    const char *label = label_or_none(desc->label);
    *out = (pawl_buffer_desc){.label = desc->label, .size = wgpu.BufferGetSize(desc->buffer)};
    for (pawl_buffer_usage one = 1; one <= PAWL_BUFFER_INDIRECT; one *= 2)
        if (has_all(usage, web_buffer_usage(one))) out->usage |= one;
    CHECK(call, NULL, has_all(usage, web_buffer_usage(0)), BUFFER_USAGE, "buffer \"%s\" lacks CopySrc or CopyDst.",
          label);
    CHECK(call, NULL, out->size == web_padded_size(out->size, out->usage), INTEROP_RESOURCE,
          "buffer \"%s\" has %" PRIu64 " bytes, and would need %" PRIu64 ".", label, out->size,
          web_padded_size(out->size, out->usage));
    return PAWL_OK;
}

pawl_buffer pawl_webgpu_wrap_buffer(pawl_device device, const pawl_webgpu_buffer_desc *desc) {
    LOCKED(pawl_buffer, device.id, pawl_webgpu_wrap_buffer(device, desc));
    if (check_wrapping(__func__, device) != PAWL_OK) return (pawl_buffer){0};
    pawl_webgpu_buffer_desc ours = *desc;
    ours.buffer = FROM_PROGRAM(Buffer, desc->buffer);
    const struct wrapping how = {PAWL_BACKEND_WEBGPU, ours.buffer, desc->ownership};
    pawl_buffer_desc described;
    pawl_buffer buffer = {0};
    struct backend_buffer *b = NULL;
    if (describe_buffer(__func__, &ours, &described) == PAWL_OK)
        buffer = interop_wrap_buffer(__func__, device, &described, &how, &b);
    END_FROM_PROGRAM(ours.buffer);
    if (b && desc->ownership.owned) {
        b->borrowed = false;
        RELEASE_FOR_PROGRAM(Buffer, desc->buffer);
    }
    return buffer;
}

WGPUBuffer pawl_webgpu_buffer(pawl_buffer buffer) {
    LOCKED(WGPUBuffer, buffer.id, pawl_webgpu_buffer(buffer));
    struct backend_buffer *b = NULL;
    if (interop_share_buffer(__func__, PAWL_BACKEND_WEBGPU, buffer, &b) != PAWL_OK) return NULL;
    b->exposed = expose(__func__, pawl_handle_device(buffer.id));
    return TO_PROGRAM(Buffer, b->handle);
}

/* ---- Frames ---- */

static void call_back(void (*record)(void), void *encoder, void *user) {
    ((pawl_webgpu_commands_fn *)record)(TO_PROGRAM(CommandEncoder, encoder), user);
}

pawl_status pawl_webgpu_commands(pawl_frame frame, pawl_webgpu_commands_fn *record, const pawl_raw_desc *desc) {
    LOCKED(pawl_status, frame.id, pawl_webgpu_commands(frame, record, desc));
    return interop_commands(__func__, PAWL_BACKEND_WEBGPU, frame, call_back, (void (*)(void))record, desc);
}
