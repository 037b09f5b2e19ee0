#include "core/device/device.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"
#include "core/device/adapter.h"
#include "core/device/cache.h"
#include "core/device/process.h"
#include "core/record/frame.h"
#include "core/resource/spare_textures.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"
#include "core/timeline/watch.h"
#include "shader_cache.h"
#include "util/process.h"
#include "util/thread.h"

#include <string.h>

enum { DEFAULT_FRAMES_IN_FLIGHT = 8, MAX_COMPILE_THREADS = 4 };

static const struct object_class *const classes[POOL_COUNT] = {
    [TYPE_CUSTOM] = &custom_class,   [TYPE_FRAME] = &frame_class,       [TYPE_WATCH] = &watch_class,
    [TYPE_TICKET] = &ticket_class,   [TYPE_RING] = &ring_class,         [TYPE_SURFACE] = &surface_class,
    [TYPE_BUNDLE] = &bundle_class,   [TYPE_PIPELINE] = &pipeline_class, [TYPE_SHADER] = &shader_class,
    [TYPE_SAMPLER] = &sampler_class, [TYPE_TEXTURE] = &texture_class,   [TYPE_BUFFER] = &buffer_class,
    [TYPE_TABLE] = &table_class,     [TYPE_TIMELINE] = &timeline_class,
};

static void free_scratch(struct device *d) {
    frames_free_kept(d);
    spare_textures_free(d);
    staging_trim(d, UINT64_MAX);
    vec_free(&d->heap, &d->schedule);
    vec_free(&d->heap, &d->result);
}

void unregister_device(struct device *d) {
    atomic_store(&registration_of(d->id)->floor, pools_next_generation(d));
    registration_fill(registration_of(d->id), NULL);
}

/* Accepts a half-built device. It has no handles left, no other thread is in it, and nothing of it is on the GPU. */
static void free_device(struct device *d) {
    object_release(d->setup);
    for (struct frame *upload; (upload = d->uploads); object_release(upload)) d->uploads = upload->next;
    object_release(d->zeros);
    for (size_t i = 0; i < COUNT(d->blit_pipelines); i++)
        for (size_t format = 0; format < PAWL_FORMAT_COUNT; format++) object_release(d->blit_pipelines[i][format]);
    for (size_t i = 0; i < COUNT(d->default_samplers); i++) object_release(d->default_samplers[i]);
    objects_finish_busy(d, true);
    free_scratch(d);
    if (d->native) d->backend->device_destroy(d->native);
    if (d->instance) d->backend->instance_destroy(d->instance);
    shader_cache_destroy(d->shader_cache);
    jobs_destroy(d->jobs);
    crew_destroy(d->copier);

    struct registration *registration = registration_of(d->id);
    pools_free(d);
    forget_failed_creations(d, true);
    VEC_EACH(intrusion, d->intrusions) error_assign(&intrusion->error, NULL);
    const pawl_allocator heap = d->heap;
    vec_free(&heap, &d->intrusions);
    map_free(&heap, &d->distinct_samplers);
    mem_free(&heap, d->label);
    mem_free(&heap, d->cache_path);
    mem_free(&heap, d);
    registration->shared = false;
    /* The next device needs room for generations of its own. */
    atomic_store(&registration->owner, registration->floor < bit(GENERATION_BITS - 1) ? OWNER_VACANT : OWNER_RETIRED);
}

static pawl_status check_device_desc(const char *call, const pawl_device_desc *desc) {
    CHECK(call, NULL, !this_thread.in_handler, CALLBACK_REENTRY, "an error handler is running.");
    CHECK_DESC(call, NULL, desc);
    CHECK_ENUM(call, NULL, desc->backend, PAWL_BACKEND_SDL);
    CHECK_ENUM(call, NULL, desc->fast_paths, PAWL_FAST_PATHS_FORCED);
    for (pawl_features rest = desc->features; rest; rest &= rest - 1)
        CHECK(call, NULL, pawl_feature_name(bit(lowest_bit(rest))), ARGUMENT_MASK,
              "`features` has the unknown bit %" PRIu32 ".", lowest_bit(rest));
    CHECK(call, NULL, desc->limits || !desc->limit_count, ARGUMENT_NULL,
          "`limits` is NULL, but `limit_count` is %" PRIu32 ".", desc->limit_count);
    for (uint32_t i = 0; i < desc->limit_count; i++)
        CHECK(call, NULL, pawl_limit_name(desc->limits[i].limit), ARGUMENT_ENUM,
              "`limits[%" PRIu32 "].limit` is %" PRIu32 ", past the last value, %d.", i,
              (uint32_t)desc->limits[i].limit, PAWL_LIMIT_COUNT - 1);
    CHECK(call, NULL, desc->frames_in_flight <= PAWL_MAX_FRAMES_IN_FLIGHT, LIMIT_PASSED,
          "`frames_in_flight` is %" PRIu32 ", and may be at most %d.", desc->frames_in_flight,
          PAWL_MAX_FRAMES_IN_FLIGHT);
    CHECK(call, NULL, desc->shared || !desc->waker.call, DEVICE_CONFINED, "device \"%s\" has a `waker`.",
          label_or_none(desc->label));
    return PAWL_OK;
}

static pawl_status register_device(const char *call, const pawl_allocator *heap, struct device **out) {
    /* The jobs come first, since a thread that ends the process stops those of any device that it finds. */
    struct jobs *jobs = jobs_create(heap, MIN(divide_up(cpu_count(), 2), MAX_COMPILE_THREADS));
    struct device *d = jobs ? mem_alloc(heap, 1, sizeof *d) : NULL;
    if (!d) jobs_destroy(jobs);
    CHECK_MEMORY(call, NULL, d);
    for (struct registration *registration = registry; registration < registry + COUNT(registry); registration++) {
        if (!registration_claim(registration, OWNER_VACANT)) continue;
        d->id = make_id(registration, TYPE_DEVICE, atomic_load(&registration->floor), 0);
        d->heap = *heap;
        d->jobs = jobs;
        pools_init(d, classes);
        *out = d;
        registration_fill(registration, d);
        return PAWL_OK;
    }
    mem_free(heap, d);
    jobs_destroy(jobs);
    return FAIL(call, NULL, LIMIT_PASSED, "the process already has %d devices.", PAWL_MAX_DEVICES);
}

static pawl_status build_device(const char *call, struct device *d, const pawl_device_desc *desc, const void *adopted) {
    d->adopted = adopted != NULL;
    link_init(&d->observers);
    link_init(&d->due);
    link_init(&d->unheld);
    for (size_t i = 0; i < COUNT(d->retirements); i++) link_init(&d->retirements[i].results);
    d->frames_in_flight = desc->frames_in_flight ? desc->frames_in_flight : DEFAULT_FRAMES_IN_FLIGHT;
    CHECK_MEMORY(call, NULL, copy_label(&d->heap, desc->label, &d->label));
    d->copier = crew_create(&d->heap, desc->copy_threads, "pawl-copy");
    CHECK_MEMORY(call, NULL, d->copier);
    d->debugs_shaders = desc->debug_shaders;
    TRY(resolve_switch(call, "PAWL_DEBUG_SHADERS", &d->debugs_shaders));
    TRY(open_adapter(call, d, desc, adopted));
    d->uniform_alignment = MAX(limit_of(d, PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT), 16);
    watch_process();
    return PAWL_OK;
}

static pawl_status share(const char *call, struct device *d, pawl_waker waker) {
    CHECK_MEMORY(call, NULL, share_device(d));
    d->waker = waker;
    CHECK(call, NULL, !waker.call || waker_start(d), DRIVER_FAILED, "no thread can be started for the `waker`.");
    return PAWL_OK;
}

pawl_device device_create(const char *call, const pawl_device_desc *desc, const void *adopted) {
    struct device *d = NULL;
    if (check_device_desc(call, desc) != PAWL_OK || register_device(call, &desc->allocator, &d) != PAWL_OK)
        return (pawl_device){0};
    pawl_status status = build_device(call, d, desc, adopted);
    if (status == PAWL_OK && desc->shared) status = share(call, d, desc->waker);
    const pawl_device device = {status == PAWL_OK ? d->id : 0};
    if (status != PAWL_OK) {
        unregister_device(d);
        free_device(d);
    }
    if (desc->shared) unlock_device(this_thread.lock);
    return device;
}

pawl_device pawl_device_create(const pawl_device_desc *desc) {
    return device_create(__func__, desc ? desc : &(pawl_device_desc){0}, NULL);
}

static pawl_status find_own_device(const char *call, pawl_device device, struct device **d) {
    if (!(*d = find_device(device))) return BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    CHECK(call, NULL, device.id == (*d)->id, DEVICE_BORROWED, "this handle only borrows device \"%s\".",
          label_or_none((*d)->label));
    return PAWL_OK;
}

/* Takes a device that is detached, if the handle is its current one. */
static bool claim_detached(pawl_device device) {
    struct registration *registration = registration_of(device.id);
    const bool current = retype(device.id, TYPE_DEVICE) == make_id(registration, TYPE_DEVICE, registration->floor, 0);
    return current && !this_thread.in_handler && registration_claim(registration, OWNER_DETACHED);
}

/* The same as find_own_device, for one that may be detached. */
static pawl_status attach(const char *call, pawl_device device, struct device **d) {
    const bool claimed = claim_detached(device);
    const pawl_status status = find_own_device(call, device, d);
    if (claimed && status != PAWL_OK) atomic_store(&registration_of(device.id)->owner, OWNER_DETACHED);
    return status;
}

static void lose_on_purpose(struct device *d, pawl_lost_reason reason, const char *message) {
    (void)timeline_wait(d, d->submitted, PAWL_FOREVER); /* outside the lock, unlike the loss's own wait */
    lose_device(d, reason, message);
}

/* Until no callback is left, and no other thread is in the middle of a call. */
static void run_down(struct device *d) {
    while (d->stepped_out || first_watch(&d->due)) {
        if (first_watch(&d->due) && !d->runs_due) run_callbacks(d);
        else sleep_on_device(d, UINT64_MAX);
    }
}

/* The program may free its own memory next, though a pinned frame keeps the buffers over it. */
static void let_go_of_hosts(struct device *d) {
    for (uint32_t i = 0; i < d->pools[TYPE_BUFFER].count; i++) {
        struct buffer *b = (struct buffer *)pool_at(&d->pools[TYPE_BUFFER], i);
        if (b->object.holds && b->host) destroy_native_buffer(b);
    }
}

/* A runtime that the waker has called runs code as that thread ends, which may wait for a thread that needs the lock.
 */
static void join_waker(struct device *d) {
    const bool stepped_out = step_out(d);
    thread_join(&d->heap, d->waker_thread);
    step_in(d, stepped_out);
}

static void close_device(struct device *d) {
    struct failure ignored; /* a cache is disposable, and pawl_device_save_cache is for those who want to know */
    if (!d->lost) (void)cache_store(d, &ignored);
    d->closing = this_thread.id;
    lose_on_purpose(d, PAWL_LOST_DESTROYED, "it was destroyed");
    wake_sleepers(d);
    run_down(d);
    if (d->waker_thread) join_waker(d);
    pool_end_handles(&d->pools[TYPE_CUSTOM]); /* which calls the program, and so steps out */
    run_down(d);
    for (enum type type = TYPE_CUSTOM + 1; type < POOL_COUNT; type++) pool_end_handles(&d->pools[type]);
    unregister_device(d);
    if (!d->pins) {
        free_device(d);
        return;
    }
    let_go_of_hosts(d);
    d->free_after_pins = free_device;
}

pawl_status pawl_device_destroy(pawl_device device) {
    stop_recording();
    LOCKED(pawl_status, device.id, pawl_device_destroy(device));
    if (handle_is_over(TYPE_DEVICE, device.id)) return PAWL_OK;
    struct device *d = NULL;
    TRY(attach(__func__, device, &d));
    TRY(check_not_in_callback(__func__, d));
    if (!d->closing) close_device(d);
    return PAWL_OK;
}

pawl_status pawl_device_lose(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_lose(device));
    struct device *d = NULL;
    TRY(find_own_device(__func__, device, &d));
    lose_on_purpose(d, PAWL_LOST_SIMULATED, "pawl_device_lose was called");
    return PAWL_OK;
}

pawl_status pawl_device_detach(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_detach(device));
    struct device *d = NULL;
    TRY(find_own_device(__func__, device, &d));
    TRY(check_not_in_callback(__func__, d));
    if (d->shared) return PAWL_OK;
    forget_recording();
    atomic_store(&registration_of(d->id)->owner, OWNER_DETACHED);
    return PAWL_OK;
}

pawl_status pawl_device_attach(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_attach(device));
    struct device *d = NULL;
    return attach(__func__, device, &d);
}

pawl_status pawl_device_trim(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_trim(device));
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(__func__, NULL, NULL, DEVICE, device);
    timeline_poll(d);
    /* A callback may have `result` on loan. */
    if (d->running) staging_trim(d, UINT64_MAX);
    else free_scratch(d);
    if (!d->cache_path) shader_cache_empty(d->shader_cache);
    if (d->backend->device_trim) d->backend->device_trim(d->native);
    return PAWL_OK;
}
