import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.ByteOrder.nativeOrder;

import pawl.*;
import pawl.raw.Raw;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Each part of the API, once. */
final class ApiTest extends Suite {
    public void adaptersAndDescriptions() {
        equal(gpu.adapter().name(), Device.adapters(Backend.AUTO).getFirst().name());
        var request = new LimitRequest(Limit.MAX_TEXTURE_2D, gpu.limit(Limit.MAX_TEXTURE_2D) + 1);
        refused(
                "device.limit",
                () ->
                        Device.create(
                                new DeviceDesc().adapter(gpu.adapter().name()).limits(request)));

        var desc = new TextureDesc().label("größe 🐾").width(8).height(4).levels(Pawl.ALL_LEVELS);
        TextureDesc filled = gpu.createTexture(desc).describe();
        equal(
                List.of("größe 🐾", 4, Set.of(TextureUsage.SAMPLED)),
                List.of(filled.label(), filled.levels(), filled.usage()));
    }

    public void rawLayerSharesHandles() {
        Buffer buffer = storage(1);
        equal(Raw.PAWL_OK, Raw.pawl_buffer_destroy(buffer.id()));
        equal(0, gpu.stats().buffers());
        refused("handle.ended", buffer::describe);
    }

    public void writesTakeEveryKindOfMemory() {
        Buffer buffer = storage(new int[8]);
        Frame frame = gpu.beginFrame();
        frame.copy(
                pass -> {
                    pass.writeBuffer(buffer, 0, new byte[] {9, 1, 0, 0, 0}, 1, 4);
                    pass.writeBuffer(buffer, 4, new short[] {2, 0});
                    pass.writeBuffer(buffer, 8, new float[] {9, 1, 9}, 1, 1);
                    pass.writeBuffer(buffer, 12, new long[] {4L | 5L << 32});
                    pass.writeBuffer(
                            buffer,
                            20,
                            ByteBuffer.wrap(new byte[] {9, 6, 0, 0, 0, 9}, 1, 4)
                                    .order(nativeOrder()));
                    pass.writeBuffer(
                            buffer,
                            24,
                            ByteBuffer.allocateDirect(4).order(nativeOrder()).putInt(0, 7));
                    pass.writeBuffer(buffer, 28, Arena.ofAuto().allocateFrom(JAVA_INT, 9, 8), 4, 4);
                });
        int[] expected = {1, 2, Float.floatToIntBits(1), 4, 5, 6, 7, 8};
        equal(expected, ints(frame, frame.readBuffer(buffer)));
    }

    public void readsFillEveryKindOfArray() {
        Buffer buffer = storage(new int[] {0x20001, 0x40000000});
        Frame frame = gpu.beginFrame();
        List<Ticket> tickets =
                List.of(
                        frame.readBuffer(buffer),
                        frame.readBuffer(buffer),
                        frame.readBuffer(buffer));
        frame.submit();
        short[] shorts = new short[4];
        long[] longs = new long[1];
        double[] doubles = new double[1];
        tickets.get(0).read(shorts);
        tickets.get(1).read(longs);
        tickets.get(2).read(doubles);
        equal(new int[] {1, 2, 0, 0x4000}, new int[] {shorts[0], shorts[1], shorts[2], shorts[3]});
        equal(0x4000000000020001L, longs[0]);
        equal(Double.longBitsToDouble(0x4000000000020001L), doubles[0]);
    }

    public void readsFillAByteBufferFromItsPosition() {
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(storage(4));
        frame.submit();
        ByteBuffer out = ByteBuffer.allocateDirect(8).order(nativeOrder()).putInt(9);
        ticket.read(out);
        equal(List.of(9, 4), List.of(out.getInt(0), out.getInt()));
    }

    public void aReusedDescriptionTakesTheSizeOfItsNewData() {
        var desc = new BufferDesc().data(new int[] {1});
        equal(new int[] {1}, contents(gpu.createBuffer(desc)));
        equal(new int[] {2, 3}, contents(gpu.createBuffer(desc.data(new int[] {2, 3}))));
        equal(new int[] {2}, contents(gpu.createBuffer(desc.size(4))));
    }

    public void damageFromTheHeapIsAsFromNativeMemory() {
        Random random = new Random(2);
        int side = 256;
        for (Format format : List.of(Format.R8_UNORM, Format.RGBA16_UINT, Format.BC1_UNORM)) {
            var desc = new TextureDesc().format(format).width(side).height(side);
            Texture[] textures = {gpu.createTexture(desc), gpu.createTexture(desc)};
            int pitch = side * 8 + 64;
            int[] image = random.ints(side * pitch / Integer.BYTES).toArray();
            var fromHeap = new Pixels().data(image).rowPitch(pitch);
            var fromNative =
                    new Pixels().data(Arena.ofAuto().allocateFrom(JAVA_INT, image)).rowPitch(pitch);
            int step = Pawl.describeFormat(format).blockWidth();
            List<Rect> damage = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                int[] at = random.ints(2, -8, side / step + 8).map(n -> n * step).toArray();
                damage.add(
                        new Rect(at[0], at[1], random.nextInt(9) * step, random.nextInt(9) * step));
            }
            Frame frame = gpu.beginFrame();
            frame.copy(
                    pass -> {
                        pass.writeDamage(textures[0], fromNative, damage);
                        pass.writeDamage(textures[1], fromHeap, damage);
                    });
            frame.submit();
            equal(contents(textures[0]), contents(textures[1]));
        }
    }

    public void largeCopiesArriveWhole() {
        int[] words = new Random(1).ints(1 << 19).toArray();
        Buffer buffer = storage(words);
        equal(words, contents(buffer));
        words[words.length - 1]++;
        MemorySegment memory = Arena.ofAuto().allocateFrom(JAVA_INT, words);
        Frame frame = gpu.beginFrame();
        frame.copy(pass -> pass.writeBuffer(buffer, 0, memory));
        Ticket ticket = frame.readBuffer(buffer);
        frame.submit();
        ticket.read(memory.fill((byte) 0));
        equal(words, ints(memory));
    }

    public void bundlesReplayUnderAScissorIntoAFramebuffer() {
        var red =
                new FramebufferColorDesc().format(Format.RGBA8_UNORM).clear(new Color(1, 0, 0, 0));
        Framebuffer framebuffer =
                gpu.createFramebuffer(new FramebufferDesc().width(1).height(1).colors(red));
        framebuffer.resize(3, 1);
        Pipeline dots = dots();
        Bundle bundle =
                gpu.createBundle(
                        new BundleDesc().layout(framebuffer.layout()),
                        pass -> {
                            pass.bindPipeline(dots);
                            dot(pass, 0, 3, 7);
                            dot(pass, 1, 3, 8);
                        });
        Frame frame = gpu.beginFrame();
        frame.render(
                framebuffer.pass(Load.CLEAR, Store.KEEP),
                pass -> {
                    equal(3, pass.describe().width());
                    pass.setViewport(new Viewport(0, 0, 3, 1, 0, 1));
                    pass.setScissor(new Rect(1, 0, 2, 1));
                    pass.drawBundle(bundle);
                });
        equal(
                new int[] {0xff, 8, 0xff},
                ints(frame, frame.readTexture(framebuffer.color(0).whole(0))));
    }

    public void surfacesPresent() throws Exception {
        var desc = new SurfaceDesc().width(2).height(1).colorSpace(ColorSpace.SRGB_ENCODED);
        Frame frame = gpu.beginFrame();
        Texture screen = gpu.createSurface(desc).acquire(frame);
        frame.render(
                new RenderDesc()
                        .colors(new ColorTarget().texture(screen).clear(new Color(1, 0, 0, 1))),
                _ -> {});
        Ticket ticket = frame.readTexture(screen.whole(0));
        screen = null;
        collect();
        frame.submit();
        int[] pixels = new int[2];
        ticket.readBgra(pixels);
        equal(new int[] {0xffff0000, 0xffff0000}, pixels);

        Surface minimised = gpu.createSurface(desc);
        minimised.resize(0, 0);
        equal(null, minimised.acquire(gpu.beginFrame()));
    }

    public void graphsRunNodesWithOverridesAndTimes() throws Exception {
        Pipeline square = square();
        var desc = new BufferDesc().size(32).usage(BufferUsage.STORAGE);
        Graph graph = gpu.createGraph("squares");
        Resource scratch = graph.buffer(desc);
        Resource out = graph.expectBuffer(desc);
        graph.copy(
                new NodeDesc().writes(scratch),
                node -> node.pass().fillBuffer(node.writes(0).buffer(), 3));
        graph.compute(
                new NodeDesc().label("square").writes(scratch),
                node -> {
                    node.pass().bindPipeline(square);
                    node.pass().bindBuffer(0, node.writes(0).buffer());
                    node.pass().dispatch(1, 1, 1);
                });
        graph.copy(
                new NodeDesc().reads(scratch).writes(out),
                node ->
                        node.pass()
                                .copyBuffer(
                                        node.writes(0).buffer(), 0, node.reads(0).buffer(), 0, 8));
        graph.compile();
        check(graph.dot().contains("square"), graph.dot());

        Buffer result = gpu.createBuffer(desc);
        Frame frame = gpu.beginFrame();
        var times =
                graph.encodeTimed(
                        frame,
                        new EncodeDesc()
                                .overrides(new GraphOverride().resource(out).buffer(result)));
        var timings = frame.readTimings().timings();
        equal(new int[] {9, 9, 0}, ints(frame, frame.readBuffer(result, 0, 12)));
        Timing timing = await(timings).get(1);
        equal("square", timing.label());
        equal(
                timing.endNs() - timing.beginNs(),
                Graph.gpuTimes(times, await(timings)).get(1).gpuNs());
    }

    public void anExceptionInANodeLeavesEncode() {
        Graph graph = gpu.createGraph();
        NodeContext[] escaped = new NodeContext[1];
        graph.copy(
                new NodeDesc().keep(true),
                node -> {
                    escaped[0] = node;
                    throw new ArithmeticException();
                });
        graph.compile();
        throwing(ArithmeticException.class, () -> graph.encode(gpu.beginFrame()));
        equal(0, gpu.stats().framesOpen());
        throwing(IllegalStateException.class, () -> escaped[0].reads(0));
    }

    public void primitivesSort() {
        Primitive sort =
                gpu.createPrimitive(
                        new PrimitiveDesc()
                                .kind(PrimitiveKind.SORT)
                                .type(ItemType.INT)
                                .capacity(4));
        Buffer keys = storage(3, -1, 7, 0);
        Frame frame = gpu.beginFrame();
        frame.compute(
                pass ->
                        pass.runPrimitive(
                                sort, new RunDesc().count(4).input(new Operand().buffer(keys))));
        equal(new int[] {-1, 0, 3, 7}, ints(frame, frame.readBuffer(keys)));
    }

    public void picksNameObjects() throws Exception {
        Texture ids =
                gpu.createTexture(Pawl.pickTextureDesc(3, 1).data(new int[] {5, 1, -1, -1, 6, 2}));
        Picker picker = gpu.createPicker();
        Ring ring = gpu.createRing(new RingDesc().size(picker.size()));
        Frame frame = gpu.beginFrame();
        Ticket point = ring.acquire();
        Ticket rect = ring.acquire();
        point.pickPoint(frame, ids, 2, 0);
        rect.pickRect(frame, picker, ids, new Rect(0, 0, 3, 1));
        frame.submit();
        equal(new Pick(6, 2), await(point.pick()));
        equal(
                Set.of(new Pick(5, 1), new Pick(6, 2)),
                new HashSet<>(await(rect.selection()).picks()));
    }

    public void occlusionAndTraces() {
        Pipeline dots = dots();
        Trace trace = gpu.createTrace();
        Frame frame = trace.begin("first frame");
        frame.render(
                onto(target(1, 1)),
                pass -> {
                    pass.bindPipeline(dots);
                    for (int x = 0; x < 2; x++) {
                        equal(x, pass.beginOcclusion());
                        dot(pass, x, 1, 0);
                        pass.endOcclusion();
                    }
                });
        Ticket ticket = frame.readOcclusion();
        trace.submit(frame);
        int[] seen = new int[2];
        ticket.read(seen);
        equal(new int[] {1, 0}, seen);
        check(trace.json().contains("first frame"), trace.json());
    }

    public void timelinesRise() {
        Timeline timeline = gpu.createTimeline();
        Frame frame = gpu.beginFrame();
        frame.signal(timeline, 5);
        frame.submit();
        equal(5L, timeline.await(3));
    }

    public void exportedBuffersShareTheirBytes() {
        var desc = new BufferDesc().size(4);
        Exported<Buffer> exported = gpu.exportBuffer(desc);
        Frame frame = gpu.beginFrame();
        frame.copy(pass -> pass.fillBuffer(exported.resource(), 11));
        frame.submit().await();
        equal(new int[] {11}, contents(gpu.importBuffer(exported.external(), desc)));
    }

    public void glslIsCompiledAgainWhenItsFileChanges() throws Exception {
        Path file = Files.writeString(Path.of("square.comp"), "#version 450\noops");
        var desc = new GlslDesc().path(file.toString());
        Glsl broken = Glsl.compile(desc);
        refused("glsl.source", broken::shader);
        check(broken.messages().contains("square.comp:2") && !broken.changed(), broken.messages());

        Files.writeString(file, Compute.SQUARE);
        check(broken.changed(), "The change was missed.");
        ShaderDesc compiled = Glsl.compile(desc).shader();
        collect();
        equal(List.of(8, 1, 1), gpu.createShader(compiled).describe().workgroup());
    }

    public void reflectionOutlivesItsShader() {
        ShaderInfo info;
        try (Shader shader =
                gpu.createGlslShader(
                        new GlslDesc()
                                .stage(GlslStage.VERTEX)
                                .source(DOT)
                                .defines("color=paint"))) {
            info = shader.describe();
        }
        MemberInfo member = info.slots().getFirst().block().members().get(1);
        equal(
                List.of("paint", 16, Scalar.UINT),
                List.of(member.name(), member.offset(), member.type().scalar()));
        equal(Stage.VERTEX, info.stage());
    }
}
