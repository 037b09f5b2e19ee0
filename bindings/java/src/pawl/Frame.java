package pawl;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Work that takes effect whole, at its submit, or not at all. Closing it before then discards it.
 */
public final class Frame extends FrameCalls {
    private final Set<Handle> needed = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Pass open;

    Frame(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
        open = owner instanceof Pass pass ? pass : null;
    }

    /** Records a pass for draws. The viewport and scissor cover its targets. */
    public void render(RenderDesc desc, Consumer<Pass> body) {
        record(beginRender(desc), body);
    }

    /** Records a pass for dispatches. */
    public void compute(Consumer<Pass> body) {
        compute(null, body);
    }

    /** The same, with a label. */
    public void compute(@Nullable String label, Consumer<Pass> body) {
        record(beginCompute(label), body);
    }

    /** Records a pass for writes and copies. */
    public void copy(Consumer<Pass> body) {
        copy(null, body);
    }

    /** The same, with a label. */
    public void copy(@Nullable String label, Consumer<Pass> body) {
        record(beginCopy(label), body);
    }

    /** Puts what {@code body} records into a group in a debugger's list. */
    public void group(String name, Runnable body) {
        pushGroup(name);
        try (Scope _ = this::popGroup) {
            body.run();
        }
    }

    /** If the body has thrown, that exception stays the one that is seen. */
    private interface Scope extends AutoCloseable {
        @Override
        void close();
    }

    private void record(Pass pass, Consumer<Pass> body) {
        open = pass;
        try {
            pass.recordAndEnd(body);
        } finally {
            open = null;
        }
    }

    /** While a pass is open, a call on its frame is as one on the pass. */
    @Override
    void leave() {
        Pass pass = open;
        if (pass != null) {
            pass.leave();
        }
    }

    @Override
    long use(Handle argument) {
        if (argument.isNeededAtSubmit()) {
            needed.add(argument);
        }
        return argument.id;
    }

    @Override
    public void close() {
        super.close();
        needed.clear();
    }
}
