/* Buffers. create/ gives them handles and first contents. */
#ifndef PAWL_CORE_BUFFER_H
#define PAWL_CORE_BUFFER_H

#include "core/base/lock.h"
#include "util/interval.h"

#include <pawl/interop.h>

enum { MAP_USAGES = PAWL_BUFFER_MAP_READ | PAWL_BUFFER_MAP_WRITE };

struct buffer {
    struct object object;
    struct backend_buffer *native;
    uint64_t size;
    uint32_t usage;
    bool stale; /* must be zeroed before anything reads it */
    bool mapped;
    bool mirrored; /* `host` is not imported: it is copied from `native`, or for MAP_WRITE read at submit, with none */
    bool is_behind;
    bool has_dropped_native; /* early, since it lay over `host` */
    bool shared;             /* the program has its raw handle */
    char *host;
    union {
        struct {
            uint64_t map_offset, map_size;
            struct interval owed; /* around all that copies may have written in a mirror and not in `host` */
            struct follow_up catch_up;
        };
        struct buffer *next_free; /* of its ring */
    };
    struct ring *ring; /* that it is a slot of */
    /* Optional: its ring's chance to keep it when nothing else does. */
    bool (*recycle)(struct buffer *buffer);
    struct memberships memberships;
    pawl_ownership ownership; /* of a wrapped one */
};

/* The start of every ticket, which lends its buffer out under a handle of the type TYPE_TICKET_BUFFER. */
struct buffer_lender {
    struct object object;
    struct buffer *slot;
};

static inline struct buffer *find_buffer(const struct device *d, pawl_buffer buffer) {
    return pool_find(&d->pools[TYPE_BUFFER], buffer.id);
}

pawl_status check_buffer_desc(const char *call, const pawl_buffer_desc *desc);
/* The first half of buffer_create: a buffer with nothing of the back end's yet. */
pawl_status buffer_begin(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                         struct buffer **out);
/* It has no handle. On failure `*out` may be a half-built buffer, for the caller to release. */
pawl_status buffer_create(const char *call, struct frame *f, struct device *d, const struct buffer_info *info,
                          enum locking locking, struct buffer **out);
/* Says why `handle` is not a buffer with `usage`. */
COLD pawl_status explain_buffer(const char *call, struct frame *f, const struct device *d, pawl_buffer handle,
                                uint32_t usage);
/* Resolves PAWL_WHOLE. */
static inline pawl_status check_range(const char *call, struct frame *f, const struct buffer *b, uint64_t offset,
                                      uint64_t *size) {
    CHECK(call, f, offset <= b->size, BUFFER_RANGE,
          "offset %" PRIu64 " is past the end of buffer \"%s\", which has %" PRIu64 " bytes.", offset, label_of(b),
          b->size);
    if (*size == PAWL_WHOLE) *size = b->size - offset;
    CHECK(call, f, *size <= b->size - offset, BUFFER_RANGE,
          "%" PRIu64 " bytes at offset %" PRIu64 " reach past the end of buffer \"%s\", which has %" PRIu64 ".", *size,
          offset, label_of(b), b->size);
    return PAWL_OK;
}

#define CHECK_OFFSET(call, f, b, offset, alignment)                                                     \
    CHECK(call, f, ((offset) & ((alignment) - 1)) == 0, BUFFER_ALIGNMENT,                               \
          "offset %" PRIu64 " in buffer \"%s\" is not a multiple of %" PRIu64 ".", offset, label_of(b), \
          (uint64_t)(alignment))

static inline bool is_read_at_submit(const struct buffer *b) {
    return b->mirrored && b->usage == PAWL_BUFFER_MAP_WRITE;
}

/* The buffer behind a handle from pawl_ticket_buffer, or NULL. */
struct buffer *find_lent_buffer(pawl_buffer buffer);
void destroy_native_buffer(struct buffer *b);

#endif
