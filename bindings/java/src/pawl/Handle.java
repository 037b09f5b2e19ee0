package pawl;

/** One of pawl's objects. */
public abstract class Handle {
    final long id;

    /** What must not be collected before this. Null only for a device that the program made. */
    final @Nullable Handle owner;

    interface Constructor<T> {
        T make(long id, @Nullable Handle owner, boolean owned);
    }

    Handle(long id, @Nullable Handle owner) {
        this.id = id;
        this.owner = owner;
    }

    static <T> @Nullable T borrow(long id, @Nullable Handle owner, Constructor<T> constructor) {
        return id == 0 ? null : constructor.make(id, owner, false);
    }

    /** The handle for {@link pawl.raw.Raw}. Keep this object reachable while you use it. */
    public final long id() {
        return id;
    }

    final Device root() {
        return owner == null ? (Device) this : owner.root();
    }

    /** Comes after each call that records into this, if it is a pass or frame. */
    void leave() {}

    /** Hears of each handle that a call on this is given, and returns its id. */
    long use(Handle argument) {
        return argument.id;
    }

    /** True if destroying it spoils an open frame that has used it. */
    boolean isNeededAtSubmit() {
        return false;
    }

    boolean isClosed() {
        return owner != null && owner.isClosed();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Handle handle && handle.id == id;
    }

    @Override
    public final int hashCode() {
        return Long.hashCode(id);
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + " " + Long.toHexString(id);
    }
}
