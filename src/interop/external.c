/* <pawl/external.h> */
#include "vulkan/interop/external.h"
#include "interop/vulkan_semaphores.h"
#undef TRY /* in favour of the core's */
#include "core/base/lookup.h"
#include "core/device/interop.h"
#include "core/record/frame.h"
#include "core/resource/reclaim.h"
#include "core/resource/texture.h"
#include "core/timeline/loss.h"
#include "util/clock.h"
#include "util/descriptor.h"

/* An export or an import. */
struct sharing {
    const char *call;
    enum type type;
    const char *label;
    bool imports;
    const pawl_external *imported;
    pawl_external *exported; /* gets `external` once all has gone well */
    pawl_external external;
    struct device *device;
};

static struct sharing exporting(const char *call, enum type type, const char *label, pawl_external *exported) {
    if (exported) *exported = (pawl_external){.fd = -1};
    return (struct sharing){.call = call, .type = type, .label = label, .exported = exported, .external.fd = -1};
}

static struct sharing importing(const char *call, enum type type, const char *label, const pawl_external *imported) {
    return (struct sharing){.call = call, .type = type, .label = label, .imports = true, .imported = imported};
}

static pawl_status check_import(const struct sharing *s, const pawl_external *external) {
    const char *call = s->call, *label = label_or_none(s->label);
    CHECK(call, NULL, descriptor_is_open(external->fd), EXTERNAL_DESCRIPTOR,
          "the descriptor of \"%s\" is %d, which is not open.", label, external->fd);
    const VkPhysicalDeviceVulkan11Properties *own = &s->device->native->physical->v11;
    CHECK(call, NULL, !memcmp(external->device_uuid, own->deviceUUID, VK_UUID_SIZE), EXTERNAL_DEVICE,
          "\"%s\" was exported on another GPU than \"%s\".", label, s->device->adapter.is.name);
    CHECK(call, NULL, !memcmp(external->driver_uuid, own->driverUUID, VK_UUID_SIZE), EXTERNAL_DEVICE,
          "\"%s\" was exported by another driver than \"%s\".", label, s->device->adapter.is.driver);
    CHECK(call, NULL, !external->size == (s->type == TYPE_TIMELINE), EXTERNAL_SHAPE,
          "%s \"%s\" cannot be imported with a `size` of %" PRIu64 ".", type_name(s->type), label, external->size);
    return PAWL_OK;
}

static pawl_status begin_sharing(struct sharing *s, pawl_device device) {
    TRY(find_working_device(s->call, device, &s->device));
    const pawl_external *external = s->imported;
    if (s->imports) CHECK_DESC(s->call, NULL, external);
    const pawl_features needed = s->type == TYPE_TIMELINE ? PAWL_FEATURE_EXTERNAL_TIMELINE : PAWL_FEATURE_EXTERNAL_FD;
    TRY(check_features(s->call, NULL, s->device, needed, type_name(s->type), s->label));
    if (s->imports) {
        TRY(check_import(s, external));
        s->external = *external;
        return PAWL_OK;
    }
    const pawl_external *exported = s->exported;
    CHECK_POINTER(s->call, NULL, exported);
    memcpy(s->external.device_uuid, s->device->native->physical->v11.deviceUUID, VK_UUID_SIZE);
    memcpy(s->external.driver_uuid, s->device->native->physical->v11.driverUUID, VK_UUID_SIZE);
    return PAWL_OK;
}

static pawl_status check_result(const char *call, struct device *d, const char *label, VkResult result,
                                const char *what) {
    struct failure failure;
    return result < 0 ? failed(report_failure(call, NULL, d, label, vk_fail(&failure, result, what), &failure))
                      : PAWL_OK;
}

static pawl_status check_shared(const struct sharing *s, VkResult result) {
    CHECK(s->call, NULL, result != VK_ERROR_OTHER_SHAPE, EXTERNAL_SHAPE,
          "%s \"%s\" is not what these %" PRIu64 " bytes of memory type %" PRIu32 " were exported as.",
          type_name(s->type), label_or_none(s->label), s->external.size, s->external.memory_type);
    CHECK(s->call, NULL, result != VK_ERROR_INVALID_EXTERNAL_HANDLE, EXTERNAL_DESCRIPTOR,
          "the driver cannot import descriptor %d as %s \"%s\".", s->external.fd, type_name(s->type),
          label_or_none(s->label));
    return check_result(s->call, s->device, s->label, result, s->imports ? "import it" : "export it");
}

/* True if it is worth trying again. */
static bool made_room(struct device *d, VkResult result) {
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return false;
    reclaim_memory(d);
    return true;
}

/* Takes the result of getting the descriptor. That is the last step of an export, so no failure can strand it. */
static pawl_status end_export(const struct sharing *s, VkResult result) {
    TRY(check_shared(s, result));
    descriptor_close_on_exec(s->external.fd);
    *s->exported = s->external;
    return PAWL_OK;
}

/* ---- Buffers ---- */

static pawl_status share_buffer(struct sharing *s, pawl_device device, const pawl_buffer_desc *desc,
                                struct buffer **out) {
    TRY(begin_sharing(s, device));
    CHECK_POINTER(s->call, NULL, desc);
    TRY(check_buffer_desc(s->call, desc));
    CHECK(s->call, NULL, !(desc->usage & MAP_USAGES) && !desc->data, EXTERNAL_RESOURCE,
          "buffer \"%s\" is mappable, or has `data`.", label_or_none(s->label));
    const struct buffer_info info = {.label = desc->label, .size = desc->size, .usage = desc->usage};
    TRY(buffer_begin(s->call, NULL, s->device, &info, out));
    struct backend_buffer *native = NULL;
    VkResult result = vk_external_buffer(s->device->native, &info, &s->external, &native);
    if (made_room(s->device, result)) result = vk_external_buffer(s->device->native, &info, &s->external, &native);
    TRY(check_shared(s, result));
    interop_take_buffer(*out, native);
    if (s->imports) return PAWL_OK;
    TRY(interop_zero(s->call, &(*out)->object));
    return end_export(s, vk_export_memory(s->device->native, (*out)->native->imported, &s->external.fd));
}

static pawl_buffer shared_buffer(struct sharing s, pawl_device device, const pawl_buffer_desc *desc) {
    LOCKED(pawl_buffer, device.id, shared_buffer(s, device, desc));
    struct buffer *b = NULL;
    const pawl_status status = share_buffer(&s, device, desc, &b);
    return (pawl_buffer){finish_creation(device, TYPE_BUFFER, s.label, false, b, status)};
}

pawl_buffer pawl_buffer_export(pawl_device device, pawl_external *exported, const pawl_buffer_desc *desc) {
    return shared_buffer(exporting(__func__, TYPE_BUFFER, desc ? desc->label : NULL, exported), device, desc);
}

pawl_buffer pawl_buffer_import(pawl_device device, const pawl_external *external, const pawl_buffer_desc *desc) {
    return shared_buffer(importing(__func__, TYPE_BUFFER, desc ? desc->label : NULL, external), device, desc);
}

/* ---- Textures ---- */

static pawl_status share_texture(struct sharing *s, pawl_device device, const pawl_texture_desc *desc,
                                 struct texture **out) {
    TRY(begin_sharing(s, device));
    CHECK_POINTER(s->call, NULL, desc);
    TRY(texture_begin(s->call, s->device, desc, out));
    struct texture *t = *out;
    CHECK(s->call, NULL, t->desc.samples == 1 && !(desc->usage & PAWL_TEXTURE_MEMORYLESS) && !desc->data,
          EXTERNAL_RESOURCE, "texture \"%s\" is multisampled or MEMORYLESS, or has `data`.", label_of(t));
    CHECK(s->call, NULL, is_color(t->desc.format) || desc->usage & PAWL_TEXTURE_TARGET, EXTERNAL_RESOURCE,
          "texture \"%s\" has depth or stencil, but is no TARGET.", label_of(t));
    struct backend_texture *native = NULL;
    VkResult result = vk_external_texture(s->device->native, &t->desc, &s->external, &native);
    if (made_room(s->device, result)) result = vk_external_texture(s->device->native, &t->desc, &s->external, &native);
    TRY(check_shared(s, result));
    TRY(interop_take_texture(s->call, t, native, s->imports));
    if (s->imports) return PAWL_OK;
    TRY(interop_zero(s->call, &t->object));
    return end_export(s, vk_export_memory(s->device->native, t->native->imported, &s->external.fd));
}

static pawl_texture shared_texture(struct sharing s, pawl_device device, const pawl_texture_desc *desc) {
    LOCKED(pawl_texture, device.id, shared_texture(s, device, desc));
    struct texture *t = NULL;
    const pawl_status status = share_texture(&s, device, desc, &t);
    const bool could_resolve = desc && desc->usage & PAWL_TEXTURE_TARGET;
    return (pawl_texture){finish_creation(device, TYPE_TEXTURE, s.label, could_resolve, t, status)};
}

pawl_texture pawl_texture_export(pawl_device device, pawl_external *exported, const pawl_texture_desc *desc) {
    return shared_texture(exporting(__func__, TYPE_TEXTURE, desc ? desc->label : NULL, exported), device, desc);
}

pawl_texture pawl_texture_import(pawl_device device, const pawl_external *external, const pawl_texture_desc *desc) {
    return shared_texture(importing(__func__, TYPE_TEXTURE, desc ? desc->label : NULL, external), device, desc);
}

/* ---- Timelines ---- */

struct backend_timeline {
    VkSemaphore handle;
    uint64_t signalled; /* the highest value that the device's submitted frames signal */
    bool is_shared;
};

static void destroy_timeline(struct backend_device *d, struct backend_timeline *t) {
    d->vk.DestroySemaphore(d->handle, t->handle, NULL);
    mem_free(d->heap, t);
}

static pawl_status begin_timeline(const char *call, struct device *d, const char *label, struct timeline **out) {
    TRY(object_create(call, NULL, d, TYPE_TIMELINE, label, out));
    (*out)->destroy = destroy_timeline;
    CHECK_MEMORY(call, NULL, (*out)->native = mem_alloc(&d->heap, 1, sizeof *(*out)->native));
    return PAWL_OK;
}

static pawl_status create_timeline(const char *call, pawl_device device, const char *label, struct timeline **out) {
    struct device *d = NULL;
    struct backend_device *native = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(interop_device(call, PAWL_BACKEND_VULKAN, device, &native));
    TRY(begin_timeline(call, d, label, out));
    return check_result(call, d, label, vk_timeline_create(native, &(*out)->native->handle), "make a timeline");
}

pawl_timeline pawl_timeline_create(pawl_device device, const char *label) {
    LOCKED(pawl_timeline, device.id, pawl_timeline_create(device, label));
    struct timeline *t = NULL;
    const pawl_status status = create_timeline(__func__, device, label, &t);
    return (pawl_timeline){finish_creation(device, TYPE_TIMELINE, label, false, t, status)};
}

static pawl_status share_timeline(struct sharing *s, pawl_device device, struct timeline **out) {
    TRY(begin_sharing(s, device));
    TRY(begin_timeline(s->call, s->device, s->label, out));
    struct backend_timeline *t = (*out)->native;
    t->is_shared = true;
    TRY(check_shared(s, vk_external_timeline(s->device->native, &s->external, &t->handle)));
    return s->imports ? PAWL_OK : end_export(s, vk_export_timeline(s->device->native, t->handle, &s->external.fd));
}

static pawl_timeline shared_timeline(struct sharing s, pawl_device device) {
    LOCKED(pawl_timeline, device.id, shared_timeline(s, device));
    struct timeline *t = NULL;
    const pawl_status status = share_timeline(&s, device, &t);
    return (pawl_timeline){finish_creation(device, TYPE_TIMELINE, s.label, false, t, status)};
}

pawl_timeline pawl_timeline_export(pawl_device device, pawl_external *exported, const char *label) {
    return shared_timeline(exporting(__func__, TYPE_TIMELINE, label, exported), device);
}

pawl_timeline pawl_timeline_import(pawl_device device, const pawl_external *external, const char *label) {
    return shared_timeline(importing(__func__, TYPE_TIMELINE, label, external), device);
}

pawl_status pawl_timeline_destroy(pawl_timeline timeline) {
    return object_destroy(__func__, TYPE_TIMELINE, timeline.id);
}

static pawl_status check_reachable(const char *call, struct frame *f, const struct timeline *t, uint64_t value) {
    CHECK(call, f, t->native->is_shared || value <= t->native->signalled, EXTERNAL_TIMELINE,
          "timeline \"%s\" is not shared, and no submitted frame raises it to %" PRIu64 ".", label_of(t), value);
    return PAWL_OK;
}

/* It sleeps in steps, so that it sees another thread lose or destroy the device. */
static pawl_status await_value(const char *call, const struct timeline *t, uint64_t value, uint64_t deadline,
                               uint64_t *reached) {
    enum { STEP_NS = 20 * NS_PER_MS };
    struct device *d = t->object.device;
    do {
        CHECK_ALIVE(call, NULL, d);
        const uint64_t left = time_left(deadline);
        const bool stepped_out = step_out(d);
        const VkResult result = vk_timeline_reach(d->native, t->native->handle, value, MIN(left, STEP_NS), reached);
        step_in(d, stepped_out);
        TRY(check_result(call, d, t->object.label, result, "wait for a timeline"));
    } while (*reached < value && time_left(deadline));
    return *reached < value ? PAWL_PENDING : PAWL_OK;
}

pawl_status pawl_timeline_wait(pawl_timeline timeline, uint64_t value, uint64_t timeout, uint64_t *reached) {
    LOCKED(pawl_status, timeline.id, pawl_timeline_wait(timeline, value, timeout, reached));
    uint64_t unwanted;
    if (!reached) reached = &unwanted;
    *reached = 0;
    struct timeline *t = find_object(TYPE_TIMELINE, timeline.id);
    if (!t) return BAD_HANDLE(__func__, NULL, NULL, TIMELINE, timeline);
    if (timeout == PAWL_FOREVER && !t->object.device->shared) TRY(check_reachable(__func__, NULL, t, value));
    object_hold(&t->object);
    const pawl_status status = await_value(__func__, t, value, deadline_after(timeout), reached);
    object_release(t);
    return status;
}

static pawl_status add_timeline(const char *call, pawl_frame frame, pawl_timeline timeline, enum addition_kind kind,
                                uint64_t value) {
    LOCKED(pawl_status, frame.id, add_timeline(call, frame, timeline, kind, value));
    struct frame *f = NULL;
    TRY(find_idle_frame(call, frame, &f));
    struct timeline *t = pool_find(&device_of(f)->pools[TYPE_TIMELINE], timeline.id);
    if (!t) return BAD_HANDLE(call, f, device_of(f), TIMELINE, timeline);
    struct addition addition = {.kind = kind, .semaphore = t->native->handle, .value = value};
    if (kind == ADD_WAIT) {
        TRY(check_reachable(call, f, t, value));
    } else {
        addition.signalled = &t->native->signalled;
        CHECK(call, f, value > t->native->signalled, VULKAN_SEMAPHORE,
              "timeline \"%s\" is already raised to %" PRIu64 ", and cannot rise to %" PRIu64 ".", label_of(t),
              t->native->signalled, value);
    }
    TRY(interop_keep(call, f, &t->object));
    return interop_add_semaphore(call, frame, &addition);
}

pawl_status pawl_frame_wait(pawl_frame frame, pawl_timeline timeline, uint64_t value) {
    return add_timeline(__func__, frame, timeline, ADD_WAIT, value);
}

pawl_status pawl_frame_signal(pawl_frame frame, pawl_timeline timeline, uint64_t value) {
    return add_timeline(__func__, frame, timeline, ADD_SIGNAL, value);
}
