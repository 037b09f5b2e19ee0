package pawl;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A part of a render pass, which waits for a thread to fill it. */
public final class Part {
    private final long id;
    private final Pass whole;
    private final AtomicBoolean taken = new AtomicBoolean();

    Part(long id, Pass whole) {
        this.id = id;
        this.whole = whole;
    }

    /** Fills the part on this thread and ends it. It starts with nothing bound. */
    public void record(Consumer<Pass> body) {
        if (taken.getAndSet(true)) {
            throw new PawlException(
                    Status.ERROR_STATE, "handle.ended", "A part is recorded only once.");
        }
        new Pass(id, whole, true).recordAndEnd(body);
    }
}
