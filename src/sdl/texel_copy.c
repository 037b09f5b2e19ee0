#include "sdl/texel_copy.h"

#include "sdl/attachments.h"

#include "pack_uint.h"
#include "unpack.vert.h"
#include "unpack_depth.h"
#include "unpack_float.h"
#include "unpack_sint.h"
#include "unpack_uint.h"

#include <string.h>

enum encoding { UNORM, SRGB, SNORM, FLOAT, INTEGER }; /* as in texel.glsl */

static enum encoding encoding_of(pawl_format format) {
    static const char *const suffixes[INTEGER] = {"UNORM", "SRGB", "SNORM", "FLOAT"};
    enum encoding encoding = UNORM;
    while (encoding < INTEGER && !strstr(formats[format].name, suffixes[encoding])) encoding++;
    return encoding;
}

static uint32_t channel_bits(pawl_format format, uint32_t channel) {
    if (channel >= formats[format].components) return 0;
    if (format == PAWL_FORMAT_RGB10A2_UNORM) return channel < 3 ? 10 : 2;
    if (format == PAWL_FORMAT_RG11B10_UFLOAT) return channel < 2 ? 11 : 10;
    return 8u * formats[format].block_size / formats[format].components;
}

/* SDL cannot sample these, so they are read as storage. */
static bool has_small_integers(pawl_format format) {
    return encoding_of(format) == INTEGER && channel_bits(format, 0) < 32;
}

static SDL_GPUTextureUsageFlags usage_for(pawl_format format, enum access access) {
    if (access == ACCESS_COPY_WRITE) return sdl_texture_usage(format, PAWL_TEXTURE_TARGET);
    return sdl_texture_usage(format, has_small_integers(format) ? PAWL_TEXTURE_STORAGE : PAWL_TEXTURE_SAMPLED);
}

static uint32_t if_supported(const struct backend_device *d, pawl_format format, enum access access) {
    return sdl3.GPUTextureSupportsFormat(d->handle, d->formats[format], SDL_GPU_TEXTURETYPE_2D,
                                         usage_for(format, access))
               ? access
               : 0;
}

uint32_t sdl_find_shader_copies(const struct backend_device *d, pawl_format format) {
    if (is_compressed(format) || formats[format].aspects & ASPECT_STENCIL) return 0;
    const bool reads =
        !has_small_integers(format) || d->instance->gpu.adapter.is.features & PAWL_FEATURE_UNFORMATTED_STORAGE;
    return (reads ? if_supported(d, format, ACCESS_COPY_READ) : 0) | if_supported(d, format, ACCESS_COPY_WRITE);
}

bool sdl_shader_keeps_bits(pawl_format format) {
    return encoding_of(format) == FLOAT ? channel_bits(format, 0) == 32 : encoding_of(format) != SNORM;
}

static struct pack_uint_push describe_texels(pawl_format format, const struct slice *s) {
    struct pack_uint_push push = {.width = s->width,
                                  .height = s->height,
                                  .row_pitch = (uint32_t)s->row_pitch,
                                  .texel_size = formats[format].block_size,
                                  .encoding = encoding_of(format),
                                  .is_bgra = format == PAWL_FORMAT_BGRA8_UNORM || format == PAWL_FORMAT_BGRA8_SRGB};
    for (uint32_t i = 0; i < 4; i++) push.channel_bits[i] = channel_bits(format, i);
    return push;
}

/* Shaders work between a temporary texture and the scratch buffer, which have the usages that they need. This gives the
 * texture, or NULL once the replay has stopped. */
static SDL_GPUTexture *prepare(struct replay *r, const struct backend_texture *t, const struct slice *s,
                               enum access access) {
    const SDL_GPUTextureCreateInfo info =
        sdl_describe_2d(t->info.format, usage_for(t->format, access), s->width, s->height);
    sdl_recycle_temporaries(r->device);
    SDL_GPUTexture *temporary = sdl_temporary(r, &info);
    return sdl_reserve_scratch(r, align_up(s->extent, sizeof(uint32_t))) ? temporary : NULL;
}

static enum kernel packer_of(pawl_format format) {
    if (!has_small_integers(format)) return (enum kernel)(KERNEL_PACK + (int)formats[format].scalar);
    return formats[format].scalar == SPIRV_SINT ? KERNEL_PACK_SMALL_SINT : KERNEL_PACK_SMALL_UINT;
}

void sdl_pack_slice(struct replay *r, const struct transfer *transfer, const struct slice *s) {
    const pawl_format format = transfer->texture->format;
    const SDL_GPUTextureLocation temporary = {.texture = prepare(r, transfer->texture, s, ACCESS_COPY_READ)};
    if (!temporary.texture) return;
    struct backend_buffer *scratch = r->device->scratch;
    /* The bytes between rows go there and back, which takes fewer barriers than a copy for each row. */
    if (s->extent != packed_size(s)) sdl_copy_range(r, scratch->handle, 0, transfer->buffer, s->offset, s->extent);
    sdl3.CopyGPUTextureToTexture(sdl_copying(r), &s->at, &temporary, s->width, s->height, 1, false);
    const struct pack_uint_push push = describe_texels(format, s);
    sdl_run_kernel(r, packer_of(format),
                   &(struct kernel_args){NULL, scratch->handle, temporary.texture, &push, sizeof push,
                                         divide_up(s->width, PACK_UINT_WORKGROUP_X),
                                         divide_up(s->height, PACK_UINT_WORKGROUP_Y)});
    sdl_copy_range(r, transfer->buffer->handle, s->offset, scratch, 0, s->extent);
}

static void compile_unpacker(struct job *job) {
    static const pawl_shader_desc *const colors[] = {&unpack_float, &unpack_sint, &unpack_uint}; /* by spirv_scalar */
    struct own_pipeline *own = CONTAINER_OF(job, struct own_pipeline, job);
    const struct backend_device *d = own->device;
    const pawl_format format = (pawl_format)(own - d->unpackers);
    struct pipeline_info info = {.desc = {.label = "pawl unpack", .samples = 1}};
    if (is_color(format)) info.desc.colors[0].format = format;
    else info.desc.depth = (pawl_depth_state){.format = format, .compare = PAWL_COMPARE_ALWAYS, .write = true};
    const pawl_shader_desc *fragment = is_color(format) ? colors[formats[format].scalar] : &unpack_depth;
    const struct stage_layout stages[2] = {[SPIRV_FRAGMENT].counts = {.reads = 1, .uniforms = 1}};
    own->handle =
        sdl_graphics_create(d, &info, (struct spirv_code[]){code_of(&unpack_vert), code_of(fragment)}, stages);
}

void sdl_expect_format(struct backend_device *d, pawl_format format) {
    if (d->shader_copies[format] & ACCESS_COPY_READ) sdl_expect_kernel(d, packer_of(format));
    if (d->shader_copies[format] & ACCESS_COPY_WRITE) sdl_own_start(d, &d->unpackers[format], compile_unpacker);
}

static void draw_scratch(struct replay *r, SDL_GPUTexture *target, pawl_format format, const struct slice *s) {
    struct backend_device *d = r->device;
    SDL_GPUBuffer *bytes = sdl_prepare_buffer(r, d->scratch, ROLE_DRAW_STORAGE);
    SDL_GPUGraphicsPipeline *unpacker = sdl_own_await(r, &d->unpackers[format]);
    if (sdl_must_split(r)) sdl_split(r, true);
    const SDL_GPUColorTargetInfo color = {target, .load_op = SDL_GPU_LOADOP_DONT_CARE};
    const SDL_GPUDepthStencilTargetInfo depth = {target, .load_op = SDL_GPU_LOADOP_DONT_CARE,
                                                 .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE};
    SDL_GPURenderPass *pass = sdl_begin_render(r, &color, is_color(format), is_color(format) ? NULL : &depth);
    if (!pass) return;
    const struct pack_uint_push push = describe_texels(format, s);
    sdl3.BindGPUGraphicsPipeline(pass, unpacker);
    sdl3.BindGPUFragmentStorageBuffers(pass, 0, &bytes, 1);
    sdl3.PushGPUFragmentUniformData(r->commands, 0, &push, sizeof push);
    sdl3.DrawGPUPrimitives(pass, 3, 1, 0, 0);
    sdl3.EndGPURenderPass(pass);
    r->descriptor_sets += SETS_OF_A_PIPELINE;
}

void sdl_unpack_slice(struct replay *r, const struct transfer *transfer, const struct slice *s) {
    const struct backend_texture *t = transfer->texture;
    const SDL_GPUTextureLocation temporary = {.texture = prepare(r, t, s, ACCESS_COPY_WRITE)};
    if (!temporary.texture) return;
    sdl_copy_range(r, r->device->scratch->handle, 0, transfer->buffer, s->offset, s->extent);
    sdl_buffer_written(r->device, r->device->scratch, 0, s->extent);
    draw_scratch(r, temporary.texture, t->format, s);
    sdl_before_copy_into(r, t, s->at.mip_level, s->at.layer);
    sdl3.CopyGPUTextureToTexture(sdl_copying(r), &temporary, &s->at, s->width, s->height, 1, false);
}
