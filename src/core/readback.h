/* Tickets and rings. A slot is a buffer that the ticket holds, as does each frame that copies into it, so it returns
 * to its ring when it would otherwise be freed: once nothing open or running can still write it. */
#ifndef PAWL_CORE_READBACK_H
#define PAWL_CORE_READBACK_H

#include "core/copy.h"

enum ticket_state { TICKET_RESERVED, TICKET_ENCODED, TICKET_SUBMITTED, TICKET_FAILED };
enum result_kind { RESULT_BYTES, RESULT_TIMINGS, RESULT_OCCLUSION };

struct ticket {
    struct object object;
    enum ticket_state state;
    enum result_kind kind;
    pawl_status failure;
    pawl_format format;  /* of the texels, if that is what it holds */
    struct buffer *slot; /* NULL once it has failed or ended, and in a one-off for queries until the submit */
    struct frame *frame; /* the open one that writes the slot */
    struct watch *watch; /* that waits for its result, or that it is owed to */
    uint64_t serial, size;
    bool delivering;
};

struct ring {
    struct object object; /* held by each of its slots */
    struct buffer *free;
    uint32_t free_count, slot_count;
    struct link waiters;
};

/* ---- ticket.c ---- */

/* It is reserved, and has a handle but no slot yet. */
pawl_status ticket_create(const char *call, struct frame *f, struct device *d, struct ticket **t);
/* Ends its watch too. */
void ticket_end(struct ticket *t);
/* The live ticket whose buffer this is, or NULL. */
struct ticket *find_buffers_ticket(pawl_buffer buffer);
void tickets_submitted(struct frame *f, uint64_t serial);
/* The frame ends unsubmitted. */
void tickets_abandon(struct frame *f);
/* The device is lost. */
void readback_fail_all(struct device *d);
void deliver_result(const struct watch *due);

/* ---- encode.c ---- */

pawl_status create_slot(const char *call, struct frame *f, struct device *d, const char *label, uint64_t size,
                        struct buffer **slot);
/* Makes `f` the one frame that may write the ticket's slot. */
pawl_status ticket_claim(const char *call, struct frame *f, struct ticket *t);
pawl_status check_slot_size(const char *call, struct frame *f, const struct ticket *t, uint64_t size);
pawl_status note_slot_write(const char *call, struct frame *f, const struct ticket *t, uint64_t offset, uint64_t size);

/* ---- queries.c ---- */

/* Records what the frame's tickets for timings and occlusion need, now that all its passes are known. */
pawl_status resolve_queries(const char *call, struct frame *f, uint32_t *query_counts);
/* Turns a slot's raw queries into the ticket's result. */
void convert_queries(const struct ticket *t, const void *raw, void *out);

/* ---- ring.c ---- */

/* False if the buffer is not the slot of a live ring. */
bool ring_take_back(struct buffer *slot);
void ring_fail_waiters(struct ring *ring, pawl_status status);
void deliver_slot(const struct watch *due);

#endif
