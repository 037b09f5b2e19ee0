package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import pawl.internal.Library;
import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/** Passes that are declared with what they read and write, compiled once and encoded many times. */
public final class Graph extends GraphCalls {
    private static final MemorySegment RECORD =
            Library.callback(MethodHandles.lookup(), "record", Layouts.pawl_node_fn);

    /** Nodes run on the thread that encodes. A global table of them would keep graphs for ever. */
    private static final ScopedValue<Encoding> ENCODING = ScopedValue.newInstance();

    /** By their {@code user}. */
    private final List<Consumer<NodeContext>> bodies =
            Collections.synchronizedList(new ArrayList<>());

    /** pawl does not keep a graph's imports and primitives alive. */
    private final Set<Handle> used = ConcurrentHashMap.newKeySet();

    private static final class Encoding {
        private final Graph graph;
        private final Frame frame;
        private @Nullable Throwable thrown;

        Encoding(Graph graph, Frame frame) {
            this.graph = graph;
            this.frame = frame;
        }
    }

    Graph(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
    }

    /**
     * Adds a node that draws. Nodes of all kinds are numbered from 0 in the order that they are
     * added.
     */
    public void render(NodeDesc desc, Consumer<NodeContext> body) {
        add(desc, body, node -> Raw.pawl_graph_render(id, node));
    }

    /** Adds a node that dispatches. */
    public void compute(NodeDesc desc, Consumer<NodeContext> body) {
        add(desc, body, node -> Raw.pawl_graph_compute(id, node));
    }

    /** Adds a node that writes and copies. */
    public void copy(NodeDesc desc, Consumer<NodeContext> body) {
        add(desc, body, node -> Raw.pawl_graph_copy(id, node));
    }

    private void add(
            NodeDesc desc, Consumer<NodeContext> body, ToIntFunction<MemorySegment> function) {
        int index;
        synchronized (bodies) {
            index = bodies.size();
            bodies.add(body);
        }
        try (Call call = new Call(this)) {
            MemorySegment node = desc.toNative(call);
            node.set(ADDRESS, Structs.offset(Layouts.pawl_node_desc, "record"), RECORD);
            node.set(
                    ADDRESS,
                    Structs.offset(Layouts.pawl_node_desc, "user"),
                    MemorySegment.ofAddress(index));
            Errors.check(function.applyAsInt(node));
        }
    }

    /** Encodes it with no overrides. */
    public void encode(Frame frame) {
        encode(frame, new EncodeDesc());
    }

    /**
     * Records the nodes into a frame, between its passes. If a node throws, the rest do not run,
     * the frame is discarded, and this throws the same exception.
     */
    public void encode(Frame frame, EncodeDesc desc) {
        try (Call call = new Call(frame)) {
            encode(frame, desc.toNative(call));
        }
    }

    /** The same, and gives what each node cost, by its number. */
    public List<NodeTime> encodeTimed(Frame frame, EncodeDesc desc) {
        int nodes = describe().nodes();
        try (Call call = new Call(frame)) {
            MemorySegment times = call.allocate(Layouts.pawl_node_time, nodes);
            MemorySegment memory = desc.toNative(call);
            memory.set(ADDRESS, Structs.offset(Layouts.pawl_encode_desc, "times"), times);
            memory.set(JAVA_INT, Structs.offset(Layouts.pawl_encode_desc, "time_capacity"), nodes);
            encode(frame, memory);
            return readTimes(times);
        }
    }

    /** The times of an encoding, with {@code gpuNs} filled in from the timings of its frame. */
    public static List<NodeTime> gpuTimes(List<NodeTime> times, List<Timing> timings) {
        List<NodeTime> nodes = List.copyOf(times);
        List<Timing> passes = List.copyOf(timings);
        try (Call call = new Call(null)) {
            MemorySegment filled =
                    call.array(
                            nodes,
                            Layouts.pawl_node_time.byteSize(),
                            (to, at, time) -> time.write(call, to, at));
            MemorySegment given =
                    call.array(
                            passes,
                            Layouts.pawl_timing.byteSize(),
                            (to, at, timing) -> timing.write(call, to, at));
            Errors.check(Raw.pawl_graph_gpu_times(filled, nodes.size(), given, passes.size()));
            return readTimes(filled);
        }
    }

    private static List<NodeTime> readTimes(MemorySegment times) {
        long size = Layouts.pawl_node_time.byteSize();
        return Structs.list(times, 0, times.byteSize() / size, size, NodeTime::read, null);
    }

    private void encode(Frame frame, MemorySegment desc) {
        Encoding encoding = new Encoding(this, frame);
        frame.use(this);
        try {
            ScopedValue.where(ENCODING, encoding)
                    .run(
                            () -> {
                                int status = Raw.pawl_graph_encode(id, frame.id, desc);
                                if (encoding.thrown == null) {
                                    Errors.check(status);
                                }
                            });
        } finally {
            frame.leave();
            Reference.reachabilityFence(this);
        }
        if (encoding.thrown != null) {
            frame.close();
            throw Library.unchecked(encoding.thrown);
        }
    }

    @SuppressWarnings("restricted")
    static void record(MemorySegment context, MemorySegment user) {
        Encoding encoding = ENCODING.get();
        if (encoding.thrown != null) {
            return;
        }
        try (Arena loan = Arena.ofConfined()) {
            MemorySegment lent =
                    context.reinterpret(Layouts.pawl_node_context.byteSize(), loan, null);
            encoding.graph
                    .bodies
                    .get((int) user.address())
                    .accept(new NodeContext(lent, encoding.graph, encoding.frame));
        } catch (Throwable thrown) {
            encoding.thrown = thrown;
        }
    }

    @Override
    long use(Handle argument) {
        used.add(argument);
        return argument.id;
    }

    /** It may be all that keeps an import over host memory. */
    @Override
    boolean isNeededAtSubmit() {
        return true;
    }
}
