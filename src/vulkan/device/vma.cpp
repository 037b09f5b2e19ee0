#define VMA_IMPLEMENTATION
#include "vulkan/device/vma.h"
