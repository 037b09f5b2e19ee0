#include "portable/sdl.h"

void sdl_narrow_limits(uint64_t limits[PAWL_LIMIT_COUNT]) {
    /* Any buffer may be bound whole, since SDL binds no less. */
    const uint64_t buffer_size = MIN(limits[PAWL_LIMIT_MAX_STORAGE_SIZE], 2048 * MIB);
    const pawl_limit_request bounds[] = {
        {PAWL_LIMIT_MAX_TEXTURE_2D, 16384},
        {PAWL_LIMIT_MAX_TEXTURE_3D, 2048},
        {PAWL_LIMIT_MAX_BUFFER_SIZE, buffer_size},
        {PAWL_LIMIT_MAX_STORAGE_SIZE, buffer_size},
        {PAWL_LIMIT_MAX_TEXTURES, STAGE_SAMPLERS},
        {PAWL_LIMIT_MAX_SAMPLERS, STAGE_SAMPLERS},
        {PAWL_LIMIT_MAX_STORAGE_BUFFERS, STAGE_BUFFERS},
        {PAWL_LIMIT_MAX_UNIFORM_BUFFERS, STAGE_BUFFERS},
        {PAWL_LIMIT_MAX_STORAGE_TEXTURES, STAGE_IMAGES},
    };
    for (size_t i = 0; i < COUNT(bounds); i++) limits[bounds[i].limit] = MIN(limits[bounds[i].limit], bounds[i].value);
}

/* SDL samples no stencil, and no integers narrower than 32 bits. */
static bool can_be_sampled(pawl_format format) {
    const struct format *f = &formats[format];
    return f->aspects != ASPECT_STENCIL && (f->scalar == SPIRV_FLOAT || f->block_size == 4 * f->components);
}

pawl_format_caps sdl_narrow_format(pawl_format format, pawl_format_caps caps) {
#define FORMAT(pawl, sdl) [PAWL_FORMAT_##pawl] = true
    static const bool exists[PAWL_FORMAT_COUNT] = {
#include "portable/sdl_formats.def"
    };
    if (!can_be_sampled(format)) caps.usage &= ~(pawl_texture_usage)PAWL_TEXTURE_SAMPLED;
    caps.samples &= 1 | 2 | 4 | 8;
    return exists[format] && caps.usage ? caps : (pawl_format_caps){0};
}

uint64_t sdl_narrow_vertex_formats(uint64_t mask) {
#define VERTEX(pawl, sdl) [PAWL_VERTEX_##pawl] = true
    static const bool exists[PAWL_VERTEX_FORMAT_COUNT] = {
#include "portable/sdl_vertex_formats.def"
    };
    for (uint32_t format = 0; format < COUNT(exists); format++)
        if (!exists[format]) mask &= ~bit(format);
    return mask;
}

bool sdl_refuses_reads(const struct pipeline_info *info, enum spirv_stage stage, struct failure *failure) {
    uint32_t reads = 0;
    for (const struct binding *b = info->bindings; b != info->bindings + info->binding_count; b++)
        reads += b->stages & bit(stage) && !b->is.writes &&
                 (b->is.resource == SPIRV_UNIFORM_BUFFER || b->is.resource == SPIRV_STORAGE_BUFFER);
    if (reads <= STAGE_BUFFERS) return false;
    (void)backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                       "shader \"%.200s\" has %" PRIu32 " uniform blocks and storage buffers that it only "
                       "reads, but SDL has room for %d",
                       info->stages[stage].label ? info->stages[stage].label : "(no label)", reads, STAGE_BUFFERS);
    return true;
}
