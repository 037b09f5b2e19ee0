/* A frame's first error spoils it, and is given again by every later call on it. */
#ifndef PAWL_CORE_SPOIL_H
#define PAWL_CORE_SPOIL_H

#include "core/base/device_state.h"

enum frame_role {
    FRAME_PUBLIC,
    FRAME_BUNDLE,   /* has one pass and is never submitted; its handle is known only to the core */
    FRAME_PART,     /* likewise, but is part of another frame's render pass */
    FRAME_INTERNAL, /* the core's own work, which no error spoils */
    FRAME_UPLOAD,   /* likewise, with the large first contents of one resource */
};

/* The start of every frame: all that the layers below recording know of one. */
struct frame_head {
    struct object object;
    /* The id of the open pass, until the frame is spoiled or ends. It is all that a recording thread checks. */
    _Atomic uint64_t live_pass;
    enum frame_role role;
    pawl_status status;
    struct error *error; /* that spoiled it */
    bool loss_unreported;
    bool awaits_compiles;                            /* it has bound a pipeline that was still being compiled */
    struct frame *parent, *last_part, *earlier_part; /* each part is held by its parent */
    /* For recorders.c: */
    struct link unheld_link;
    bool has_unheld, is_pinned, blocks_limbo;
};

static inline struct frame_head *head_of(const struct frame *f) { return (struct frame_head *)f; }

static inline struct device *device_of(const struct frame *f) { return head_of(f)->object.device; }
static inline const pawl_allocator *heap_of(const struct frame *f) { return &device_of(f)->heap; }
static inline struct frame *frame_at(const struct device *d, uint32_t index) {
    return (struct frame *)pool_at(&d->pools[TYPE_FRAME], index);
}

static inline struct frame *root_frame(struct frame *f) {
    while (head_of(f)->parent) f = head_of(f)->parent;
    return f;
}

/* Sends the calls on its pass down the slow path. */
static inline void end_live_pass(struct frame *f) { PUBLISH(head_of(f)->live_pass, ~(uint64_t)(uintptr_t)f); }

/* With the frame that it is part of, and all of that one's parts. Does nothing to one that is internal, or spoiled
 * already. */
void frame_spoil(struct frame *f, struct error *error);
/* PAWL_OK, or the status that spoiled the frame, whose error becomes the thread's latest again. */
pawl_status frame_verdict(struct frame *f);
/* For a thread that has just been refused the device of this frame or pass. Other ids are passed over. */
void spoil_from_outside(const char *call, uint64_t id);
/* The open frame that an id of a frame or pass is or was part of, or NULL. */
struct frame *frame_around(const struct device *d, uint64_t id);
void frames_spoil_all(struct device *d);
/* For the call that ends a frame: its status needs an error, and a loss spoils open frames without one. */
void frame_report_loss(const char *call, const struct frame *f);

#endif
