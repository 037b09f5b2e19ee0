package pawl;

import pawl.internal.Library;
import pawl.raw.Layouts;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * A future that one callback of pawl's completes. Completing it in another way cancels the
 * callback.
 */
final class Promise<T> {
    static final MemorySegment ON_RESULT =
            Library.callback(MethodHandles.lookup(), "onResult", Layouts.pawl_result_fn);
    static final MemorySegment ON_TICKET =
            Library.callback(MethodHandles.lookup(), "onTicket", Layouts.pawl_ticket_fn);
    static final MemorySegment ON_LOST =
            Library.callback(MethodHandles.lookup(), "onLost", Layouts.pawl_lost_fn);

    private static final Map<Long, Promise<?>> WAITING = new ConcurrentHashMap<>();
    private static final AtomicLong KEYS = new AtomicLong();

    final CompletableFuture<T> future = new CompletableFuture<>();
    private final CompletableFuture<Runnable> cancel = new CompletableFuture<>();
    private final long key = KEYS.incrementAndGet();
    private final Callback<T> callback;

    /**
     * Makes the value from the callback's arguments: a status or reason, a pointer or handle, and a
     * size.
     */
    interface Callback<T> {
        T call(int code, long subject, long size);
    }

    /**
     * {@code start} gives pawl the callback's {@code user}, and returns what cancels the callback.
     */
    Promise(Callback<T> callback, Function<MemorySegment, Runnable> start) {
        this.callback = callback;
        WAITING.put(key, this);
        try {
            cancel.complete(start.apply(MemorySegment.ofAddress(key)));
        } catch (RuntimeException e) {
            WAITING.remove(key);
            throw e;
        }
        future.whenComplete(
                (_, _) -> {
                    cancel.join().run();
                    WAITING.remove(key);
                });
    }

    /** After the callback has been cancelled. If it ran first, its result stands. */
    void abandon() {
        if (WAITING.remove(key) != null) {
            future.cancel(false);
        }
    }

    static void onResult(int status, MemorySegment bytes, long size, MemorySegment user) {
        deliver(user, status, bytes.address(), size);
    }

    static void onTicket(int status, long ticket, MemorySegment user) {
        deliver(user, status, ticket, 0);
    }

    static void onLost(int reason, MemorySegment message, MemorySegment user) {
        deliver(user, reason, message.address(), 0);
    }

    private static void deliver(MemorySegment user, int code, long subject, long size) {
        Promise<?> promise = WAITING.remove(user.address());
        if (promise == null) {
            return; // it was cancelled while another thread was closing the device
        }
        try {
            promise.take(code, subject, size);
        } catch (Throwable thrown) {
            promise.future.completeExceptionally(thrown); // no thread could be started
        }
    }

    private void take(int code, long subject, long size) {
        try {
            T value = callback.call(code, subject, size);
            afterCallback(
                    () -> {
                        if (!future.complete(value) && value instanceof Ticket unwanted) {
                            unwanted.close();
                        }
                    });
        } catch (Throwable thrown) {
            afterCallback(() -> future.completeExceptionally(thrown));
        }
    }

    /** What depends on the future may block or close the device, which a callback may not. */
    private void afterCallback(Runnable completion) {
        Thread.startVirtualThread(
                () -> {
                    // This waits for the callback to return, and so for a ticket's slot to be free.
                    cancel.join().run();
                    completion.run();
                });
    }
}
