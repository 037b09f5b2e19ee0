#include "vulkan/device/device.h"

void vk_name(const struct backend_device *d, VkObjectType type, uint64_t handle, const char *label) {
    if (LIKELY(!d->paths.names) || !label || !*label || !handle) return;
    const VkDebugUtilsObjectNameInfoEXT info = {TYPE(DEBUG_UTILS_OBJECT_NAME_INFO_EXT), .objectType = type,
                                                .objectHandle = handle, .pObjectName = label};
    UNDER_LOCK(d->vk.SetDebugUtilsObjectNameEXT(d->handle, &info));
}

bool vk_job_ready(struct backend_device *d, struct job *job) {
    if (job_done(job)) return true;
    if (job->state == JOB_IDLE) job_start(d->jobs, job);
    return d->paths.forced && job_wait(d->jobs, job, UINT64_MAX);
}
