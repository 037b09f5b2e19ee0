/* A Vulkan program's own device and resources, for pawl to adopt and wrap.
 *
 * The validation layer tells who frees what: it objects to an object that is destroyed twice, and to one that is left
 * when own_close destroys the device. */
#ifndef PAWL_TESTS_VULKAN_OWN_H
#define PAWL_TESTS_VULKAN_OWN_H

#include "support/support.h"

#include <pawl/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define assert_vk(call) assert_int_equal(call, VK_SUCCESS)

enum { SIDE = 4 }; /* of images */

struct own {
    VkApplicationInfo application;
    VkInstanceCreateInfo instance_info;
    pawl_vulkan_features features;
    VkDeviceCreateInfo device_info;
    pawl_vulkan_device_desc desc;
    VkDevice device;
    VkCommandPool pool;
    VkSemaphore timeline; /* starts at 0 */
    pawl_device gpu;
};

/* The steps of own_adopt, between which a test may change the descriptions. */
struct own *own_begin(pawl_status (*list)(VkPhysicalDevice, pawl_vulkan_features *));
void own_open(struct own *own);
/* With all that pawl wants, and its fast paths forced. */
struct own *own_adopt(void);
/* Destroys pawl's device, and then the program's. */
void own_close(struct own *own);

/* RGBA8, sampled and a target. Its state is undefined. */
pawl_vulkan_texture_desc own_image(const struct own *own);
void own_free_image(const struct own *own, const pawl_vulkan_texture_desc *image);
/* With the transfer usages too, and in memory that the CPU reaches at `bytes`, which may be NULL. */
pawl_vulkan_buffer_desc own_buffer(const struct own *own, VkBufferUsageFlags usage, uint64_t size, void **bytes);
void own_free_buffer(const struct own *own, const pawl_vulkan_buffer_desc *buffer);
VkSemaphore own_timeline(const struct own *own);
uint64_t own_value(const struct own *own);
void own_wait(const struct own *own, uint64_t value);

VkCommandBuffer own_commands(const struct own *own);
/* Between two values of the timeline. */
void own_submit(const struct own *own, VkCommandBuffer commands, uint64_t after, uint64_t signal);
/* Orders only the transition and transfers. */
void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to);
void clear_image(VkCommandBuffer commands, VkImage image, VkImageLayout layout, uint32_t texel);
/* And shows the bytes to the CPU. */
void copy_image_out(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkBuffer to);

#endif
