/* A ticket's states. Its slot is a buffer that it holds, as does each frame that copies into it, so a slot returns
 * to its ring when it would otherwise be freed: once nothing open or running can still write it. */
#ifndef PAWL_CORE_TICKET_H
#define PAWL_CORE_TICKET_H

#include "core/record/frame.h"
#include "core/timeline/watch.h"

enum ticket_state { TICKET_RESERVED, TICKET_ENCODED, TICKET_SUBMITTED, TICKET_FAILED };
enum result_kind { RESULT_BYTES, RESULT_TIMINGS, RESULT_GROUP_TIMINGS, RESULT_OCCLUSION };

struct ticket {
    struct object object;
    struct buffer *slot; /* NULL once it has failed or ended, and in a one-off for queries until the submit */
    enum ticket_state state;
    enum result_kind kind;
    pawl_status failure;
    struct error *cause; /* of that: the error that spoiled its frame, or NULL */
    pawl_format format;  /* of the texels, if that is what it holds */
    struct frame *frame; /* the open one that writes the slot */
    struct watch *watch; /* that waits for its result, or that it is owed to */
    uint64_t serial, size;
    bool delivering;
};

/* In the slot of a ticket for timings, each pass's label follows the raw queries. */
enum { LABEL_SIZE = sizeof(((pawl_timing *)NULL)->label) };

extern const char *const ticket_state_names[];

/* It is reserved, and has a handle but no slot yet. */
pawl_status ticket_create(const char *call, struct frame *f, struct device *d, struct ticket **t);
/* Ends its watch too. */
void ticket_end(struct ticket *t);
void tickets_submitted(struct frame *f, uint64_t serial);
/* The frame ends unsubmitted. */
void tickets_abandon(struct frame *f);
/* Has its watch, if any, run once the result is there. */
void await_result(struct ticket *t);

pawl_status create_slot(const char *call, struct frame *f, struct device *d, const char *label, uint64_t size,
                        struct buffer **slot);
/* Makes `f` the one frame that may write the ticket's slot. */
pawl_status ticket_claim(const char *call, struct frame *f, struct ticket *t);
pawl_status check_slot_size(const char *call, struct frame *f, const struct ticket *t, uint64_t size);
pawl_status note_slot_write(const char *call, struct frame *f, const struct ticket *t, uint64_t offset, uint64_t size);

#endif
