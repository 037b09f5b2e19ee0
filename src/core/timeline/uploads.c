#include "core/timeline/uploads.h"

#include "core/timeline/loss.h"

struct upload {
    struct upload *next; /* by rising serial */
    uint64_t serial, bytes;
    struct object *resource;
    struct chunk *chunks;
};

static void retire_up_to(struct device *d, uint64_t serial) {
    struct running_uploads *running = &d->running_uploads;
    running->completed = MAX(running->completed, serial);
    for (struct upload *upload; (upload = running->list) && upload->serial <= running->completed;) {
        running->list = upload->next;
        running->bytes -= upload->bytes;
        staging_recycle(d, upload->chunks);
        object_release(upload->resource);
        mem_free(&d->heap, upload);
    }
}

static void await_oldest(struct device *d, uint64_t timeout) {
    const uint64_t serial = d->running_uploads.list->serial;
    uint64_t completed = 0;
    struct failure failure;
    const bool stepped_out = timeout != PAWL_NOW && step_out(d);
    const pawl_status status = d->backend->upload_wait(d->native, serial, timeout, &completed, &failure);
    step_in(d, stepped_out);
    if (status == PAWL_OK) retire_up_to(d, completed);
    else lose_device(d, PAWL_LOST_DRIVER, failure.text);
}

void uploads_poll(struct device *d) { await_oldest(d, PAWL_NOW); }

void uploads_wait_for_room(struct device *d, uint64_t most_bytes) {
    while (d->running_uploads.bytes > most_bytes) await_oldest(d, PAWL_FOREVER);
}

uint64_t uploads_latest(const struct device *d) {
    const struct upload *last = d->running_uploads.list;
    while (last->next) last = last->next;
    return last->serial;
}

void uploads_drain(struct device *d) {
    if (!d->running_uploads.list) return;
    const uint64_t latest = uploads_latest(d);
    uint64_t completed = 0;
    struct failure ignored;
    while (completed < latest &&
           d->backend->upload_wait(d->native, latest, PAWL_FOREVER, &completed, &ignored) == PAWL_OK) {
    }
    retire_up_to(d, latest);
}

/* Threads come back to the lock in any order. */
static void insert(struct running_uploads *running, struct upload *upload) {
    struct upload **link = &running->list;
    while (*link && (*link)->serial < upload->serial) link = &(*link)->next;
    upload->next = *link;
    *link = upload;
    running->bytes += upload->bytes;
}

pawl_status upload_start(const char *call, struct device *d, const struct pass *pass, struct staging *staging,
                         uint64_t *serial) {
    struct upload *upload = mem_alloc(&d->heap, 1, sizeof *upload);
    CHECK_MEMORY(call, NULL, upload);
    struct object *resource = pass->uses[0].object;
    struct failure failure;
    staging_flush(d, staging);
    const bool stepped_out = step_out(d);
    const pawl_status status = d->backend->upload(d->native, pass, serial, &failure);
    step_in(d, stepped_out);
    if (status != PAWL_OK) {
        mem_free(&d->heap, upload);
        return failed(report_failure(call, NULL, d, resource->label, status, &failure));
    }
    *upload = (struct upload){.serial = *serial, .bytes = staging->total, .resource = resource};
    object_hold(resource);
    staging_hand_over(staging, &upload->chunks);
    insert(&d->running_uploads, upload);
    if (d->lost) uploads_drain(d); /* it was lost meanwhile, and a lost device runs nothing */
    return PAWL_OK;
}
