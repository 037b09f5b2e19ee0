#include "sdl/device.h"
#include "shader_cache.h"
#include "spirv/sdl/ranges.h"

/* As SDL_CreateGPUShader and SDL_CreateGPUComputePipeline list them. */
static const struct {
    uint32_t read, written, pushed;
} sets[] = {[SPIRV_VERTEX] = {0, 0, 1}, [SPIRV_FRAGMENT] = {2, 2, 3}, [SPIRV_COMPUTE] = {0, 1, 2}};

static void add(struct slots *slots, uint32_t binding) {
    slots->mask |= bit(binding);
    if (slots->count < COUNT(slots->bindings)) slots->bindings[slots->count] = (uint8_t)binding;
    slots->count++;
}

static void assign_slots(const struct pipeline_info *info, enum spirv_stage stage, struct stage_layout *layout) {
    /* Combined samplers come first, so that their halves line up. */
    for (uint32_t i = 0; i < info->binding_count; i++) {
        if (!(info->bindings[i].stages & bit(stage)) || info->bindings[i].is.resource != SPIRV_TEXTURE_SAMPLER)
            continue;
        add(&layout->textures, i);
        add(&layout->samplers, i);
    }
    for (uint32_t i = 0; i < info->binding_count; i++) {
        if (!(info->bindings[i].stages & bit(stage))) continue;
        switch (info->bindings[i].is.resource) {
        case SPIRV_UNIFORM_BUFFER:
        case SPIRV_STORAGE_BUFFER:
            add(info->bindings[i].is.writes ? &layout->writes : &layout->reads, i);
            add(&layout->blocks, i);
            break;
        case SPIRV_TEXTURE: add(&layout->textures, i); break;
        case SPIRV_SAMPLER: add(&layout->samplers, i); break;
        case SPIRV_STORAGE_TEXTURE: add(&layout->images, i); break;
        case SPIRV_TEXTURE_SAMPLER: break;
        }
    }
    layout->counts = (struct slot_counts){MAX(layout->textures.count, layout->samplers.count), layout->reads.count,
                                          layout->images.count, layout->writes.count, layout->blocks.count != 0};
}

static uint32_t round_count(uint32_t count, uint32_t most) { return count > most / 4 ? most : count ? most / 4 : 0; }

/* SDL keeps descriptor sets for each distinct count of slots as long as the device lasts, and on lavapipe each set
 * takes one of the process's 65,530 mappings. So the counts come in three sizes. Spare slots repeat the first buffer.
 */
static void round_counts(struct stage_layout *layout) {
    layout->counts.samplers = round_count(layout->counts.samplers, STAGE_SAMPLERS);
    layout->counts.reads = round_count(layout->counts.reads, STAGE_BUFFERS);
    for (uint32_t i = layout->reads.count; i < layout->counts.reads; i++)
        layout->reads.bindings[i] = layout->reads.bindings[0];
}

static void move_to(struct spirv_move *moves, const struct slots *slots, uint32_t set, uint32_t first) {
    for (uint32_t i = 0; i < slots->count; i++) {
        moves[slots->bindings[i]].set = set;
        moves[slots->bindings[i]].binding = first + i;
    }
}

static bool rewrite(const struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                    const struct stage_layout *layout, struct spirv_code *code, struct spirv_error *error) {
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < info->binding_count; i++)
        moves[i] = (struct spirv_move){.slot = info->bindings[i].is.slot};
    move_to(moves, &layout->textures, sets[stage].read, 0);
    move_to(moves, &layout->samplers, sets[stage].read, 0);
    move_to(moves, &layout->reads, sets[stage].read, layout->counts.samplers);
    move_to(moves, &layout->images, sets[stage].written, 0);
    move_to(moves, &layout->writes, sets[stage].written, layout->counts.images);
    const struct spirv_hardening hardening = {.entry = info->stages[stage].interface->entry,
                                              .moves = moves,
                                              .move_count = info->binding_count,
                                              .point_size = info->desc.topology == PAWL_POINTS,
                                              .dropped_outputs = outputs_without_target(info, stage)};
    struct spirv_code hardened;
    if (!shader_cache_harden(d->shader_cache, info->stages[stage].code, &hardening, &hardened, error)) return false;

    struct spirv_ranged_block blocks[COUNT(layout->blocks.bindings)];
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const uint32_t block = layout->blocks.bindings[i];
        blocks[i] =
            (struct spirv_ranged_block){moves[block].set, moves[block].binding, info->bindings[block].is.writes};
    }
    const struct spirv_ranging ranging = {blocks, layout->blocks.count, sets[stage].pushed,
                                          .for_vulkan_1_0 = d->instance->is_vulkan_1_0};
    const bool rewritten = spirv_add_ranges(d->heap, hardened, &ranging, code, error);
    mem_free(d->heap, hardened.words);
    return rewritten;
}

pawl_status sdl_lay_out(const struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                        struct stage_layout *layout, struct spirv_code *code, struct failure *failure) {
    const char *label = info->stages[stage].label ? info->stages[stage].label : "(no label)";
    assign_slots(info, stage, layout);
    if (sdl_refuses_reads(info, stage, failure)) return PAWL_ERROR_UNSUPPORTED;
    if (sdl_runs_on_cpu(d)) round_counts(layout);
    struct spirv_error error;
    if (rewrite(d, info, stage, layout, code, &error)) return PAWL_OK;
    if (error.kind == SPIRV_NO_MEMORY) return backend_out_of_memory(failure);
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "shader \"%.60s\" cannot run on %s: %.240s", label,
                        d->instance->is_vulkan_1_0 ? "an SDL device that was made without pawl_sdl_prepare" : "SDL",
                        error.text);
}
