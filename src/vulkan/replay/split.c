#include "vulkan/replay/split.h"

#include "vulkan/device/queue.h"
#include "vulkan/pipeline/layout.h"

static bool has_too_many_sets(const struct backend_device *d) { return d->descriptor_sets > MAX_MAPPED_SETS; }

uint64_t vk_binds_allowed(const struct backend_device *d) {
    if (!d->paths.maps_sets) return UINT64_MAX;
    return has_too_many_sets(d) ? 0 : BINDS_PER_COMMAND_BUFFER;
}

static VkResult split(struct replay *r, bool waits) {
    struct backend_device *d = r->device;
    TRY(vk_next_commands(r));
    r->uniforms = VK_NULL_HANDLE;
    r->most_binds = BINDS_PER_COMMAND_BUFFER;
    if (has_too_many_sets(d)) vk_sets_sweep(d, d->completed);
    if (!waits && !has_too_many_sets(d)) return VK_SUCCESS;
    TRY(vk_enqueue(r, false));
    TRY(vk_queue_drain(d));
    if (has_too_many_sets(d)) vk_sets_sweep(d, d->serial);
    return VK_SUCCESS;
}

bool vk_split(struct replay *r, bool waits) { return r->result >= 0 && vk_succeeds(r, split(r, waits)); }
