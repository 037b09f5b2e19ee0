#include "web/stamp.h"

#include "spirv/webgpu/wgsl.h"
#include "support/support.h"

const char *stamped(const char *wgsl, uint32_t *words, size_t count, const char *entry) {
    struct text text = {.heap = &(pawl_allocator){0}};
    wgsl_add_stamp(&text, (struct spirv_code){words, count}, entry);
    text_add(&text, "%s", wgsl);
    const char *kept = memcpy(scratch(text.chars.count + 1), text_string(&text), text.chars.count);
    text_free(&text);
    return kept;
}
