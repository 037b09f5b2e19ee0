#include "vulkan/pipeline/pipeline.h"

#include "shader_cache.h"
#include "vulkan/pipeline/attributes.h"
#include "vulkan/pipeline/graphics.h"
#include "vulkan/pipeline/layout.h"
#include "vulkan/pipeline/variant.h"

enum { STAGE_COUNT = SPIRV_COMPUTE + 1 };

static const VkShaderStageFlagBits stage_bits[STAGE_COUNT] = {[SPIRV_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
                                                              [SPIRV_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
                                                              [SPIRV_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT};

const VkDescriptorType vk_descriptor_types[] = {
    [SPIRV_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [SPIRV_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [SPIRV_TEXTURE_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [SPIRV_TEXTURE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [SPIRV_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [SPIRV_STORAGE_TEXTURE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
};

static VkShaderStageFlags stage_flags(uint32_t stages) {
    VkShaderStageFlags flags = 0;
    for (; stages; stages &= stages - 1) flags |= stage_bits[lowest_bit(stages)];
    return flags;
}

static void plan_table(struct backend_pipeline *p, const struct binding *b, struct spirv_move *move) {
    *move = (struct spirv_move){b->is.slot, SET_COUNT + p->table_count, SPIRV_TABLE_ENTRIES};
    p->tables[p->table_count++] = (uint8_t)b->first;
    p->elements[b->first] = (struct element){.set = ANY_TABLE_SET};
    p->element_count++;
    p->used_sets |= 1u << ANY_TABLE_SET;
}

/* Uniform blocks past the limit on dynamic ones go with the others. */
VkResult vk_pipeline_plan(struct backend_device *d, const struct binding *bindings, uint32_t count, uint32_t push_bytes,
                          struct backend_pipeline *p) {
    const uint32_t max_dynamic = d->physical->v10.properties.limits.maxDescriptorSetUniformBuffersDynamic;
    VkDescriptorSetLayoutBinding layouts[SET_COUNT][MAX_ELEMENTS];
    uint32_t counts[SET_COUNT] = {0};
    VkDescriptorType tables[PAWL_MAX_TABLES];
    for (uint32_t i = 0; i < count; i++) {
        const struct binding *b = &bindings[i];
        if (b->is.is_table) {
            tables[p->table_count] = vk_descriptor_types[b->is.resource];
            plan_table(p, b, &p->moves[i]);
            continue;
        }
        const bool is_uniform = b->is.resource == SPIRV_UNIFORM_BUFFER;
        const bool is_dynamic = is_uniform && p->sets[SET_UNIFORMS].count + b->is.count <= max_dynamic;
        const uint8_t set = is_dynamic ? SET_UNIFORMS : SET_OTHERS;
        const uint32_t number = counts[set]++;
        p->moves[i] = (struct spirv_move){b->is.slot, set, number};
        layouts[set][number] = (VkDescriptorSetLayoutBinding){
            number, is_dynamic ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC : vk_descriptor_types[b->is.resource],
            b->is.count, stage_flags(b->stages), NULL};
        for (uint32_t element = b->first; element < b->first + b->is.count; element++) {
            const uint8_t position = (uint8_t)p->sets[set].count++;
            p->sets[set].elements[position] = (uint8_t)element;
            p->elements[element] = (struct element){
                set, position, !is_uniform && b->is.resource != SPIRV_STORAGE_BUFFER, (uint16_t)b->access};
        }
        p->element_count += b->is.count;
        p->used_sets |= 1u << set;
    }
    for (uint32_t set = 0; set < SET_COUNT; set++)
        TRY(vk_set_layout_find(d, layouts[set], counts[set], &p->sets[set].layout));
    if (p->table_count) return vk_layout_with_tables(d, p->sets, tables, p->table_count, &p->layout);
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_bytes};
    return vk_pipeline_layout_find(d, p->sets, VK_NULL_HANDLE, push, &p->layout);
}

/* Where a stage may not write storage, Vulkan wants it declared read-only, and not just left unwritten. */
static bool must_be_read_only(const struct backend_device *d, enum spirv_stage stage, const struct binding *b) {
    const VkPhysicalDeviceFeatures *f = &d->physical->has.v10.features;
    const bool may_write = stage == SPIRV_COMPUTE ||
                           (stage == SPIRV_VERTEX ? f->vertexPipelineStoresAndAtomics : f->fragmentStoresAndAtomics);
    return !may_write && (b->is.resource == SPIRV_STORAGE_BUFFER || b->is.resource == SPIRV_STORAGE_TEXTURE);
}

bool vk_pipeline_harden(const struct backend_device *d, const struct backend_pipeline *p, struct spirv_code *code,
                        struct spirv_error *error) {
    const struct pipeline_info *info = p->info;
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        if (!info->stages[stage].code.words) continue;
        struct spirv_move moves[MAX_ELEMENTS];
        struct spirv_hardening how = {.entry = info->stages[stage].interface->entry,
                                      .moves = moves,
                                      .invariant = vk_may_rewrite(d, info, stage),
                                      .dropped_outputs = outputs_without_target(info, stage),
                                      .point_size = stage == SPIRV_VERTEX && info->desc.topology == PAWL_POINTS};
        for (uint32_t i = 0; i < info->binding_count; i++) {
            if (!(info->bindings[i].stages & bit(stage))) continue;
            if (must_be_read_only(d, stage, &info->bindings[i])) how.read_only |= bit((uint32_t)how.move_count);
            moves[how.move_count++] = p->moves[i];
        }
        if (!shader_cache_harden(d->shader_cache, info->stages[stage].code, &how, &code[stage], error)) return false;
    }
    return !code[SPIRV_VERTEX].words || vk_unpack_attributes(d, info, &code[SPIRV_VERTEX], error);
}

void vk_pipeline_free_code(const struct backend_device *d, struct spirv_code *code) {
    for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
        mem_free(d->heap, code[stage].words);
        code[stage] = (struct spirv_code){0};
    }
}

static VkResult create_compute(struct backend_device *d, VkPipelineShaderStageCreateInfo stage, uint32_t subgroup_size,
                               VkPipelineLayout layout, VkPipeline *handle) {
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo size = {
        TYPE(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO), .requiredSubgroupSize = subgroup_size};
    if (subgroup_size) {
        stage.pNext = &size;
        stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    const VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO), .stage = stage, .layout = layout};
    return d->vk.CreateComputePipelines(d->handle, d->cache, 1, &info, NULL, handle);
}

VkResult vk_pipeline_compile(struct backend_device *d, const struct spirv_code *code, const pawl_pipeline_desc *desc,
                             uint32_t vertex_buffers, VkPipelineLayout layout, VkPipeline *handle) {
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    uint32_t count = 0;
    VkResult result = VK_SUCCESS;
    for (uint32_t stage = 0; stage < STAGE_COUNT && result >= 0; stage++) {
        if (!code[stage].words) continue;
        const VkShaderModuleCreateInfo module = {TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code[stage].count * 4,
                                                 .pCode = code[stage].words};
        stages[count] = (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                          .stage = stage_bits[stage], .pName = "main"};
        result = CREATE(ShaderModule, d, &module, &stages[count].module);
        count += result >= 0;
    }
    if (result >= 0 && !code[SPIRV_COMPUTE].words) {
        const VkGraphicsPipelineCreateInfo base = {TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = count,
                                                   .pStages = stages, .layout = layout};
        result = vk_graphics_create(d, desc, vertex_buffers, base, handle);
    } else if (result >= 0) {
        result = create_compute(d, stages[0], desc ? desc->subgroup_size : 0, layout, handle);
    }
    while (count--) d->vk.DestroyShaderModule(d->handle, stages[count].module, NULL);
    return result;
}

static uint32_t count_fragment_outputs(const struct pipeline_info *info) {
    const struct spirv_interface *fragment = info->stages[SPIRV_FRAGMENT].interface;
    if (!info->stages[SPIRV_FRAGMENT].code.words) return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++)
        count += info->desc.colors[i].format && fragment->outputs[i].components;
    for (uint32_t i = 0; i < fragment->binding_count; i++)
        if (fragment->bindings[i].used && fragment->bindings[i].writes) count += fragment->bindings[i].count;
    return count;
}

static pawl_status prepare(struct backend_device *d, struct backend_pipeline *p, struct failure *failure) {
    const struct pipeline_info *info = p->info;
    const bool computes = info->stages[SPIRV_COMPUTE].code.words;
    const uint32_t outputs = count_fragment_outputs(info);
    const uint32_t most = d->physical->v10.properties.limits.maxFragmentCombinedOutputResources;
    if (outputs > most)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                            "its fragment shader writes %u targets, buffers and textures, and the driver allows %u",
                            (unsigned)outputs, (unsigned)most);
    p->point = computes ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    p->vertex_buffers = info->vertex_buffers;
    for (const struct stage *stage = info->stages; stage != info->stages + STAGE_COUNT; stage++)
        p->uses_addresses |= stage->code.words && stage->interface->needs & PAWL_FEATURE_BUFFER_ADDRESSES;
    VkResult result = vk_pipeline_plan(d, info->bindings, info->binding_count, 0, p);
    if (result < 0) return vk_fail(failure, result, "lay out a pipeline");
    struct spirv_error error;
    if (!vk_pipeline_harden(d, p, p->code, &error))
        return backend_fail(failure, error.kind == SPIRV_NO_MEMORY ? PAWL_ERROR_MEMORY : PAWL_ERROR_UNSUPPORTED,
                            "a shader could not be prepared for Vulkan: %.340s", error.text);
    if (!computes && d->paths.merges) vk_variants_plan(d, p);
    return PAWL_OK;
}

pawl_status vk_pipeline_create(struct backend_device *d, const struct pipeline_info *info,
                               struct backend_pipeline **pipeline, struct failure *failure) {
    struct backend_pipeline *p = mem_alloc(d->heap, 1, sizeof *p);
    if (!p) return vk_fail(failure, VK_ERROR_OUT_OF_HOST_MEMORY, "make a pipeline");
    p->info = info;
    const pawl_status status = prepare(d, p, failure);
    if (status == PAWL_OK) *pipeline = p;
    else vk_pipeline_destroy(d, p);
    return status;
}

pawl_status vk_pipeline_finish(struct backend_device *d, struct backend_pipeline *p, struct failure *failure) {
    const VkResult result = vk_pipeline_compile(d, p->code, &p->info->desc, p->vertex_buffers, p->layout, &p->handle);
    vk_pipeline_free_code(d, p->code);
    if (result < 0) return vk_fail(failure, result, "compile a pipeline");
    NAME(d, PIPELINE, p->handle, p->info->desc.label);
    return PAWL_OK;
}

void vk_pipeline_destroy(struct backend_device *d, struct backend_pipeline *p) {
    vk_pipeline_free_code(d, p->code);
    vk_variants_destroy(d, p);
    d->vk.DestroyPipeline(d->handle, p->handle, NULL);
    mem_free(d->heap, p);
}
