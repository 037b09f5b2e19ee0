/* A device, its timeline of submissions, and its queue of callbacks. */
#ifndef PAWL_CORE_DEVICE_H
#define PAWL_CORE_DEVICE_H

#include "core/failed_creation.h"
#include "core/object.h"
#include "core/staging.h"
#include "util/copier.h"
#include "util/sort.h"

#include <pawl/readback.h>

/* A circular list of watches, or a watch's place in one. */
struct link {
    struct link *previous, *next;
};

/* What waits for one submission to complete. */
struct flight {
    struct object *ended;
    struct chunk *chunks;
    struct link results;
};

/* A call on a frame that was refused because the caller did not own the device. */
struct intrusion {
    uint64_t frame;
    struct error *error;
};

enum default_sampler { DEFAULT_LINEAR, DEFAULT_NEAREST, DEFAULT_COMPARING, DEFAULT_SAMPLER_COUNT };

struct device {
    uint64_t id;
    const struct backend *backend;
    struct backend_device *native;
    struct pool pools[POOL_COUNT];
    pawl_allocator heap;
    uint64_t clock; /* gives passes and batches their stamps */
    uint64_t uniform_alignment;

    uint64_t submitted, completed;
    uint32_t frames_in_flight;
    struct flight flights[PAWL_MAX_FRAMES_IN_FLIGHT];

    bool shares_textures; /* with the program, or has done so */
    bool adopted;
    bool lost;
    pawl_lost_reason lost_reason;
    struct failure lost_message;
    struct link observers, due;
    uint64_t due_count; /* watches that have ever come due */
    uint32_t callbacks; /* that are running now */

    struct failed_creations failed;
    VEC(struct intrusion) intrusions; /* only for a thread that visits the device's place */
    atomic_bool has_intrusions;

    struct frame *setup;   /* the first contents of new resources, which go ahead of the next submit */
    struct buffer *zeros;  /* what textures are zeroed from */
    struct buffer *behind; /* buffers whose `host` memory is owed the GPU's writes */
    struct object *busy;   /* ended objects that a background thread still works on */
    struct sampler *default_samplers[DEFAULT_SAMPLER_COUNT];
    struct pipeline *blit_pipelines[2][PAWL_FORMAT_COUNT]; /* by whether the source is 3D, and the target */
    struct sampler *sampler_buckets[256];
    uint64_t distinct_samplers;
    uint32_t ring_slots; /* of all live rings */
    struct staging_pool staging;
    uint64_t buffer_bytes, texture_bytes;

    /* Room to work in, kept so that a steady frame needs no heap. */
    struct sorter sorter;
    VEC(struct pass) passes;
    VEC(struct scheduled) schedule;
    VEC(struct row_copy) rows;
    VEC(uint64_t) result;

    struct copier *copier;
    struct jobs *jobs;
    struct backend_instance *instance;
    struct adapter adapter;
    struct device_caps caps;
    char *label, *cache_path;
    struct shader_cache *shader_cache;
    uint64_t cache_checksum; /* of what is in the file */
};

/* A live object of a device that this thread owns, or NULL. */
static inline void *find_object(enum type type, uint64_t id) {
    struct device *d = owned_device(id);
    return d ? pool_find(&d->pools[type], id) : NULL;
}

/* ---- device.c ---- */

/* `adopted`, which may be NULL, is for instance_info. */
pawl_device device_create(const char *call, const pawl_device_desc *desc, const void *adopted);

/* For either kind of handle. NULL for an ended one, or on another thread. */
static inline struct device *find_device(pawl_device device) {
    struct device *d = owned_device(device.id);
    return d && (device.id == d->id || device.id == retype(d->id, TYPE_BORROWED_DEVICE)) ? d : NULL;
}

static inline pawl_device borrowed_device(const struct device *d) {
    return (pawl_device){retype(d->id, TYPE_BORROWED_DEVICE)};
}
static inline uint64_t limit_of(const struct device *d, pawl_limit limit) { return d->adapter.limits[limit]; }

struct loss_text {
    char text[sizeof(struct failure) + PAWL_MAX_LABEL + 32];
};
struct loss_text loss_text(const struct device *d);
COLD pawl_status explain_loss(const char *call, struct frame *frame, const struct device *d);
#define CHECK_ALIVE(call, frame, d)                                           \
    do {                                                                      \
        if (UNLIKELY((d)->lost)) return failed(explain_loss(call, frame, d)); \
    } while (0)

/* A device that is not lost, as making anything needs. */
static inline pawl_status find_working_device(const char *call, pawl_device device, struct device **d) {
    if (!(*d = find_device(device))) return BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    CHECK_ALIVE(call, NULL, *d);
    return PAWL_OK;
}

pawl_status check_features(const char *call, struct frame *frame, const struct device *d, pawl_features needed,
                           const char *user, const char *label);
/* `what` is a format for the start of a sentence, such as `buffer "%s" has`, and takes `label`. */
#define CHECK_LIMIT(call, frame, d, limit, value, what, label)                                                        \
    CHECK(call, frame, (value) <= limit_of(d, limit), DEVICE_LIMIT,                                                   \
          what " %" PRIu64 ", but the device's %s is %" PRIu64 ".", label, (uint64_t)(value), pawl_limit_name(limit), \
          limit_of(d, limit))

/* Ends every handle of the device at once, and leaves its place with no device. */
void unplace_device(struct device *d);

/* ---- process.c ---- */

/* After a device is made, when its driver has been loaded. */
void watch_process(void);

/* ---- adapter.c ---- */

/* Chooses a back end and an adapter as `desc` and the environment say, and makes the back end's device. */
pawl_status open_adapter(const char *call, struct device *d, const pawl_device_desc *desc, const void *adopted);

/* ---- cache.c ---- */

/* Makes `shader_cache`, and sets `cache_path` if there is a folder. What it gives lies in `memory`, for the caller to
 * free. A missing, stale or damaged file gives nothing. */
pawl_status cache_load(const char *call, struct device *d, const char *folder, struct device_info *info, void **memory);
pawl_status cache_store(struct device *d, struct failure *failure);

/* ---- timeline.c ---- */

static inline struct flight *flight_of(struct device *d, uint64_t serial) {
    return &d->flights[serial % COUNT(d->flights)];
}
static inline pawl_fence make_fence(const struct device *d, uint64_t serial) {
    return (pawl_fence){retype(d->id, TYPE_FENCE) + serial};
}

/* PAWL_OK, PAWL_PENDING or PAWL_ERROR_LOST, which it does not report. */
pawl_status timeline_wait(struct device *d, uint64_t serial, uint64_t timeout);
/* The same, with the report. */
pawl_status wait_for_serial(const char *call, struct device *d, uint64_t serial, uint64_t timeout);
/* Takes in whatever has completed. */
void timeline_poll(struct device *d);
uint64_t deadline_after(uint64_t timeout);
void lose_device(struct device *d, pawl_lost_reason reason, const char *message);

/* ---- watch.c ---- */

enum watch_kind { WATCH_LOSS, WATCH_SLOT, WATCH_RESULT };

struct watch {
    struct object object;
    struct link link;
    enum watch_kind kind;
    pawl_status status; /* of a waiter that gets no ticket */
    uint64_t due_number;
    union {
        pawl_lost_fn *on_loss;
        pawl_ticket_fn *on_slot;
        pawl_result_fn *on_result;
    };
    void *user;
    struct ticket *ticket; /* the one that a waiter is owed, or whose result is awaited */
};

static inline void link_init(struct link *link) { link->previous = link->next = link; }

static inline struct watch *watch_of(struct link *link) {
    return (struct watch *)((char *)link - offsetof(struct watch, link));
}
static inline struct watch *first_watch(struct link *list) { return list->next == list ? NULL : watch_of(list->next); }

/* It has a handle, and is in no list. */
pawl_status watch_create(const char *call, struct device *d, enum watch_kind kind, void *user, struct watch **watch);
void watch_move(struct watch *watch, struct link *list);
void watch_make_due(struct watch *watch);
void watches_make_due(struct link *list);
void watch_end(struct watch *watch);
/* Runs those that are due now, and not those that they make due. */
void run_callbacks(struct device *d);
pawl_status check_not_in_callback(const char *call, const struct device *d);

#endif
