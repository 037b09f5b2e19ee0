/** @file
 * For layers built on pawl, such as its own graph and framebuffer: handles and errors that behave like pawl's. */
#ifndef PAWL_EXTEND_H
#define PAWL_EXTEND_H

#include <pawl/error.h>

/** A type of object. Its address is its identity, so it must outlive every object of the type. */
typedef struct pawl_class {
    const char *name; /**< For messages, such as "graph". */
    size_t size;      /**< Of each object's state. */
    /** Releases what the state refers to, when the object or its device is destroyed. It may call pawl. */
    void (*finish)(void *state);
} pawl_class;

/** Makes an object that belongs to the device, and returns its zeroed state; `id` gets its handle.
 * NULL after an error, which is reported in the name of `call`. On a shared device, enter it to fill it in. */
PAWL_API PAWL_NULLABLE void *pawl_object_create(const char *call, pawl_device device, PAWL_KEPT const pawl_class *type,
                                                uint64_t *id);
/** Checks a handle as pawl's own calls do, and gives its state. An error spoils `frame`, which may be none; if it is
 * not, it must be open, unspoiled and of the same device. Nothing guards the state against other threads. */
PAWL_API pawl_status pawl_object_find(const char *call, PAWL_NULLABLE pawl_frame frame, const pawl_class *type,
                                      uint64_t id, void **state);
/** The same, and after PAWL_OK the state is this thread's alone until pawl_object_leave. It waits while another thread
 * is in the object, and so does pawl_device_destroy; so leave before calling or waiting for the program's own code. A
 * thread may enter again, and meanwhile cannot destroy or detach the device. On a shared device, its error handler
 * hears of errors once it has left. */
PAWL_API pawl_status pawl_object_enter(const char *call, PAWL_NULLABLE pawl_frame frame, const pawl_class *type,
                                       uint64_t id, void **state);
/** Undoes one pawl_object_enter of this thread's, even if the handle has ended since. With none, it does nothing. */
PAWL_API void pawl_object_leave(uint64_t id);
/** Ends the handle, then finishes the state and frees it: at once, or when the thread that is in it leaves. Like every
 * destroy, it passes over none and ended handles. */
PAWL_API pawl_status pawl_object_destroy(const char *call, const pawl_class *type, PAWL_ENDED uint64_t id);

/** The device of a live handle of any type, borrowed. None, and no error, for anything else. */
PAWL_API PAWL_BORROWED pawl_device pawl_handle_device(uint64_t id);
/** The frame of an open pass, spoiled or not. A bundle's pass has none. For a part from pawl_pass_split it gives a
 * handle that lasts as long as the part, and puts groups and marks there. */
PAWL_API PAWL_BORROWED pawl_frame pawl_pass_frame(pawl_pass pass);
/** The allocator that the device was made with. */
PAWL_API pawl_allocator pawl_device_allocator(pawl_device device);

/** Reports that `call` broke a rule, given by its name, and returns the rule's status. The message is the call, then
 * `detail`, then the rule's advice. It spoils `frame`, which may be none; if that was spoiled already, nothing is
 * reported and its status is returned. */
PAWL_API pawl_status pawl_report(const char *call, PAWL_NULLABLE pawl_frame frame, const char *rule,
                                 const char *detail);
/** For a layer that makes shaders, after it has reported why it cannot make one. Gives none, as pawl_shader_create
 * would, so that a pipeline does not take it for "no fragment shader". The thread's latest error is the cause, and
 * counts as unseen by the program even if the layer has read it. */
PAWL_API PAWL_BORROWED pawl_shader pawl_shader_failed(pawl_device device, const char *label);
/** The same for a layer that gives out textures, so that a pass does not take the none for "no resolve". */
PAWL_API PAWL_BORROWED pawl_texture pawl_texture_failed(pawl_device device, const char *label);
/** The same for an object that could not be made or set up, so that the error of using none names the cause. */
PAWL_API void pawl_object_failed(pawl_device device);

/** Hears of one buffer (`is_texture` false) or texture that a frame's commands use. It may not record into the frame
 * or end it. `id` is that of the handle that the command was given. */
typedef void pawl_use_fn(uint64_t id, bool is_texture, bool writes, void *user);
/** Calls `call` for what the frame has used since `*cursor`, which starts at 0 and is moved to the present; with no
 * `call`, only moves it. A pass that used a handle more than once may list it once. The handle may have ended since;
 * an ended view is listed as its texture. Only between passes. */
PAWL_API pawl_status pawl_frame_uses(pawl_frame frame, uint64_t *cursor, PAWL_NULLABLE pawl_use_fn *call, void *user);
/** Records, between passes, that the contents of a buffer, texture or view are not needed: from there on it reads as
 * zeros, like a target after PAWL_STORE_DISCARD. It is zeroed only if a pass then uses it without overwriting it. This
 * counts as no pass and no use. A buffer may not be mappable. */
PAWL_API pawl_status pawl_discard_contents(pawl_frame frame, uint64_t id);
/** How many passes the frame has begun, which is the index of the next one's pawl_timing. */
PAWL_API uint32_t pawl_frame_pass_count(pawl_frame frame);
/** How many groups it has opened that pawl_read_group_timings would time. */
PAWL_API uint32_t pawl_frame_group_count(pawl_frame frame);
/** The texture that a view is part of, or the texture itself. That handle may have ended since. */
PAWL_API PAWL_BORROWED pawl_texture pawl_texture_origin(pawl_texture texture);

#endif
