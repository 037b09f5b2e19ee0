/* Giving a ticket's result to the program. */
#include "core/base/lookup.h"
#include "core/readback/ticket.h"
#include "core/resource/mapping.h"
#include "core/timeline/timeline.h"

#include <string.h>

static void convert_timings(const struct device_caps *caps, const uint64_t *ticks, size_t count, char *out) {
    const char *labels = (const char *)(ticks + 2 * count);
    for (size_t i = 0; i < count; i++) {
        pawl_timing timing;
        memcpy(timing.label, labels + i * LABEL_SIZE, LABEL_SIZE);
        /* The counter wraps. A pass that overlaps the first can also start just before it, which counts as with it. */
        const uint64_t begin = (ticks[2 * i] - ticks[0]) & caps->tick_mask,
                       end = (ticks[2 * i + 1] - ticks[0]) & caps->tick_mask;
        timing.begin_ns = begin > caps->tick_mask / 2 ? 0 : (uint64_t)((double)begin * caps->tick_ns);
        timing.end_ns = end > caps->tick_mask / 2 ? 0 : (uint64_t)((double)end * caps->tick_ns);
        timing.end_ns = MAX(timing.end_ns, timing.begin_ns);
        memcpy(out + i * sizeof timing, &timing, sizeof timing);
    }
}

/* Turns a slot's raw queries into the ticket's result. */
static void convert_queries(const struct ticket *t, const void *raw, void *out) {
    const uint64_t *queries = raw;
    if (t->kind != RESULT_OCCLUSION) {
        convert_timings(&t->object.device->caps, queries, (size_t)t->size / sizeof(pawl_timing), out);
        return;
    }
    for (size_t i = 0; i < t->size / sizeof(uint32_t); i++) {
        const uint32_t passed = queries[i] != 0;
        memcpy((char *)out + i * sizeof passed, &passed, sizeof passed);
    }
}

static bool is_bgra(pawl_format format) {
    return format == PAWL_FORMAT_BGRA8_UNORM || format == PAWL_FORMAT_BGRA8_SRGB;
}
static bool is_rgba(pawl_format format) {
    return format == PAWL_FORMAT_RGBA8_UNORM || format == PAWL_FORMAT_RGBA8_SRGB;
}

static void swap_red_and_blue(char *restrict to, const char *restrict from, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t texel;
        memcpy(&texel, from + i, 4);
        texel = (texel & 0xff00ff00u) | (texel >> 16 & 0xffu) | (texel & 0xffu) << 16;
        memcpy(to + i, &texel, 4);
    }
}

static pawl_status find_encoded_ticket(const char *call, pawl_ticket ticket, struct ticket **out) {
    const struct ticket *t = *out = find_object(TYPE_TICKET, ticket.id);
    if (!t) return BAD_HANDLE(call, NULL, NULL, TICKET, ticket);
    CHECK(call, NULL, t->state != TICKET_RESERVED, TICKET_STATE,
          "the ticket is reserved, and nothing has been encoded into it.");
    CHECK(call, NULL, !t->watch && !t->delivering, TICKET_STATE, "the ticket's result goes to a callback.");
    return PAWL_OK;
}

static struct error *why_failed(const char *call, const struct ticket *t) {
    if (t->failure == PAWL_ERROR_LOST) return error_create(call, RULE_DEVICE_LOST, loss_text(t->object.device).text);
    char detail[1200] = "the ticket's frame was ";
    if (t->cause) text_append(detail, sizeof detail, "spoiled: \"%s\" [%s].", t->cause->is.message, t->cause->is.rule);
    else text_append(detail, sizeof detail, "discarded.");
    return error_create(call, RULE_TICKET_FAILED, detail);
}

static pawl_status end_failed_ticket(const char *call, struct ticket *t) {
    const pawl_status status = t->failure;
    struct error *error = why_failed(call, t);
    ticket_end(t);
    error_raise(error);
    return status;
}

/* Ends the ticket. Its slot is copied outside the lock. */
static void copy_result(struct ticket *t, void *out, bool as_bgra) {
    const struct ticket ended = *t;
    struct device *d = t->object.device;
    const void *bytes = bytes_of(t->slot);
    object_hold(&t->slot->object);
    ticket_end(t);
    const bool stepped_out = ended.size >= COPIER_BYTES && step_out(d);
    if (ended.kind != RESULT_BYTES) convert_queries(&ended, bytes, out);
    else if (as_bgra && is_rgba(ended.format)) swap_red_and_blue(out, bytes, (size_t)ended.size);
    else copier_bytes(d->copier, out, bytes, (size_t)ended.size);
    step_in(d, stepped_out);
    object_release(ended.slot);
}

/* Other threads may end the ticket during a wait, so it is found anew after each. */
static pawl_status read_ticket(const char *call, pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout,
                               bool as_bgra) {
    LOCKED(pawl_status, ticket.id, read_ticket(call, ticket, out, capacity, timeout, as_bgra));
    const uint64_t deadline = deadline_after(timeout);
    struct ticket *t = NULL;
    for (bool is_ready = false;;) {
        TRY(find_encoded_ticket(call, ticket, &t));
        struct device *d = t->object.device;
        if (t->state == TICKET_FAILED) return end_failed_ticket(call, t);
        if (is_ready) break;
        CHECK(call, NULL, !as_bgra || is_bgra(t->format) || is_rgba(t->format), TICKET_NOT_BGRA,
              "the ticket holds %s, and not RGBA8 or BGRA8 texels.",
              t->format ? formats[t->format].name : "no texture");
        if (t->state == TICKET_ENCODED) {
            if (await_other_threads(d, deadline)) continue;
            CHECK(call, NULL, timeout != PAWL_FOREVER, WAIT_ENDLESS, "the ticket's frame has not been submitted.");
            return PAWL_PENDING;
        }
        CHECK(call, NULL, capacity >= t->size, TICKET_CAPACITY,
              "the result has %" PRIu64 " bytes, but the capacity is %zu.", t->size, capacity);
        if (t->size) CHECK_POINTER(call, NULL, out);
        if (timeline_wait(d, t->serial, time_left(deadline)) == PAWL_PENDING) return PAWL_PENDING;
        is_ready = true;
    }
    if (t->size) copy_result(t, out, as_bgra);
    else ticket_end(t);
    return PAWL_OK;
}

pawl_status pawl_ticket_read(pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout) {
    return read_ticket(__func__, ticket, out, capacity, timeout, false);
}

pawl_status pawl_ticket_read_bgra(pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout) {
    return read_ticket(__func__, ticket, out, capacity, timeout, true);
}

static void deliver_result(const struct watch *due) {
    struct ticket *t = (struct ticket *)due->subject;
    struct device *d = t->object.device;
    pawl_status status = t->state == TICKET_FAILED ? t->failure : PAWL_OK;
    const void *bytes = status == PAWL_OK && t->size ? bytes_of(t->slot) : NULL;
    if (bytes && t->kind != RESULT_BYTES) {
        if (vec_reserve(&d->heap, &d->result, (size_t)(t->size + 7) / 8)) convert_queries(t, bytes, d->result.items);
        else status = PAWL_ERROR_MEMORY;
        bytes = status == PAWL_OK ? d->result.items : NULL;
    }
    /* The callback may cancel the ticket or lose the device, and still has the bytes. */
    struct buffer *slot = t->slot;
    if (slot) object_hold(&slot->object);
    object_hold(&t->object);
    t->delivering = true;
    static const char call[] = "pawl_ticket_then";
    if (t->state == TICKET_FAILED) error_recall(why_failed(call, t));
    else if (status != PAWL_OK) error_recall(error_create(call, RULE_MEMORY_EXHAUSTED, "the heap has no room left."));
    const size_t size = bytes ? (size_t)t->size : 0;
    struct callback callback;
    watch_call_begin(due, &callback);
    due->on_result(status, bytes, size, due->user);
    callback_end(d, &callback);
    if (has_handle(&t->object)) ticket_end(t);
    object_release(t);
    object_release(slot);
}

pawl_status pawl_ticket_then(pawl_ticket ticket, pawl_result_fn *call, void *user) {
    LOCKED(pawl_status, ticket.id, pawl_ticket_then(ticket, call, user));
    struct ticket *t = NULL;
    TRY(find_encoded_ticket(__func__, ticket, &t));
    CHECK_POINTER(__func__, NULL, call);
    TRY(watch_create(__func__, t->object.device, deliver_result, user, &t->watch));
    t->watch->on_result = call;
    watch_attach(&t->watch, &t->object);
    await_result(t);
    return PAWL_OK;
}
