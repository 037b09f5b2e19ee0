/* The Vulkan functions that pawl calls. Each instance and each device has a table of its own, and nothing is linked. */
#ifndef PAWL_VULKAN_DEVICE_CALLS_H
#define PAWL_VULKAN_DEVICE_CALLS_H

#include "vulkan/device/result.h"

/* To call another function, add it to its list. One of an extension that is off is NULL. */
// clang-format off
#define GLOBAL_CALLS(X)                                                                                                \
    X(CreateInstance) X(EnumerateInstanceExtensionProperties)

#define INSTANCE_CALLS(X)                                                                                              \
    X(CreateDevice) X(DestroyInstance) X(DestroySurfaceKHR) X(EnumerateDeviceExtensionProperties)                      \
    X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) X(GetPhysicalDeviceExternalBufferProperties)                      \
    X(GetPhysicalDeviceExternalSemaphoreProperties)                                                                    \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceFormatProperties2)           \
    X(GetPhysicalDeviceImageFormatProperties) X(GetPhysicalDeviceImageFormatProperties2)                               \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties)           \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) X(GetPhysicalDeviceSurfaceFormatsKHR)                                   \
    X(GetPhysicalDeviceSurfacePresentModesKHR) X(GetPhysicalDeviceSurfaceSupportKHR)                                   \
    X(GetPhysicalDeviceToolProperties) X(GetPhysicalDeviceCooperativeMatrixPropertiesKHR)

#define DEVICE_CALLS(X)                                                                                                \
    X(AcquireNextImageKHR) X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory)                       \
    X(BeginCommandBuffer) X(BindBufferMemory) X(CmdBeginDebugUtilsLabelEXT) X(CmdBeginQuery) X(CmdBeginRendering)      \
    X(CmdBindDescriptorSets) X(CmdBindIndexBuffer) X(CmdBindIndexBuffer2KHR) X(CmdBindPipeline)                        \
    X(CmdBindVertexBuffers2) X(CmdBlitImage2) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImage)                 \
    X(CmdCopyImageToBuffer) X(CmdCopyQueryPoolResults) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdDraw)                \
    X(CmdDrawIndexedIndirectCount) X(CmdDrawIndirectCount)                                                             \
    X(CmdDrawIndexed) X(CmdDrawIndexedIndirect) X(CmdDrawIndirect) X(CmdEndDebugUtilsLabelEXT) X(CmdEndQuery)          \
    X(CmdEndRendering) X(CmdExecuteCommands) X(CmdFillBuffer) X(CmdInsertDebugUtilsLabelEXT) X(CmdPipelineBarrier2)    \
    X(CmdPushConstants) X(CmdResetQueryPool) X(CmdResolveImage) X(CmdSetBlendConstants) X(CmdSetScissor)               \
    X(CmdSetStencilReference) X(CmdSetViewport) X(CmdWriteTimestamp2) X(CreateBuffer) X(CreateCommandPool)             \
    X(CreateComputePipelines) X(CreateDescriptorPool) X(CreateDescriptorSetLayout) X(CreateGraphicsPipelines)          \
    X(CreateImage) X(CreateImageView) X(CreatePipelineCache) X(CreatePipelineLayout) X(CreateQueryPool)                \
    X(CreateSampler) X(CreateSemaphore) X(CreateShaderModule) X(CreateSwapchainKHR) X(DestroyBuffer)                   \
    X(DestroyCommandPool) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice) X(DestroyImage)      \
    X(DestroyImageView) X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) X(DestroyQueryPool)        \
    X(DestroySampler) X(DestroySemaphore) X(DestroyShaderModule) X(DestroySwapchainKHR) X(DeviceWaitIdle)              \
    X(EndCommandBuffer) X(FreeMemory) X(GetBufferDeviceAddress) X(GetBufferMemoryRequirements)                         \
    X(GetBufferMemoryRequirements2) X(GetDescriptorSetLayoutSupport) X(GetDeviceBufferMemoryRequirements)              \
    X(GetDeviceQueue) X(GetImageMemoryRequirements2) X(GetMemoryHostPointerPropertiesEXT) X(GetPipelineCacheData)      \
    X(BindImageMemory) X(GetImageMemoryRequirements) X(GetMemoryFdKHR) X(GetSemaphoreFdKHR) X(ImportSemaphoreFdKHR)    \
    X(GetQueryPoolResults) X(GetSemaphoreCounterValue) X(GetSwapchainImagesKHR) X(QueuePresentKHR) X(QueueSubmit2)     \
    X(QueueWaitIdle) X(ResetCommandBuffer) X(ResetCommandPool) X(SetDebugUtilsObjectNameEXT) X(UpdateDescriptorSets)   \
    X(WaitSemaphores)
// clang-format on

#define DECLARE_CALL(name) PFN_vk##name name;
struct instance_calls {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
    GLOBAL_CALLS(DECLARE_CALL)
    INSTANCE_CALLS(DECLARE_CALL)
};

struct device_calls {
    DEVICE_CALLS(DECLARE_CALL)
};
#undef DECLARE_CALL

/* Starts a table from `given` or, if that is NULL, from the system's loader, and fills in the global functions. */
pawl_status vk_load_global_calls(struct instance_calls *vk, PFN_vkGetInstanceProcAddr given, struct failure *failure);
/* Fills in the rest. With no instance, they are the loader's exports, which serve every instance that it has made. */
void vk_load_instance_calls(struct instance_calls *vk, VkInstance instance);
void vk_load_device_calls(struct device_calls *vk, const struct instance_calls *from, VkDevice device);

#endif
