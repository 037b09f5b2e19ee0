package pawl;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import pawl.raw.Layouts;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** A connection to one GPU, which any thread may use. Closing it closes all that it has made. */
public final class Device extends DeviceCalls {
    /** Held while memory of pawl's is lent or read, and taken before any is freed. */
    final Lock loans = new ReentrantLock();

    /** The arenas of mapped views. Guarded by {@link #loans}. */
    final Set<Arena> views = Collections.newSetFromMap(new WeakHashMap<>());

    private final Set<MemorySegment.Scope> hostMemory =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    Device(long id, @Nullable Handle owner, boolean owned) {
        super(id, owner, owned);
    }

    /** Makes a device on the best adapter. */
    public static Device create() {
        return create(new DeviceDesc());
    }

    /** Makes a device. */
    public static Device create(DeviceDesc desc) {
        try (Call call = new Call(null)) {
            Waker waker = new Waker();
            MemorySegment memory = desc.toNative(call);
            memory.set(JAVA_BOOLEAN, Structs.offset(Layouts.pawl_device_desc, "shared"), true);
            waker.write(memory.asSlice(Structs.offset(Layouts.pawl_device_desc, "waker")));
            Device device =
                    new Device(Errors.checkHandle(Raw.pawl_device_create(memory)), null, true);
            waker.start(device);
            if (desc.debugShaders() || "1".equals(System.getenv("PAWL_DEBUG_SHADERS"))) {
                Errors.print();
            }
            return device;
        }
    }

    /** Lists adapters, each back end's in the order that {@link #create} prefers them. */
    public static List<Adapter> adapters(Backend backend) {
        try (Call call = new Call(null)) {
            MemorySegment count = call.allocate(JAVA_INT);
            Errors.check(Raw.pawl_adapter_list(backend.value, MemorySegment.NULL, 0, count));
            int capacity = count.get(JAVA_INT, 0);
            MemorySegment adapters = call.allocate(Layouts.pawl_adapter, capacity);
            Errors.check(Raw.pawl_adapter_list(backend.value, adapters, capacity, count));
            int listed = Math.min(capacity, count.get(JAVA_INT, 0));
            return Structs.list(
                    adapters, 0, listed, Layouts.pawl_adapter.byteSize(), Adapter::read, null);
        }
    }

    /** Compiles GLSL. */
    public Shader createShader(GlslStage stage, String source) {
        return createGlslShader(new GlslDesc().stage(stage).source(source));
    }

    /**
     * Makes a mappable buffer over the program's own memory, which gives it its size. {@code
     * memory} allocates that, or maps a file, in the arena that it is given. That arena cannot be
     * closed, so the memory lasts for as long as the GPU or the program can reach it.
     */
    public Buffer createHostBuffer(BufferDesc desc, Function<Arena, MemorySegment> memory) {
        Arena arena = Arena.ofAuto();
        MemorySegment host = memory.apply(arena);
        if (!host.scope().equals(arena.scope()) || host.isReadOnly()) {
            throw new IllegalArgumentException(
                    "Host memory must be writable, and in the arena that was given.");
        }
        root().hostMemory.add(host.scope());
        try (Call call = new Call(this)) {
            MemorySegment struct = desc.toNative(call);
            struct.set(
                    JAVA_LONG, Structs.offset(Layouts.pawl_buffer_desc, "size"), host.byteSize());
            struct.set(ADDRESS, Structs.offset(Layouts.pawl_buffer_desc, "host"), host);
            return new Buffer(Errors.checkHandle(Raw.pawl_buffer_create(id, struct)), this, host);
        }
    }

    /** Records binds, and draws or dispatches, that any pass which matches can replay. */
    public Bundle createBundle(BundleDesc desc, Consumer<Pass> body) {
        Pass pass = beginBundle(desc);
        pass.record(body);
        return new Bundle(Errors.checkHandle(Raw.pawl_bundle_end(pass.id)), this, true);
    }

    /**
     * Completes when the device is lost or closed. Each call gives a future of its own to cancel.
     */
    public CompletableFuture<Loss> lost() {
        return new Promise<>(
                        Device::loss,
                        user -> {
                            long watch =
                                    Errors.checkHandle(
                                            Raw.pawl_device_on_lost(id, Promise.ON_LOST, user));
                            Reference.reachabilityFence(this);
                            return () -> Raw.pawl_watch_cancel(watch);
                        })
                .future;
    }

    private static Loss loss(int reason, long message, long size) {
        return new Loss(LostReason.of(reason), Structs.string(MemorySegment.ofAddress(message)));
    }

    @Override
    void endLoans() {
        for (Arena view : List.copyOf(views)) {
            view.close();
            views.remove(view);
        }
    }

    @Override
    public void close() {
        // A buffer's cleaner no longer waits for the GPU, so it must not free host memory.
        Object[] inUse = hostMemory.toArray();
        super.close();
        Reference.reachabilityFence(inUse);
    }
}
