/* A program with its own Vulkan and SDL, which pawl must use in place of any that it could load. */
#include "hide.h"
#include "vulkan/own.h"

#include <stdatomic.h>

static atomic_int submits, mappings;

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count, const VkSubmitInfo2 *info, VkFence fence) {
    submits++;
    return vkQueueSubmit2(queue, count, info, fence);
}

/* Only the memory allocator calls this. */
static VKAPI_ATTR VkResult VKAPI_CALL map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                                          VkDeviceSize size, VkMemoryMapFlags flags, void **bytes) {
    mappings++;
    return vkMapMemory(device, memory, offset, size, flags, bytes);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_device(VkDevice device, const char *name) {
    if (!strcmp(name, "vkQueueSubmit2")) return (PFN_vkVoidFunction)submit;
    return !strcmp(name, "vkMapMemory") ? (PFN_vkVoidFunction)map : vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL of_instance(VkInstance instance, const char *name) {
    return !strcmp(name, "vkGetDeviceProcAddr") ? (PFN_vkVoidFunction)of_device : vkGetInstanceProcAddr(instance, name);
}

static pawl_status ask_later(VkPhysicalDevice physical, pawl_vulkan_features *features) {
    (void)physical, (void)features;
    return PAWL_OK;
}

/* It comes first, since the loader stays once pawl has loaded it. */
PLAIN_TEST(an_adopted_device_brings_its_own_functions) {
    hide_library("libvulkan.so");
    struct own *own = own_begin(ask_later);
    assert_refused(pawl_vulkan_wants(own->desc.handles.physical, &own->features), "device.no-driver");
    own->desc.get_instance_proc_addr = of_instance;
    assert_refused(pawl_vulkan_wants_through(NULL, &own->features), "argument.null");
    assert_ok(pawl_vulkan_needs_through(&own->desc, &own->features));
    assert_false(own->features.v10.features.depthClamp);
    assert_ok(pawl_vulkan_wants_through(&own->desc, &own->features));
    assert_true(own->features.v10.features.depthClamp);
    own->device_info.enabledExtensionCount = own->features.extension_count;
    own_open(own);
    assert_made(own->gpu = pawl_vulkan_adopt(&own->desc, NULL));
    assert_texture_is(make_texture(own->gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){GREEN}), GREEN);
    assert_true(submits && mappings);

    /* Another device beside it has the loader's functions. */
    hide_library(NULL);
    const int before = submits + mappings;
    const pawl_device other = pawl_device_create(NULL);
    assert_texture_is(make_texture(other, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){RED}), RED);
    assert_int_equal(submits + mappings, before);
    assert_ok(pawl_device_destroy(other));
    own_close(own);
}

#ifdef HAS_SDL
#include <SDL3/SDL.h>
#include <pawl/sdl_gpu.h>

/* As with a static SDL, there is no file to load. */
PLAIN_TEST(a_program_that_links_sdl_shares_its_copy) {
    hide_library("libSDL3");
    const SDL_PropertiesID properties = SDL_CreateProperties();
    assert_ok(pawl_sdl_prepare(properties));
    assert_true(SDL_HasProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_OPTIONS_POINTER));
    SDL_DestroyProperties(properties);
    SDL_Quit();
}
#endif
