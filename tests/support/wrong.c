/* A driver with a fault: it leaves out the calls of the function that PAWL_WRONG names. */
#include "support/layer.h"

#include <stdlib.h>
#include <string.h>

#define CALLS(X)                                                                                                     \
    X(vkCmdDrawIndexedIndirect, (VkCommandBuffer c, VkBuffer b, VkDeviceSize o, uint32_t n, uint32_t s),             \
      (c, b, o, n, s))                                                                                               \
    X(vkCmdDispatchIndirect, (VkCommandBuffer c, VkBuffer b, VkDeviceSize o), (c, b, o))                             \
    X(vkCmdCopyImage,                                                                                                \
      (VkCommandBuffer c, VkImage f, VkImageLayout l, VkImage t, VkImageLayout m, uint32_t n, const VkImageCopy *r), \
      (c, f, l, t, m, n, r))

enum { CALLS(AS_INDEX) };

#define AS_HOOK(name, parameters, arguments)                           \
    static VKAPI_ATTR void hook_##name parameters {                    \
        const char *wrong = getenv("PAWL_WRONG");                      \
        if (!wrong || strcmp(wrong, #name) != 0) NEXT(name) arguments; \
    }
CALLS(AS_HOOK)

struct hook layer_hooks[] = {CALLS(AS_ROW){0}};
