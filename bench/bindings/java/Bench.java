import pawl.*;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The workloads of main.c, on Java's arrays, and its draws again from a virtual thread. */
final class Bench {
    private static final int WIDTH = 200;
    private static final int HEIGHT = 100;
    private static final int DRAWS = WIDTH * HEIGHT;
    private static final int DOT_FLOATS = 16;
    private static final int WRITES = 10_000;
    private static final int WRITE_WORDS = 16;
    private static final int GROUP_SIZE = 64;
    private static final int SCATTER = 7919; // shares no factor with WRITES
    private static final int MOST_WORDS = 1 << 20;

    /** The JVM optimises a loop only once it has run it many times, however slow the GPU is. */
    private static final int WARM_FRAMES = 200;

    /** What runs once a frame takes thousands of frames to be optimised, so those are short. */
    private static final int SHORT_FRAMES = 10_000;

    private static final int SHORT_DRAWS = 16;
    private static final int TIMED_FRAMES = 3;
    private static final long WARM_NS = 2_000_000_000L;

    private static final long TIMED_NS = 500_000_000L;

    private final Device gpu;
    private final Path shaders;
    private final int[] words = IntStream.range(0, MOST_WORDS).toArray();
    private final int[] results = new int[MOST_WORDS];

    private Bench(Device gpu, Path shaders) {
        this.gpu = gpu;
        this.shaders = shaders;
    }

    /** The argument is the folder of the shaders. */
    public static void main(String[] args) throws Exception {
        try (Device gpu = Device.create();
                var virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            Bench bench = new Bench(gpu, Path.of(args[0]));
            bench.timeDraws("draw");
            bench.timeWrites();
            bench.timeRoundTrip("round_trip_4k", 1024);
            bench.timeRoundTrip("round_trip_4m", MOST_WORDS);
            virtual.submit(() -> bench.timeDraws("draw_virtual")).get();
        }
    }

    /** {@code frame} gives the nanoseconds that count. */
    private static void report(String name, int units, LongSupplier frame) {
        sample(WARM_FRAMES, WARM_NS, frame);
        long[] samples = sample(TIMED_FRAMES, TIMED_NS, frame);
        Arrays.sort(samples);
        double median = samples[samples.length / 2];
        System.out.printf(Locale.ROOT, "%s %.2f%n", name, median / units);
    }

    /** Runs at least so many frames, for at least so long. */
    private static long[] sample(int frames, long duration, LongSupplier frame) {
        long start = System.nanoTime();
        return IntStream.iterate(
                        0, i -> i < frames || System.nanoTime() - start < duration, i -> i + 1)
                .mapToLong(_ -> frame.getAsLong())
                .toArray();
    }

    /** The time from {@code start} to the end of the submit, without the wait for the GPU. */
    private static long submit(Frame frame, long start) {
        Fence fence = frame.submit();
        long taken = System.nanoTime() - start;
        fence.await();
        return taken;
    }

    private void readResults(Frame frame, Ticket ticket) {
        frame.submit();
        ticket.read(results);
    }

    private void checkResults(int count, IntUnaryOperator expected) {
        for (int i = 0; i < count; i++) {
            if (results[i] != expected.applyAsInt(i)) {
                throw new AssertionError("Word " + i + " is wrong.");
            }
        }
    }

    private Shader shader(String name) {
        return gpu.createGlslShader(new GlslDesc().path(shaders.resolve(name).toString()));
    }

    private Buffer buffer(int count) {
        return gpu.createBuffer(
                new BufferDesc().size((long) count * Integer.BYTES).usage(BufferUsage.STORAGE));
    }

    private long drawFrame(Texture target, Pipeline pipeline, float[] dots, int draws) {
        long start = System.nanoTime();
        Frame frame = gpu.beginFrame();
        frame.render(
                new RenderDesc().colors(new ColorTarget().texture(target)),
                pass -> {
                    pass.bindPipeline(pipeline);
                    for (int i = 0; i < draws; i++) {
                        pass.setUniforms(0, dots, i * DOT_FLOATS, DOT_FLOATS);
                        pass.draw(3, 1, 0, 0);
                    }
                });
        return submit(frame, start);
    }

    private void timeDraws(String name) {
        Texture target =
                gpu.createTexture(
                        new TextureDesc().width(WIDTH).height(HEIGHT).usage(TextureUsage.TARGET));
        Pipeline pipeline =
                gpu.createPipeline(
                        new PipelineDesc()
                                .vertex(shader("dot.vert"))
                                .fragment(shader("dot.frag"))
                                .colors(new ColorState().format(Format.RGBA8_UNORM)));
        float[] dots = new float[DRAWS * DOT_FLOATS];
        for (int i = 0; i < DRAWS; i++) {
            float x = i % WIDTH;
            float y = i / WIDTH;
            float[] dot = {x, y, WIDTH, HEIGHT, x / 255, y / 255, 0, 1};
            System.arraycopy(dot, 0, dots, i * DOT_FLOATS, dot.length);
        }
        sample(SHORT_FRAMES, 0, () -> drawFrame(target, pipeline, dots, SHORT_DRAWS));
        report(name, DRAWS, () -> drawFrame(target, pipeline, dots, DRAWS));

        Frame frame = gpu.beginFrame();
        readResults(frame, frame.readTexture(target.whole(0)));
        checkResults(DRAWS, i -> 0xff000000 | i / WIDTH << 8 | i % WIDTH);
    }

    private void timeWrites() {
        Buffer buffer = buffer(WRITES * WRITE_WORDS);
        report(
                "write",
                WRITES,
                () -> {
                    long start = System.nanoTime();
                    Frame frame = gpu.beginFrame();
                    frame.copy(
                            pass -> {
                                for (int i = 0; i < WRITES; i++) {
                                    int first = i * SCATTER % WRITES * WRITE_WORDS;
                                    pass.writeBuffer(
                                            buffer,
                                            (long) first * Integer.BYTES,
                                            words,
                                            first,
                                            WRITE_WORDS);
                                }
                            });
                    return submit(frame, start);
                });

        Frame frame = gpu.beginFrame();
        readResults(frame, frame.readBuffer(buffer));
        checkResults(WRITES * WRITE_WORDS, i -> i);
    }

    private void timeRoundTrip(String name, int count) {
        Buffer buffer = buffer(count);
        Pipeline pipeline =
                gpu.createPipeline(new PipelineDesc().compute(shader("increment.comp")));
        report(
                name,
                1,
                () -> {
                    long start = System.nanoTime();
                    Frame frame = gpu.beginFrame();
                    frame.copy(pass -> pass.writeBuffer(buffer, 0, words, 0, count));
                    frame.compute(
                            pass -> {
                                pass.bindPipeline(pipeline);
                                pass.bindBuffer(0, buffer);
                                pass.dispatch(count / GROUP_SIZE, 1, 1);
                            });
                    readResults(frame, frame.readBuffer(buffer));
                    return System.nanoTime() - start;
                });
        checkResults(count, i -> i + 1);
    }
}
