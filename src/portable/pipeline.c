#include "portable/portable.h"
#include "portable/sdl.h"
#include "portable/webgpu.h"
#include "spirv/harden/harden.h"
#include "spirv/sdl/ranges.h"
#include "spirv/webgpu/lower.h"

#ifdef __EMSCRIPTEN__
/* A page would have to load all the rewriting, and its shaders have been through pawl-shader. */
static bool rewrites(const pawl_allocator *heap, const struct pipeline_info *info, enum spirv_stage stage,
                     struct varyings *varyings, const char **where, struct spirv_error *error) {
    (void)heap, (void)info, (void)stage, (void)varyings, (void)where, (void)error;
    return true;
}
#else
/* With no `varyings`, as for a browser, which gets each stage by itself. */
static bool lowers(const pawl_allocator *heap, const struct pipeline_info *info, enum spirv_stage stage,
                   struct varyings *varyings, struct spirv_error *error) {
    const struct spirv_binding *bindings[SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < info->binding_count; i++) bindings[i] = &info->bindings[i].is;
    const struct spirv_lowering how = {.interface = info->stages[stage].interface,
                                       .bindings = bindings,
                                       .binding_count = info->binding_count,
                                       .varyings = varyings,
                                       .becomes_wgsl = !varyings,
                                       .multisampled = varyings && info->desc.samples > 1};
    struct spirv_code lowered;
    if (!spirv_lower(heap, info->stages[stage].code, &how, &lowered, error)) return false;
    mem_free(heap, lowered.words);
    return true;
}

static bool takes_ranges(const pawl_allocator *heap, const struct pipeline_info *info, enum spirv_stage stage,
                         struct spirv_error *error) {
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    struct spirv_ranged_block blocks[SPIRV_MAX_BINDINGS];
    struct spirv_ranging ranging = {blocks, .table_set = 1};
    for (uint32_t i = 0; i < info->binding_count; i++) {
        const struct binding *b = &info->bindings[i];
        moves[i] = (struct spirv_move){b->is.slot, 0, i};
        if (b->stages & bit(stage) && webgpu_group(b->is.resource) == WEBGPU_BUFFERS)
            blocks[ranging.block_count++] = (struct spirv_ranged_block){0, i, b->is.writes};
    }
    const struct spirv_hardening hardening = {
        .entry = info->stages[stage].interface->entry, .moves = moves, .move_count = info->binding_count};
    struct spirv_code hardened, ranged;
    if (!spirv_harden(heap, info->stages[stage].code, &hardening, &hardened, error)) return false;
    const bool ok = spirv_add_ranges(heap, hardened, &ranging, &ranged, error);
    mem_free(heap, hardened.words);
    if (ok) mem_free(heap, ranged.words);
    return ok;
}

static bool rewrites(const pawl_allocator *heap, const struct pipeline_info *info, enum spirv_stage stage,
                     struct varyings *varyings, const char **where, struct spirv_error *error) {
    if (!lowers(heap, info, stage, varyings, error) || !lowers(heap, info, stage, NULL, error)) return false;
    *where = "SDL";
    return takes_ranges(heap, info, stage, error);
}
#endif

/* WebGPU takes uniform buffers and vertex slots for its own ends. */
static const char *lacks_room(const struct pipeline_info *info, enum spirv_stage stage, const uint64_t *limits) {
    uint32_t uniforms = 0;
    for (const struct binding *b = info->bindings; b != info->bindings + info->binding_count; b++)
        uniforms += b->stages & bit(stage) && (b->is.resource == SPIRV_UNIFORM_BUFFER || b->is.counts_layers);
    if (uniforms > webgpu_limits[PAWL_LIMIT_MAX_UNIFORM_BUFFERS])
        return "it has too many uniform blocks and textures whose layers it counts";
    const struct spirv_interface *interface = info->stages[stage].interface;
    if (stage != SPIRV_VERTEX || !(interface->needs & PAWL_FEATURE_DRAW_PARAMETERS)) return NULL;
    return webgpu_refuses_parameters(interface, info->vertex_buffers ? highest_bit(info->vertex_buffers) + 1 : 0,
                                     limits[PAWL_LIMIT_MAX_VERTEX_BUFFERS], limits[PAWL_LIMIT_MAX_ATTRIBUTES]);
}

pawl_status portable_check_pipeline(const pawl_allocator *heap, const struct pipeline_info *info,
                                    const uint64_t limits[PAWL_LIMIT_COUNT], struct failure *failure) {
    static const enum spirv_stage order[] = {SPIRV_FRAGMENT, SPIRV_VERTEX, SPIRV_COMPUTE};
    struct varyings varyings = {0};
    for (size_t i = 0; i < COUNT(order); i++) {
        const struct stage *stage = &info->stages[order[i]];
        if (!stage->code.words) continue;
        if (sdl_refuses_reads(info, order[i], failure)) return PAWL_ERROR_UNSUPPORTED;
        struct spirv_error error;
        const char *where = "WebGPU", *reason = lacks_room(info, order[i], limits);
        if (!reason && rewrites(heap, info, order[i], &varyings, &where, &error)) continue;
        if (!reason && error.kind == SPIRV_NO_MEMORY) return backend_out_of_memory(failure);
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "%s cannot run shader \"%.80s\": %.280s", where,
                            stage->label ? stage->label : "", reason ? reason : error.text);
    }
    return PAWL_OK;
}
