#include "core/device.h"

#include "core/frame.h"
#include "util/thread.h"

#include <pawl/extend.h>
#include <string.h>

enum { DEFAULT_FRAMES_IN_FLIGHT = 8, MAX_COMPILE_THREADS = 4 };

uint32_t pawl_version(void) { return PAWL_VERSION; }

bool pawl_has(uint64_t mask, uint64_t bits) { return has_all(mask, bits); }

struct loss_text loss_text(const struct device *d) {
    struct loss_text loss = {""};
    text_append(loss.text, sizeof loss.text, "device \"%s\" is lost: %s.", label_or_none(d->label),
                d->lost_message.text);
    return loss;
}

pawl_status explain_loss(const char *call, struct frame *frame, const struct device *d) {
    return FAIL(call, frame, DEVICE_LOST, "%s", loss_text(d).text);
}

pawl_status check_features(const char *call, struct frame *frame, const struct device *d, pawl_features needed,
                           const char *user, const char *label) {
    const pawl_features missing = needed & ~d->adapter.is.features;
    if (!missing) return PAWL_OK;
    const pawl_features first = bit(lowest_bit(missing));
    const bool everywhere = d->backend->lacks & first;
    return FAIL(call, frame, DEVICE_FEATURE, "%s \"%s\" needs the feature %s, which the %s \"%s\" lacks.", user,
                label_or_none(label), pawl_feature_name(first), everywhere ? "back end" : "adapter",
                everywhere ? pawl_backend_name(d->backend->id) : d->adapter.is.name);
}

/* ---- Making and destroying ---- */

static void free_scratch(struct device *d) {
    frames_free_kept(d);
    staging_trim(d, UINT64_MAX);
    sorter_free(&d->heap, &d->sorter);
    vec_free(&d->heap, &d->passes);
    vec_free(&d->heap, &d->schedule);
    vec_free(&d->heap, &d->rows);
    vec_free(&d->heap, &d->result);
}

void unplace_device(struct device *d) {
    atomic_store(&id_place(d->id)->floor, pools_next_generation(d));
    (void)place_fill(id_place(d->id), NULL);
}

/* Accepts a half-built device. Nothing of it is on the GPU. */
static void free_device(struct device *d) {
    pools_end_handles(d);
    object_release(d->setup);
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
    copier_destroy(d->copier);

    struct place *place = id_place(d->id);
    unplace_device(d);
    pools_free(d);
    forget_failed_creations(d);
    VEC_EACH(intrusion, d->intrusions) error_assign(&intrusion->error, NULL);
    const pawl_allocator heap = d->heap;
    vec_free(&heap, &d->intrusions);
    mem_free(&heap, d->label);
    mem_free(&heap, d->cache_path);
    mem_free(&heap, d);
    /* The next device needs room for generations of its own. */
    atomic_store(&place->owner, place->floor < bit(GENERATION_BITS - 1) ? OWNER_VACANT : OWNER_RETIRED);
}

static pawl_status check_device_desc(const char *call, const pawl_device_desc *desc) {
    CHECK(call, NULL, !this_thread.in_handler, CALLBACK_REENTRY, "an error handler is running.");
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
    return PAWL_OK;
}

static pawl_status place_device(const char *call, const pawl_allocator *heap, struct device **out) {
    struct device *d = mem_alloc(heap, 1, sizeof *d);
    CHECK_MEMORY(call, NULL, d);
    for (struct place *place = places; place < places + COUNT(places); place++) {
        if (!place_claim(place, OWNER_VACANT)) continue;
        d->id = make_id(place, TYPE_DEVICE, atomic_load(&place->floor), 0);
        d->heap = *heap;
        pools_init(d);
        *out = d;
        if (place_fill(place, d)) return PAWL_OK;
        atomic_store(&place->owner, OWNER_VACANT);
        mem_free(heap, d);
        return FAIL(call, NULL, MEMORY_EXHAUSTED, "the heap has no room left.");
    }
    mem_free(heap, d);
    return FAIL(call, NULL, LIMIT_PASSED, "the process already has %d devices.", PAWL_MAX_DEVICES);
}

static pawl_status build_device(const char *call, struct device *d, const pawl_device_desc *desc, const void *adopted) {
    d->adopted = adopted != NULL;
    link_init(&d->observers);
    link_init(&d->due);
    for (size_t i = 0; i < COUNT(d->flights); i++) link_init(&d->flights[i].results);
    d->frames_in_flight = desc->frames_in_flight ? desc->frames_in_flight : DEFAULT_FRAMES_IN_FLIGHT;
    CHECK_MEMORY(call, NULL, copy_label(&d->heap, desc->label, &d->label));
    d->copier = copier_create(&d->heap, desc->copy_threads);
    d->jobs = jobs_create(&d->heap, MIN(divide_up(cpu_count(), 2), MAX_COMPILE_THREADS));
    CHECK_MEMORY(call, NULL, d->copier && d->jobs);
    TRY(open_adapter(call, d, desc, adopted));
    d->uniform_alignment = MAX(limit_of(d, PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT), 16);
    watch_process();
    return PAWL_OK;
}

pawl_device device_create(const char *call, const pawl_device_desc *desc, const void *adopted) {
    struct device *d = NULL;
    if (check_device_desc(call, desc) != PAWL_OK || place_device(call, &desc->allocator, &d) != PAWL_OK)
        return (pawl_device){0};
    if (build_device(call, d, desc, adopted) == PAWL_OK) return (pawl_device){d->id};
    free_device(d);
    return (pawl_device){0};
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

pawl_status pawl_device_destroy(pawl_device device) {
    if (!find_device(device)) return pass_over_handle(__func__, TYPE_DEVICE, device.id);
    struct device *d = NULL;
    TRY(find_own_device(__func__, device, &d));
    TRY(check_not_in_callback(__func__, d));
    struct failure ignored; /* a cache is disposable, and pawl_device_save_cache is for those who want to know */
    if (!d->lost) (void)cache_store(d, &ignored);
    lose_device(d, PAWL_LOST_DESTROYED, "it was destroyed");
    while (first_watch(&d->due)) run_callbacks(d);
    free_device(d);
    return PAWL_OK;
}

pawl_status pawl_device_lose(pawl_device device) {
    struct device *d = NULL;
    TRY(find_own_device(__func__, device, &d));
    lose_device(d, PAWL_LOST_SIMULATED, "pawl_device_lose was called");
    return PAWL_OK;
}

/* ---- Threads ---- */

pawl_status pawl_device_detach(pawl_device device) {
    struct device *d = NULL;
    TRY(find_own_device(__func__, device, &d));
    TRY(check_not_in_callback(__func__, d));
    forget_recording();
    atomic_store(&id_place(d->id)->owner, OWNER_DETACHED);
    return PAWL_OK;
}

pawl_status pawl_device_attach(pawl_device device) {
    struct place *place = id_place(device.id);
    const bool current = retype(device.id, TYPE_DEVICE) == make_id(place, TYPE_DEVICE, atomic_load(&place->floor), 0);
    const bool claimed = current && !this_thread.in_handler && place_claim(place, OWNER_DETACHED);
    struct device *d = NULL;
    const pawl_status status = find_own_device(__func__, device, &d);
    if (claimed && status != PAWL_OK) atomic_store(&place->owner, OWNER_DETACHED);
    return status;
}

/* ---- Questions ---- */

static struct device *asked_device(const char *call, pawl_device device) {
    struct device *d = find_device(device);
    if (!d) (void)BAD_HANDLE(call, NULL, NULL, DEVICE, device);
    return d;
}

pawl_device pawl_device_borrow(pawl_device device) {
    const struct device *d = asked_device(__func__, device);
    return d ? borrowed_device(d) : (pawl_device){0};
}

pawl_adapter pawl_device_adapter(pawl_device device) {
    const struct device *d = asked_device(__func__, device);
    return d ? d->adapter.is : (pawl_adapter){0};
}

pawl_features pawl_device_features(pawl_device device) {
    const struct device *d = asked_device(__func__, device);
    return d ? d->adapter.is.features : 0;
}

pawl_allocator pawl_device_allocator(pawl_device device) {
    const struct device *d = asked_device(__func__, device);
    return d ? d->heap : (pawl_allocator){0};
}

static pawl_status check_question(const char *call, pawl_limit limit, pawl_format format) {
    CHECK_ENUM(call, NULL, limit, PAWL_LIMIT_COUNT - 1);
    CHECK_ENUM(call, NULL, format, PAWL_FORMAT_COUNT - 1);
    return PAWL_OK;
}

uint64_t pawl_device_limit(pawl_device device, pawl_limit limit) {
    const struct device *d = asked_device(__func__, device);
    return d && check_question(__func__, limit, 0) == PAWL_OK ? limit_of(d, limit) : 0;
}

pawl_format_caps pawl_device_format(pawl_device device, pawl_format format) {
    const struct device *d = asked_device(__func__, device);
    return d && check_question(__func__, 0, format) == PAWL_OK ? d->caps.formats[format] : (pawl_format_caps){0};
}

pawl_stats pawl_device_stats(pawl_device device) {
    struct device *d = asked_device(__func__, device);
    if (!d) return (pawl_stats){0};
    timeline_poll(d);
    pawl_stats stats = {
        .buffers = d->pools[TYPE_BUFFER].handles,
        .textures = d->pools[TYPE_TEXTURE].handles,
        .samplers = d->pools[TYPE_SAMPLER].handles,
        .shaders = d->pools[TYPE_SHADER].handles,
        .pipelines = d->pools[TYPE_PIPELINE].handles,
        .bundles = d->pools[TYPE_BUNDLE].handles,
        .tickets = d->pools[TYPE_TICKET].handles,
        .rings = d->pools[TYPE_RING].handles,
        .frames_open = d->pools[TYPE_FRAME].handles,
        .frames_in_flight = (uint32_t)(d->submitted - d->completed),
        .buffer_bytes = d->buffer_bytes,
        .texture_bytes = d->texture_bytes,
        .staging_bytes = d->staging.bytes,
    };
    d->backend->device_stats(d->native, &stats);
    return stats;
}

pawl_status pawl_device_trim(pawl_device device) {
    struct device *d = find_device(device);
    if (!d) return BAD_HANDLE(__func__, NULL, NULL, DEVICE, device);
    timeline_poll(d);
    /* A callback may have `result` on loan. */
    if (d->callbacks) staging_trim(d, UINT64_MAX);
    else free_scratch(d);
    if (!d->cache_path) shader_cache_empty(d->shader_cache);
    if (d->backend->device_trim) d->backend->device_trim(d->native);
    return PAWL_OK;
}
