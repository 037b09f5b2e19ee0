package pawl;

import pawl.raw.Raw;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One call with a timeout. A virtual thread that waited in C would keep its carrier from the very
 * threads that it waits for, so it asks again and again, and parks in between.
 */
final class Wait {
    private static final long SHORTEST_PAUSE = 20_000;
    private static final long LONGEST_PAUSE = 1_000_000;

    private final boolean polls = Thread.currentThread().isVirtual();
    private final long start = System.nanoTime();
    private final long timeout;

    Wait(long timeout) {
        this.timeout = timeout;
    }

    static long nanoseconds(Duration timeout) {
        long nanoseconds = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
        return nanoseconds == Long.MAX_VALUE ? Pawl.FOREVER : nanoseconds;
    }

    static CancellationException interrupted() {
        return new CancellationException("The thread was interrupted.");
    }

    long timeout() {
        return polls ? Pawl.NOW : timeout;
    }

    boolean continues(int status) {
        if (!polls || status != Raw.PAWL_PENDING) {
            return false;
        }
        long waited = System.nanoTime() - start;
        if (Long.compareUnsigned(waited, timeout) >= 0) {
            return false;
        }
        if (Thread.currentThread().isInterrupted()) {
            throw interrupted();
        }
        LockSupport.parkNanos(Math.clamp(waited / 4, SHORTEST_PAUSE, LONGEST_PAUSE));
        return true;
    }
}
