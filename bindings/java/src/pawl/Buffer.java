package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;

import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.ConcurrentModificationException;

/** Bytes on the GPU. */
public final class Buffer extends BufferCalls {
    private final boolean hasHostMemory;

    /** The arena of the mapped view. Guarded by the device's lock on loans. */
    private @Nullable Arena view;

    /** Shows a map that another thread has ended its view before it could be lent. */
    private volatile int unmaps;

    Buffer(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
        hasHostMemory = false;
    }

    Buffer(long id, Device device, MemorySegment host) {
        super(id, device, true);
        hasHostMemory = true;
        keepUntilDestroyed(host);
    }

    /** Maps all of it. */
    public MemorySegment map() {
        return map(0, Pawl.WHOLE);
    }

    /**
     * Waits for the submitted work that uses the buffer, and gives a view that any thread may use.
     * After {@link #unmap}, or closing the buffer or its device, any use of the view throws.
     */
    public MemorySegment map(long offset, long size) {
        return map(offset, size, Pawl.FOREVER);
    }

    /** The same, or null if the timeout passes first. */
    public @Nullable MemorySegment map(long offset, long size, Duration timeout) {
        return map(offset, size, Wait.nanoseconds(timeout));
    }

    @SuppressWarnings("restricted")
    private @Nullable MemorySegment map(long offset, long size, long timeout) {
        checkOwned();
        int earlierUnmaps = unmaps;
        try (Call call = new Call(this)) {
            MemorySegment pointer = call.allocate(ADDRESS);
            Wait wait = new Wait(timeout);
            int status;
            do {
                status = Raw.pawl_buffer_map(id, offset, size, wait.timeout(), pointer);
            } while (wait.continues(status));
            Errors.check(status);
            if (status == Raw.PAWL_PENDING) {
                return null;
            }

            call.borrowFrom(this);
            BufferDesc desc = describe();
            if (unmaps != earlierUnmaps) {
                throw new ConcurrentModificationException("Another thread unmapped " + this + ".");
            }
            view = Arena.ofShared();
            root().views.add(view);
            // The action keeps the buffer reachable for as long as the view is.
            long length = size == Pawl.WHOLE ? desc.size() - offset : size;
            MemorySegment bytes =
                    pointer.get(ADDRESS, 0)
                            .reinterpret(length, view, _ -> Reference.reachabilityFence(this));
            return hasHostMemory || desc.usage().contains(BufferUsage.MAP_WRITE)
                    ? bytes
                    : bytes.asReadOnly();
        }
    }

    /** Ends the view. */
    public void unmap() {
        checkOwned();
        try (Call call = new Call(this)) {
            call.borrowFrom(this);
            endLoans();
            unmapBytes();
            unmaps++;
        }
    }

    /** Only the object that closes the buffer can end its view in time. */
    private void checkOwned() {
        if (isBorrowed()) {
            throw new IllegalStateException(
                    this + " is borrowed. Map the Buffer that was created.");
        }
    }

    @Override
    void endLoans() {
        if (root().views.contains(view)) {
            view.close();
            root().views.remove(view);
        }
        view = null;
    }

    @Override
    boolean isNeededAtSubmit() {
        return hasHostMemory;
    }
}
