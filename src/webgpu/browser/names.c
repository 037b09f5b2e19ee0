#include "webgpu/browser/names.h"

#include "util/base.h"

#define NAMES(type, ...)                                   \
    const char *name_of_##type(WGPU##type value) {         \
        static const char *const names[] = {__VA_ARGS__};  \
        return value < COUNT(names) ? names[value] : NULL; \
    }
#include "webgpu/browser/names.def"
