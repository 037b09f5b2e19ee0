/* What the tests' Vulkan layers share. Each is a library of layer.c and one file that defines `layer_hooks`. They take
 * all instances and devices to have the same functions beneath them, which holds while a process uses one driver. */
#ifndef PAWL_TESTS_SUPPORT_LAYER_H
#define PAWL_TESTS_SUPPORT_LAYER_H

#include <vulkan/vulkan_core.h>

struct hook {
    const char *name;
    PFN_vkVoidFunction function;
    _Atomic(PFN_vkVoidFunction) next;
};

/* Rows for a list of calls, whose hooks are named hook_vkSomething. */
#define AS_INDEX(name, ...) CALL_##name,
#define AS_ROW(name, ...) {#name, (PFN_vkVoidFunction)hook_##name, NULL},
#define NEXT(name) ((PFN_##name)layer_hooks[CALL_##name].next)

/* Both are hidden, since one process may load several layers. The list ends with a zeroed row. */
__attribute__((visibility("hidden"))) extern struct hook layer_hooks[];
__attribute__((visibility("hidden"))) struct hook *layer_hook_named(const char *name); /* or NULL */

#endif
