#include "vulkan/device/result.h"

static const struct {
    VkResult result;
    pawl_status status;
    const char *cause;
} causes[] = {
    {VK_ERROR_OUT_OF_HOST_MEMORY, PAWL_ERROR_MEMORY, "the process is out of memory"},
    {VK_ERROR_OUT_OF_DEVICE_MEMORY, PAWL_ERROR_MEMORY, "the GPU is out of memory"},
    {VK_ERROR_OUT_OF_POOL_MEMORY, PAWL_ERROR_MEMORY, "the driver is out of descriptors"},
    {VK_ERROR_FRAGMENTATION, PAWL_ERROR_MEMORY, "the driver's descriptors are fragmented"},
    {VK_ERROR_MEMORY_MAP_FAILED, PAWL_ERROR_MEMORY, "the memory could not be mapped"},
    {VK_ERROR_TOO_MANY_OBJECTS, PAWL_ERROR_MEMORY, "the driver has too many objects"},
    {VK_ERROR_DEVICE_LOST, PAWL_ERROR_LOST, "the device is lost"},
    {VK_ERROR_FORMAT_NOT_SUPPORTED, PAWL_ERROR_UNSUPPORTED, "the driver lacks this format in this shape and size"},
    {VK_ERROR_FEATURE_NOT_PRESENT, PAWL_ERROR_UNSUPPORTED, "the driver lacks a feature"},
    {VK_ERROR_EXTENSION_NOT_PRESENT, PAWL_ERROR_UNSUPPORTED, "the driver lacks an extension"},
    {VK_ERROR_INVALID_EXTERNAL_HANDLE, PAWL_ERROR_UNSUPPORTED, "the driver cannot import this memory"},
    {VK_ERROR_LAYER_NOT_PRESENT, PAWL_ERROR_DRIVER, "a layer that the environment names is missing"},
    {VK_ERROR_SURFACE_LOST_KHR, PAWL_ERROR_DRIVER, "the window is gone"},
    {VK_ERROR_NATIVE_WINDOW_IN_USE_KHR, PAWL_ERROR_DRIVER, "something else presents to the window"},
    {VK_ERROR_INITIALIZATION_FAILED, PAWL_ERROR_DRIVER, "the driver failed to start"},
};

pawl_status vk_fail(struct failure *failure, VkResult result, const char *what) {
    for (size_t i = 0; i < COUNT(causes); i++)
        if (causes[i].result == result)
            return backend_fail(failure, causes[i].status, "Vulkan could not %s: %s", what, causes[i].cause);
    return backend_fail(failure, PAWL_ERROR_DRIVER, "Vulkan could not %s: VkResult %d", what, result);
}
