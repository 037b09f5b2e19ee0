package pawl;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.concurrent.locks.Lock;
import java.util.function.LongToIntFunction;

/** An object that ends when it is closed, or else some time after it has become unreachable. */
public abstract class Owned extends Handle implements AutoCloseable {
    static final Cleaner CLEANER = Cleaner.create();

    /** Null if it is borrowed. */
    private final @Nullable Release release;

    private final Cleaner.@Nullable Cleanable cleanable;

    /** The calls of close that have not been refused. Guarded by the device's lock on loans. */
    private long closes;

    private static final class Release implements Runnable {
        private final long id;
        private final LongToIntFunction destroy;
        private volatile @Nullable Object kept;
        private boolean isDestroyed;

        Release(long id, LongToIntFunction destroy) {
            this.id = id;
            this.destroy = destroy;
        }

        @Override
        public void run() {
            if (!isDestroyed) {
                destroy.applyAsInt(id);
            }
            kept = null;
        }
    }

    /**
     * With no {@code destroy}, it is borrowed from {@code owner}. Otherwise it needs only its
     * device.
     */
    Owned(long id, @Nullable Handle owner, @Nullable LongToIntFunction destroy) {
        super(id, destroy == null || owner == null ? owner : owner.root());
        release = destroy == null ? null : new Release(id, destroy);
        cleanable = release == null ? null : CLEANER.register(this, release);
    }

    /** Keeps an object, which must not refer to this one, until the handle has been destroyed. */
    final void keepUntilDestroyed(Object kept) {
        release.kept = kept;
    }

    final boolean isBorrowed() {
        return release == null;
    }

    /** Invalidates the views of memory that is about to be freed, under the lock on loans. */
    void endLoans() {}

    @Override
    final boolean isClosed() {
        return closes > 0 || super.isClosed();
    }

    /**
     * Ends it. Work that is recorded keeps what it needs. If it is borrowed or has ended, nothing
     * happens.
     */
    @Override
    public void close() {
        if (isBorrowed()) {
            return;
        }
        countClose(1);
        try {
            Errors.check(release.destroy.applyAsInt(id));
        } catch (PawlException refusal) {
            countClose(-1);
            throw refusal;
        }
        release.isDestroyed = true;
        cleanable.clean();
        Reference.reachabilityFence(this);
    }

    private void countClose(int change) {
        Lock loans = root().loans;
        loans.lock();
        try {
            endLoans();
            closes += change;
        } finally {
            loans.unlock();
        }
    }
}
