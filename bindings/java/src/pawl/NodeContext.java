package pawl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import pawl.raw.Layouts;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * What a graph's node records with. It lasts until the node returns, as do the handles of
 * transients.
 */
public final class NodeContext {
    private static final long PASS = Structs.offset(Layouts.pawl_node_context, "pass");
    private static final long READS = Structs.offset(Layouts.pawl_node_context, "reads");
    private static final long WRITES = Structs.offset(Layouts.pawl_node_context, "writes");

    private final MemorySegment context;
    private final Graph graph;
    private final Pass pass;

    NodeContext(MemorySegment context, Graph graph, Frame frame) {
        this.context = context;
        this.graph = graph;
        pass = new Pass(context.get(JAVA_LONG, PASS), frame, false);
    }

    /** The node's pass, which the graph ends. */
    public Pass pass() {
        return pass;
    }

    /** What an element of the node's {@code reads} stands for in this encoding. */
    public Bound reads(int index) {
        return bound(READS, index);
    }

    /** The same for {@code writes}. */
    public Bound writes(int index) {
        return bound(WRITES, index);
    }

    private Bound bound(long array, int index) {
        Objects.checkIndex(index, Pawl.MAX_NODE_USES);
        return Bound.read(context, array + index * Layouts.pawl_bound.byteSize(), graph);
    }
}
