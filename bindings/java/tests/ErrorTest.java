import pawl.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Collections;

final class ErrorTest extends Suite {
    public void carriesTheRuleAndSpoilsTheFrame() {
        Pipeline square = square();
        Frame frame = gpu.beginFrame();
        var error =
                throwing(
                        PawlException.class,
                        () ->
                                frame.compute(
                                        pass -> {
                                            pass.bindPipeline(square);
                                            pass.dispatch(1, 1, 1);
                                        }));
        equal("draw.missing-binding", error.rule());
        equal(Status.ERROR_STATE, error.status());
        check(error.getMessage().contains("Numbers"), error.getMessage());
        refused("buffer.empty", () -> gpu.createBuffer(new BufferDesc()));
        refused("draw.missing-binding", () -> frame.copy(_ -> {}));
        refused("buffer.empty", () -> gpu.createBuffer(new BufferDesc()));
        refused("draw.missing-binding", frame::submit);
    }

    public void callsWithoutAStatusThrowToo() {
        Framebuffer framebuffer =
                gpu.createFramebuffer(
                        new FramebufferDesc()
                                .width(1)
                                .height(1)
                                .colors(new FramebufferColorDesc().format(Format.RGBA8_UNORM)));
        Ring ring = gpu.createRing(new RingDesc().size(4));
        Pipeline square = square();
        equal(Pawl.SLOT_NONE, square.slot("absent"));
        gpu.close();
        for (int i = 0; i < 3; i++) {
            refused("handle.ended", framebuffer::layout);
            refused("handle.ended", framebuffer::describe);
            refused("handle.ended", ring::available);
            refused("handle.ended", gpu::stats);
            refused("handle.ended", () -> square.slot("Numbers"));
            equal(4, Pawl.describeFormat(Format.RGBA8_UNORM).blockSize());
        }
    }

    public void glslErrorsNameTheLine() {
        var error =
                throwing(
                        PawlException.class,
                        () ->
                                gpu.createShader(
                                        GlslStage.COMPUTE, "#version 450\nvoid main() { oops; }"));
        equal("glsl.source", error.rule());
        check(
                error.getMessage().contains(":2:") && error.getMessage().contains("oops"),
                error.getMessage());
    }

    public void anExceptionEndsThePassAndTheFrameIsDiscarded() {
        Buffer buffer = storage(1);
        throwing(
                ArithmeticException.class,
                () -> {
                    try (Frame frame = gpu.beginFrame()) {
                        frame.group(
                                "outer",
                                () ->
                                        frame.copy(
                                                pass ->
                                                        pass.group(
                                                                "inner",
                                                                () -> {
                                                                    pass.fillBuffer(buffer, 2);
                                                                    throw new ArithmeticException();
                                                                })));
                    }
                });
        equal(0, gpu.stats().framesOpen());
        equal(new int[] {1}, contents(buffer));

        Frame frame = gpu.beginFrame();
        throwing(
                ArithmeticException.class,
                () ->
                        frame.copy(
                                _ -> {
                                    throw new ArithmeticException();
                                }));
        frame.copy(pass -> pass.fillBuffer(buffer, 3));
        equal(new int[] {3}, ints(frame, frame.readBuffer(buffer)));
    }

    public void aPassEndsWithItsLambda() {
        Pass[] kept = new Pass[1];
        gpu.beginFrame().compute(pass -> kept[0] = pass);
        refused("handle.ended", () -> kept[0].dispatch(1, 1, 1));
    }

    public void bigEndianBuffersAreRefused() {
        ByteBuffer bytes = ByteBuffer.allocate(4).putFloat(0, 1);
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(storage(1));
        throwing(IllegalArgumentException.class, () -> new BufferDesc().data(bytes));
        throwing(
                IllegalArgumentException.class,
                () -> frame.compute(pass -> pass.setUniforms(0, bytes)));
        frame.submit();
        throwing(IllegalArgumentException.class, () -> ticket.read(bytes));
    }

    public void negativeDrawsAreRefused() {
        Pipeline dots = dots();
        gpu.beginFrame()
                .render(
                        onto(target(1, 1)),
                        pass -> {
                            pass.bindPipeline(dots);
                            dot(pass, 0, 1, 1);
                            throwing(IllegalArgumentException.class, () -> pass.draw(-3, 1, 0, 0));
                            throwing(IllegalArgumentException.class, () -> pass.draw(3, -1, 0, 0));
                        });
    }

    public void memoryIsCheckedBeforeItReachesC() {
        Buffer buffer = storage(1, 2);
        Texture texture = target(1, 1);
        MemorySegment freed;
        try (Arena arena = Arena.ofConfined()) {
            freed = arena.allocate(8);
        }
        throwing(IllegalStateException.class, () -> gpu.createBuffer(new BufferDesc().data(freed)));
        throwing(
                IndexOutOfBoundsException.class,
                () -> gpu.createBuffer(new BufferDesc().size(1 << 30).data(new int[1])));
        Frame frame = gpu.beginFrame();
        frame.copy(
                pass -> {
                    throwing(IllegalStateException.class, () -> pass.writeBuffer(buffer, 0, freed));
                    throwing(
                            IllegalStateException.class,
                            () -> pass.writeTexture(texture.whole(0), new Pixels().data(freed)));
                    throwing(
                            IndexOutOfBoundsException.class,
                            () -> pass.writeBuffer(buffer, 0, new int[2], 1, 2));
                    throwing(
                            IndexOutOfBoundsException.class,
                            () -> pass.writeBuffer(buffer, 0, new int[2], -1, 1));
                    throwing(
                            NullPointerException.class,
                            () -> pass.writeBuffer(null, 0, new int[1]));
                });
        var tooMany = new RenderDesc().colors(Collections.nCopies(9, new ColorTarget()));
        throwing(IllegalArgumentException.class, () -> frame.render(tooMany, _ -> {}));

        Ticket ticket = frame.readBuffer(buffer);
        frame.submit();
        throwing(IllegalStateException.class, () -> ticket.read(freed));
        var readOnly = MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8).asReadOnlyBuffer());
        throwing(IllegalArgumentException.class, () -> ticket.read(readOnly));
        refused("ticket.capacity", () -> ticket.read(new int[1]));
        int[] roomy = {0, 0, 9};
        ticket.read(roomy);
        equal(new int[] {1, 2, 9}, roomy);
    }
}
