package pawl;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;

/** The native memory of one call's arguments. Until it is closed, their handles stay reachable. */
final class Call implements AutoCloseable, SegmentAllocator {
    private static final long LARGE = 64 * 1024;

    /** Enough for the arguments of most calls. */
    private static final long SMALL = 2048;

    private static final Pool SMALL_BLOCKS = new Pool();
    private static final Pool LARGE_BLOCKS = new Pool();

    static {
        Errors.prepare();
    }

    private final Pool.Block small = SMALL_BLOCKS.take(SMALL);
    private final List<Handle> handles = new ArrayList<>();
    private final @Nullable Handle user;
    private MemorySegment held = MemorySegment.NULL;
    private long used;
    private @Nullable Arena overflow;
    private Pool.@Nullable Block large;
    private @Nullable Lock loans;

    /** {@code user} is told of each handle in a description. */
    Call(@Nullable Handle user) {
        this.user = user;
    }

    /** True if the copy should let the JVM collect meanwhile, which one from the heap cannot. */
    static boolean isLongCopy(MemorySegment bytes) {
        return bytes.byteSize() > LARGE && bytes.isNative();
    }

    @Override
    public MemorySegment allocate(long size, long alignment) {
        long start = used + alignment - 1 & -alignment;
        if (size <= SMALL - start) {
            used = start + size;
            return small.memory.asSlice(start, size).fill((byte) 0);
        }
        if (overflow == null) {
            overflow = Arena.ofConfined();
        }
        return overflow.allocate(size, alignment);
    }

    /** Room for bytes on their way to or from the heap, once a call. It is not zeroed. */
    MemorySegment scratch(long size) {
        if (size <= LARGE) {
            return allocate(size, Long.BYTES);
        }
        large = LARGE_BLOCKS.take(size);
        return large.memory.asSlice(0, size);
    }

    long id(@Nullable Handle handle) {
        if (handle == null) {
            return 0;
        }
        handles.add(handle);
        return user.use(handle);
    }

    MemorySegment string(@Nullable String text) {
        return text == null ? MemorySegment.NULL : allocateFrom(text);
    }

    <T> MemorySegment array(List<T> list, long size, Structs.Writer<T> writer) {
        MemorySegment array = allocate(list.size() * size, Long.BYTES);
        Structs.put(array, 0, "the list", list.size(), list, size, writer);
        return array;
    }

    /** The caller's bytes, where C can reach them. */
    MemorySegment bytes(MemorySegment bytes) {
        held = bytes.isNative() ? bytes : scratch(bytes.byteSize()).copyFrom(bytes);
        return held;
    }

    /** What {@link #bytes} gave, which must stay open during the call. */
    MemorySegment held() {
        return held;
    }

    /** Keeps other threads from closing a handle while memory that it lends is being read. */
    void borrowFrom(Handle lender) {
        loans = lender.root().loans;
        loans.lock();
        if (lender.isClosed()) {
            throw Errors.ended(lender);
        }
    }

    @Override
    public void close() {
        if (loans != null) {
            loans.unlock();
        }
        SMALL_BLOCKS.give(small);
        if (large != null) {
            LARGE_BLOCKS.give(large);
        }
        if (overflow != null) {
            overflow.close();
        }
        Reference.reachabilityFence(handles);
        Reference.reachabilityFence(user);
    }
}
