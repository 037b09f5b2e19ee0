/* Asking for results, and taking them. */
#include "stress/model.h"

#include <string.h>

/* ---- Requests: into `reserved`, or into a one-off ticket if that is NULL ---- */

/* A reserved ticket fails with its frame, even if this call is what spoiled that. */
void enter_ticket(struct ticket *t, struct frame *f) {
    if (outcome.strayed || outcome.swapped == t->is.id || t->state != RESERVED) return;
    t->state = ENCODED;
    t->frame = f;
}

static bool may_request(struct frame *f, const struct ticket *reserved, uint64_t size) {
    make_idle(f);
    if (reserved && !allowed(size <= reserved->ring->size, "ticket.too-small")) return false;
    if (f->type) expect("frame.pass-open");
    return true;
}

static struct ticket *requested(bool worked, struct frame *f, struct ticket *reserved, enum result holds,
                                uint64_t size) {
    struct ticket *t = reserved ? reserved : worked ? born(KIND_ticket, sizeof *t, outcome.value) : NULL;
    if (t) enter_ticket(t, f);
    if (!worked || !t) return NULL;
    t->holds = holds;
    t->result = zeroed_range(size);
    REQUIRE(pawl_ticket_size(HANDLE(ticket, t)) == size);
    return t;
}

void request_buffer(struct frame *f, struct ticket *reserved, struct range from) {
    if (!may_request(f, reserved, from.size)) return;
    const uint64_t offset = twist_size(from.offset, "buffer.out-of-range");
    const pawl_buffer buffer = HANDLE(buffer, from.buffer);
    const bool worked = reserved ? CALL(f, pawl_ticket_copy_buffer, HANDLE(ticket, reserved), HANDLE(frame, f), buffer,
                                        offset, from.size)
                                 : CALL(f, pawl_read_buffer, HANDLE(frame, f), buffer, offset, from.size);
    const struct ticket *t = requested(worked, f, reserved, RESULT_BYTES, from.size);
    if (t) record(f, (struct effect){.apply = apply_copy, .to = t->result, .from = from});
}

void request_area(struct frame *f, struct ticket *reserved, struct area from) {
    const uint64_t size = packed_bytes(extent_of(from));
    if (!may_request(f, reserved, size)) return;
    const bool worked = reserved
                            ? CALL(f, pawl_ticket_copy_texture, HANDLE(ticket, reserved), HANDLE(frame, f), from.is)
                            : CALL(f, pawl_read_texture, HANDLE(frame, f), from.is);
    const pawl_format format = from.texture->desc.format;
    const enum result holds = format == PAWL_FORMAT_BGRA8_UNORM || format == PAWL_FORMAT_BGRA8_SRGB   ? RESULT_BGRA
                              : format == PAWL_FORMAT_RGBA8_UNORM || format == PAWL_FORMAT_RGBA8_SRGB ? RESULT_RGBA
                                                                                                      : RESULT_BYTES;
    const struct ticket *t = requested(worked, f, reserved, holds, size);
    if (t) record(f, (struct effect){.apply = apply_download, .to = t->result, .from_area = from});
}

static void request_occlusion(struct frame *f, struct ticket *reserved) {
    if (!has_feature(PAWL_FEATURE_OCCLUSION) || (reserved && reserved->ring->size < 8 * MAX_QUERIES) ||
        !may_request(f, NULL, 0))
        return;
    requested(reserved ? CALL(f, pawl_ticket_copy_occlusion, HANDLE(ticket, reserved), HANDLE(frame, f))
                       : CALL(f, pawl_read_occlusion, HANDLE(frame, f)),
              f, reserved, RESULT_OCCLUSION, 0);
}

void request_something(struct frame *f, struct ticket *reserved) {
    const uint32_t way = below(12);
    if (way == 0) {
        request_occlusion(f, reserved);
    } else if (way == 1) {
        if (!has_feature(PAWL_FEATURE_TIMINGS) || reserved || !may_request(f, NULL, 0)) return;
        if (one_in(2)) requested(CALL(f, pawl_read_timings, HANDLE(frame, f)), f, NULL, RESULT_TIMINGS, 0);
        else requested(CALL(f, pawl_read_group_timings, HANDLE(frame, f)), f, NULL, RESULT_GROUP_TIMINGS, 0);
    } else if (way % 2) {
        struct texture *t = some_texture((struct texture_wish){0});
        if (t && can_copy_to_memory(t)) request_area(f, reserved, some_area(t, true));
    } else {
        struct buffer *b = some_buffer((struct buffer_wish){.without = PAWL_BUFFER_MAP_READ});
        if (b) request_buffer(f, reserved, some_range(b, 1, ONE_OF(1, 4)));
    }
}

void op_request_result(void) {
    struct frame *f = some_frame();
    if (f) request_something(f, NULL);
}

/* ---- Changes of state ---- */

void fail_ticket(struct ticket *t, pawl_status status) {
    if (t->state != FAILED) t->failure = status;
    t->state = FAILED;
}

void settle_tickets(struct frame *f, bool submitted) {
    EVER(ticket, ticket, t) {
        if (t->frame != f) continue;
        t->frame = NULL;
        if (submitted) t->serial = world.submitted;
        if (t->state != ENCODED) continue;
        if (submitted) t->state = SUBMITTED;
        else fail_ticket(t, PAWL_ERROR_STATE);
        if (t->holds == RESULT_TIMINGS) t->result = zeroed_range(f->passes * sizeof(pawl_timing));
        if (t->holds == RESULT_GROUP_TIMINGS)
            t->result = zeroed_range((f->passes + f->timed_groups) * sizeof(pawl_timing));
        if (t->holds != RESULT_OCCLUSION) continue;
        t->result = zeroed_range(f->query_count * sizeof *f->queries);
        memcpy(bytes_at(t->result), f->queries, t->result.size);
    }
}

void cancel_ticket(struct ticket *t) {
    if (CALL(NULL, pawl_ticket_cancel, HANDLE(ticket, t))) ended(t);
}

void op_cancel_ticket(void) {
    struct ticket *t = PICK(ticket, ticket, it, true);
    if (t) cancel_ticket(t);
}

/* ---- Results ---- */

static void check_result(const struct ticket *t, const uint8_t *bytes) {
    world.finished = MAX(world.finished, t->serial);
    const bool timings = t->holds == RESULT_TIMINGS || t->holds == RESULT_GROUP_TIMINGS;
    if (!timings) compare_bytes(t->is.name, bytes, bytes_at(t->result), t->result.size);
    for (size_t at = 0; timings && !settings.draws_nothing && at < t->result.size; at += sizeof(pawl_timing)) {
        pawl_timing timing;
        memcpy(&timing, bytes + at, sizeof timing);
        const bool is_group = t->holds == RESULT_GROUP_TIMINGS && strcmp(timing.label, "group") == 0;
        REQUIRE(timing.begin_ns <= timing.end_ns && (is_group || !*timing.label || strcmp(timing.label, "label") == 0));
    }
}

static void swap_red_and_blue(uint8_t *bytes, size_t size) {
    for (uint8_t *texel = bytes; texel < bytes + size; texel += 4) {
        const uint8_t red = texel[0];
        texel[0] = texel[2];
        texel[2] = red;
    }
}

static bool is_unclaimed(const struct ticket *t) { return t->state != RESERVED && !t->awaited && !t->delivering; }

void read_ticket(struct ticket *t, uint64_t timeout) {
    const bool as_bgra = one_in(3) && (t->holds == RESULT_RGBA || t->holds == RESULT_BGRA), unclaimed = is_unclaimed(t);
    const char *broken = !unclaimed                                       ? "ticket.state"
                         : t->state == ENCODED && timeout == PAWL_FOREVER ? "wait.endless"
                                                                          : NULL;
    if (world.shared && unclaimed && broken) return; /* another thread might yet submit it */
    if (!allowed(!broken, broken)) return;
    if (t->state == FAILED) expect(t->failure == PAWL_ERROR_LOST ? "device.lost" : "ticket.failed");
    if (timeout != PAWL_FOREVER && (t->state == ENCODED || t->serial > world.finished)) tolerate(NULL);
    const size_t size = t->result.size,
                 capacity = t->state == SUBMITTED && size ? twist_number(size, size - 1, "ticket.capacity") : size;
    uint8_t *out = memset(keep(capacity), 0xcd, capacity);
    const bool read = as_bgra ? CALL(NULL, pawl_ticket_read_bgra, HANDLE(ticket, t), out, capacity, timeout)
                              : CALL(NULL, pawl_ticket_read, HANDLE(ticket, t), out, capacity, timeout);
    if (read) {
        REQUIRE(t->state == SUBMITTED);
        if (as_bgra && t->holds == RESULT_RGBA) swap_red_and_blue(out, size);
        check_result(t, out);
    }
    if (read || (t->state == FAILED && unclaimed && !outcome.strayed)) ended(t);
    free_early(out);
}

void op_read_ticket(void) {
    struct ticket *t = PICK(ticket, ticket, it, true);
    if (t) read_ticket(t, one_in(4) ? PAWL_NOW : PAWL_FOREVER);
}

static void take_result(pawl_status status, const void *bytes, size_t size, void *user) {
    struct ticket *t = user;
    REQUIRE(t->is.live && t->awaited && t->state != ENCODED);
    REQUIRE(status == (t->state == FAILED ? t->failure : PAWL_OK) && size == (status ? 0 : t->result.size));
    t->awaited = false;
    t->delivering = true;
    run_callback(t->is.name, t->is.lot);
    /* The bytes are on loan whatever the callback did. */
    if (status == PAWL_OK) check_result(t, bytes);
    t->delivering = false;
    ended(t);
}

void op_await_ticket(void) {
    struct ticket *t = PICK(ticket, ticket, it, true);
    if (!t || settings.threads || !allowed(is_unclaimed(t), "ticket.state")) return;
    pawl_result_fn *const callback = twist_number(false, true, "argument.null") ? NULL : take_result;
    if (CALL(NULL, pawl_ticket_then, HANDLE(ticket, t), callback, (void *)t)) t->awaited = true;
}
