/* Loading wgpu-native. */
#include "util/library.h"
#include "webgpu/runtime.h"

/* Each major version changes the layout of structs. */
#define ADVICE "Install wgpu-native 27, from 27.0.2 on"
enum { MAJOR_VERSION = 27 };

#define OBJECT(type) FUNCTION(type##AddRef) FUNCTION(type##Release)

/* Weak references find the copy that a program has linked, even a static one. Elsewhere, a shared one is found by name.
 */
#ifdef __ELF__
#define FUNCTION(name) __attribute__((weak)) __typeof__(wgpu##name) wgpu##name;
#include "webgpu/functions.def"
#undef FUNCTION

struct wgpu_functions wgpu = {
#define FUNCTION(name) wgpu##name,
#include "webgpu/functions.def"
#undef FUNCTION
};
#else
struct wgpu_functions wgpu;
#endif

static const char *const names[] = {
#define FUNCTION(name) "wgpu" #name,
#include "webgpu/functions.def"
    NULL};

static struct library library = {
    .files = {LIBRARY_FILE("libwgpu_native.so", "libwgpu_native.dylib", "wgpu_native.dll")},
    .advice = ADVICE,
    .functions = names,
    .table = &wgpu};

pawl_status runtime_start(const struct instance_info *info, struct failure *failure) {
    (void)info;
    if (!library_load(&library, failure->text, sizeof failure->text)) return PAWL_ERROR_UNSUPPORTED;
    const unsigned version = wgpu.GetVersion(); /* a byte for each part */
    if (version >> 24 == MAJOR_VERSION) return PAWL_OK;
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "wgpu-native has version %u.%u.%u%s. " ADVICE, version >> 24,
                        version >> 16 & 255, version >> 8 & 255,
                        version ? "" : ", as it was built without WGPU_NATIVE_VERSION");
}
