/* Tests that must fail, each for the reason in its name: CMakeLists.txt checks that they do. */
#include "support/support.h"

#include <vulkan/vulkan_core.h>

/* Two writes with no barrier between them, which only synchronisation validation sees. */
PLAIN_TEST(validation_message) {
    VkInstance instance;
    VkPhysicalDevice adapter;
    VkDevice device;
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkCommandPool pool;
    VkCommandBuffer commands;
    vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL, &instance);
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &adapter);
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    vkCreateDevice(adapter,
                   &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                         .queueCreateInfoCount = 1,
                                         .pQueueCreateInfos = &queue},
                   NULL, &device);
    vkCreateBuffer(device,
                   &(VkBufferCreateInfo){.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                         .size = 4,
                                         .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT},
                   NULL, &buffer);
    vkAllocateMemory(
        device, &(VkMemoryAllocateInfo){.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = 1 << 16},
        NULL, &memory);
    vkBindBufferMemory(device, buffer, memory, 0);
    vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL,
                        &pool);
    vkAllocateCommandBuffers(device,
                             &(VkCommandBufferAllocateInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                            .commandPool = pool,
                                                            .commandBufferCount = 1},
                             &commands);
    vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
    vkCmdFillBuffer(commands, buffer, 0, 4, 1);
    vkCmdFillBuffer(commands, buffer, 0, 4, 2);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

PLAIN_TEST(unexpected_error) { pawl_frame_begin((pawl_device){0}); }

PLAIN_TEST(other_rule) { assert_none(pawl_frame_begin((pawl_device){0}), "handle.ended"); }

PLAIN_TEST(no_error) { assert_reported("handle.none"); }

PLAIN_TEST(mention_only_in_the_advice) {
    assert_none(pawl_frame_begin((pawl_device){0}), "handle.none");
    assert_mentions(rule_named("handle.none").advice);
}
