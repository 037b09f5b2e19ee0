#include "sdl/surface.h"
#include "sdl/texel_copy.h"

SDL_PropertiesID sdl_name(const struct backend_device *d, const char *key, const char *label) {
    const SDL_PropertiesID properties = label && d->instance->gpu.takes_names ? sdl3.CreateProperties() : 0;
    if (properties) sdl3.SetStringProperty(properties, key, label);
    return properties;
}

/* ---- Formats ---- */

static bool supports(const struct backend_device *d, pawl_format format, pawl_texture_usage usage) {
    return sdl3.GPUTextureSupportsFormat(d->handle, d->formats[format], SDL_GPU_TEXTURETYPE_2D,
                                         sdl_texture_usage(format, usage));
}

static pawl_format_caps narrow_format(struct backend_device *d, pawl_format format, pawl_format_caps caps) {
    d->formats[format] = sdl_formats[format];
    if (!d->formats[format]) return (pawl_format_caps){0};
    if (!is_color(format) && !supports(d, format, caps.usage)) {
        if (d->formats[format] == SDL_GPU_TEXTUREFORMAT_D24_UNORM) d->formats[format] = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;
        if (d->formats[format] == SDL_GPU_TEXTUREFORMAT_D24_UNORM_S8_UINT)
            d->formats[format] = SDL_GPU_TEXTUREFORMAT_D32_FLOAT_S8_UINT;
    }
    caps = sdl_narrow_format(format, caps);
    for (uint64_t rest = caps.usage; rest; rest &= rest - 1)
        if (!supports(d, format, bit(lowest_bit(rest)))) caps.usage &= ~bit(lowest_bit(rest));
    return caps.usage ? caps : (pawl_format_caps){0};
}

static void find_caps(struct backend_device *d, struct device_caps *caps) {
    const struct device_caps *found = &d->instance->gpu.caps;
    *caps = (struct device_caps){.stride_alignment = found->stride_alignment,
                                 .lacks_zero_stride = found->lacks_zero_stride,
                                 .lacks_comparison = found->lacks_comparison,
                                 .compiles_on_threads = true,
                                 .reads_streams = true,
                                 .draws_blits = true,
                                 .ignores_markers = !d->instance->gpu.takes_names};
    for (pawl_format format = PAWL_FORMAT_NONE + 1; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format holder = format == PAWL_FORMAT_S8 ? PAWL_FORMAT_D24_PLUS_S8 : format;
        caps->formats[format] = narrow_format(d, format, found->formats[holder]);
        d->format_usages[format] = caps->formats[format].usage;
        d->shader_copies[format] = caps->formats[format].usage ? sdl_find_shader_copies(d, format) : 0;
        caps->texel_copy_waits[format] = (ACCESS_COPY_READ | ACCESS_COPY_WRITE) & ~d->shader_copies[format];
    }
    caps->vertex_formats = sdl_narrow_vertex_formats(found->vertex_formats);
}

/* ---- The device ---- */

static void release_idle(struct backend_device *d) {
    sdl_drop_temporaries(d, UINT64_MAX);
    sdl_unreserve(d, &d->scratch);
    sdl_unreserve(d, &d->zeros);
    sdl_free_empty_pages(d);
}

static void trim_device(struct backend_device *d) {
    release_idle(d);
    sdl_free_released(d);
}

/* Gives its handle, if it has got one. */
static void *abandon(struct own_pipeline *own) {
    if (own->device) job_cancel(own->device->jobs, &own->job);
    return own->handle;
}

static void destroy_device(struct backend_device *d) {
    for (struct flight *flight = d->flights; flight < d->flights + COUNT(d->flights); flight++) {
        sdl_flight_end(d, flight);
        vec_free(d->heap, &flight->blocks);
        vec_free(d->heap, &flight->deferred_copies);
    }
    release_idle(d);
    vec_free(d->heap, &d->temporaries);
    for (size_t i = 0; i < KERNEL_COUNT; i++) sdl3.ReleaseGPUComputePipeline(d->handle, abandon(&d->kernels[i]));
    for (size_t i = 0; i < PAWL_FORMAT_COUNT; i++)
        sdl3.ReleaseGPUGraphicsPipeline(d->handle, abandon(&d->unpackers[i]));
    sdl3.ReleaseGPUSampler(d->handle, d->any_sampler);
    sdl3.ReleaseGPUTexture(d->handle, d->any_texture);
    sdl3.ReleaseGPUBuffer(d->handle, d->barrier_buffer);
    sdl_allocator_destroy(d);
    mem_free(d->heap, d);
}

static bool create_placeholders(struct backend_device *d) {
    const SDL_GPUTextureCreateInfo texture =
        sdl_describe_2d(SDL_GPU_TEXTUREFORMAT_D16_UNORM, SDL_GPU_TEXTUREUSAGE_SAMPLER, 1, 1);
    const SDL_GPUBufferCreateInfo buffer = {
        SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ, .size = sizeof(uint32_t)};
    d->any_texture = sdl_allocate_texture(d, &texture);
    d->any_sampler = sdl3.CreateGPUSampler(d->handle, &(SDL_GPUSamplerCreateInfo){0});
    d->barrier_buffer = sdl3.CreateGPUBuffer(d->handle, &buffer);
    return d->any_texture && d->any_sampler && d->barrier_buffer;
}

static pawl_status create_device(struct backend_instance *instance, uint32_t adapter, const struct device_info *info,
                                 struct backend_device **device, struct device_caps *caps, struct failure *failure) {
    (void)adapter;
    struct backend_device *d = mem_alloc(instance->heap, 1, sizeof *d);
    if (!d) return backend_out_of_memory(failure);
    d->handle = instance->handle;
    d->heap = instance->heap;
    d->instance = instance;
    d->shader_cache = info->shader_cache;
    d->jobs = info->jobs;
    d->flight_count = info->frames_in_flight;
    if (!sdl_allocator_create(d) || !create_placeholders(d)) {
        const pawl_status status = sdl_fail(failure, "make a device's first objects");
        destroy_device(d);
        return status;
    }
    find_caps(d, caps);
    *device = d;
    return PAWL_OK;
}

static void read_stats(struct backend_device *d, pawl_stats *stats) {
    stats->draw_calls = d->draw_calls;
    stats->copy_calls = d->copy_calls;
}

/* ---- Samplers, which are SDL's own ---- */

static pawl_status create_sampler(struct backend_device *d, const pawl_sampler_desc *desc,
                                  struct backend_sampler **sampler, struct failure *failure) {
    const struct gpu_info *found = &d->instance->gpu;
    const SDL_GPUSamplerCreateInfo info = {
        .min_filter = (SDL_GPUFilter)vk_filters[desc->min],
        .mag_filter = (SDL_GPUFilter)vk_filters[desc->mag],
        .mipmap_mode = (SDL_GPUSamplerMipmapMode)vk_filters[desc->mip],
        .address_mode_u = (SDL_GPUSamplerAddressMode)vk_wraps[desc->wrap_u],
        .address_mode_v = (SDL_GPUSamplerAddressMode)vk_wraps[desc->wrap_v],
        .address_mode_w = (SDL_GPUSamplerAddressMode)vk_wraps[desc->wrap_w],
        .enable_anisotropy = found->has_anisotropy && desc->anisotropy > 1,
        .max_anisotropy = MIN((float)desc->anisotropy, found->max_anisotropy),
        .enable_compare = desc->compare != PAWL_COMPARE_NONE,
        .compare_op = sdl_compare(desc->compare),
        .min_lod = desc->min_level,
        .max_lod = desc->max_level,
        .mip_lod_bias = MAX(MIN(desc->level_bias, found->max_bias), -found->max_bias),
        .props = sdl_name(d, SDL_PROP_GPU_SAMPLER_CREATE_NAME_STRING, desc->label),
    };
    *sampler = (struct backend_sampler *)sdl3.CreateGPUSampler(d->handle, &info);
    sdl3.DestroyProperties(info.props);
    return *sampler ? PAWL_OK : sdl_fail(failure, "make a sampler");
}

static void destroy_sampler(struct backend_device *d, struct backend_sampler *sampler) {
    sdl3.ReleaseGPUSampler(d->handle, (SDL_GPUSampler *)sampler);
    sdl_note_release(d, 0);
}

const struct backend sdl_backend = {
    .id = PAWL_BACKEND_SDL,
    /* SDL makes 3D textures with levels, but copies past the end of each when it moves one to compact its memory. */
    .lacks = USUAL_FEATURES | PAWL_FEATURE_TIMINGS | PAWL_FEATURE_ETC2 | PAWL_FEATURE_OCCLUSION |
             PAWL_FEATURE_HOST_IMPORT | PAWL_FEATURE_VERTEX_WRITES | PAWL_FEATURE_FRAGMENT_WRITES |
             PAWL_FEATURE_FLOAT16 | PAWL_FEATURE_INT16 | PAWL_FEATURE_BINDING_ARRAYS,
    .instance_create = sdl_instance_create,
    .instance_destroy = sdl_instance_destroy,
    .device_create = create_device,
    .device_destroy = destroy_device,
    .device_stats = read_stats,
    .device_trim = trim_device,
    .buffer_create = sdl_buffer_create,
    .buffer_wrap = sdl_buffer_wrap,
    .buffer_destroy = sdl_buffer_destroy,
    .buffer_bytes = sdl_buffer_bytes,
    .buffer_written = sdl_buffer_written,
    .texture_create = sdl_texture_create,
    .texture_wrap = sdl_texture_wrap,
    .texture_destroy = sdl_texture_destroy,
    .view_create = sdl_view_create,
    .view_destroy = sdl_view_destroy,
    .sampler_create = create_sampler,
    .sampler_destroy = destroy_sampler,
    .pipeline_create = sdl_pipeline_create,
    .pipeline_destroy = sdl_pipeline_destroy,
    .expect_indirect = sdl_expect_indirect,
    .expect_format = sdl_expect_format,
    .surface_create = sdl_surface_create,
    .surface_destroy = sdl_surface_destroy,
    .surface_acquire = sdl_surface_acquire,
    .submit = sdl_submit,
    .wait = sdl_wait,
    .sleep_at_exit = sdl_sleep_at_exit,
};
