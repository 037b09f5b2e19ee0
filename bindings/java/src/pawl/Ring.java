package pawl;

import pawl.raw.Raw;

import java.util.concurrent.CompletableFuture;

/** A fixed number of slots for results that come every frame. */
public final class Ring extends RingCalls {
    Ring(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
    }

    /** Queues for a slot. Waiters are served oldest first, and cancelling leaves the queue. */
    public CompletableFuture<Ticket> enqueue() {
        return new Promise<>(
                        this::reserved,
                        user -> {
                            long watch =
                                    Errors.checkHandle(
                                            Raw.pawl_ring_enqueue(id, Promise.ON_TICKET, user));
                            return () -> Raw.pawl_watch_cancel(watch);
                        })
                .future;
    }

    private Ticket reserved(int status, long ticket, long size) {
        Errors.check(status);
        return new Ticket(ticket, this, true);
    }
}
