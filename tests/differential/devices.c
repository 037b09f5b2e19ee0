#include "devices.h"

#include "support/system.h"

#include <stdio.h>
#include <string.h>

/* The layer reads its settings as each device's instance is made. They leave out what it says of the library beneath,
 * whoever calls that. */
static void set_up_validation(pawl_backend backend) {
    set_variable("VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER", NULL);
    set_variable("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", NULL);
    const char *list = backend == PAWL_BACKEND_SDL      ? SDL_ENVIRONMENT
                       : backend == PAWL_BACKEND_WEBGPU ? WEBGPU_ENVIRONMENT
                                                        : "";
    char name[256], value[1024];
    for (int length = 0; sscanf(list, " %255[^=]=%1023s%n", name, value, &length) == 2; list += length)
        set_variable(name, value);
    set_variable("VK_LOADER_LAYERS_ENABLE", "VK_LAYER_KHRONOS_validation");
    watch_validation();
}

/* A device has addresses only if it asks. */
static pawl_features features_to_ask(pawl_backend backend) {
    pawl_adapter adapter = {0};
    uint32_t count = 0;
    if (backend == PAWL_BACKEND_VULKAN) pawl_adapter_list(backend, &adapter, 1, &count);
    return adapter.features & PAWL_FEATURE_BUFFER_ADDRESSES;
}

bool open_backend(pawl_backend backend, bool validates, struct trial *blanks) {
    static const pawl_fast_paths modes[] = {
        [MODE_OFF] = PAWL_FAST_PATHS_OFF, [MODE_FORCED] = PAWL_FAST_PATHS_FORCED, [MODE_AUTO] = PAWL_FAST_PATHS_AUTO};
    set_variable("PAWL_FAST_PATHS", NULL);
    if (validates) set_up_validation(backend);
    const pawl_features features = features_to_ask(backend);
    for (uint32_t i = 0; i < MODE_COUNT; i++) {
        const pawl_device gpu =
            pawl_device_create(&(pawl_device_desc){.backend = backend, .features = features, .fast_paths = modes[i]});
        blanks[i] = (struct trial){.gpu = gpu, .backend = backend, .mode = modes[i]};
        if (!gpu.id) return false;
    }
    return true;
}

bool share_adapter(const struct trial *a, const struct trial *b) {
    const pawl_adapter first = pawl_device_adapter(a->gpu), second = pawl_device_adapter(b->gpu);
    if (strcmp(first.name, second.name) == 0) return true;
    printf("FAILED: %s chose %s, and %s chose %s. Set PAWL_ADAPTER, or leave one out with --backends.\n",
           pawl_backend_name(a->backend), first.name, pawl_backend_name(b->backend), second.name);
    return false;
}

const char *device_name(const struct trial *t) {
    static const char *const modes[] = {
        [PAWL_FAST_PATHS_AUTO] = "auto", [PAWL_FAST_PATHS_OFF] = "off", [PAWL_FAST_PATHS_FORCED] = "forced"};
    return text("%s (%s)", pawl_backend_name(t->backend), modes[t->mode]);
}
