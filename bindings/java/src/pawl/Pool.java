package pawl;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Native memory to reuse, since allocating costs more than most calls. */
final class Pool {
    private final Deque<SoftReference<Block>> spare = new ConcurrentLinkedDeque<>();

    /** The collector frees one that has long been spare. */
    static final class Block {
        final MemorySegment memory;
        private final SoftReference<Block> reference = new SoftReference<>(this);

        Block(long size) {
            memory = Arena.ofAuto().allocate(size, Long.BYTES);
        }
    }

    /** A block of at least that size, with any contents. */
    Block take(long size) {
        SoftReference<Block> latest = spare.pollFirst();
        Block block = latest == null ? null : latest.get();
        return block != null && block.memory.byteSize() >= size ? block : new Block(size);
    }

    void give(Block block) {
        spare.addFirst(block.reference);
    }
}
