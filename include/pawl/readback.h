/** @file
 * Tickets and rings.
 *
 * A ticket owns staging memory for one result: reserved, then encoded in a frame, then ready, then ended. Texels come
 * back packed, top row first. A failed ticket frees its slot and lasts until it is read or cancelled. */
#ifndef PAWL_READBACK_H
#define PAWL_READBACK_H

#include <pawl/copy.h>

/** Takes a result. The bytes are on loan until it returns; after an error there are none, and pawl_last_error
 * says why. */
typedef void pawl_result_fn(pawl_status status, PAWL_COUNTED(size) const void *bytes, size_t size, void *user);
/** Takes a reserved ticket, or an error and none; pawl_last_error then says why. */
typedef void pawl_ticket_fn(pawl_status status, PAWL_NULLABLE pawl_ticket ticket, void *user);

/** When one pass or debug group ran on the GPU, counted from the start of its frame's first pass. */
typedef struct pawl_timing {
    char label[48];    /**< Its label or name, cut between two characters if need be. */
    uint64_t begin_ns; /**< Its start. */
    uint64_t end_ns;   /**< Its end. */
} pawl_timing;

/** A one-off ticket for a buffer's bytes, recorded between passes. Any offset and size will do. */
PAWL_API pawl_ticket pawl_read_buffer(pawl_frame frame, pawl_buffer buffer, uint64_t offset, uint64_t size);
/** The same for texels. */
PAWL_API pawl_ticket pawl_read_texture(pawl_frame frame, pawl_region from);
/** The same for an array of pawl_timing: one for each of the frame's passes, before this call or after. */
PAWL_API pawl_ticket pawl_read_timings(pawl_frame frame);
/** The same, followed by one for each debug group that is not inside a render pass, in the order that they opened. With
 * the passes, they may number PAWL_MAX_QUERIES. */
PAWL_API pawl_ticket pawl_read_group_timings(pawl_frame frame);
/** The same for an array of uint32_t: for each of the frame's occlusion queries, 1 if any sample passed, else 0. */
PAWL_API pawl_ticket pawl_read_occlusion(pawl_frame frame);

/** The result's size in bytes: 0 while reserved, and for timings and occlusion until their frame is submitted. */
PAWL_API size_t pawl_ticket_size(pawl_ticket ticket);
/** Copies the result out and ends the ticket. After PAWL_PENDING, or too small a capacity, it can be read again. */
PAWL_API pawl_status pawl_ticket_read(PAWL_ENDED pawl_ticket ticket, PAWL_COUNTED(capacity) void *out, size_t capacity,
                                      uint64_t timeout);
/** The same for an 8-bit colour texture, in BGRA order whichever order the texture has; premultiplied stays so. */
PAWL_API pawl_status pawl_ticket_read_bgra(PAWL_ENDED pawl_ticket ticket, PAWL_COUNTED(capacity) void *out,
                                           size_t capacity, uint64_t timeout);
/** Calls back once, with the bytes on loan or with an error, and then ends the ticket. It must be encoded. */
PAWL_API pawl_status pawl_ticket_then(PAWL_ENDED pawl_ticket ticket, PAWL_KEPT pawl_result_fn *call, void *user);
/** Right in every state: drops the result and any callback. The slot returns once the GPU is done with it. */
PAWL_API pawl_status pawl_ticket_cancel(PAWL_ENDED pawl_ticket ticket);

/** A ring is a fixed number of slots for results that come every frame. It never allocates after creation. */
typedef struct pawl_ring_desc {
    const char *label;    /**< For messages and debuggers. */
    uint64_t size;        /**< Of each slot. A timing takes 64 bytes of it, and an occlusion query 8. */
    uint32_t slots;       /**< 0: three. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_ring_desc;

/** Makes a ring. */
PAWL_API pawl_ring pawl_ring_create(pawl_device device, const pawl_ring_desc *desc);
/** Fails its waiters; tickets in use can still be read. */
PAWL_API pawl_status pawl_ring_destroy(PAWL_ENDED pawl_ring ring);
/** How many slots are free now, not counting those owed to waiters. */
PAWL_API uint32_t pawl_ring_available(pawl_ring ring);
/** Reserves a slot. PAWL_PENDING, and no ticket, when every slot is still busy after the timeout. While it waits, it
 * runs callbacks, since they end tickets. */
PAWL_API pawl_status pawl_ring_acquire(pawl_ring ring, uint64_t timeout, pawl_ticket *ticket);
/** Queues for a slot. Waiters are served oldest first, and before any pawl_ring_acquire. */
PAWL_API pawl_watch pawl_ring_enqueue(pawl_ring ring, PAWL_KEPT pawl_ticket_fn *call, void *user);

/** Encodes a reserved ticket as pawl_read_buffer would. */
PAWL_API pawl_status pawl_ticket_copy_buffer(pawl_ticket ticket, pawl_frame frame, pawl_buffer from, uint64_t offset,
                                             uint64_t size);
/** Encodes a reserved ticket as pawl_read_texture would. */
PAWL_API pawl_status pawl_ticket_copy_texture(pawl_ticket ticket, pawl_frame frame, pawl_region from);
/** Encodes a reserved ticket as pawl_read_timings would. */
PAWL_API pawl_status pawl_ticket_copy_timings(pawl_ticket ticket, pawl_frame frame);
/** Encodes a reserved ticket as pawl_read_group_timings would. */
PAWL_API pawl_status pawl_ticket_copy_group_timings(pawl_ticket ticket, pawl_frame frame);
/** Encodes a reserved ticket as pawl_read_occlusion would. */
PAWL_API pawl_status pawl_ticket_copy_occlusion(pawl_ticket ticket, pawl_frame frame);
/** Encodes a reserved ticket as the first `size` bytes of its buffer. Refused unless the frame wrote those bytes. */
PAWL_API pawl_status pawl_ticket_mark_encoded(pawl_ticket ticket, pawl_frame frame, uint64_t size);
/** The slot's buffer, borrowed until the ticket ends: only a destination for a copy by the caller or a graph. */
PAWL_API PAWL_BORROWED pawl_buffer pawl_ticket_buffer(pawl_ticket ticket);

#endif
