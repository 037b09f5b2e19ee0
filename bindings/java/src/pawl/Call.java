package pawl;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.Lock;

/** The native memory of one call's arguments. Until it is closed, their handles stay reachable. */
final class Call implements AutoCloseable, SegmentAllocator {
    private static final long LARGE = 64 * 1024;

    /** Large blocks are reused, since fresh pages cost more than the copy into them. */
    private static final Deque<SoftReference<MemorySegment>> SPARE = new ConcurrentLinkedDeque<>();

    static {
        Errors.prepare();
    }

    private final Arena arena = Arena.ofConfined();
    private final List<Handle> handles = new ArrayList<>();
    private final @Nullable Handle user;
    private MemorySegment held = MemorySegment.NULL;
    private @Nullable MemorySegment block;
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
        return arena.allocate(size, alignment);
    }

    /** Room for bytes on their way to or from the heap, once a call. It is not zeroed. */
    MemorySegment scratch(long size) {
        if (size <= LARGE) {
            return allocate(size, Long.BYTES);
        }
        SoftReference<MemorySegment> spare = SPARE.pollFirst();
        block = spare == null ? null : spare.get();
        if (block == null || block.byteSize() < size) {
            block = Arena.ofAuto().allocate(size, Long.BYTES);
        }
        return block.asSlice(0, size);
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
        if (block != null) {
            SPARE.addFirst(new SoftReference<>(block));
        }
        arena.close();
        Reference.reachabilityFence(handles);
        Reference.reachabilityFence(user);
    }
}
