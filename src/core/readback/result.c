#include "core/readback/result.h"

#include "core/base/lookup.h"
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

void convert_queries(const struct ticket *t, const void *raw, void *out) {
    const uint64_t *queries = raw;
    if (t->kind == RESULT_TIMINGS) {
        convert_timings(&t->object.device->caps, queries, (size_t)t->size / sizeof(pawl_timing), out);
        return;
    }
    for (size_t i = 0; i < t->size / sizeof(uint32_t); i++) {
        const uint32_t passed = queries[i] != 0;
        memcpy((char *)out + i * sizeof passed, &passed, sizeof passed);
    }
}

static const void *slot_bytes(const struct ticket *t) {
    const struct device *d = t->object.device;
    static const uint64_t nothing;
    return t->size ? d->backend->buffer_bytes(d->native, t->slot->native) : &nothing;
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

/* Ends the ticket. */
static pawl_status report_failed_ticket(const char *call, struct ticket *t) {
    const struct device *d = t->object.device;
    const bool lost = t->failure == PAWL_ERROR_LOST;
    ticket_end(t);
    return lost ? explain_loss(call, NULL, d)
                : FAIL(call, NULL, TICKET_FAILED, "the ticket's frame was discarded or spoiled.");
}

static pawl_status read_ticket(const char *call, pawl_ticket ticket, void *out, size_t capacity, uint64_t timeout,
                               bool as_bgra) {
    struct ticket *t = NULL;
    TRY(find_encoded_ticket(call, ticket, &t));
    struct device *d = t->object.device;
    if (t->state == TICKET_FAILED) return report_failed_ticket(call, t);
    CHECK(call, NULL, !as_bgra || is_bgra(t->format) || is_rgba(t->format), TICKET_NOT_BGRA,
          "the ticket holds %s, and not RGBA8 or BGRA8 texels.", t->format ? formats[t->format].name : "no texture");
    if (t->state == TICKET_ENCODED) {
        CHECK(call, NULL, timeout != PAWL_FOREVER, WAIT_ENDLESS, "the ticket's frame has not been submitted.");
        return PAWL_PENDING;
    }
    CHECK(call, NULL, capacity >= t->size, TICKET_CAPACITY,
          "the result has %" PRIu64 " bytes, but the capacity is %zu.", t->size, capacity);
    if (t->size) CHECK_POINTER(call, NULL, out);
    const pawl_status status = timeline_wait(d, t->serial, timeout);
    if (status != PAWL_OK) return status == PAWL_PENDING ? status : report_failed_ticket(call, t);

    if (t->size && t->kind != RESULT_BYTES) convert_queries(t, slot_bytes(t), out);
    else if (t->size && as_bgra && is_rgba(t->format)) swap_red_and_blue(out, slot_bytes(t), (size_t)t->size);
    else if (t->size) copy_bytes(d->copier, out, slot_bytes(t), (size_t)t->size);
    ticket_end(t);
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
    const void *bytes = status == PAWL_OK && t->size ? slot_bytes(t) : NULL;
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
    due->on_result(status, bytes, bytes ? (size_t)t->size : 0, due->user);
    if (has_handle(&t->object)) ticket_end(t);
    object_release(t);
    object_release(slot);
}

pawl_status pawl_ticket_then(pawl_ticket ticket, pawl_result_fn *call, void *user) {
    struct ticket *t = NULL;
    TRY(find_encoded_ticket(__func__, ticket, &t));
    CHECK_POINTER(__func__, NULL, call);
    TRY(watch_create(__func__, t->object.device, deliver_result, user, &t->watch));
    t->watch->on_result = call;
    watch_attach(&t->watch, &t->object);
    await_result(t);
    return PAWL_OK;
}
