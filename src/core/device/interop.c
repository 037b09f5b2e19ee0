#include "core/device/interop.h"

#include "core/base/lookup.h"
#include "core/copy/precompile.h"
#include "core/device/device.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/stale.h"
#include "core/resource/table.h"
#include "core/submit/first_contents.h"
#include "core/submit/frame_life.h"
#include "core/submit/submit.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"

static pawl_status check_backend(const char *call, struct frame *f, const struct device *d, pawl_backend backend) {
    CHECK(call, f, d->backend->id == backend, INTEROP_BACKEND, "device \"%s\" runs on %s, and not on %s.",
          label_or_none(d->label), pawl_backend_name(d->backend->id), pawl_backend_name(backend));
    return PAWL_OK;
}

pawl_device interop_adopt(const char *call, pawl_backend backend, const void *adopted, const pawl_device_desc *desc) {
    pawl_device_desc wanted = desc ? *desc : (pawl_device_desc){0};
    wanted.backend = backend;
    wanted.adapter = ""; /* any, whatever the environment says */
    return device_create(call, &wanted, adopted);
}

pawl_status interop_device(const char *call, pawl_backend backend, pawl_device device, struct backend_device **native) {
    const struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    TRY(check_backend(call, NULL, d, backend));
    *native = d->native;
    return PAWL_OK;
}

void interop_take_buffer(struct buffer *b, struct backend_buffer *native) {
    struct device *d = b->object.device;
    precompile_for_buffer(d, b->usage);
    b->native = native;
    d->buffer_bytes += b->size;
    b->shared = true;
}

static pawl_status wrap_buffer(const char *call, pawl_device device, const pawl_buffer_desc *desc,
                               const struct wrapping *how, struct buffer **out) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_backend(call, NULL, d, how->backend));
    TRY(check_buffer_desc(call, desc));
    CHECK(call, NULL, !(desc->usage & MAP_USAGES), INTEROP_RESOURCE, "buffer \"%s\" is mappable.",
          label_or_none(desc->label));
    struct buffer_info info = {.label = desc->label, .size = desc->size, .usage = desc->usage};
    TRY(buffer_begin(call, NULL, d, &info, out));
    struct buffer *b = *out;
    struct backend_buffer *native = NULL;
    info.label = b->object.label;
    TRY_BACKEND(call, NULL, d, info.label, buffer_wrap, &info, how->foreign, &native);
    interop_take_buffer(b, native);
    b->ownership = how->ownership;
    return PAWL_OK;
}

pawl_buffer interop_wrap_buffer(const char *call, pawl_device device, const pawl_buffer_desc *desc,
                                const struct wrapping *how, struct backend_buffer **native) {
    struct buffer *b = NULL;
    const pawl_status status = wrap_buffer(call, device, desc, how, &b);
    *native = status == PAWL_OK ? b->native : NULL;
    return (pawl_buffer){object_publish(b, status)};
}

pawl_status interop_take_texture(const char *call, struct texture *t, struct backend_texture *native,
                                 bool has_contents) {
    struct device *d = t->object.device;
    TRY(texture_complete(call, t, native, KEEP_LOCK));
    if (has_contents) mark_none_stale(t);
    t->shared = d->shares_textures = true;
    return precompile_for_texture(call, d, t->desc.kind, t->desc.format);
}

static pawl_status wrap_texture(const char *call, pawl_device device, const pawl_texture_desc *desc,
                                const struct wrapping *how, struct texture **out) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_backend(call, NULL, d, how->backend));
    TRY(texture_begin(call, d, desc, out));
    struct texture *t = *out;
    struct backend_texture *native = NULL;
    TRY_BACKEND(call, NULL, d, t->object.label, texture_wrap, &t->desc, how->foreign, &native);
    TRY(interop_take_texture(call, t, native, true));
    t->ownership = how->ownership;
    return PAWL_OK;
}

pawl_texture interop_wrap_texture(const char *call, pawl_device device, const pawl_texture_desc *desc,
                                  const struct wrapping *how, struct backend_texture **native) {
    struct texture *t = NULL;
    const pawl_status status = wrap_texture(call, device, desc, how, &t);
    *native = status == PAWL_OK ? t->native : NULL;
    return (pawl_texture){object_publish(t, status)};
}

static struct use use_of_buffer(struct buffer *b, uint32_t access) {
    return (struct use){.object = &b->object, .buffer = b->native, .access = (uint16_t)access};
}

static struct use use_of_texture(struct texture *t, uint32_t access) {
    struct use use = texture_use(t, access);
    use.aspects = formats[t->desc.format].aspects;
    return use;
}

/* While it waits for room, another thread may destroy `named`, the object that the caller was given. */
static pawl_status submit_use(const char *call, const struct object *named, struct use use) {
    struct device *d = named->device;
    const uint64_t id = named->id;
    CHECK_ALIVE(call, NULL, d);
    struct frame *setup = NULL;
    TRY(first_contents_begin(call, d, 0, 0, &setup));
    TRY(list_use(call, setup, use));
    TRY(wait_for_room(call, d, PAWL_FOREVER));
    TRY(submit_now(call, d, NULL, &(struct submission){0}));
    return named->id == id ? PAWL_OK : failed(explain_handle(call, NULL, d, named->type, id));
}

pawl_status interop_zero(const char *call, struct object *resource) {
    if (resource->type == TYPE_BUFFER) {
        struct buffer *b = (struct buffer *)resource;
        b->stale = true;
        TRY(submit_use(call, resource, use_of_buffer(b, ACCESS_COPY_READ)));
    } else {
        TRY(submit_use(call, resource, use_of_texture((struct texture *)resource, ACCESS_COPY_READ)));
    }
    return wait_for_serial(call, resource->device, resource->last_use, PAWL_FOREVER);
}

pawl_status interop_share_buffer(const char *call, pawl_backend backend, pawl_buffer buffer,
                                 struct backend_buffer **native) {
    struct buffer *b = find_object(TYPE_BUFFER, buffer.id);
    if (!b) return BAD_HANDLE(call, NULL, NULL, BUFFER, buffer);
    TRY(check_backend(call, NULL, b->object.device, backend));
    CHECK(call, NULL, !(b->usage & MAP_USAGES), INTEROP_RESOURCE, "buffer \"%s\" is mappable.", label_of(b));
    if (!b->shared) TRY(submit_use(call, &b->object, use_of_buffer(b, ACCESS_COPY_READ)));
    b->shared = true;
    for (struct member *member = b->memberships.first; member; member = member->next) unsettle_member(member);
    *native = b->native;
    return PAWL_OK;
}

pawl_status interop_share_texture(const char *call, pawl_backend backend, pawl_texture texture,
                                  struct backend_texture **native) {
    const struct texture *t = find_object(TYPE_TEXTURE, texture.id);
    if (!t) return BAD_HANDLE(call, NULL, NULL, TEXTURE, texture);
    struct texture *root = t->root;
    struct device *d = root->object.device;
    TRY(check_backend(call, NULL, d, backend));
    /* A surface's texture serves only its frame, whose raw commands declare it. */
    if (!root->shared && !root->of_surface) {
        TRY(submit_use(call, &t->object, use_of_texture(root, ACCESS_COPY_READ)));
        root->shared = d->shares_textures = true;
    }
    *native = root->native;
    return PAWL_OK;
}

struct recorded_commands {
    struct raw_commands raw;
    interop_call_fn *call_back;
    void (*function)(void);
    void *user;
};

static void run_commands(const struct raw_commands *raw, void *context) {
    const struct recorded_commands *recorded = (const struct recorded_commands *)raw;
    const bool was_out = shut_out();
    recorded->call_back(recorded->function, context, recorded->user);
    let_in(was_out);
}

static pawl_status list_raw_use(const char *call, struct frame *f, const pawl_raw_use *use, uint32_t index) {
    const struct device *d = device_of(f);
    const uint32_t access = use->writes ? ACCESS_COPY_WRITE : ACCESS_COPY_READ;
    CHECK(call, f, !use->buffer.id != !use->texture.id, INTEROP_RESOURCE, "use %" PRIu32 " names %s.", index,
          use->buffer.id ? "both a buffer and a texture" : "neither a buffer nor a texture");
    if (use->texture.id) {
        struct texture *t = find_texture(d, use->texture);
        return t ? list_use(call, f, use_of_texture(t, access)) : BAD_HANDLE(call, f, d, TEXTURE, use->texture);
    }
    struct buffer *b = find_buffer(d, use->buffer);
    if (!b) return BAD_HANDLE(call, f, d, BUFFER, use->buffer);
    CHECK(call, f, !(b->usage & MAP_USAGES), INTEROP_RESOURCE, "buffer \"%s\" is mappable.", label_of(b));
    return list_use(call, f, use_of_buffer(b, access));
}

pawl_status interop_commands(const char *call, pawl_backend backend, pawl_frame frame, interop_call_fn *call_back,
                             void (*function)(void), const pawl_raw_desc *desc) {
    desc = desc ? desc : &(pawl_raw_desc){0};
    struct frame *f = NULL;
    TRY(find_idle_frame(call, frame, &f));
    TRY(check_backend(call, f, device_of(f), backend));
    CHECK(call, f, function, ARGUMENT_NULL, "`record` is NULL.");
    if (desc->use_count) CHECK_POINTER(call, f, desc->uses);
    const struct recorded_commands recorded = {{run_commands}, call_back, function, desc->user};
    const struct raw_commands *raw = keep_in_frame(f, &recorded, sizeof recorded);
    CHECK_MEMORY(call, f, raw);
    TRY(open_pass(call, f, PASS_COPY, desc->label));
    TRY(count_pass(call, f));
    f->memory.passes.items[f->memory.passes.count - 1].pass.raw = raw;
    for (uint32_t i = 0; i < desc->use_count; i++) TRY(list_raw_use(call, f, &desc->uses[i], i));
    return close_pass(call, f);
}

static void finish_timeline(struct object *object) {
    const struct timeline *t = (struct timeline *)object;
    if (t->native) t->destroy(object->device->native, t->native);
}

const struct object_class timeline_class = {.size = sizeof(struct timeline), .finish = finish_timeline};

pawl_status interop_keep(const char *call, struct frame *f, struct object *object) {
    TRY(open_pass(call, f, PASS_COPY, NULL));
    TRY(use_object(call, f, object));
    return close_pass(call, f);
}

pawl_status interop_attach(const char *call, pawl_backend backend, pawl_frame frame, struct frame_extra extra,
                           size_t size) {
    struct frame *f = NULL;
    TRY(find_frame(call, frame, &f));
    TRY(check_backend(call, f, device_of(f), backend));
    extra.next = f->extras;
    extra.data = keep_in_frame(f, extra.data, size);
    const struct frame_extra *kept = extra.data ? keep_in_frame(f, &extra, sizeof extra) : NULL;
    CHECK_MEMORY(call, f, kept);
    f->extras = kept;
    f->stays_whole |= extra.stays_whole;
    return PAWL_OK;
}

pawl_frame interop_begin(const char *call, pawl_backend backend, pawl_device device, struct frame_extra extra,
                         size_t size) {
    const pawl_frame frame = frame_begin(call, device);
    if ((!frame.id || interop_attach(call, backend, frame, extra, size) != PAWL_OK) && extra.drop)
        extra.drop(extra.data);
    return frame;
}
