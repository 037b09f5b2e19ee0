/* Submitting, and waiting. */
#include "sdl/surface.h"
#include "util/clock.h"

enum { IDLE_SUBMISSIONS = 64 }; /* after which what is kept for reuse is freed */
enum { SHORTEST_NAP_NS = 20000, LONGEST_NAP_NS = 1000000 };

static struct flight *flight_of(struct backend_device *d, uint64_t serial) {
    return &d->flights[serial % d->flight_count];
}

bool sdl_stop(struct replay *r, const char *what) {
    if (r->status == PAWL_OK) r->status = sdl_fail(r->failure, what);
    return false;
}

SDL_GPUCopyPass *sdl_copying(struct replay *r) {
    r->device->copy_calls++;
    if (!r->copying) r->copying = sdl3.BeginGPUCopyPass(r->commands);
    return r->copying;
}

void sdl_end_copies(struct replay *r) {
    if (r->copying) sdl3.EndGPUCopyPass(r->copying);
    r->copying = NULL;
}

bool sdl_lend_block(struct replay *r, SDL_GPUTransferBufferUsage usage, uint64_t size, struct transfer_block *block) {
    struct backend_device *d = r->device;
    const bool has_room = vec_reserve(d->heap, &r->flight->blocks, 1) || sdl_no_memory();
    if (!has_room || !sdl_block_alloc(d, usage, size, block)) return sdl_stop(r, "make a transfer buffer");
    r->flight->blocks.items[r->flight->blocks.count++] = *block;
    return true;
}

bool sdl_stage(struct replay *r, const void *bytes, uint64_t size, struct transfer_block *block) {
    return sdl_lend_block(r, SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, size, block) &&
           (sdl_block_write(r->device, *block, bytes, (size_t)size) || sdl_stop(r, "map a transfer buffer"));
}

/* Debug groups belong to Vulkan's queue, so those that are open carry on. */
bool sdl_split(struct replay *r, bool waits) {
    SDL_GPUDevice *device = r->device->handle;
    if (r->status != PAWL_OK) return false;
    SDL_GPUCommandBuffer *so_far = r->commands, *next = sdl3.AcquireGPUCommandBuffer(device);
    if (!next) return sdl_stop(r, "begin commands");
    sdl_end_copies(r);
    r->commands = next;
    r->descriptor_sets = 0;
    if (!waits) return sdl3.SubmitGPUCommandBuffer(so_far) || sdl_stop(r, "submit");
    SDL_GPUFence *fence = sdl3.SubmitGPUCommandBufferAndAcquireFence(so_far);
    if (!fence) return sdl_stop(r, "submit");
    const bool finished = sdl3.WaitForGPUFences(device, true, &fence, 1) || sdl_stop(r, "wait");
    sdl3.ReleaseGPUFence(device, fence);
    return finished;
}

/* Any submit may move resources to compact SDL's memory, and passes that were recorded but not submitted would then
 * write to the old ones. While it has a window, SDL compacts only in a submit that presents. */
void sdl_before_other_submit(struct replay *r) {
    if (!r->presents) sdl_split(r, false);
}

/* lavapipe maps memory for each descriptor set, and for four copies at each draw that binds one, and crashes when the
 * process reaches Linux's limit of 65,530 mappings. The copies last as long as their command buffer runs. SDL never
 * frees a set, and reuses those of a command buffer only when that is complete: hence the wait. */
bool sdl_must_split(struct replay *r) {
    enum { SETS_IN_A_COMMAND_BUFFER = 4096, SETS_THAT_ARE_FATAL = 14000 };
    if (!sdl_runs_on_cpu(r->device)) return false;
    if (!r->stays_whole) return r->descriptor_sets >= SETS_IN_A_COMMAND_BUFFER;
    if (r->descriptor_sets >= SETS_THAT_ARE_FATAL && r->status == PAWL_OK)
        r->status = backend_fail(r->failure, PAWL_ERROR_MEMORY,
                                 "a software driver has no room for so many binds in a command buffer that `presents`");
    return false;
}

/* ---- Replaying ---- */

void sdl_replay_marker(struct replay *r, const struct cmd *cmd) {
    sdl_end_copies(r);
    if (cmd->kind == CMD_PUSH_GROUP) sdl3.PushGPUDebugGroup(r->commands, cmd->text);
    if (cmd->kind == CMD_POP_GROUP) sdl3.PopGPUDebugGroup(r->commands);
    if (cmd->kind == CMD_MARK) sdl3.InsertGPUDebugLabel(r->commands, cmd->text);
}

static void replay_raw(struct replay *r, const struct raw_commands *raw) {
    sdl_end_copies(r);
    raw->run(raw, r->commands);
    r->device->epoch++;
    r->presents = true; /* they may have acquired a swapchain texture */
}

static void replay_pass(struct replay *r, const struct pass *pass) {
    const bool labelled = r->device->instance->gpu.takes_names && pass->label;
    if (labelled) sdl_replay_marker(r, &(struct cmd){.kind = CMD_PUSH_GROUP, .text = pass->label});
    if (pass->raw) replay_raw(r, pass->raw);
    else if (pass->kind == PASS_RENDER) sdl_replay_render(r, pass);
    else if (pass->kind == PASS_COMPUTE) sdl_replay_compute(r, pass);
    else sdl_replay_copies(r, pass);
    if (labelled) sdl_replay_marker(r, &(struct cmd){.kind = CMD_POP_GROUP});
}

void sdl_drop_commands(const pawl_sdl_frame_desc *given) {
    if (!sdl_load(&(struct failure){0})) return; /* a frame may be refused before any device has loaded it */
    if (given->presents) sdl3.SubmitGPUCommandBuffer(given->commands);
    else sdl3.CancelGPUCommandBuffer(given->commands);
}

pawl_status sdl_submit(struct backend_device *d, const struct submission *submission, struct failure *failure) {
    const pawl_sdl_frame_desc *given = submission->extras ? submission->extras->data : NULL;
    struct replay r = {.device = d,
                       .serial = submission->serial,
                       .flight = flight_of(d, submission->serial),
                       .commands = given ? given->commands : sdl3.AcquireGPUCommandBuffer(d->handle),
                       .presents = given && given->presents,
                       .stays_whole = given && given->presents,
                       .failure = failure};
    if (!r.commands) return sdl_fail(failure, "begin commands");
    d->epoch++;
    for (size_t i = 0; i < submission->pass_count && r.status == PAWL_OK; i++) replay_pass(&r, &submission->passes[i]);
    for (size_t i = 0; i < submission->present_count && r.status == PAWL_OK; i++)
        sdl_present(&r, &submission->presents[i]);
    sdl_end_copies(&r);
    if (r.status != PAWL_OK) {
        sdl_drop_commands(&(pawl_sdl_frame_desc){.commands = r.commands, .presents = r.presents});
        return r.status;
    }
    r.flight->fence = sdl3.SubmitGPUCommandBufferAndAcquireFence(r.commands);
    if (!r.flight->fence) return sdl_fail(failure, "submit");
    d->submitted = r.serial;
    const uint64_t recent = r.serial - MIN(r.serial, IDLE_SUBMISSIONS);
    if (d->scratch_serial < recent) sdl_unreserve(d, &d->scratch);
    sdl_drop_temporaries(d, recent);
    return PAWL_OK;
}

/* ---- Waiting ---- */

void sdl_flight_end(struct backend_device *d, struct flight *flight) {
    if (flight->fence) sdl3.ReleaseGPUFence(d->handle, flight->fence);
    flight->fence = NULL;
    VEC_EACH(block, flight->blocks) sdl_block_free(d, *block);
    flight->blocks.count = flight->deferred_copies.count = 0;
}

/* Waits for the oldest submission, even one that is done: SDL frees its memory in a wait, and while a window is claimed
 * it does so in no submit but those that present. */
static bool complete_next(struct backend_device *d) {
    struct flight *flight = flight_of(d, d->completed + 1);
    if (!sdl3.WaitForGPUFences(d->handle, true, &flight->fence, 1)) return false;
    VEC_EACH(copy, flight->deferred_copies) {
        if (!sdl_run_deferred_copy(d, copy)) return false;
    }
    sdl_flight_end(d, flight);
    d->completed++;
    return true;
}

/* Only SDL's error tells a failed query from a fence that is not signalled. */
static bool complete_finished(struct backend_device *d) {
    while (d->completed < d->submitted) {
        sdl3.ClearError();
        if (!sdl3.QueryGPUFence(d->handle, flight_of(d, d->completed + 1)->fence)) return !*sdl3.GetError();
        if (!complete_next(d)) return false;
    }
    return true;
}

/* SDL's own wait has no timeout. */
static bool complete_within(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    const uint64_t start = timeout ? clock_ns() : 0;
    while (complete_finished(d)) {
        const uint64_t waited = timeout ? clock_ns() - start : 0;
        if (d->completed >= serial || waited >= timeout) return true;
        sdl3.DelayNS(MIN(timeout - waited, MIN(SHORTEST_NAP_NS + waited / 8, LONGEST_NAP_NS)));
    }
    return false;
}

void sdl_sleep_at_exit(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    (void)serial, (void)timeout; /* SDL has no timeouts, and lavapipe ends every loop */
    if (sdl_runs_on_cpu(d)) (void)sdl3.WaitForGPUIdle(d->handle);
}

pawl_status sdl_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure) {
    bool alive = true;
    while (alive && timeout == PAWL_FOREVER && d->completed < serial) alive = complete_next(d);
    alive = alive && complete_within(d, serial, timeout);
    *completed = MAX(*completed, d->completed);
    return alive ? PAWL_OK : sdl_fail(failure, "wait");
}
