package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;

import pawl.internal.Library;
import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** Polls a device whenever it has callbacks to run. */
final class Waker {
    private static final MemorySegment WAKE =
            Library.callback(MethodHandles.lookup(), "wake", Layouts.pawl_waker_call_fn);
    private static final Executor POLLERS =
            Executors.newCachedThreadPool(
                    Thread.ofPlatform()
                            .name("pawl-poll")
                            .daemon()
                            .inheritInheritableThreadLocals(false)
                            .factory());

    /** What each waker does, by its {@code user}. */
    private static final Map<Long, Runnable> ACTIONS = new ConcurrentHashMap<>();

    private static final AtomicLong KEYS = new AtomicLong();

    private final long key = KEYS.incrementAndGet();

    /** Fills in a pawl_waker. */
    void write(MemorySegment waker) {
        waker.set(ADDRESS, Structs.offset(Layouts.pawl_waker, "call"), WAKE);
        waker.set(
                ADDRESS, Structs.offset(Layouts.pawl_waker, "user"), MemorySegment.ofAddress(key));
    }

    /**
     * Wakes once on purpose, and from then on polls. pawl's thread joins the JVM at its first wake,
     * and that would crash a JVM that is exiting.
     */
    void start(Device device) {
        long id = device.id;
        long user = key;
        Semaphore woken = new Semaphore(0);
        ACTIONS.put(user, woken::release);
        Owned.CLEANER.register(device, () -> ACTIONS.remove(user));
        try (Ring ring = device.createRing(new RingDesc().size(1).slots(1))) {
            var slot = ring.enqueue();
            woken.acquireUninterruptibly();
            slot.cancel(false);
        }
        ACTIONS.put(user, () -> POLLERS.execute(() -> Raw.pawl_device_poll(id)));
        device.poll();
    }

    static void wake(MemorySegment user) {
        try {
            ACTIONS.getOrDefault(user.address(), () -> {}).run();
        } catch (Throwable thrown) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }
}
