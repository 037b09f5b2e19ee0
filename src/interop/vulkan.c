/* <pawl/vulkan.h> */
#include "interop/vulkan_semaphores.h"
#include "vulkan/device/backlog.h"
#include "vulkan/device/convert.h"
#include "vulkan/interop/adopt.h"
#include "vulkan/interop/share.h"
#include "vulkan/resource/buffer.h"
#undef TRY /* in favour of the core's */
#include "core/base/lookup.h"
#include "core/device/interop.h"
#include "core/record/frame.h"
#include "core/resource/texture.h"
#include "core/timeline/loss.h"
#include "util/text.h"

/* ---- Devices ---- */

static pawl_status load_calls(const char *call, PFN_vkGetInstanceProcAddr given, VkInstance instance,
                              struct instance_calls *vk) {
    struct failure failure;
    CHECK(call, NULL, vk_load_global_calls(vk, given, &failure) == PAWL_OK, DEVICE_NO_DRIVER, "%s.", failure.text);
    vk_load_instance_calls(vk, instance);
    return PAWL_OK;
}

static pawl_status list_features(const char *call, const pawl_vulkan_device_desc *vulkan, bool all,
                                 pawl_vulkan_features *features) {
    CHECK_DESC(call, NULL, vulkan);
    VkPhysicalDevice physical = vulkan->handles.physical;
    CHECK_POINTER(call, NULL, physical);
    if (vulkan->get_instance_proc_addr) CHECK_POINTER(call, NULL, vulkan->handles.instance);
    CHECK_POINTER(call, NULL, features);
    static const pawl_allocator heap;
    struct backend_instance instance = {.heap = &heap,
                                        .fast_paths = all ? PAWL_FAST_PATHS_FORCED : PAWL_FAST_PATHS_OFF};
    TRY(load_calls(call, vulkan->get_instance_proc_addr, vulkan->handles.instance, &instance.vk));
    struct physical p;
    const VkResult result = vk_inspect(&instance, physical, &p);
    CHECK(call, NULL, result != VK_ERROR_INCOMPATIBLE_DRIVER, VULKAN_DEVICE,
          "%.200s lacks Vulkan 1.3, a queue for graphics and compute, or a basic feature.",
          p.v10.properties.deviceName);
    struct failure failure;
    if (result < 0)
        return report_failure(call, NULL, NULL, NULL, vk_fail(&failure, result, "describe a GPU"), &failure);
    const struct paths paths = vk_choose_paths(&instance, &p);
    if (!all) p.has = (pawl_vulkan_features){0};
    vk_choose_features(&p, &paths, features);
    return PAWL_OK;
}

pawl_status pawl_vulkan_needs(VkPhysicalDevice physical, pawl_vulkan_features *features) {
    return list_features(__func__, &(pawl_vulkan_device_desc){.handles.physical = physical}, false, features);
}

pawl_status pawl_vulkan_wants(VkPhysicalDevice physical, pawl_vulkan_features *features) {
    return list_features(__func__, &(pawl_vulkan_device_desc){.handles.physical = physical}, true, features);
}

pawl_status pawl_vulkan_needs_through(const pawl_vulkan_device_desc *vulkan, pawl_vulkan_features *features) {
    return list_features(__func__, vulkan, false, features);
}

pawl_status pawl_vulkan_wants_through(const pawl_vulkan_device_desc *vulkan, pawl_vulkan_features *features) {
    return list_features(__func__, vulkan, true, features);
}

static pawl_status check_device(const char *call, const pawl_vulkan_device_desc *vulkan) {
    CHECK_DESC(call, NULL, vulkan);
    CHECK_POINTER(call, NULL, vulkan->handles.instance);
    CHECK_POINTER(call, NULL, vulkan->handles.physical);
    CHECK_POINTER(call, NULL, vulkan->handles.device);
    CHECK_POINTER(call, NULL, vulkan->handles.queue);
    CHECK_POINTER(call, NULL, vulkan->instance_info);
    CHECK_POINTER(call, NULL, vulkan->device_info);
    CHECK(call, NULL, !vulkan->lock_queue == !vulkan->unlock_queue, ARGUMENT_NULL,
          "only one of `lock_queue` and `unlock_queue` is set.");

    const VkApplicationInfo *application = vulkan->instance_info->pApplicationInfo;
    CHECK(call, NULL, application && application->apiVersion >= VK_API_VERSION_1_3, VULKAN_DEVICE,
          "the instance's apiVersion is below Vulkan 1.3.");
    struct instance_calls vk;
    TRY(load_calls(call, vulkan->get_instance_proc_addr, vulkan->handles.instance, &vk));
    const struct physical physical = {.vk = &vk, .handle = vulkan->handles.physical};
    VkPhysicalDeviceProperties properties;
    vk.GetPhysicalDeviceProperties(physical.handle, &properties);
    CHECK(call, NULL, properties.apiVersion >= VK_API_VERSION_1_3, VULKAN_DEVICE, "%.200s lacks Vulkan 1.3.",
          properties.deviceName);
    const uint32_t family = vulkan->handles.queue_family;
    CHECK(call, NULL, has_all(vk_family(&physical, family).queueFlags, QUEUE_NEEDS), VULKAN_DEVICE,
          "queue family %" PRIu32 " lacks graphics or compute.", family);

    pawl_vulkan_features on = vk_enabled_features(vulkan->device_info);
    char missing[400] = "";
    for (size_t i = 0; i < COUNT(vk_required); i++)
        if (!*vk_feature(&on, vk_required[i].at))
            text_append(missing, sizeof missing, "%s%s", *missing ? ", " : "", vk_required[i].name);
    CHECK(call, NULL, !*missing, VULKAN_DEVICE, "the device was made without %s.", missing);
    return PAWL_OK;
}

pawl_device pawl_vulkan_adopt(const pawl_vulkan_device_desc *vulkan, const pawl_device_desc *desc) {
    if (check_device(__func__, vulkan) != PAWL_OK) return (pawl_device){0};
    return interop_adopt(__func__, PAWL_BACKEND_VULKAN, vulkan, desc);
}

pawl_vulkan_handles pawl_vulkan_device(pawl_device device) {
    LOCKED(pawl_vulkan_handles, device.id, pawl_vulkan_device(device));
    struct backend_device *d = NULL;
    if (interop_device(__func__, PAWL_BACKEND_VULKAN, device, &d) != PAWL_OK) return (pawl_vulkan_handles){0};
    vk_backlog_close(d);
    return (pawl_vulkan_handles){d->instance->handle, d->physical->handle, d->handle, d->queue, d->physical->family};
}

/* ---- States ---- */

/* Layouts that pawl does not know are the program's to get right. */
static bool layout_fits(VkImageLayout layout, const pawl_texture_desc *desc) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_PREINITIALIZED: return false;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL: return desc->usage & PAWL_TEXTURE_SAMPLED;
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL: return is_color(desc->format) && desc->usage & PAWL_TEXTURE_TARGET;
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL: return !is_color(desc->format);
    default: return true;
    }
}

/* `texture` is NULL for a buffer. */
static pawl_status check_state(const char *call, struct frame *f, const struct backend_device *d, const char *label,
                               const pawl_texture_desc *texture, const pawl_vulkan_state *state) {
    const bool is_outside =
        state->queue_family == VK_QUEUE_FAMILY_EXTERNAL || state->queue_family == VK_QUEUE_FAMILY_FOREIGN_EXT;
    CHECK(call, f, !state->transfers || is_outside || vk_family(d->physical, state->queue_family).queueCount,
          VULKAN_STATE, "\"%s\" is said to belong to queue family %" PRIu32 ", which the GPU lacks.", label,
          state->queue_family);
    CHECK(call, f, state->transfers || !state->queue_family, VULKAN_STATE,
          "\"%s\" has the `queue_family` %" PRIu32 ", but not `transfers`.", label, state->queue_family);
    CHECK(call, f, texture || (!state->layout && !state->undefined), VULKAN_STATE, "buffer \"%s\" has no layout.",
          label);
    CHECK(call, f, !texture || layout_fits(state->layout, texture), VULKAN_STATE,
          "the format or usage of texture \"%s\" rules out layout %d.", label, (int)state->layout);
    return PAWL_OK;
}

static pawl_status check_sharing(const char *call, const char *label, VkSharingMode mode,
                                 const pawl_vulkan_state *state) {
    CHECK(call, NULL, mode == VK_SHARING_MODE_EXCLUSIVE || !state->transfers, VULKAN_STATE,
          "\"%s\" is shared concurrently, so it has no ownership to transfer.", label);
    return PAWL_OK;
}

/* ---- Textures ---- */

static pawl_status check_image(const char *call, const char *label, const VkImageCreateInfo *info) {
    const VkImageCreateFlags refused = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_PROTECTED_BIT;
    CHECK(call, NULL, info->imageType == VK_IMAGE_TYPE_2D || info->imageType == VK_IMAGE_TYPE_3D, VULKAN_RESOURCE,
          "image \"%s\" is neither 2D nor 3D.", label);
    CHECK(call, NULL, info->tiling == VK_IMAGE_TILING_OPTIMAL, VULKAN_RESOURCE,
          "image \"%s\" lacks VK_IMAGE_TILING_OPTIMAL.", label);
    CHECK(call, NULL, !(info->flags & refused), VULKAN_RESOURCE, "image \"%s\" is sparse or protected.", label);
    CHECK(call, NULL, has_all(info->usage, VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT),
          VULKAN_RESOURCE, "image \"%s\" lacks VK_IMAGE_USAGE_TRANSFER_SRC_BIT or _DST_BIT.", label);
    const bool counted = info->extent.depth && info->arrayLayers && info->samples && info->mipLevels;
    CHECK(call, NULL, counted && info->mipLevels != PAWL_ALL_LEVELS, TEXTURE_SIZE,
          "image \"%s\" has a depth, or a count of layers, levels or samples, that Vulkan does not make.", label);
    return PAWL_OK;
}

static pawl_format format_of(const struct backend_device *d, VkFormat format) {
    for (pawl_format known = PAWL_FORMAT_NONE + 1; known < PAWL_FORMAT_COUNT; known++)
        if (vk_format(known) == format && d->formats[known] == format) return known;
    return PAWL_FORMAT_NONE;
}

static pawl_texture_kind kind_of(const struct device *d, const VkImageCreateInfo *info) {
    if (info->imageType == VK_IMAGE_TYPE_3D) return PAWL_TEXTURE_3D;
    const bool cubes = info->flags & VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT && info->arrayLayers % 6 == 0;
    if (cubes && info->arrayLayers == 6) return PAWL_TEXTURE_CUBE;
    if (cubes && d->adapter.is.features & PAWL_FEATURE_CUBE_ARRAYS) return PAWL_TEXTURE_CUBE_ARRAY;
    return info->arrayLayers > 1 ? PAWL_TEXTURE_2D_ARRAY : PAWL_TEXTURE_2D;
}

static pawl_texture_usage usage_of(const VkImageCreateInfo *info) {
    const VkImageUsageFlags target = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    pawl_texture_usage usage = 0;
    if (info->usage & VK_IMAGE_USAGE_SAMPLED_BIT) usage |= PAWL_TEXTURE_SAMPLED;
    if (info->usage & VK_IMAGE_USAGE_STORAGE_BIT && info->samples == 1) usage |= PAWL_TEXTURE_STORAGE;
    if (info->usage & target && info->imageType == VK_IMAGE_TYPE_2D) usage |= PAWL_TEXTURE_TARGET;
    return usage;
}

static pawl_status describe_texture(const char *call, pawl_device device, const pawl_vulkan_texture_desc *desc,
                                    pawl_texture_desc *out) {
    struct backend_device *native = NULL;
    TRY(interop_device(call, PAWL_BACKEND_VULKAN, device, &native));
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->image);
    const struct device *d = find_device(device);
    const VkImageCreateInfo *info = &desc->info;
    const char *label = label_or_none(desc->label);
    TRY(check_image(call, label, info));
    *out = (pawl_texture_desc){.label = desc->label,
                               .kind = kind_of(d, info),
                               .format = format_of(native, info->format),
                               .width = info->extent.width,
                               .height = info->extent.height,
                               .depth = info->imageType == VK_IMAGE_TYPE_3D ? info->extent.depth : info->arrayLayers,
                               .levels = info->mipLevels,
                               .samples = info->samples};
    CHECK(call, NULL, out->format, TEXTURE_FORMAT, "image \"%s\" has VkFormat %d, which pawl or the device lacks.",
          label, (int)info->format);
    out->usage = usage_of(info) & d->caps.formats[out->format].usage;
    CHECK(call, NULL, out->usage, TEXTURE_USAGE, "image \"%s\" has none of the usages that pawl can use.", label);
    TRY(check_sharing(call, label, info->sharingMode, &desc->state));
    return check_state(call, NULL, native, label, out, &desc->state);
}

pawl_texture pawl_vulkan_wrap_texture(pawl_device device, const pawl_vulkan_texture_desc *desc) {
    LOCKED(pawl_texture, device.id, pawl_vulkan_wrap_texture(device, desc));
    pawl_texture_desc described;
    if (describe_texture(__func__, device, desc, &described) != PAWL_OK) return (pawl_texture){0};
    const struct wrapping how = {PAWL_BACKEND_VULKAN, desc, desc->ownership};
    struct backend_texture *t = NULL;
    const pawl_texture texture = interop_wrap_texture(__func__, device, &described, &how, &t);
    if (t && desc->ownership.owned) {
        t->borrowed = false;
        t->given = desc->memory;
    }
    return texture;
}

/* Sharing starts before the core submits the first contents, so that a barrier and the general layout follow those. */
static const struct backend_device *start_sharing(const struct object *object) {
    if (!object || object->device->backend->id != PAWL_BACKEND_VULKAN) return NULL;
    vk_start_sharing(object->device->native);
    const struct texture *root = object->type == TYPE_TEXTURE ? ((const struct texture *)object)->root : NULL;
    if (root && !root->of_surface) root->native->is_exported = true;
    return object->device->native;
}

pawl_vulkan_image pawl_vulkan_texture(pawl_texture texture) {
    LOCKED(pawl_vulkan_image, texture.id, pawl_vulkan_texture(texture));
    const struct backend_device *d = start_sharing(find_object(TYPE_TEXTURE, texture.id));
    struct backend_texture *t = NULL;
    if (interop_share_texture(__func__, PAWL_BACKEND_VULKAN, texture, &t) != PAWL_OK) return (pawl_vulkan_image){0};
    return (pawl_vulkan_image){.image = t->handle, .format = d->formats[t->format]};
}

/* ---- Buffers ---- */

static pawl_status describe_buffer(const char *call, pawl_device device, const pawl_vulkan_buffer_desc *desc,
                                   pawl_buffer_desc *out) {
    struct backend_device *native = NULL;
    TRY(interop_device(call, PAWL_BACKEND_VULKAN, device, &native));
    CHECK_DESC(call, NULL, desc);
    CHECK_POINTER(call, NULL, desc->buffer);
    const VkBufferCreateInfo *info = &desc->info;
    const char *label = label_or_none(desc->label);
    CHECK(call, NULL, !(info->flags & (VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_PROTECTED_BIT)),
          VULKAN_RESOURCE, "buffer \"%s\" is sparse or protected.", label);
    CHECK(call, NULL, has_all(info->usage, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT),
          VULKAN_RESOURCE, "buffer \"%s\" lacks VK_BUFFER_USAGE_TRANSFER_SRC_BIT or _DST_BIT.", label);
    CHECK(call, NULL, info->size % 4 == 0, VULKAN_RESOURCE, "buffer \"%s\" has %" PRIu64 " bytes, and not whole words.",
          label, (uint64_t)info->size);
    *out = (pawl_buffer_desc){.label = desc->label, .size = info->size};
    for (pawl_buffer_usage one = 1; one <= PAWL_BUFFER_INDIRECT; one *= 2)
        if (has_all(info->usage, vk_buffer_usage(one, false))) out->usage |= one;
    TRY(check_sharing(call, label, info->sharingMode, &desc->state));
    return check_state(call, NULL, native, label, NULL, &desc->state);
}

pawl_buffer pawl_vulkan_wrap_buffer(pawl_device device, const pawl_vulkan_buffer_desc *desc) {
    LOCKED(pawl_buffer, device.id, pawl_vulkan_wrap_buffer(device, desc));
    pawl_buffer_desc described;
    if (describe_buffer(__func__, device, desc, &described) != PAWL_OK) return (pawl_buffer){0};
    const struct wrapping how = {PAWL_BACKEND_VULKAN, desc, desc->ownership};
    struct backend_buffer *b = NULL;
    const pawl_buffer buffer = interop_wrap_buffer(__func__, device, &described, &how, &b);
    if (b && desc->ownership.owned) {
        b->borrowed = false;
        b->given = desc->memory;
    }
    return buffer;
}

pawl_vulkan_range pawl_vulkan_buffer(pawl_buffer buffer) {
    LOCKED(pawl_vulkan_range, buffer.id, pawl_vulkan_buffer(buffer));
    start_sharing(find_object(TYPE_BUFFER, buffer.id));
    struct backend_buffer *b = NULL;
    if (interop_share_buffer(__func__, PAWL_BACKEND_VULKAN, buffer, &b) != PAWL_OK) return (pawl_vulkan_range){0};
    return (pawl_vulkan_range){.buffer = b->handle, .offset = b->offset, .size = b->size};
}

/* ---- Frames ---- */

static void call_back(void (*record)(void), void *commands, void *user) {
    ((pawl_vulkan_commands_fn *)record)(commands, user);
}

pawl_status pawl_vulkan_commands(pawl_frame frame, pawl_vulkan_commands_fn *record, const pawl_raw_desc *desc) {
    LOCKED(pawl_status, frame.id, pawl_vulkan_commands(frame, record, desc));
    return interop_commands(__func__, PAWL_BACKEND_VULKAN, frame, call_back, (void (*)(void))record, desc);
}

/* Attaching comes before checking: it finds the frame to be Vulkan's, and one that fails a check is spoiled anyway. */
static pawl_status attach(const char *call, pawl_frame frame, const struct addition *addition, struct frame **f) {
    TRY(interop_attach(call, PAWL_BACKEND_VULKAN, frame, (struct frame_extra){.data = addition}, sizeof *addition));
    return find_frame(call, frame, f);
}

static void record_nothing(VkCommandBuffer commands, void *user) {
    (void)commands;
    (void)user;
}

/* Only semaphores can lie in the way, and those are few. */
static struct map handed_so_far(const struct frame *f) {
    for (const struct frame_extra *extra = f->extras; extra; extra = extra->next) {
        const struct addition *a = extra->data;
        if (a->kind == ADD_HANDOVER) return a->handed;
    }
    return (struct map){0};
}

/* An allocator for the map, which never asks to resize. Its memory ends with the frame. */
static void *allocate_in_frame(void *memory, size_t size, void *frame) {
    (void)memory;
    struct frame *f = frame;
    return size ? arena_alloc(heap_of(f), &f->memory.arena, size) : NULL;
}

/* A mark on the resource would not do, since several frames may be open. */
static pawl_status note_handover(const char *call, struct frame *f, struct addition *a, const char *label) {
    a->handed = handed_so_far(f);
    const uintptr_t resource = a->texture ? (uintptr_t)a->texture : (uintptr_t)a->buffer;
    CHECK(call, f, !map_find(&a->handed, resource, NULL), VULKAN_STATE, "the frame already hands over \"%s\".", label);
    const pawl_allocator in_frame = {.resize = allocate_in_frame, .user = f};
    CHECK_MEMORY(call, f, map_reserve(&in_frame, &a->handed, 1));
    map_add(&a->handed, (struct map_entry){resource, .number = resource});
    return PAWL_OK;
}

static pawl_status check_handover(const char *call, struct frame *f, const struct addition *a, const char *label,
                                  const pawl_texture_desc *texture) {
    TRY(check_state(call, f, device_of(f)->native, label, texture, &a->before));
    TRY(check_state(call, f, device_of(f)->native, label, texture, &a->after));
    CHECK(call, f, !a->after.undefined && (!a->before.undefined || vk_is_wrapped(a->texture)), VULKAN_STATE,
          "texture \"%s\" can be undefined only if it is wrapped, and only before the frame.", label);
    return PAWL_OK;
}

pawl_status pawl_vulkan_hand_over(pawl_frame frame, const pawl_vulkan_handover_desc *handover) {
    LOCKED(pawl_status, frame.id, pawl_vulkan_hand_over(frame, handover));
    struct frame *f = NULL;
    TRY(find_frame(__func__, frame, &f));
    CHECK_DESC(__func__, f, handover);
    /* As the use of a pass, the resource is checked, kept alive and given its contents. */
    const pawl_raw_use use = {.buffer = handover->buffer, .texture = handover->texture};
    TRY(interop_commands(__func__, PAWL_BACKEND_VULKAN, frame, call_back, (void (*)(void))record_nothing,
                         &(pawl_raw_desc){.label = "pawl hand-over", .uses = &use, .use_count = 1}));
    const struct texture *t = use.texture.id ? find_texture(device_of(f), use.texture)->root : NULL;
    const struct buffer *b = t ? NULL : find_buffer(device_of(f), use.buffer);
    CHECK(__func__, f, !t || !t->of_surface, VULKAN_STATE, "texture \"%s\" is a surface's.", label_of(t));
    /* Sharing it now keeps a later request for its raw handle from using it while it is away. */
    struct addition addition = {.kind = ADD_HANDOVER, .before = handover->before, .after = handover->after};
    start_sharing(t ? &t->object : &b->object);
    const pawl_status shared = t ? interop_share_texture(__func__, PAWL_BACKEND_VULKAN, use.texture, &addition.texture)
                                 : interop_share_buffer(__func__, PAWL_BACKEND_VULKAN, use.buffer, &addition.buffer);
    CHECK_MEMORY(__func__, f, shared == PAWL_OK); /* a loss has spoiled the frame already */
    const char *label = t ? label_of(t) : label_of(b);
    TRY(check_handover(__func__, f, &addition, label, t ? &t->desc : NULL));
    TRY(note_handover(__func__, f, &addition, label));
    return attach(__func__, frame, &addition, &f);
}

pawl_status interop_add_semaphore(const char *call, pawl_frame frame, const struct addition *addition) {
    const enum addition_kind kind = addition->kind;
    VkSemaphore timeline = addition->semaphore;
    const uint64_t value = addition->value;
    struct frame *f = NULL;
    TRY(attach(call, frame, addition, &f));
    CHECK_POINTER(call, f, timeline);
    uint32_t count = 1;
    for (const struct frame_extra *extra = f->extras->next; extra; extra = extra->next) {
        const struct addition *other = extra->data;
        count += other->kind == kind;
        if (other->semaphore != timeline || (kind == ADD_WAIT && other->kind == ADD_WAIT)) continue;
        CHECK(call, f, other->kind != kind, VULKAN_SEMAPHORE, "the frame already signals this semaphore.");
        const uint64_t awaited = kind == ADD_WAIT ? value : other->value;
        const uint64_t signalled = kind == ADD_WAIT ? other->value : value;
        CHECK(call, f, awaited < signalled, VULKAN_SEMAPHORE,
              "the frame would wait for %" PRIu64 " and then signal %" PRIu64 ".", awaited, signalled);
    }
    CHECK(call, f, count <= PAWL_MAX_FRAME_SEMAPHORES, LIMIT_PASSED, "the frame already has %d such semaphores.",
          PAWL_MAX_FRAME_SEMAPHORES);
    if (kind == ADD_WAIT) return PAWL_OK;
    uint64_t reached;
    if (vk_timeline_reach(device_of(f)->native, timeline, 0, 0, &reached) < 0) reached = 0; /* the device is lost */
    CHECK(call, f, value > reached, VULKAN_SEMAPHORE,
          "the semaphore is at %" PRIu64 ", and cannot rise to %" PRIu64 ".", reached, value);
    return PAWL_OK;
}

pawl_status pawl_vulkan_wait(pawl_frame frame, VkSemaphore timeline, uint64_t value) {
    LOCKED(pawl_status, frame.id, pawl_vulkan_wait(frame, timeline, value));
    return interop_add_semaphore(__func__, frame,
                                 &(struct addition){.kind = ADD_WAIT, .semaphore = timeline, .value = value});
}

pawl_status pawl_vulkan_signal(pawl_frame frame, VkSemaphore timeline, uint64_t value) {
    LOCKED(pawl_status, frame.id, pawl_vulkan_signal(frame, timeline, value));
    return interop_add_semaphore(__func__, frame,
                                 &(struct addition){.kind = ADD_SIGNAL, .semaphore = timeline, .value = value});
}
