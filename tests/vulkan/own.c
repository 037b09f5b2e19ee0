#include "own.h"

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};

struct own *own_begin(pawl_status (*list)(VkPhysicalDevice, pawl_vulkan_features *)) {
    static const char *const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    struct own *own = scratch(sizeof *own);
    pawl_vulkan_handles *handles = &own->desc.handles;
    own->application = (VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3};
    own->instance_info = (VkInstanceCreateInfo){
        TYPE(INSTANCE_CREATE_INFO), .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
        .pApplicationInfo = &own->application, .enabledExtensionCount = 1, .ppEnabledExtensionNames = &portability};
    assert_vk(vkCreateInstance(&own->instance_info, NULL, &handles->instance));
    assert_true(vkEnumeratePhysicalDevices(handles->instance, &(uint32_t){1}, &handles->physical) >= 0);
    assert_ok(list(handles->physical, &own->features));
    handles->queue_family = own->features.queue_family;
    own->device_info = (VkDeviceCreateInfo){TYPE(DEVICE_CREATE_INFO), .pNext = &own->features.v10,
                                            .enabledExtensionCount = own->features.extension_count,
                                            .ppEnabledExtensionNames = own->features.extensions};
    own->desc.instance_info = &own->instance_info;
    own->desc.device_info = &own->device_info;
    return own;
}

void own_open(struct own *own) {
    pawl_vulkan_handles *handles = &own->desc.handles;
    const VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = handles->queue_family,
                                           .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = own->device_info;
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    assert_vk(vkCreateDevice(handles->physical, &info, NULL, &own->device));
    handles->device = own->device;
    vkGetDeviceQueue(own->device, handles->queue_family, 0, &handles->queue);
    const VkCommandPoolCreateInfo pool = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = handles->queue_family};
    assert_vk(vkCreateCommandPool(own->device, &pool, NULL, &own->pool));
    own->timeline = own_timeline(own);
}

struct own *own_adopt(void) {
    struct own *own = own_begin(pawl_vulkan_wants);
    own_open(own);
    own->gpu = pawl_vulkan_adopt(&own->desc, &(pawl_device_desc){.fast_paths = PAWL_FAST_PATHS_FORCED});
    assert_true(own->gpu.id);
    return own;
}

void own_close(struct own *own) {
    assert_ok(pawl_device_destroy(own->gpu));
    assert_vk(vkDeviceWaitIdle(own->device));
    vkDestroySemaphore(own->device, own->timeline, NULL);
    vkDestroyCommandPool(own->device, own->pool, NULL);
    vkDestroyDevice(own->device, NULL);
    vkDestroyInstance(own->desc.handles.instance, NULL);
}

static VkDeviceMemory allocate(const struct own *own, VkMemoryRequirements needs, VkMemoryPropertyFlags properties,
                               VkMemoryAllocateFlags flags) {
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(own->desc.handles.physical, &has);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || ~has.memoryTypes[type].propertyFlags & properties)
        assert_true(++type < has.memoryTypeCount);
    const VkMemoryAllocateFlagsInfo more = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO), .flags = flags};
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), &more, needs.size, type};
    VkDeviceMemory memory;
    assert_vk(vkAllocateMemory(own->device, &info, NULL, &memory));
    return memory;
}

pawl_vulkan_texture_desc own_image(const struct own *own) {
    pawl_vulkan_texture_desc desc = {
        .label = "theirs",
        .info = {TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = VK_FORMAT_R8G8B8A8_UNORM,
                 .extent = {SIDE, SIDE, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = VK_SAMPLE_COUNT_1_BIT,
                 .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT},
        .state.undefined = true};
    assert_vk(vkCreateImage(own->device, &desc.info, NULL, &desc.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(own->device, desc.image, &needs);
    desc.memory = allocate(own, needs, 0, 0);
    assert_vk(vkBindImageMemory(own->device, desc.image, desc.memory, 0));
    return desc;
}

void own_free_image(const struct own *own, const pawl_vulkan_texture_desc *image) {
    vkDestroyImage(own->device, image->image, NULL);
    vkFreeMemory(own->device, image->memory, NULL);
}

pawl_vulkan_buffer_desc own_buffer(const struct own *own, VkBufferUsageFlags usage, uint64_t size, void **bytes) {
    pawl_vulkan_buffer_desc desc = {
        .label = "theirs",
        .info = {TYPE(BUFFER_CREATE_INFO), .size = size,
                 .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT}};
    assert_vk(vkCreateBuffer(own->device, &desc.info, NULL, &desc.buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(own->device, desc.buffer, &needs);
    desc.memory =
        allocate(own, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                 usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT : 0);
    assert_vk(vkBindBufferMemory(own->device, desc.buffer, desc.memory, 0));
    if (bytes) assert_vk(vkMapMemory(own->device, desc.memory, 0, VK_WHOLE_SIZE, 0, bytes));
    return desc;
}

void own_free_buffer(const struct own *own, const pawl_vulkan_buffer_desc *buffer) {
    vkDestroyBuffer(own->device, buffer->buffer, NULL);
    vkFreeMemory(own->device, buffer->memory, NULL);
}

VkSemaphore own_timeline(const struct own *own) {
    const VkSemaphoreTypeCreateInfo type = {TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {TYPE(SEMAPHORE_CREATE_INFO), .pNext = &type};
    VkSemaphore timeline;
    assert_vk(vkCreateSemaphore(own->device, &info, NULL, &timeline));
    return timeline;
}

uint64_t own_value(const struct own *own) {
    uint64_t value;
    assert_vk(vkGetSemaphoreCounterValue(own->device, own->timeline, &value));
    return value;
}

void own_wait(const struct own *own, uint64_t value) {
    const VkSemaphoreWaitInfo info = {TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &own->timeline,
                                      .pValues = &value};
    assert_vk(vkWaitSemaphores(own->device, &info, UINT64_MAX));
}

VkCommandBuffer own_commands(const struct own *own) {
    const VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = own->pool,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    assert_vk(vkAllocateCommandBuffers(own->device, &info, &commands));
    assert_vk(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    return commands;
}

void own_submit(const struct own *own, VkCommandBuffer commands, uint64_t after, uint64_t signal) {
    assert_vk(vkEndCommandBuffer(commands));
    const VkCommandBufferSubmitInfo work = {TYPE(COMMAND_BUFFER_SUBMIT_INFO), .commandBuffer = commands};
    const VkSemaphoreSubmitInfo wait = {TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = own->timeline, .value = after,
                                        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSemaphoreSubmitInfo raise = wait;
    raise.value = signal;
    const VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2),
                                .waitSemaphoreInfoCount = after != 0,
                                .pWaitSemaphoreInfos = &wait,
                                .commandBufferInfoCount = 1,
                                .pCommandBufferInfos = &work,
                                .signalSemaphoreInfoCount = 1,
                                .pSignalSemaphoreInfos = &raise};
    assert_vk(vkQueueSubmit2(own->desc.handles.queue, 1, &info, VK_NULL_HANDLE));
}

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {TYPE(IMAGE_MEMORY_BARRIER),
                                          .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .oldLayout = from,
                                          .newLayout = to,
                                          .image = image,
                                          .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL,
                         1, &barrier);
}

void clear_image(VkCommandBuffer commands, VkImage image, VkImageLayout layout, uint32_t texel) {
    VkClearColorValue color;
    for (int i = 0; i < 4; i++) color.float32[i] = (float)(texel >> 8 * i & 255) / 255;
    vkCmdClearColorImage(commands, image, layout, &color, 1, &whole_image);
}

void copy_image_out(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkBuffer to) {
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {SIDE, SIDE, 1}};
    vkCmdCopyImageToBuffer(commands, image, layout, to, 1, &region);
    const VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER), NULL, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL,
                         0, NULL);
}
