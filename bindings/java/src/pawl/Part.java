package pawl;

import java.util.function.Consumer;

/** A part of a render pass, which waits for a thread to fill it. */
public final class Part {
    private final long id;
    private final Pass whole;

    Part(long id, Pass whole) {
        this.id = id;
        this.whole = whole;
    }

    /** Fills the part on this thread and ends it. It starts with nothing bound. */
    public void record(Consumer<Pass> body) {
        new Pass(id, whole, true).recordAndEnd(body);
    }
}
