import static java.lang.foreign.ValueLayout.JAVA_INT;

import pawl.*;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A new device for each test, assertions, and what several tests make. */
public abstract class Suite {
    static final int PATIENCE_SECONDS = 60;

    /** Fills the pixel at {@code place.xy} of a target whose size is {@code place.zw}. */
    static final String DOT =
            """
            #version 450
            layout(binding = 0) uniform Dot { ivec4 place; uint color; };
            layout(location = 0) flat out uint tint;
            void main() {
                vec2 pixel = place.xy + 1.5 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
                gl_Position = vec4((pixel / place.zw * 2 - 1) * vec2(1, -1), 0, 1);
                tint = color;
            }
            """;

    static final String TINT =
            """
            #version 450
            layout(location = 0) flat in uint tint;
            layout(location = 0) out vec4 color;
            void main() { color = unpackUnorm4x8(tint); }
            """;

    public Device gpu;

    interface Action {
        void run() throws Exception;
    }

    static void check(boolean condition, String message) {
        if (!condition) {
            throw new AssertionError(message);
        }
    }

    static void equal(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            String both = Arrays.deepToString(new Object[] {expected, actual});
            throw new AssertionError(
                    "Not equal: " + both.substring(0, Math.min(both.length(), 500)));
        }
    }

    /** For a future, the exception is the one that it failed with. */
    static <T extends Throwable> T throwing(Class<T> type, Action action) {
        try {
            action.run();
        } catch (Exception thrown) {
            Throwable cause = thrown instanceof ExecutionException ? thrown.getCause() : thrown;
            if (type.isInstance(cause)) {
                return type.cast(cause);
            }
            throw new AssertionError("Expected " + type.getName(), thrown);
        }
        throw new AssertionError("Nothing was thrown.");
    }

    static void refused(String rule, Action action) {
        equal(rule, throwing(PawlException.class, action).rule());
    }

    static <T> T await(Future<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    static void collectUntil(BooleanSupplier done) throws InterruptedException {
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!done.getAsBoolean()) {
            check(System.nanoTime() < end, "The collector did not free it.");
            collect();
        }
    }

    static void collect() throws InterruptedException {
        System.gc();
        Thread.sleep(20);
    }

    static int[] ints(MemorySegment bytes) {
        return bytes.toArray(JAVA_INT);
    }

    static int[] ints(Frame frame, Ticket ticket) {
        frame.submit();
        int[] result = new int[(int) ticket.size() / Integer.BYTES];
        ticket.read(result);
        return result;
    }

    static RenderDesc onto(Texture target) {
        return new RenderDesc().colors(new ColorTarget().texture(target));
    }

    /** Draws pixel {@code x} of a target that is one row. */
    static void dot(Pass pass, int x, int width, int color) {
        pass.setUniforms(0, new int[] {x, 0, width, 1, color});
        pass.draw(3, 1, 0, 0);
    }

    Buffer storage(int... words) {
        return gpu.createBuffer(new BufferDesc().usage(BufferUsage.STORAGE).data(words));
    }

    Texture target(int width, int height) {
        return gpu.createTexture(
                new TextureDesc().width(width).height(height).usage(TextureUsage.TARGET));
    }

    Pipeline pipeline(String vertex, String fragment, ColorState color) {
        return gpu.createPipeline(
                new PipelineDesc()
                        .vertex(gpu.createShader(GlslStage.VERTEX, vertex))
                        .fragment(gpu.createShader(GlslStage.FRAGMENT, fragment))
                        .colors(color));
    }

    Pipeline dots() {
        return pipeline(DOT, TINT, new ColorState().format(Format.RGBA8_UNORM));
    }

    Pipeline square() {
        Shader shader = gpu.createShader(GlslStage.COMPUTE, Compute.SQUARE);
        return gpu.createPipeline(new PipelineDesc().compute(shader));
    }

    int[] contents(Buffer buffer) {
        Frame frame = gpu.beginFrame();
        return ints(frame, frame.readBuffer(buffer));
    }

    int[] contents(Texture texture) {
        Frame frame = gpu.beginFrame();
        return ints(frame, frame.readTexture(texture.whole(0)));
    }
}
