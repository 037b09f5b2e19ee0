/* Sharing a device and its resources with the program, whatever the back end. The fronts in src/interop/ put a back
 * end's own types on these, and may reach into the back end's objects that they are given. Each function checks that
 * the handle is of `backend`, and reports errors in the name of `call`. */
#ifndef PAWL_CORE_INTEROP_H
#define PAWL_CORE_INTEROP_H

#include "backend.h"
#include "core/base/object.h"

#include <pawl/interop.h>

/* What wrapping takes. `foreign` reaches the back end's buffer_wrap or texture_wrap, which only borrow: after a success
 * the front tells the back end's object if it is owned. */
struct wrapping {
    pawl_backend backend;
    const void *foreign;
    pawl_ownership ownership;
};

/* Calls the program's `function`, cast back to its own type, with what the back end gave raw_commands.run. */
typedef void interop_call_fn(void (*function)(void), void *context, void *user);

/* `adopted` reaches the back end in instance_info. `desc` may be NULL. */
pawl_device interop_adopt(const char *call, pawl_backend backend, const void *adopted, const pawl_device_desc *desc);
pawl_status interop_device(const char *call, pawl_backend backend, pawl_device device, struct backend_device **native);

/* The descriptions are checked as any other, and have no data. */
pawl_buffer interop_wrap_buffer(const char *call, pawl_device device, const pawl_buffer_desc *desc,
                                const struct wrapping *how, struct backend_buffer **native);
pawl_texture interop_wrap_texture(const char *call, pawl_device device, const pawl_texture_desc *desc,
                                  const struct wrapping *how, struct backend_texture **native);

struct buffer;
struct texture;

/* For a front that makes the back end's object itself: each hands that to one from buffer_begin or texture_begin. */
void interop_take_buffer(struct buffer *b, struct backend_buffer *native);
pawl_status interop_take_texture(const char *call, struct texture *t, struct backend_texture *native,
                                 bool has_contents);
/* Zeroes such a buffer, or such a texture with no contents, and waits for the GPU to have done so. */
pawl_status interop_zero(const char *call, struct object *resource);

/* A pawl_timeline. All that it does is the front's. */
struct backend_timeline;
struct timeline {
    struct object object;
    struct backend_timeline *native;
    void (*destroy)(struct backend_device *device, struct backend_timeline *native);
};

/* Has a frame that is between passes keep an object that is no resource. */
pawl_status interop_keep(const char *call, struct frame *f, struct object *object);

/* For raw handles. The first time, a submission uses the resource, so that it has its contents and is no longer zeroed
 * lazily. A view gives its whole texture. */
pawl_status interop_share_buffer(const char *call, pawl_backend backend, pawl_buffer buffer,
                                 struct backend_buffer **native);
pawl_status interop_share_texture(const char *call, pawl_backend backend, pawl_texture texture,
                                  struct backend_texture **native);
/* Records a pass whose `raw` is set. `desc` may be NULL. */
pawl_status interop_commands(const char *call, pawl_backend backend, pawl_frame frame, interop_call_fn *call_back,
                             void (*function)(void), const pawl_raw_desc *desc);

/* Adds a copy of `extra`, and of the `size` bytes of its data, to the frame's submission. After a failure, which
 * spoils the frame, `drop` is not called. */
pawl_status interop_attach(const char *call, pawl_backend backend, pawl_frame frame, struct frame_extra extra,
                           size_t size);

/* Opens a frame with that attached. If either step fails, `drop` is called at once. */
pawl_frame interop_begin(const char *call, pawl_backend backend, pawl_device device, struct frame_extra extra,
                         size_t size);

#endif
