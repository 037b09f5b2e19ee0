import pawl.*;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

final class ThreadTest extends Suite {
    private static final int WIDTH = 32;

    private static void onVirtualThreads(int count, IntConsumer task) throws Exception {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> tasks = new ArrayList<>();
            IntStream.range(0, count).forEach(i -> tasks.add(threads.submit(() -> task.accept(i))));
            for (Future<?> done : tasks) {
                await(done);
            }
        }
    }

    /** True if the virtual thread woke on another carrier, which its description names. */
    private static boolean nap() {
        String before = Thread.currentThread().toString();
        LockSupport.parkNanos(100_000);
        return !Thread.currentThread().toString().equals(before);
    }

    public void virtualThreadsMoveInTheMiddleOfAPass() throws Exception {
        Pipeline dots = dots();
        Set<Integer> moved = ConcurrentHashMap.newKeySet();
        onVirtualThreads(
                50,
                thread -> {
                    Texture target = target(WIDTH, 1);
                    Frame frame = gpu.beginFrame();
                    frame.render(
                            onto(target),
                            pass -> {
                                nap();
                                pass.bindPipeline(dots);
                                for (int x = 0; x < WIDTH; x++) {
                                    dot(pass, x, WIDTH, thread * WIDTH + x);
                                    if (nap()) {
                                        moved.add(thread);
                                    }
                                    pass.group("group", ThreadTest::nap);
                                    frame.mark("mark");
                                    nap();
                                }
                            });
                    int[] expected =
                            IntStream.range(thread * WIDTH, (thread + 1) * WIDTH).toArray();
                    equal(expected, ints(frame, frame.readTexture(target.whole(0))));
                });
        check(!moved.isEmpty(), "No thread moved, so this showed nothing.");
    }

    public void eachVirtualThreadGetsItsOwnError() throws Exception {
        onVirtualThreads(
                200,
                thread -> {
                    for (int i = 0; i < 20; i++) {
                        String label = "buffer of " + thread + ".";
                        var error =
                                throwing(
                                        PawlException.class,
                                        () -> gpu.createBuffer(new BufferDesc().label(label)));
                        check(error.getMessage().contains(label), error.getMessage());
                        nap();
                    }
                });
    }

    public void moreVirtualThreadsThanCarriersWaitForOneSlot() throws Exception {
        Ring ring = gpu.createRing(new RingDesc().size(4).slots(1));
        onVirtualThreads(
                40,
                thread -> {
                    Ticket ticket = ring.acquire();
                    nap();
                    Frame frame = gpu.beginFrame();
                    ticket.copyBuffer(frame, storage(thread));
                    equal(new int[] {thread}, ints(frame, ticket));
                });
    }

    public void aVirtualThreadsWaitTimesOutOrIsInterrupted() throws Exception {
        Ring ring = gpu.createRing(new RingDesc().size(4).slots(1));
        try (Ticket _ = ring.acquire()) {
            onVirtualThreads(1, _ -> equal(null, ring.acquire(Duration.ofMillis(5))));
            FutureTask<Ticket> waiting = new FutureTask<>(ring::acquire);
            Thread.startVirtualThread(waiting).interrupt();
            throwing(CancellationException.class, () -> await(waiting));
        }
    }

    public void partsFillOnePassFromBothKindsOfThread() {
        Pipeline dots = dots();
        Texture target = target(WIDTH, 1);
        Frame frame = gpu.beginFrame();
        frame.render(
                onto(target),
                pass -> {
                    List<Part> parts = pass.split(WIDTH);
                    List<CompletableFuture<Void>> done = new ArrayList<>();
                    IntStream.range(0, WIDTH)
                            .forEach(
                                    x -> {
                                        Thread.Builder kind =
                                                x % 2 == 0
                                                        ? Thread.ofVirtual()
                                                        : Thread.ofPlatform();
                                        done.add(
                                                CompletableFuture.runAsync(
                                                        () ->
                                                                parts.get(x)
                                                                        .record(
                                                                                part -> {
                                                                                    part
                                                                                            .bindPipeline(
                                                                                                    dots);
                                                                                    nap();
                                                                                    dot(
                                                                                            part, x,
                                                                                            WIDTH,
                                                                                            x);
                                                                                }),
                                                        kind::start));
                                    });
                    done.forEach(CompletableFuture::join);
                });
        equal(IntStream.range(0, WIDTH).toArray(), ints(frame, frame.readTexture(target.whole(0))));
    }

    public void aPassRefusesAnotherThread() {
        Buffer buffer = storage(0);
        Consumer<Pass> share =
                pass -> {
                    var other = CompletableFuture.runAsync(() -> pass.fillBuffer(buffer, 1));
                    refused("frame.thread", () -> await(other));
                };
        refused("frame.thread", () -> gpu.beginFrame().copy(share));
    }

    public void aDeviceMayCloseWhileThreadsUseIt() throws Exception {
        for (int round = 0; round < 10; round++) {
            Device device = Device.create();
            int closingTurn = round;
            onVirtualThreads(
                    6,
                    thread ->
                            throwing(
                                    RuntimeException.class,
                                    () -> {
                                        for (int turn = 0; true; turn++) {
                                            Buffer buffer =
                                                    device.createBuffer(
                                                            new BufferDesc()
                                                                    .size(1 << 16)
                                                                    .usage(BufferUsage.MAP_WRITE));
                                            buffer.map().fill((byte) 1);
                                            buffer.unmap();
                                            Buffer copy =
                                                    device.createBuffer(
                                                            new BufferDesc()
                                                                    .size(
                                                                            buffer.describe()
                                                                                    .size()));
                                            Frame frame = device.beginFrame();
                                            frame.copy(
                                                    pass ->
                                                            pass.copyBuffer(
                                                                    copy,
                                                                    0,
                                                                    buffer,
                                                                    0,
                                                                    Pawl.WHOLE));
                                            var future = frame.readBuffer(copy).future();
                                            frame.submit();
                                            if (thread == 0 && turn == closingTurn) {
                                                device.close();
                                            }
                                            equal(0x01010101, ints(await(future))[0]);
                                        }
                                    }));
            refused("handle.ended", device::stats);
        }
    }
}
