/* Threads that meet in one frame, ring or ticket. Who comes first decides which calls are refused, but not which rules
 * can be broken, nor the bytes of what succeeds. */
#define _POSIX_C_SOURCE 200809L
#include "stress/model.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* `user` is a string with each rule that may be broken. */
static void hear_of_lost_race(const pawl_error *error, void *user) {
    if (!strstr(user, error->rule) && !comes_of_doom(error->rule)) fail("%s [%s]", error->message, error->rule);
}

static void allow(const char *rules) { pawl_set_error_handler((pawl_error_handler){hear_of_lost_race, (void *)rules}); }

/* ---- Results ---- */

static atomic_long owed;
static unsigned callbacks_running; /* a plain variable, since callbacks come one at a time */

long callbacks_owed(void) { return owed; }

static void owe(long count) { atomic_fetch_add_explicit(&owed, count, memory_order_relaxed); }

static void pass_through_callback(void) {
    if (callbacks_running++) fail("two callbacks run at once");
    interleave();
    callbacks_running--;
    counts->callbacks++;
}

static void check_result(pawl_status status, const void *bytes, size_t size, void *expected) {
    pass_through_callback();
    if (size != (status == PAWL_OK ? COMMON_RESULT : 0)) fail("a result has %zu bytes", size);
    compare_bytes("a common buffer", bytes, expected, size);
    owe(-1);
}

static void note_slot(pawl_status status, pawl_ticket ticket, void *calls) {
    pass_through_callback();
    if (status == PAWL_OK) pawl_ticket_cancel(ticket);
    ++*(unsigned *)calls;
}

/* Once the cancel has returned, the callback is over or will never come. */
static void enqueue_and_cancel(pawl_ring ring) {
    unsigned *calls = calloc(1, sizeof *calls);
    const pawl_watch watch = pawl_ring_enqueue(ring, note_slot, calls);
    for (uint32_t left = below(16); left; left--) interleave();
    if (pawl_watch_cancel(watch) != PAWL_OK || *calls > 1) fail("a waiter was called twice, or cannot be cancelled");
    free(calls);
}

static void *submit_or_discard(void *frame) {
    allow("handle.ended frame.thread device.lost");
    const pawl_frame it = *(pawl_frame *)frame;
    if (scramble(it.id) % 4 == 0) pawl_frame_discard(it);
    while (pawl_frame_try_submit(it, 20000, NULL) == PAWL_PENDING) continue;
    return NULL;
}

/* Reads a common buffer in a frame that another thread submits, and perhaps this one too. */
void race_for_result(void) {
    allow("handle.ended frame.thread ticket.failed");
    const pawl_ring ring = {common_id(COMMON_RING)};
    const pawl_buffer buffer = {common_id(ONE_OF(COMMON_BUFFER, COMMON_LARGE_BUFFER, COMMON_HOST_BUFFER))};
    const uint64_t offset = 4 * below(100);
    if (one_in(4)) enqueue_and_cancel(ring);
    pawl_frame frame = pawl_frame_begin(world.device);
    pawl_ticket ticket = {0};
    if (one_in(2)) ticket = pawl_read_buffer(frame, buffer, offset, COMMON_RESULT);
    else if (pawl_ring_acquire(ring, PAWL_FOREVER, &ticket) == PAWL_OK)
        pawl_ticket_copy_buffer(ticket, frame, buffer, offset, COMMON_RESULT);
    pthread_t other;
    if (pthread_create(&other, NULL, submit_or_discard, &frame) != 0) fail("no thread can be started");
    if (one_in(4)) pawl_frame_submit(frame, NULL);
    uint8_t result[COMMON_RESULT];
    if (ticket.id && one_in(2)) {
        owe(1);
        if (pawl_ticket_then(ticket, check_result, (void *)(common_bytes() + offset)) != PAWL_OK) owe(-1);
    } else if (ticket.id && pawl_ticket_read(ticket, result, sizeof result, PAWL_FOREVER) == PAWL_OK) {
        compare_bytes("a common buffer", result, common_bytes() + offset, sizeof result);
    }
    pthread_join(other, NULL);
    listen_for_errors();
}

/* ---- Parts ---- */

enum { MAX_FILLERS = 3, DRAWS = 6 };

/* A thread that fills a part with draws that are chosen for it. */
struct filler {
    pthread_t thread;
    pawl_pass part;
    pawl_pipeline pipeline;
    const char *rules;
    struct effect *draws[DRAWS];
    bool queries;
    uint32_t query;
    pawl_status status;
};

static void *fill_part(void *user) {
    struct filler *filler = user;
    const pawl_pass part = filler->part;
    allow(filler->rules);
    pawl_bind_pipeline(part, filler->pipeline);
    if (filler->queries) pawl_occlusion_begin(part, &filler->query);
    for (size_t i = 0; i < DRAWS; i++) {
        const struct effect *e = filler->draws[i];
        const struct range source = e->bound.ranges[SLOT_SOURCE];
        const pawl_sampler sampler = {i % 2 ? common_id(COMMON_SAMPLER) : 0};
        interleave();
        pawl_set_uniforms(part, SLOT_UNIFORMS, bytes_at(e->bound.ranges[SLOT_UNIFORMS]), BLOCK_SIZE);
        pawl_bind_buffer(part, SLOT_SOURCE, HANDLE(buffer, source.buffer), 0, source.size);
        pawl_bind_texture(part, SLOT_TEXTURE, HANDLE(texture, e->bound.textures[SLOT_TEXTURE]), sampler);
        interleave();
        pawl_draw(part, load_word(e->from, 0), 1, 0, 0);
    }
    if (filler->queries) pawl_occlusion_end(part);
    filler->status = pawl_pass_end(part);
    return NULL;
}

static struct effect choose_draw(const struct frame *f, const struct recipe *recipe) {
    struct effect e = {.apply = apply_draws, .from = zeroed_range(sizeof(pawl_draw_args)), .canvas = f->canvas};
    store_word(e.from, 0, between(1, 4));
    store_word(e.from, 1, 1);
    e.bound.recipe = recipe;
    e.bound.ranges[SLOT_UNIFORMS] = random_range(BLOCK_SIZE, false);
    e.bound.ranges[SLOT_SOURCE] = (struct range){common_buffer(), 0, 4 * between(1, 64)};
    e.bound.textures[SLOT_TEXTURE] = common_texture();
    return e;
}

/* They are numbered in the order in which the threads got to them. */
static void take_in_queries(struct frame *f, const struct filler *fillers, uint32_t count) {
    uint64_t numbers = 0;
    for (const struct filler *filler = fillers; filler < fillers + count; filler++) {
        REQUIRE(filler->query - f->query_count < count && !(numbers & bit(filler->query)));
        numbers |= bit(filler->query);
        for (size_t i = 0; i < DRAWS; i++) filler->draws[i]->canvas.query = &f->queries[filler->query];
    }
    f->query_count += count;
}

static void meddle(const struct frame *f, pawl_pass part) {
    for (uint32_t left = below(16); left; left--) interleave();
    switch (below(6)) {
    case 0: pawl_frame_discard(HANDLE(frame, f)); break;
    case 1: pawl_frame_submit(HANDLE(frame, f), NULL); break;
    case 2: pawl_pass_end(PASS(f)); break;
    case 3: pawl_set_stencil_reference(part, 1); break;
    case 4: pawl_pass_end(part); break;
    default: pawl_frame_discard(pawl_pass_frame(part));
    }
}

/* Threads fill the parts of one of the model's passes, and its own thread may meanwhile do what it should not. */
void race_in_parts(void) {
    const struct recipe *recipe = recipe_named("pull");
    const pawl_pipeline pipeline = pipeline_for(recipe);
    struct frame *f = some_pass(RENDER_PASS);
    const uint32_t count = between(2, MAX_FILLERS);
    pawl_pass parts[MAX_FILLERS];
    if (!f || f->layout != recipe->layout || f->canvas.query || !CALL(f, pawl_pass_split, PASS(f), count, &parts[0]))
        return;
    f->bound.recipe = NULL;
    const bool meddles = !settings.valid_only && one_in(3);
    const char *rules =
        meddles ? "handle.ended frame.thread frame.pass-open pass.part-open group.unbalanced" : "handle.ended";
    const bool queries = has_feature(PAWL_FEATURE_OCCLUSION) && f->query_count + count <= MAX_QUERIES && one_in(2);
    struct filler *fillers = keep(count * sizeof *fillers);
    for (uint32_t i = 0; i < count; i++) {
        fillers[i] = (struct filler){.part = parts[i], .pipeline = pipeline, .rules = rules, .queries = queries};
        for (size_t j = 0; j < DRAWS; j++) fillers[i].draws[j] = record(f, choose_draw(f, recipe));
    }
    for (uint32_t i = 0; i < count; i++)
        if (pthread_create(&fillers[i].thread, NULL, fill_part, &fillers[i]) != 0) fail("no thread can be started");
    allow(rules);
    if (meddles) meddle(f, parts[below(count)]);
    for (uint32_t i = 0; i < count; i++) pthread_join(fillers[i].thread, NULL);
    listen_for_errors();
    if (meddles) {
        REQUIRE(CALL(NULL, pawl_frame_discard, HANDLE(frame, f)));
        frame_discarded(f);
        return;
    }
    for (uint32_t i = 0; i < count; i++) f->status = fillers[i].status ? fillers[i].status : f->status;
    REQUIRE(pawl_frame_status(HANDLE(frame, f)) == f->status);
    if (queries && f->status == PAWL_OK) take_in_queries(f, fillers, count);
}
