/* Making SDL's device, or taking the program's, and saying what pawl can do with it. */
#include "sdl/device.h"
#include "util/lock.h"
#include "util/thread.h"

#include <stdatomic.h>
#include <string.h>

pawl_status sdl_fail(struct failure *failure, const char *what) {
    const char *cause = sdl3.GetError();
    const pawl_status status = strstr(cause, "DEVICE_LOST")       ? PAWL_ERROR_LOST
                               : sdl3.strcasestr(cause, "memory") ? PAWL_ERROR_MEMORY
                                                                  : PAWL_ERROR_DRIVER;
    size_t length = MIN(strlen(cause), 300);
    while (length && strchr(".! ", cause[length - 1])) length--;
    return backend_fail(failure, status, "SDL could not %s: %.*s", what, (int)length, cause);
}

/* ---- SDL's video ---- */

/* SDL counts the users of its video and of the Vulkan library with no lock. */
static atomic_bool video_lock;

/* Sets a hint that neither the program nor the environment has set. */
static bool lend_hint(const char *name, const char *value) { return !sdl3.GetHint(name) && sdl3.SetHint(name, value); }

/* Left to look for one, SDL would have Wayland complain, and might take over the console. */
static bool may_have_display(void) {
    return strcmp(sdl3.GetPlatform(), "Linux") != 0 || sdl3.getenv("DISPLAY") || sdl3.getenv("WAYLAND_DISPLAY");
}

static bool has_display(void) {
    const char *driver = sdl3.GetCurrentVideoDriver();
    return driver && strcmp(driver, "offscreen") != 0;
}

/* A process that did not ask for SDL keeps its signals and its screen saver, and needs no display. */
static bool start_video(void) {
    if (sdl3.WasInit(SDL_INIT_VIDEO)) return sdl3.InitSubSystem(SDL_INIT_VIDEO);
    const bool signals = lend_hint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    const bool saver = lend_hint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    bool started = may_have_display() && sdl3.InitSubSystem(SDL_INIT_VIDEO);
    if (!started) {
        const bool driver = lend_hint(SDL_HINT_VIDEO_DRIVER, "offscreen");
        started = sdl3.InitSubSystem(SDL_INIT_VIDEO);
        if (driver) sdl3.ResetHint(SDL_HINT_VIDEO_DRIVER);
    }
    if (saver) sdl3.ResetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER);
    if (signals) sdl3.ResetHint(SDL_HINT_NO_SIGNAL_HANDLERS);
    return started;
}

/* ---- The device ---- */

static bool is_debugging(void) { return sdl3.GetHintBoolean("PAWL_SDL_DEBUG", false); }

static SDL_GPUDevice *create_device(const struct vulkan_adapters *adapters) {
    const SDL_PropertiesID properties = sdl3.CreateProperties();
    const bool ready =
        properties && sdl_ask_for_features(adapters, properties) &&
        sdl3.SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, is_debugging()) &&
        sdl3.SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_VERBOSE_BOOLEAN, false);
    SDL_GPUDevice *device = ready ? sdl3.CreateGPUDeviceWithProperties(properties) : NULL;
    sdl3.DestroyProperties(properties);
    return device;
}

static pawl_status open_own(struct backend_instance *instance, const struct vulkan_adapters *adapters,
                            struct failure *failure) {
    spin_lock(&video_lock);
    const bool started = start_video();
    if (started) instance->handle = create_device(adapters);
    instance->owns = instance->handle != NULL;
    if (!instance->owns) (void)sdl_fail(failure, started ? "make a device that takes SPIR-V" : "start its video");
    if (started && !instance->owns) sdl3.QuitSubSystem(SDL_INIT_VIDEO);
    spin_unlock(&video_lock);
    return instance->owns ? PAWL_OK : PAWL_ERROR_UNSUPPORTED;
}

static void narrow_to_sdl(const struct backend_instance *instance, struct adapter *adapter) {
    /* A shader that only stores 16-bit numbers must compute with them to reach them in a word. */
    if (!(adapter->is.features & PAWL_FEATURE_INT16)) adapter->is.features &= ~(pawl_features)PAWL_FEATURE_FLOAT16;
    adapter->is.features |= PAWL_FEATURE_EMPTY_RANGES; /* the shaders keep within their ranges by themselves */
    sdl_narrow_limits(adapter->limits);
    adapter->is.backend = PAWL_BACKEND_SDL;
    adapter->is.presents = has_display();
    adapter->is.features &= SDL_PLAIN_FEATURES | (instance->is_vulkan_1_0 ? 0 : SDL_ASKED_FEATURES);
}

static pawl_status describe(struct backend_instance *instance, const struct vulkan_adapters *adapters,
                            struct failure *failure) {
    const char *driver = sdl3.GetGPUDeviceDriver(instance->handle);
    if (strcmp(driver, "vulkan") != 0)
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "SDL's driver is %s, but only vulkan takes SPIR-V",
                            driver);
    const char *name =
        sdl3.GetStringProperty(sdl3.GetGPUDeviceProperties(instance->handle), SDL_PROP_GPU_DEVICE_NAME_STRING, "");
    if (!sdl_adapters_find(adapters, name, &instance->gpu))
        return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "SDL runs on \"%.200s\", which lacks Vulkan 1.3", name);
    instance->gpu.takes_names |= is_debugging();
    narrow_to_sdl(instance, &instance->gpu.adapter);
    return PAWL_OK;
}

/* SDL keeps memory for each thread that reads a hint, and frees it only for threads that it started. */
static void clean_up_thread(void) { sdl3.CleanupTLS(); }

static pawl_status open_instance(struct backend_instance *instance, const pawl_sdl_device_desc *adopted,
                                 struct failure *failure) {
    thread_on_exit(clean_up_thread); /* first, since the system ends threads' values in the order of their keys */
    struct vulkan_adapters *adapters;
    pawl_status status = sdl_adapters_list(instance->heap, &adapters, failure);
    if (status != PAWL_OK) return status;
    if (adopted) {
        instance->handle = adopted->device;
        instance->is_vulkan_1_0 = !adopted->prepared;
    } else {
        status = open_own(instance, adapters, failure);
    }
    if (status == PAWL_OK) status = describe(instance, adapters, failure);
    sdl_adapters_free(adapters);
    return status;
}

pawl_status sdl_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure) {
    if (!sdl_load(failure)) return PAWL_ERROR_UNSUPPORTED;
    struct backend_instance *made = mem_alloc(info->heap, 1, sizeof *made);
    if (!made) return backend_out_of_memory(failure);
    made->heap = info->heap;
    const pawl_status status = open_instance(made, info->adopted, failure);
    if (status != PAWL_OK) {
        sdl_instance_destroy(made);
        return status;
    }
    *instance = made;
    *adapters = &made->gpu.adapter;
    *count = 1;
    return PAWL_OK;
}

void sdl_instance_destroy(struct backend_instance *instance) {
    if (instance->owns) {
        spin_lock(&video_lock);
        sdl3.DestroyGPUDevice(instance->handle);
        sdl3.QuitSubSystem(SDL_INIT_VIDEO);
        spin_unlock(&video_lock);
    }
    mem_free(instance->heap, instance);
}

pawl_status sdl_prepare(const pawl_allocator *heap, SDL_PropertiesID properties, struct failure *failure) {
    if (!sdl_load(failure)) return PAWL_ERROR_UNSUPPORTED;
    struct vulkan_adapters *adapters;
    pawl_status status = sdl_adapters_list(heap, &adapters, failure);
    if (status != PAWL_OK) return status;
    if (!sdl_ask_for_features(adapters, properties)) status = sdl_fail(failure, "set the properties");
    sdl_adapters_free(adapters);
    return status;
}
