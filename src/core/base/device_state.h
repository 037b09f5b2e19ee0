/* All that a device holds, and the checks of what it can do. device/ makes and destroys one. */
#ifndef PAWL_CORE_DEVICE_STATE_H
#define PAWL_CORE_DEVICE_STATE_H

#include "core/base/failed_creation.h"
#include "core/base/pool.h"
#include "util/copier.h"
#include "util/link.h"
#include "util/map.h"

/* Work that is tried again each time that a submission completes, until it returns true. */
struct follow_up {
    struct follow_up *next;
    bool (*run)(struct follow_up *follow_up);
};

/* What waits for one submission to complete. */
struct retirement {
    struct object *ended;
    struct chunk *chunks;
    struct object *frames; /* a list, each held, if the back end replays them after its submit returns */
    struct link results;
    struct buffer *shader_log; /* a copy of the device's, or NULL */
};

/* A call on a frame that was refused because the caller did not own the device. */
struct intrusion {
    uint64_t frame;
    struct error *error;
};

/* Ended objects that another thread may still be about to list; see recorders.h. */
struct limbo {
    struct object *waiting, *leaving;
    uint32_t blockers; /* pinned frames that `leaving` waits for */
};

/* Those on the back end's upload queue; see timeline/uploads.h. */
struct running_uploads {
    struct upload *list;
    uint64_t bytes;     /* of their staging */
    uint64_t completed; /* the last serial that is known to be */
};

struct staging_pool {
    struct chunk *free[2][40]; /* by whether it is MEMORY_STREAM, then by the power of two that holds it */
    uint64_t bytes;
    uint64_t next_trim;
    uint64_t last_stream; /* the bytes of the latest frame's, until another frame takes them as its guess */
};

enum default_sampler { DEFAULT_LINEAR, DEFAULT_NEAREST, DEFAULT_COMPARING, DEFAULT_SAMPLER_COUNT };

struct device {
    uint64_t id;
    const struct backend *backend;
    struct backend_device *native;
    pawl_allocator heap;
    uint64_t uniform_alignment;
    bool shared;
    struct sampler *_Atomic default_samplers[DEFAULT_SAMPLER_COUNT];
    struct pool pools[POOL_COUNT];
    uint32_t object_count; /* in all pools */

    struct link unheld; /* the frames that may have uses which they do not hold */
    struct limbo limbo;
    uint32_t pins;                             /* threads that are recording without the lock */
    uint32_t stepped_out, sleepers;            /* threads in the middle of a call, and those of them that sleep */
    uint64_t only_caller;                      /* the thread that made it, until another uses it; then 0 */
    uint64_t closing;                          /* the thread that is destroying it, or 0 */
    void (*free_after_pins)(struct device *d); /* set once it is destroyed */

    _Atomic uint64_t submitted; /* a thread that ends the process reads it too */
    uint64_t completed;
    uint32_t frames_in_flight;
    struct retirement retirements[PAWL_MAX_FRAMES_IN_FLIGHT];

    bool shares_textures; /* with the program, or has done so */
    bool has_had_tables;
    bool tables_are_read; /* by a pass since the last barrier; see submit/tables.h */
    bool adopted;
    bool portable; /* `adapter` and `caps` are narrowed to what every back end can do */
    bool lost;
    pawl_lost_reason lost_reason;
    struct failure lost_message;
    struct link observers, due;
    uint64_t due_count;       /* watches that have ever come due */
    uint64_t polled_count;    /* the same, at the latest poll */
    struct callback *running; /* a list */
    bool runs_due;            /* a thread is going through `due` */
    pawl_waker waker;
    struct thread *waker_thread;
    bool waker_sleeps;

    struct failed_creations failed;
    VEC(struct intrusion) intrusions; /* only for a thread that visits its registration */
    atomic_bool has_intrusions;

    struct frame *setup;   /* the first contents of new resources, which go ahead of the next submit */
    struct frame *uploads; /* likewise: a list of closed frames, each with the large contents of one */
    uint64_t upload_bytes; /* of those contents */
    struct running_uploads running_uploads;
    bool has_ended_unused; /* a resource has ended since the last submit, which first contents may be keeping */
    uint32_t host_readers; /* submits that are copying from `host` memory outside the lock */
    struct buffer *zeros;  /* what textures are zeroed from */
    bool debugs_shaders;
    struct map instrumented;                        /* see pipeline/instrumented.h */
    struct buffer *shader_log;                      /* or NULL; see copy/shader_log.h */
    void (*report_shader_log)(struct buffer *copy); /* and release the copy */
    struct follow_up *follow_ups;
    struct object *busy;                                   /* ended objects that a background thread still works on */
    struct pipeline *blit_pipelines[2][PAWL_FORMAT_COUNT]; /* by whether the source is 3D, and the target */
    struct {
        bool indirect, volumes, formats[PAWL_FORMAT_COUNT];
    } seen;                                /* the kinds of resource that it has had; see copy/precompile.h */
    struct spare_textures *spare_textures; /* or NULL */
    struct map distinct_samplers;
    uint32_t ring_slots; /* of all live rings */
    struct staging_pool staging;
    uint64_t buffer_bytes, texture_bytes;

    /* Room to work in, kept so that a steady frame needs no heap. */
    VEC(struct scheduled) schedule;
    VEC(uint64_t) result;

    struct crew *copier;
    struct jobs *jobs;
    struct backend_instance *instance;
    struct adapter adapter;
    struct device_caps caps;
    char *label, *cache_path;
    struct shader_cache *shader_cache;
    uint64_t cache_checksum; /* of what is in the file */
};

struct loss_text {
    char text[sizeof(struct failure) + PAWL_MAX_LABEL + 32];
};

static inline pawl_device borrowed_device(const struct device *d) {
    return (pawl_device){retype(d->id, TYPE_BORROWED_DEVICE)};
}
static inline uint64_t limit_of(const struct device *d, pawl_limit limit) { return d->adapter.limits[limit]; }

struct loss_text loss_text(const struct device *d);
COLD pawl_status explain_loss(const char *call, struct frame *frame, const struct device *d);
#define CHECK_ALIVE(call, frame, d)                                           \
    do {                                                                      \
        if (UNLIKELY((d)->lost)) return failed(explain_loss(call, frame, d)); \
    } while (0)

pawl_status check_features(const char *call, struct frame *frame, const struct device *d, pawl_features needed,
                           const char *user, const char *label);
/* `what` is a format for the start of a sentence, such as `buffer "%s" has`, and takes `label`. */
#define CHECK_LIMIT(call, frame, d, limit, value, what, label)                                                        \
    CHECK(call, frame, (value) <= limit_of(d, limit), DEVICE_LIMIT,                                                   \
          what " %" PRIu64 ", but the device's %s is %" PRIu64 ".", label, (uint64_t)(value), pawl_limit_name(limit), \
          limit_of(d, limit))

static inline struct retirement *retirement_of(struct device *d, uint64_t serial) {
    return &d->retirements[serial % COUNT(d->retirements)];
}
static inline pawl_fence make_fence(const struct device *d, uint64_t serial) {
    return (pawl_fence){retype(d->id, TYPE_FENCE) + serial};
}

#endif
