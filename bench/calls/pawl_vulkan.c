/* <pawl/vulkan.h> */
#include "calls/pawl_stage.h"

#include <pawl/vulkan.h>

static struct sharer own;
static pawl_vulkan_handles handles;
static pawl_vulkan_features features;
static VkSemaphore timeline;
static uint64_t signalled;

static void open_own(void) {
    if (!open_sharer(&own, PAWL_BACKEND_VULKAN)) return;
    handles = pawl_vulkan_device(own.gpu);
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    if (vkCreateSemaphore(handles.device, &info, NULL, &timeline) != VK_SUCCESS) fail("Vulkan made no semaphore");
}

static const struct scope sharing = {open_own, close_frame, await_frame};

static void record_nothing(VkCommandBuffer commands, void *user) { (void)commands, (void)user; }

CALL("vulkan_wants", sharing, MILLION) { pawl_vulkan_wants(handles.physical, &features); }
CALL("vulkan_needs", sharing, TWICE) { pawl_vulkan_needs(handles.physical, &features); }
THEN("vulkan_adopt + device_destroy", sharing) {
    const VkInstanceCreateInfo instance = {.pApplicationInfo = &(VkApplicationInfo){.apiVersion = VK_API_VERSION_1_3}};
    const VkDeviceCreateInfo device = {.pNext = &features.v10};
    pawl_device_destroy(pawl_vulkan_adopt(
        &(pawl_vulkan_device_desc){.handles = handles, .instance_info = &instance, .device_info = &device}, NULL));
}
CALL("vulkan_device", sharing, MILLION) { pawl_vulkan_device(own.gpu); }
THEN("vulkan_texture, again", sharing) { pawl_vulkan_texture(own.texture); }
THEN("vulkan_buffer, again", sharing) { pawl_vulkan_buffer(own.buffer); }

CALL("vulkan_wrap_texture", sharing, MILLION) {
    const pawl_vulkan_image raw = pawl_vulkan_texture(own.texture);
    const VkImageCreateInfo info = {.imageType = VK_IMAGE_TYPE_2D,
                                    .format = raw.format,
                                    .extent = {SIDE, SIDE, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    made[i] = pawl_vulkan_wrap_texture(own.gpu, &(pawl_vulkan_texture_desc){.image = raw.image, .info = info}).id;
}
THEN("texture_destroy, of Vulkan's", sharing) { pawl_texture_destroy(MADE(texture)); }
CALL("vulkan_wrap_buffer", sharing, MILLION) {
    const pawl_vulkan_range raw = pawl_vulkan_buffer(own.buffer);
    const VkBufferCreateInfo info = {.size = raw.size,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    made[i] = pawl_vulkan_wrap_buffer(own.gpu, &(pawl_vulkan_buffer_desc){.buffer = raw.buffer, .info = info}).id;
}
THEN("buffer_destroy, of Vulkan's", sharing) { pawl_buffer_destroy(MADE(buffer)); }

CALL("vulkan_commands", sharing, MILLION) { pawl_vulkan_commands(frame, record_nothing, WRITING(own)); }
CALL("buffer_create, vulkan_hand_over + buffer_destroy", sharing, MILLION) {
    const pawl_buffer buffer = pawl_buffer_create(own.gpu, &(pawl_buffer_desc){.size = PIECE_BYTES});
    pawl_vulkan_hand_over(frame, &(pawl_vulkan_handover_desc){.buffer = buffer});
    pawl_buffer_destroy(buffer);
}
CALL("vulkan_wait + vulkan_signal + their frame", sharing, MILLION) {
    const pawl_frame next = pawl_frame_begin(own.gpu);
    pawl_vulkan_wait(next, timeline, signalled);
    pawl_vulkan_signal(next, timeline, ++signalled);
    pawl_frame_submit(next, NULL);
}
