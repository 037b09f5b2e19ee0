#include "vulkan/resource/bindless.h"

#include "util/lock.h"

/* Far below what Vulkan guarantees of a device that has all of descriptor indexing. */
enum { MAX_IMAGES = 1 << 16, MAX_SAMPLERS = 1 << 10 };
enum { BINDING_IMAGES, BINDING_SAMPLERS };

/* The limits count the pipeline's other sets too. */
static bool is_supported(const struct backend_device *d, const VkDescriptorSetLayoutCreateInfo *layout) {
    const VkPhysicalDeviceVulkan12Properties *p = &d->physical->v12;
    VkDescriptorSetLayoutSupport support = {TYPE(DESCRIPTOR_SET_LAYOUT_SUPPORT)};
    d->vk.GetDescriptorSetLayoutSupport(d->handle, layout, &support);
    return support.supported &&
           MIN(p->maxPerStageDescriptorUpdateAfterBindSampledImages, p->maxDescriptorSetUpdateAfterBindSampledImages) >=
               MAX_IMAGES + MAX_ELEMENTS &&
           MIN(p->maxPerStageDescriptorUpdateAfterBindSamplers, p->maxDescriptorSetUpdateAfterBindSamplers) >=
               MAX_SAMPLERS + MAX_ELEMENTS &&
           MIN(p->maxPerStageUpdateAfterBindResources, p->maxUpdateAfterBindDescriptorsInAllPools) >=
               MAX_IMAGES + MAX_SAMPLERS + MAX_ELEMENTS + PAWL_MAX_COLOR_TARGETS;
}

static VkResult create(struct backend_device *d, struct bindless *t) {
    const VkDescriptorBindingFlags flags = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                           VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                           VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    const VkDescriptorSetLayoutBinding bindings[] = {
        {BINDING_IMAGES, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MAX_IMAGES, VK_SHADER_STAGE_FRAGMENT_BIT, NULL},
        {BINDING_SAMPLERS, VK_DESCRIPTOR_TYPE_SAMPLER, MAX_SAMPLERS, VK_SHADER_STAGE_FRAGMENT_BIT, NULL}};
    const VkDescriptorSetLayoutBindingFlagsCreateInfo binding_flags = {
        TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO), .bindingCount = COUNT(bindings),
        .pBindingFlags = (VkDescriptorBindingFlags[]){flags, flags}};
    const VkDescriptorSetLayoutCreateInfo layout = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .pNext = &binding_flags,
                                                    .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                                    .bindingCount = COUNT(bindings), .pBindings = bindings};
    if (!is_supported(d, &layout)) return VK_ERROR_FEATURE_NOT_PRESENT;
    TRY(CREATE(DescriptorSetLayout, d, &layout, &t->layout));

    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, MAX_IMAGES},
                                          {VK_DESCRIPTOR_TYPE_SAMPLER, MAX_SAMPLERS}};
    const VkDescriptorPoolCreateInfo pool = {TYPE(DESCRIPTOR_POOL_CREATE_INFO),
                                             .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, .maxSets = 1,
                                             .poolSizeCount = COUNT(sizes), .pPoolSizes = sizes};
    TRY(CREATE(DescriptorPool, d, &pool, &t->pool));
    const VkDescriptorSetAllocateInfo set = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = t->pool,
                                             .descriptorSetCount = 1, .pSetLayouts = &t->layout};
    return d->vk.AllocateDescriptorSets(d->handle, &set, &t->set);
}

bool vk_bindless_ready(struct backend_device *d) {
    if (!d->bindless->set && !d->bindless->is_refused && create(d, d->bindless) < 0) {
        vk_bindless_destroy(d);
        d->bindless->is_refused = true;
    }
    return !d->bindless->is_refused;
}

static uint32_t take_slot(struct backend_device *d, struct slots *slots, uint32_t capacity) {
    if (slots->free.count) return slots->free.items[--slots->free.count];
    if (slots->used + 1 == capacity || !vec_reserve(d->heap, &slots->free, slots->used + 1)) return 0;
    return ++slots->used;
}

static uint32_t add(struct backend_device *d, uint32_t binding, VkDescriptorImageInfo info) {
    const bool is_image = binding == BINDING_IMAGES;
    const uint32_t slot =
        is_image ? take_slot(d, &d->bindless->images, MAX_IMAGES) : take_slot(d, &d->bindless->samplers, MAX_SAMPLERS);
    const VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET),
        .dstSet = d->bindless->set,
        .dstBinding = binding,
        .dstArrayElement = slot,
        .descriptorCount = 1,
        .descriptorType = is_image ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLER,
        .pImageInfo = &info};
    if (slot) d->vk.UpdateDescriptorSets(d->handle, 1, &write, 0, NULL);
    return slot;
}

bool vk_bindless_add(struct backend_device *d, struct backend_view *view, struct backend_sampler *sampler) {
    monitor_enter(d->growth);
    if (view && !view->slot)
        view->slot = add(
            d, BINDING_IMAGES,
            (VkDescriptorImageInfo){.imageView = view->handle, .imageLayout = view->texture->layout_in[ROLE_SHADER]});
    if (sampler && !sampler->slot)
        sampler->slot = add(d, BINDING_SAMPLERS, (VkDescriptorImageInfo){.sampler = sampler->handle});
    monitor_leave(d->growth);
    return (!view || view->slot) && (!sampler || sampler->slot);
}

void vk_bindless_remove(struct backend_device *d, struct slots *slots, uint32_t slot) {
    if (!slot) return;
    monitor_enter(d->growth);
    slots->free.items[slots->free.count++] = slot;
    monitor_leave(d->growth);
}

void vk_bindless_destroy(struct backend_device *d) {
    d->vk.DestroyDescriptorPool(d->handle, d->bindless->pool, NULL);
    d->vk.DestroyDescriptorSetLayout(d->handle, d->bindless->layout, NULL);
    vec_free(d->heap, &d->bindless->images.free);
    vec_free(d->heap, &d->bindless->samplers.free);
    *d->bindless = (struct bindless){0};
}
