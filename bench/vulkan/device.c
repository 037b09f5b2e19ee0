/* The device, and its frames. */
#include "vulkan/shared.h"

#define LOAD(name) vk.name = (PFN_vk##name)vkGetDeviceProcAddr(device, "vk" #name)

struct device_calls vk;
VkPhysicalDeviceProperties properties;
VkPhysicalDeviceMemoryProperties memories;
VkDevice device;
VkDescriptorPool descriptors;
static VkPhysicalDevice gpu;
static VkQueue queue;
static VkSemaphore timeline;
static uint64_t last_ticket;
static struct {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    uint64_t ticket;
} slots[IN_FLIGHT];

static bool has_extension(const char *name) {
    static VkExtensionProperties list[1024];
    uint32_t count = COUNT(list);
    OK(vkEnumerateDeviceExtensionProperties(gpu, NULL, &count, list));
    while (count--)
        if (strcmp(list[count].extensionName, name) == 0) return true;
    return false;
}

static void choose_gpu(void) {
    VkInstance instance;
    OK(vkCreateInstance(
        &(VkInstanceCreateInfo){TYPE(INSTANCE_CREATE_INFO),
                                .pApplicationInfo =
                                    &(VkApplicationInfo){TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_3}},
        NULL, &instance));
    VkPhysicalDevice gpus[16];
    uint32_t count = COUNT(gpus);
    OK(vkEnumeratePhysicalDevices(instance, &count, gpus));
    if (count == 0) fail("no Vulkan device");
    gpu = gpus[0];
    while (count--) {
        vkGetPhysicalDeviceProperties(gpus[count], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) gpu = gpus[count];
    }
    vkGetPhysicalDeviceProperties(gpu, &properties);
    vkGetPhysicalDeviceMemoryProperties(gpu, &memories);
}

static uint32_t graphics_family(void) {
    VkQueueFamilyProperties families[16];
    uint32_t family = 0, count = COUNT(families);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT)) family++;
    if (family == count) fail("no graphics queue");
    return family;
}

static void make_device(uint32_t family) {
    const char *extension = has(IMPORT)      ? "VK_EXT_external_memory_host"
                            : has(HOST_COPY) ? "VK_EXT_host_image_copy"
                            : has(PUSH_SET)  ? "VK_KHR_push_descriptor"
                                             : NULL;
    if (extension && !has_extension(extension)) unsupported(extension);
    VkPhysicalDeviceHostImageCopyFeaturesEXT host_copy = {TYPE(PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES_EXT),
                                                          .hostImageCopy = true};
    VkPhysicalDeviceVulkan13Features v13 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_3_FEATURES),
                                            .pNext = has(HOST_COPY) ? &host_copy : NULL, .dynamicRendering = true};
    VkPhysicalDeviceVulkan12Features v12 = {TYPE(PHYSICAL_DEVICE_VULKAN_1_2_FEATURES),
                                            .pNext = &v13,
                                            .timelineSemaphore = true,
                                            .bufferDeviceAddress = has(BINDLESS),
                                            .runtimeDescriptorArray = has(BINDLESS),
                                            .shaderSampledImageArrayNonUniformIndexing = has(BINDLESS)};
    OK(vkCreateDevice(
        gpu,
        &(VkDeviceCreateInfo){
            TYPE(DEVICE_CREATE_INFO), .pNext = &v12, .queueCreateInfoCount = 1,
            .pQueueCreateInfos = &(VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), .queueFamilyIndex = family,
                                                            .queueCount = 1, .pQueuePriorities = &(float){1}},
            .enabledExtensionCount = extension != NULL, .ppEnabledExtensionNames = &extension,
            .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.multiDrawIndirect = has(INDIRECT),
                                                            .drawIndirectFirstInstance = has(INDIRECT)}},
        NULL, &device));
    DEVICE_CALLS(LOAD);
    vkGetDeviceQueue(device, family, 0, &queue);
}

void peer_open(void) {
    choose_gpu();
    uint32_t family = graphics_family();
    make_device(family);
    OK(vkCreateSemaphore(
        device,
        &(VkSemaphoreCreateInfo){TYPE(SEMAPHORE_CREATE_INFO),
                                 .pNext = &(VkSemaphoreTypeCreateInfo){TYPE(SEMAPHORE_TYPE_CREATE_INFO),
                                                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE}},
        NULL, &timeline));
    for (int i = 0; i < IN_FLIGHT; i++) {
        OK(vkCreateCommandPool(device,
                               &(VkCommandPoolCreateInfo){TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family},
                               NULL, &slots[i].pool));
        OK(vkAllocateCommandBuffers(device,
                                    &(VkCommandBufferAllocateInfo){TYPE(COMMAND_BUFFER_ALLOCATE_INFO),
                                                                   .commandPool = slots[i].pool,
                                                                   .commandBufferCount = 1},
                                    &slots[i].commands));
        if (has(FENCE)) OK(vkCreateFence(device, &(VkFenceCreateInfo){TYPE(FENCE_CREATE_INFO)}, NULL, &slots[i].fence));
    }
    OK(vkCreateDescriptorPool(
        device,
        &(VkDescriptorPoolCreateInfo){
            TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = TEXTURES + 16, .poolSizeCount = 4,
            .pPoolSizes = (VkDescriptorPoolSize[]){{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, TEXTURES},
                                                   {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 16},
                                                   {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 16},
                                                   {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1}}},
        NULL, &descriptors));
}

void peer_close(void) { vkDestroyDevice(device, NULL); }

void peer_describe(void) {
    VkPhysicalDeviceDriverProperties driver = {TYPE(PHYSICAL_DEVICE_DRIVER_PROPERTIES)};
    vkGetPhysicalDeviceProperties2(
        gpu, &(VkPhysicalDeviceProperties2){TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &driver});
    uint32_t v = properties.apiVersion;
    printf("Vulkan %u.%u.%u on %s, driver %s%s\n", VK_API_VERSION_MAJOR(v), VK_API_VERSION_MINOR(v),
           VK_API_VERSION_PATCH(v), properties.deviceName, driver.driverInfo,
           properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? SOFTWARE_MARK : "");
}

VkCommandBuffer begin(uint32_t n) {
    OK(vkResetCommandPool(device, slots[n % IN_FLIGHT].pool, 0));
    OK(vkBeginCommandBuffer(slots[n % IN_FLIGHT].commands,
                            &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO),
                                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT}));
    return slots[n % IN_FLIGHT].commands;
}

void submit(VkCommandBuffer commands, uint32_t n) {
    OK(vkEndCommandBuffer(commands));
    slots[n % IN_FLIGHT].ticket = ++last_ticket;
    VkTimelineSemaphoreSubmitInfo signal = {TYPE(TIMELINE_SEMAPHORE_SUBMIT_INFO), .signalSemaphoreValueCount = 1,
                                            .pSignalSemaphoreValues = &last_ticket};
    OK(vkQueueSubmit(queue, 1,
                     &(VkSubmitInfo){TYPE(SUBMIT_INFO), .pNext = has(FENCE) ? NULL : &signal, .commandBufferCount = 1,
                                     .pCommandBuffers = &commands, .signalSemaphoreCount = !has(FENCE),
                                     .pSignalSemaphores = &timeline},
                     slots[n % IN_FLIGHT].fence));
}

void peer_wait(uint32_t n) {
    if (has(FENCE)) {
        OK(vkWaitForFences(device, 1, &slots[n % IN_FLIGHT].fence, true, UINT64_MAX));
        OK(vkResetFences(device, 1, &slots[n % IN_FLIGHT].fence));
        return;
    }
    OK(vkWaitSemaphores(device,
                        &(VkSemaphoreWaitInfo){TYPE(SEMAPHORE_WAIT_INFO), .semaphoreCount = 1, .pSemaphores = &timeline,
                                               .pValues = &slots[n % IN_FLIGHT].ticket},
                        UINT64_MAX));
}

bool peer_poll(uint32_t n) {
    if (has(FENCE)) {
        if (vkGetFenceStatus(device, slots[n % IN_FLIGHT].fence) == VK_NOT_READY) return false;
        OK(vkResetFences(device, 1, &slots[n % IN_FLIGHT].fence));
        return true;
    }
    uint64_t reached;
    OK(vkGetSemaphoreCounterValue(device, timeline, &reached));
    return reached >= slots[n % IN_FLIGHT].ticket;
}

void barrier(VkCommandBuffer commands, struct use before, struct use after) {
    vk.CmdPipelineBarrier(
        commands, before.stage, after.stage, 0, 1,
        &(VkMemoryBarrier){TYPE(MEMORY_BARRIER), .srcAccessMask = before.access, .dstAccessMask = after.access}, 0,
        NULL, 0, NULL);
}

void finish(VkCommandBuffer commands) {
    barrier(commands, ANY, ANY);
    barrier(commands, ANY, HOST);
    submit(commands, 0);
    peer_wait(0);
}
