package pawl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import pawl.internal.Library;
import pawl.raw.Raw;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.Consumer;

/** An open pass. It belongs to the thread that runs its lambda, and ends when that returns. */
public final class Pass extends PassCalls {
    /**
     * Calls a body. It is not final, so that the JIT compiles each body on its own. Inlined into
     * its callers, one would lie too deep for the JIT to remove the segments that its calls make.
     */
    private static MethodHandle accept = findAccept();

    /**
     * To pawl a pass belongs to an OS thread, so a virtual thread gives up the claim after each
     * call. In a graph's node it cannot change carriers, and the pass is only borrowed.
     */
    private final boolean detaches;

    Pass(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
        detaches = owned && Thread.currentThread().isVirtual();
        leave();
    }

    /**
     * Opens parts of a render pass for threads to fill. They take effect here, in the order of the
     * list. Each must have been recorded before this pass ends.
     */
    public List<Part> split(int count) {
        try (Call call = new Call(this)) {
            // pawl refuses a count above its bound before it writes any.
            MemorySegment parts = call.allocate(JAVA_LONG, Math.clamp(count, 1, Pawl.MAX_PARTS));
            Errors.check(Raw.pawl_pass_split(id, count, parts));
            return Structs.list(
                    parts,
                    0,
                    count,
                    Long.BYTES,
                    (ids, at, _) -> new Part(ids.get(JAVA_LONG, at), this),
                    null);
        } finally {
            leave();
        }
    }

    /** Puts what {@code body} records into a group in a debugger's list. */
    public void group(String name, Runnable body) {
        frame().group(name, body);
    }

    /** Puts a line of text in a debugger's list. */
    public void mark(String text) {
        frame().mark(text);
    }

    /**
     * Uploads only {@code rects} of {@code image}, which is as large as the texture's first level
     * and layer. All other pixels stay. The rectangles may overlap, and are clamped to the texture.
     */
    public void writeDamage(Texture texture, Pixels image, List<Rect> rects) {
        MemorySegment all = image.data();
        if (all.isNative()) {
            writeNativeDamage(texture, image, rects);
            return;
        }
        // C cannot reach the heap through a struct, so the damage is copied out of it.
        List<Rect> damage = List.copyOf(rects);
        try (Call call = new Call(this)) {
            MemorySegment copy = call.scratch(all.byteSize());
            copyDamage(texture.describe(), all, image.rowPitch(), damage, copy);
            writeNativeDamage(
                    texture,
                    new Pixels()
                            .data(copy)
                            .rowPitch(image.rowPitch())
                            .slicePitch(image.slicePitch()),
                    damage);
        }
    }

    /** Copies no more than there is, and leaves it to pawl to refuse what does not fit. */
    private static void copyDamage(
            TextureDesc desc,
            MemorySegment from,
            long rowPitch,
            List<Rect> rects,
            MemorySegment to) {
        FormatInfo format = Pawl.describeFormat(desc.format());
        long packed = (long) Math.ceilDiv(desc.width(), format.blockWidth()) * format.blockSize();
        long pitch = rowPitch == 0 ? packed : rowPitch;
        for (Rect rect : rects) {
            long left = Math.clamp(rect.x(), 0, desc.width());
            long right = Math.clamp((long) rect.x() + rect.width(), left, desc.width());
            long top = Math.clamp(rect.y(), 0, desc.height());
            long bottom = Math.clamp((long) rect.y() + rect.height(), top, desc.height());
            long first = left / format.blockWidth() * format.blockSize();
            long last = Math.ceilDiv(right, format.blockWidth()) * format.blockSize();
            long endRow = Math.ceilDiv(bottom, format.blockHeight());
            for (long row = top / format.blockHeight(); row < endRow; row++) {
                long start = Math.clamp(row * pitch + first, 0, from.byteSize());
                long end = Math.clamp(row * pitch + last, start, from.byteSize());
                MemorySegment.copy(from, start, to, start, end - start);
            }
        }
    }

    private Frame frame() {
        try {
            return new Frame(Errors.checkHandle(Raw.pawl_pass_frame(id)), this, false);
        } finally {
            leave();
        }
    }

    /** Runs the body, and ends the pass if that throws. */
    void record(Consumer<Pass> body) {
        try {
            accept.invokeExact(body, (Object) this);
        } catch (Throwable thrown) {
            Raw.pawl_pass_end(id);
            throw Library.unchecked(thrown);
        }
    }

    private static MethodHandle findAccept() {
        try {
            MethodType type = MethodType.methodType(void.class, Object.class);
            return MethodHandles.publicLookup().findVirtual(Consumer.class, "accept", type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("accept", e);
        }
    }

    void recordAndEnd(Consumer<Pass> body) {
        record(body);
        Errors.check(Raw.pawl_pass_end(id));
        Reference.reachabilityFence(this);
    }

    @Override
    void leave() {
        if (detaches) {
            Raw.pawl_pass_detach(id);
        }
    }

    @Override
    long use(Handle argument) {
        return argument.isNeededAtSubmit() ? owner.use(argument) : argument.id;
    }
}
