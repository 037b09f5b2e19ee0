import static java.lang.foreign.ValueLayout.JAVA_INT;

import pawl.*;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

final class LifetimeTest extends Suite {
    private Buffer mappable(BufferUsage usage) {
        return gpu.createBuffer(new BufferDesc().size(8).usage(usage));
    }

    private static long residentKib() throws Exception {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    }

    /** Together they have 2.4 GiB, all of it written. */
    public void theCollectorFreesTenThousandTextures() throws Exception {
        int side = 256;
        int rounds = 50;
        int batch = 200;
        var desc = new TextureDesc().width(side).height(side).data(new int[side * side]);
        long early = 0;
        for (int round = 0; round < rounds; round++) {
            List<Texture> textures = new ArrayList<>();
            for (int i = 0; i < batch; i++) {
                textures.add(gpu.createTexture(desc));
            }
            gpu.beginFrame().submit().await();
            equal(batch, gpu.stats().textures());
            textures.clear();
            collectUntil(() -> gpu.stats().textures() == 0);
            early = round < 10 ? Math.max(early, residentKib()) : early;
            long growth = residentKib() - early;
            check(growth < 100 * 1024, growth + " KiB more in round " + round);
        }
        equal(0L, gpu.stats().textureBytes());
    }

    public void closingIsImmediateAndMayRepeat() {
        Buffer buffer = storage(7);
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(buffer);
        buffer.close();
        buffer.close();
        equal(0, gpu.stats().buffers());
        equal(new int[] {7}, ints(frame, ticket));
        refused("handle.ended", () -> contents(buffer));
    }

    public void aDeviceLastsAsLongAsWhatItMade() throws Exception {
        Device device = Device.create();
        var lost = device.lost();
        Buffer[] kept = {device.createBuffer(new BufferDesc().size(12))};
        var weak = new WeakReference<>(device);
        device = null;
        collect();
        equal(12L, kept[0].describe().size());
        kept[0] = null;
        collectUntil(lost::isDone);
        equal(LostReason.DESTROYED, lost.get().reason());
        equal(null, weak.get());
    }

    public void forgottenFramesAndTicketsAreFreed() throws Exception {
        gpu.beginFrame().readBuffer(storage(1));
        var future = gpu.beginFrame().readBuffer(storage(1)).future();
        collectUntil(
                () -> future.isDone() && gpu.stats().framesOpen() + gpu.stats().tickets() == 0);
        refused("ticket.failed", future::get);
    }

    public void mappedBytesTravelBothWays() {
        Buffer up = mappable(BufferUsage.MAP_WRITE);
        Buffer down = mappable(BufferUsage.MAP_READ);
        up.map(4, 4).set(JAVA_INT, 0, 42);
        refused("buffer.mapped", up::map);
        up.unmap();
        Frame frame = gpu.beginFrame();
        frame.copy(pass -> pass.copyBuffer(down, 0, up, 0, Pawl.WHOLE));
        frame.submit();
        MemorySegment view = down.map();
        equal(new int[] {0, 42}, ints(view));
        check(view.isReadOnly(), "A view for reading can be written.");
    }

    public void aViewEndsWithItsOwner() {
        for (Consumer<Buffer> end :
                List.<Consumer<Buffer>>of(Buffer::unmap, Buffer::close, _ -> gpu.close())) {
            Buffer buffer = mappable(BufferUsage.MAP_WRITE);
            MemorySegment view = buffer.map();
            var nio = view.asByteBuffer();
            end.accept(buffer);
            throwing(IllegalStateException.class, () -> view.set(JAVA_INT, 0, 1));
            throwing(IllegalStateException.class, () -> nio.putInt(1));
        }
    }

    public void aViewKeepsItsBuffer() throws Exception {
        MemorySegment[] view = {mappable(BufferUsage.MAP_WRITE).map()};
        collect();
        equal(1, gpu.stats().buffers());
        equal(new int[] {0, 0}, ints(view[0]));
        view[0] = null;
        collectUntil(() -> gpu.stats().buffers() == 0);
    }

    public void aBorrowedBufferCannotBeMapped() {
        Graph graph = gpu.createGraph();
        Resource imported = graph.importBuffer(mappable(BufferUsage.MAP_READ));
        graph.copy(new NodeDesc().writes(imported), node -> node.writes(0).buffer().map());
        graph.compile();
        throwing(IllegalStateException.class, () -> graph.encode(gpu.beginFrame()));
    }

    public void hostMemoryLastsUntilTheSubmit() throws Exception {
        Buffer to = storage(0, 0);
        var desc = new BufferDesc().usage(BufferUsage.MAP_WRITE);
        Frame frame = gpu.beginFrame();
        frame.copy(
                pass -> {
                    Buffer host =
                            gpu.createHostBuffer(desc, arena -> arena.allocateFrom(JAVA_INT, 3, 4));
                    pass.copyBuffer(to, 0, host, 0, Pawl.WHOLE);
                });
        collect();
        equal(new int[] {3, 4}, ints(frame, frame.readBuffer(to)));
        throwing(
                IllegalArgumentException.class,
                () -> gpu.createHostBuffer(desc, _ -> MemorySegment.ofArray(new int[2])));
        refused(
                "buffer.host",
                () ->
                        gpu.createHostBuffer(
                                desc.data(new int[1]), arena -> arena.allocate(1 << 20)));
    }

    public void aTicketOutlivesItsRing() throws Exception {
        Ticket ticket = gpu.createRing(new RingDesc().size(4)).acquire();
        collectUntil(() -> gpu.stats().rings() == 0);
        Frame frame = gpu.beginFrame();
        ticket.copyBuffer(frame, storage(8));
        equal(new int[] {8}, ints(frame, ticket));
    }

    public void aBorrowedHandleKeepsItsOwner() throws Exception {
        var color = new FramebufferColorDesc().format(Format.RGBA8_UNORM);
        Texture texture =
                gpu.createFramebuffer(new FramebufferDesc().width(2).height(1).colors(color))
                        .color(0);
        texture.close();
        collect();
        equal(2, texture.describe().width());
    }
}
