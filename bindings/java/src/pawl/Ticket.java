package pawl;

import pawl.internal.Library;
import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * One result on its way from the GPU. Take it once: by {@code read}, by {@link #then}, or as a
 * future of its bytes. Closing the ticket, or cancelling its future, drops the result and frees its
 * slot.
 */
public final class Ticket extends TicketCalls implements Future<MemorySegment> {
    private static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    private @Nullable Promise<?> promise;
    private @Nullable CompletableFuture<MemorySegment> bytes;

    Ticket(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(MemorySegment out) {
        read(out, FOREVER);
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(byte[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(int[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(float[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(short[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(long[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** Waits, copies the result out and ends the ticket. */
    public void read(double[] out) {
        read(MemorySegment.ofArray(out));
    }

    /** The same, from its position, which stays. */
    public void read(ByteBuffer out) {
        read(Structs.bytes(out));
    }

    /** The same. False if the timeout passes first, and then it can be read again. */
    public boolean read(MemorySegment out, Duration timeout) {
        CompletableFuture<MemorySegment> copy;
        synchronized (this) {
            copy = promise == null ? null : bytes;
        }
        return copy == null
                ? readWith(this::readNative, out, timeout)
                : readCopy(copy, out, timeout);
    }

    /**
     * pawl cannot tell that a result is ready without giving it up, so isDone has asked for a copy.
     */
    private static boolean readCopy(
            Future<MemorySegment> copy, MemorySegment out, Duration timeout) {
        try {
            out.copyFrom(copy.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS));
            return true;
        } catch (TimeoutException _) {
            return false;
        } catch (ExecutionException failure) {
            throw Library.unchecked(failure.getCause());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Wait.interrupted();
        }
    }

    private synchronized void checkUntaken() {
        if (promise != null) {
            throw new IllegalStateException(
                    "The result has gone to a future, by isDone, get, future or then.");
        }
    }

    /** Reads an 8-bit colour texture in BGRA order, so that each int is ARGB, as AWT has it. */
    public void readBgra(int[] out) {
        readBgra(MemorySegment.ofArray(out), FOREVER);
    }

    /** The same, from its position, which stays. */
    public void readBgra(ByteBuffer out) {
        readBgra(Structs.bytes(out), FOREVER);
    }

    /** The same, or false if the timeout passes first. */
    public boolean readBgra(MemorySegment out, Duration timeout) {
        return readWith(this::readNativeBgra, out, timeout);
    }

    private boolean readWith(
            BiPredicate<MemorySegment, Duration> read, MemorySegment out, Duration timeout) {
        checkUntaken();
        if (out.isReadOnly()) {
            throw new IllegalArgumentException("The destination is read-only.");
        }
        if (out.isNative()) {
            return read.test(out, timeout);
        }
        try (Call call = new Call(this)) {
            // Timings have no size before their submit, so then all of `out` goes there and back.
            long size = size();
            MemorySegment copy =
                    size == 0 ? call.bytes(out) : call.scratch(Math.min(size, out.byteSize()));
            boolean isReady = read.test(copy, timeout);
            if (isReady) {
                out.copyFrom(copy);
            }
            return isReady;
        }
    }

    /**
     * Lends the result to {@code reader}, with no copy, and completes with what that returns. The
     * bytes throw if they are used after it has returned. A device's readers run one at a time, in
     * the order of their results, so they must not wait for its futures.
     */
    @SuppressWarnings("restricted")
    public synchronized <T extends @Nullable Object> CompletableFuture<T> then(
            Function<MemorySegment, ? extends T> reader) {
        checkUntaken();
        Promise.Callback<T> lend =
                (status, address, size) -> {
                    Errors.check(status);
                    try (Arena loan = Arena.ofConfined()) {
                        return reader.apply(
                                MemorySegment.ofAddress(address)
                                        .reinterpret(size, loan, null)
                                        .asReadOnly());
                    }
                };
        Promise<T> made =
                new Promise<>(
                        lend,
                        user -> {
                            Errors.check(Raw.pawl_ticket_then(id, Promise.ON_RESULT, user));
                            return this::close;
                        });
        promise = made;
        return made.future;
    }

    /** A copy of the result on the heap. Every call gives the same future. */
    public synchronized CompletableFuture<MemorySegment> future() {
        if (bytes == null) {
            bytes =
                    then(
                            lent -> {
                                long[] words =
                                        new long
                                                [Math.toIntExact(
                                                        Math.ceilDiv(lent.byteSize(), Long.BYTES))];
                                return MemorySegment.ofArray(words)
                                        .asSlice(0, lent.byteSize())
                                        .copyFrom(lent);
                            });
        }
        return bytes;
    }

    /** The result of a ticket for timings. */
    public CompletableFuture<List<Timing>> timings() {
        long size = Layouts.pawl_timing.byteSize();
        return then(
                lent -> Structs.list(lent, 0, lent.byteSize() / size, size, Timing::read, null));
    }

    /** The result of {@link #pickPoint}. Its object is negative if nothing was drawn there. */
    public CompletableFuture<Pick> pick() {
        return then(lent -> Pick.read(lent, 0, null));
    }

    /** The result of {@link #pickRect}. */
    public CompletableFuture<Selection> selection() {
        return then(Pawl::pickDecodeRect);
    }

    @Override
    public MemorySegment get() throws InterruptedException, ExecutionException {
        return future().get();
    }

    @Override
    public MemorySegment get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return future().get(timeout, unit);
    }

    /** Starts {@link #future}, unless {@link #then} has the result. {@code read} still works. */
    @Override
    public synchronized boolean isDone() {
        return (promise != null ? promise.future : future()).isDone();
    }

    @Override
    public synchronized boolean isCancelled() {
        return promise != null
                ? promise.future.isCancelled()
                : bytes != null && bytes.isCancelled();
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        close();
        return isCancelled();
    }

    @Override
    public void close() {
        super.close();
        Promise<?> pending;
        synchronized (this) {
            pending = promise;
            if (pending == null && bytes == null) {
                bytes =
                        CompletableFuture.failedFuture(
                                new CancellationException("The ticket was read or closed."));
            }
        }
        if (pending != null) {
            pending.abandon();
        }
    }
}
