#include "core/pipeline/compile.h"

#include "core/base/spoil.h"
#include "core/timeline/loss.h"
#include "util/clock.h"

#include <string.h>

/* ---- Equal pipelines share what the first was compiled to ---- */

static struct map *peers_of(const struct pipeline *p) {
    return &p->shaders[p->is_compute ? SPIRV_COMPUTE : SPIRV_VERTEX]->pipelines;
}

/* All of the description that follows its label. Padding that differs only costs a compile. */
static const void *state_of(const struct pipeline *p) { return &p->info.desc.compute; }
#define STATE_SIZE (sizeof(pawl_pipeline_desc) - offsetof(pawl_pipeline_desc, compute))

static uint64_t hash_pipeline(const struct pipeline *p) {
    return hash_bytes((uintptr_t)p->shaders[SPIRV_FRAGMENT] + hash_bytes(0, label_of(p), strlen(label_of(p))),
                      state_of(p), STATE_SIZE);
}

bool has_failed_to_compile(struct pipeline *p) { return (!p->job.run || job_done(&p->job)) && p->compiled != PAWL_OK; }

/* The label counts too, since a debugger shows it. */
static struct pipeline *find_equal(const struct pipeline *p, uint64_t hash) {
    MAP_MATCHES(entry, peers_of(p), hash) {
        struct pipeline *other = entry->pointer;
        if (other->object.holds && !has_failed_to_compile(other) &&
            memcmp((const void *)other->shaders, (const void *)p->shaders, sizeof p->shaders) == 0 &&
            memcmp(state_of(other), state_of(p), STATE_SIZE) == 0 && strcmp(label_of(other), label_of(p)) == 0)
            return other;
    }
    return NULL;
}

static void offer_to_equals(struct pipeline *p, uint64_t hash) {
    p->is_offered = map_reserve(&p->object.device->heap, peers_of(p), 1);
    if (p->is_offered) map_add(peers_of(p), (struct map_entry){hash, .pointer = p});
}

/* ---- Compiling ---- */

static void create_native(struct pipeline *p) {
    const struct device *d = p->object.device;
    struct backend_pipeline *native = NULL;
    p->compiled = d->backend->pipeline_create(d->native, &p->info, &native, &p->failure);
    if (p->compiled == PAWL_OK) p->native = native;
}

static void compile_native(struct pipeline *p) {
    const struct device *d = p->object.device;
    if (p->compiled == PAWL_OK && d->backend->pipeline_compile)
        p->compiled = d->backend->pipeline_compile(d->native, p->native, &p->failure);
}

static void create_and_compile(struct pipeline *p) {
    create_native(p);
    compile_native(p);
}

static void run_whole(struct job *job) { create_and_compile(CONTAINER_OF(job, struct pipeline, job)); }
static void run_rest(struct job *job) { compile_native(CONTAINER_OF(job, struct pipeline, job)); }

static void start_job(struct pipeline *p, void (*run)(struct job *job), enum job_kind kind) {
    p->job = (struct job){.run = run, .kind = kind};
    job_start(p->object.device->jobs, &p->job);
}

/* The program takes it to be ready, and has no reason to wait for it. */
static bool seems_ready(const struct pipeline *p) { return p->job.run == run_rest; }

pawl_status compile_pipeline(const char *call, struct pipeline *p) {
    struct device *d = p->object.device;
    if (p->info.desc.background && d->caps.compiles_on_threads) {
        start_job(p, run_whole, JOB_ORDINARY);
        return PAWL_OK;
    }
    const uint64_t hash = hash_pipeline(p);
    if ((p->original = find_equal(p, hash))) {
        object_hold(&p->original->object);
        p->native = p->original->native;
        return PAWL_OK;
    }
    const bool stepped_out = d->caps.compiles_on_threads && step_out(d);
    create_native(p);
    if (p->native && !d->shared && d->backend->pipeline_compile) start_job(p, run_rest, JOB_DUE);
    else compile_native(p);
    step_in(d, stepped_out);
    if (!p->job.run) TRY(await_pipeline(call, NULL, p, PAWL_NOW));
    offer_to_equals(p, hash);
    return PAWL_OK;
}

void compile_ahead(struct pipeline *p) {
    if (p->object.device->caps.compiles_on_threads) start_job(p, run_whole, JOB_SPECULATIVE);
    else create_and_compile(p);
}

pawl_status await_pipeline(const char *call, struct frame *f, struct pipeline *p, uint64_t timeout) {
    struct device *d = p->object.device;
    struct pipeline *source = p->original ? p->original : p;
    if (source->job.run && !job_done(&source->job)) {
        if (f && seems_ready(source) && head_of(f)->role != FRAME_BUNDLE) {
            head_of(root_frame(f))->awaits_compiles = true;
            return PAWL_OK;
        }
        if (f) jobs_count_stall(d->jobs);
        const uint64_t deadline = seems_ready(source) ? UINT64_MAX : deadline_after(timeout);
        const bool stepped_out = step_out(d), is_done = job_wait(d->jobs, &source->job, deadline);
        step_in(d, stepped_out);
        if (!is_done) return PAWL_PENDING;
    }
    if (source->compiled != PAWL_OK)
        return failed(report_failure(call, f, d, p->object.label, source->compiled, &source->failure));
    p->ready = true;
    return PAWL_OK;
}

/* ---- Ending ---- */

/* One that seems ready is compiled all the same: a program may make it only to fill the caches. */
bool cancel_compiles(struct object *object) {
    struct pipeline *p = (struct pipeline *)object;
    const struct device *d = object->device;
    if (p->original) return true;
    if (seems_ready(p)) job_wait(d->jobs, &p->job, UINT64_MAX);
    if (p->job.run && !job_try_cancel(d->jobs, &p->job)) return false;
    return !p->native || !d->backend->pipeline_cancel || d->backend->pipeline_cancel(d->native, p->native);
}

void drop_compiled(struct pipeline *p) {
    const struct device *d = p->object.device;
    if (p->job.run) job_cancel(d->jobs, &p->job);
    if (p->is_offered) map_remove(peers_of(p), hash_pipeline(p), p);
    if (p->original) object_release(p->original);
    else if (p->native) d->backend->pipeline_destroy(d->native, p->native);
}
