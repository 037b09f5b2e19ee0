/* The model's memory, the device's life, and what is checked when a program ends. */
#include "stress/model.h"

#include "tame.comp.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local struct world world;

/* ---- Things ---- */

struct block {
    struct block *next;
    max_align_t bytes[];
};

void *keep(size_t size) {
    struct block *block = calloc(1, sizeof *block + size);
    REQUIRE(block);
    block->next = world.kept.blocks;
    world.kept.blocks = block;
    return block->bytes;
}

static void free_first(struct block **list) {
    struct block *block = *list;
    *list = block->next;
    free(block);
}

void free_early(void *memory) {
    struct block **list = &world.kept.blocks;
    while (memory && (*list)->bytes != memory) list = &(*list)->next;
    if (memory) free_first(list);
}

void free_kept(struct kept *kept) {
    while (kept->blocks) free_first(&kept->blocks);
    *kept = (struct kept){0};
}

void *born(enum kind kind, size_t size, uint64_t id) {
    static const char *const names[] = {
#define X(type) #type,
        HANDLE_TYPES(X)
#undef X
    };
    struct thing *thing = keep(size);
    *thing = (struct thing){.next = world.things[kind], .kind = kind, .id = id, .lot = choose(), .live = true};
    snprintf(thing->name, sizeof thing->name, "%s%" PRIu32, names[kind], ++world.kept.births[kind]);
    return world.things[kind] = thing;
}

void ended(void *thing) {
    struct thing *is = thing;
    is->live = false;
    /* An ended pass would still spoil its frame, and one that records a bundle has no handle of its own. */
    if (is->kind != KIND_pass && is->id) ended_handles[is->kind] = is->id;
}

uint32_t count_live(enum kind kind) {
    uint32_t count = 0;
    for (const struct thing *thing = world.things[kind]; thing; thing = thing->next) count += thing->live;
    return count;
}

const char *name_of(uint64_t id) {
    for (size_t kind = 0; kind < HANDLE_KINDS && id; kind++)
        for (const struct thing *thing = world.things[kind]; thing; thing = thing->next)
            if (thing->id == id) return thing->name;
    return !id ? "none" : id == world.device.id ? "device" : NULL;
}

/* ---- Devices ---- */

static atomic_long heap_blocks;

static void *resize(void *memory, size_t size, void *user) {
    (void)user;
    atomic_fetch_add_explicit(&heap_blocks, !memory - !size, memory_order_relaxed);
    if (memory && size) return realloc(memory, size);
    free(memory);
    memory = size ? malloc(size) : NULL;
    return memory ? memset(memory, 0xcd, size) : NULL;
}

/* A second device, whose handles the first must refuse. */
static void make_foreign_handles(void) {
    const pawl_device device =
        pawl_device_create(&(pawl_device_desc){.backend = settings.backend, .shared = settings.threads});
    const pawl_shader shader = pawl_shader_create(device, &tame_comp);
    const pawl_buffer buffer = pawl_buffer_create(device, &(pawl_buffer_desc){.size = 4});
    const pawl_bundle_desc bundle = {.layout = formats_of(LAYOUT_COLOR)};
    uint64_t *ids = foreign_handles;
    ids[KIND_device] = device.id;
    ids[KIND_shader] = shader.id;
    ids[KIND_buffer] = buffer.id;
    ids[KIND_texture] = pawl_texture_create(device, &(pawl_texture_desc){.width = 1, .height = 1}).id;
    ids[KIND_sampler] = pawl_sampler_create(device, NULL).id;
    ids[KIND_pipeline] = pawl_pipeline_create(device, &(pawl_pipeline_desc){.compute = shader}).id;
    ids[KIND_bundle] = pawl_bundle_end(pawl_bundle_begin(device, &bundle)).id;
    ids[KIND_ticket] = pawl_read_buffer(pawl_frame_begin(device), buffer, 0, 4).id;
}

/* New memory is mostly zeros anyway, which would hide a lack of zeroing from a short program. */
static void soil_memory(pawl_device device) {
    enum { PIECES = 16, SIDE = 64 };
    static uint32_t rubbish[SIDE * SIDE];
    pawl_buffer buffers[PIECES];
    pawl_texture textures[PIECES];
    pawl_fence fence;
    memset(rubbish, 0x3d, sizeof rubbish);
    for (size_t i = 0; i < PIECES; i++) {
        buffers[i] = pawl_buffer_create(device, &(pawl_buffer_desc){.size = sizeof rubbish >> i / 2, .data = rubbish});
        textures[i] = pawl_texture_create(
            device, &(pawl_texture_desc){.width = SIDE, .height = SIDE, .data = rubbish, .data_size = sizeof rubbish});
    }
    pawl_frame_submit(pawl_frame_begin(device), &fence);
    pawl_fence_wait(fence, PAWL_FOREVER);
    for (size_t i = 0; i < PIECES; i++) {
        pawl_buffer_destroy(buffers[i]);
        pawl_texture_destroy(textures[i]);
    }
}

void create_device(pawl_waker waker) {
    listen_for_errors();
    if (!settings.valid_only && !foreign_handles[KIND_device]) make_foreign_handles();
    const pawl_device_desc desc = {.label = settings.threads ? "threads" : NULL,
                                   .backend = settings.backend,
                                   .frames_in_flight = ONE_OF(0, 0, 1, 2, PAWL_MAX_FRAMES_IN_FLIGHT),
                                   .allocator = {resize, NULL},
                                   .shared = one_in(3) || settings.threads,
                                   .waker = waker,
                                   .replay_threads = ONE_OF(1, 2, 5),
                                   .portable = one_in(8)};
    world = (struct world){.kept = world.kept, .device = pawl_device_create(&desc), .shared = desc.shared};
    world.features = pawl_device_features(world.device);
    for (pawl_format format = 0; format < PAWL_FORMAT_COUNT; format++)
        world.format_usages[format] = pawl_device_format(world.device, format).usage;
    if (!settings.draws_nothing) soil_memory(world.device);
    counts->devices++;
}

static void lose(pawl_lost_reason reason) {
    if (world.lost) return;
    world.lost = true;
    world.lost_reason = reason;
    world.finished = world.submitted;
    LIVE(frame, frame, f) {
        f->loss_is_news = f->status == PAWL_OK;
        if (f->loss_is_news) f->status = PAWL_ERROR_LOST;
    }
    LIVE(ticket, ticket, t) fail_ticket(t, PAWL_ERROR_LOST);
    LIVE(watch, watch, w) w->failure = w->failure ? w->failure : PAWL_ERROR_LOST;
}

static bool may_wait(void) { return allowed(!world.callbacks, "callback.reentry"); }

void op_lose_device(void) {
    if (settings.threads) return;
    const pawl_device borrowed = pawl_device_borrow(world.device);
    const pawl_device device = {twist_number(world.device.id, borrowed.id, "device.borrowed")};
    if (CALL(NULL, pawl_device_lose, device)) lose(PAWL_LOST_SIMULATED);
}

void destroy_device(void) {
    if (!may_wait()) return;
    if (world.callbacks) {
        CALL(NULL, pawl_device_destroy, world.device);
        return;
    }
    /* The model must be lost before the callbacks run, so this call is never misused. */
    behave();
    lose(PAWL_LOST_DESTROYED);
    CALL(NULL, pawl_device_destroy, world.device);
    LIVE(ticket, ticket, t) REQUIRE(!t->awaited);
    REQUIRE(count_live(KIND_watch) == 0);
    REQUIRE(heap_blocks == 0);
    LIVE(buffer, buffer, b) forget_host(b);
    for (size_t kind = 0; kind < HANDLE_KINDS; kind++)
        for (struct thing *thing = world.things[kind]; thing; thing = thing->next) ended(thing);
    ended_handles[KIND_device] = world.device.id;
    if (world.fence.id) ended_handles[KIND_fence] = world.fence.id;
    forget_pipelines();
    world = (struct world){.kept = world.kept};
}

void op_destroy_device(void) {
    if (!settings.threads) destroy_device();
}

void renew_device(void) {
    if (world.lost && one_in(24)) op_destroy_device();
    if (!world.device.id) create_device((pawl_waker){0});
}

void destroy_devices(void) {
    if (world.device.id) destroy_device();
    pawl_device_destroy((pawl_device){foreign_handles[KIND_device]});
}

/* ---- Callbacks ---- */

static void hear_loss(pawl_lost_reason reason, const char *message, void *user) {
    struct watch *w = user;
    REQUIRE(w->is.live && world.lost && reason == world.lost_reason && *message);
    ended(w);
    run_callback(w->is.name, w->is.lot);
}

void op_observe_loss(void) {
    if (settings.threads) return;
    struct watch *w = born(KIND_watch, sizeof *w, 0);
    const bool was_lost = world.lost;
    pawl_lost_fn *const observer = twist_number(false, true, "argument.null") ? NULL : hear_loss;
    if (!CALL(NULL, pawl_device_on_lost, world.device, observer, (void *)w)) ended(w);
    w->is.id = outcome.value;
    REQUIRE(!was_lost || !w->is.live);
}

void op_cancel_watch(void) {
    struct watch *w = PICK(watch, watch, it, true);
    if (w && CALL(NULL, pawl_watch_cancel, HANDLE(watch, w))) ended(w);
}

static bool is_due(const struct ticket *t) {
    return t->awaited && (t->state == FAILED || (t->state == SUBMITTED && t->serial <= world.finished));
}

static void check_counts(void) {
    const pawl_stats stats = pawl_device_stats(world.device);
    check_rings();
    if (settings.threads) return;
    uint32_t waiters = 0;
    LIVE(watch, watch, w) waiters += w->ring && !w->failure;
    REQUIRE(stats.buffers == count_live(KIND_buffer) && stats.textures == count_live(KIND_texture));
    REQUIRE(stats.samplers == count_live(KIND_sampler) && stats.pipelines == count_pipelines() && stats.shaders == 0);
    REQUIRE(stats.bundles == count_live(KIND_bundle) && stats.rings == count_live(KIND_ring));
    REQUIRE(stats.tickets == count_live(KIND_ticket) + waiters && stats.frames_open == count_live(KIND_frame));
    REQUIRE(stats.frames_in_flight <= world.submitted - world.finished);
}

void op_poll(void) {
    /* Which callbacks run would otherwise depend on the GPU's pace, and a failure be hard to repeat. */
    if (settings.draws_nothing ? one_in(2) : !one_in(8)) wait_for_gpu();
    const struct ticket *ticket = PICK(ticket, ticket, it, is_due(it));
    const struct watch *watch = PICK(watch, watch, it, it->failure);
    const uint64_t callbacks = counts->callbacks;
    const bool waiter = has_due_waiter();
    if (!may_wait() || !CALL(NULL, pawl_device_poll, world.device)) return;
    REQUIRE((!ticket || !ticket->is.live) && (!watch || !watch->is.live) && (!waiter || counts->callbacks > callbacks));
    check_counts();
}

void op_trim(void) { CALL(NULL, pawl_device_trim, world.device); }

/* ---- The end of a program ---- */

static void read_back_texture(struct frame *f, struct texture *t) {
    for (uint32_t level = 0; level < t->desc.levels && t->desc.samples == 1 && can_copy_to_memory(t); level++) {
        struct area area = whole_area(t, level);
        request_area(f, NULL, area);
        area.is.stencil = pawl_format_describe(t->desc.format).stencil;
        if (area.is.stencil) request_area(f, NULL, area);
    }
}

static void read_back_everything(void) {
    LIVE(buffer, buffer, b) unmap_buffer(b);
    LIVE(frame, frame, f) submit_frame(f);
    struct frame *f = some_frame();
    LIVE(texture, texture, t) read_back_texture(f, t);
    LIVE(buffer, buffer, b) {
        if (b->usage != PAWL_BUFFER_MAP_READ) request_buffer(f, NULL, (struct range){b, 0, b->size});
    }
    submit_frame(f);
    LIVE(ticket, ticket, t) {
        if (t->state == SUBMITTED && !t->awaited) read_ticket(t, PAWL_FOREVER);
    }
    LIVE(buffer, buffer, b) {
        if (b->usage == PAWL_BUFFER_MAP_READ) map_buffer(b, (struct range){b, 0, b->size});
    }
}

static void destroy_everything(void) {
    while (count_live(KIND_watch)) op_cancel_watch();
    while (count_live(KIND_bundle)) op_destroy_bundle();
    LIVE(ticket, ticket, t) cancel_ticket(t);
    wait_for_gpu();
    check_counts();
    LIVE(ring, ring, ring) destroy_ring(ring);
    LIVE(buffer, buffer, b) destroy_buffer(b);
    LIVE(texture, texture, t) destroy_texture(t);
    LIVE(thing, sampler, s) {
        if (CALL(NULL, pawl_sampler_destroy, HANDLE(sampler, s))) ended(s);
    }
    if (settings.threads) return;
    const pawl_stats stats = pawl_device_stats(world.device);
    REQUIRE(stats.texture_bytes == 0);
    static uint64_t device, merged_before;
    counts->merged_draws += stats.merged_draws - (world.device.id == device ? merged_before : 0);
    device = world.device.id;
    merged_before = stats.merged_draws;
}

void finish_world(void) {
    note("the end of the program");
    if (world.lost) op_destroy_device();
    if (world.device.id) {
        read_back_everything();
        destroy_everything();
    }
    free_kept(&world.kept);
    memset((void *)world.things, 0, sizeof world.things);
}
