import pawl.*;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CancellationException;

final class FutureTest extends Suite {
    public void aTicketCompletesWithNoPoll() throws Exception {
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(storage(4, 5));
        check(!ticket.isDone(), "Done before its submit");
        frame.submit();
        equal(new int[] {4, 5}, ints(await(ticket)));
        check(ticket.isDone() && !ticket.cancel(true), "Cancelled after its end");
        gpu.close();
        equal(new int[] {4, 5}, ints(ticket.get()));
    }

    public void aTimeoutLeavesTheTicketToReadAgain() {
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(storage(4));
        check(!ticket.read(MemorySegment.ofArray(new int[1]), Duration.ZERO), "Read too soon");
        equal(new int[] {4}, ints(frame, ticket));
    }

    public void askingIfItIsDoneLeavesTheTicketToRead() {
        Frame frame = gpu.beginFrame();
        Ticket ticket = frame.readBuffer(storage(4));
        int[] result = {0, 9};
        check(!ticket.isDone(), "Done before its submit");
        check(!ticket.read(MemorySegment.ofArray(result), Duration.ZERO), "Read too soon");
        frame.submit();
        ticket.read(result);
        equal(new int[] {4, 9}, result);
        throwing(IllegalStateException.class, () -> ticket.readBgra(result));
        throwing(IllegalStateException.class, () -> ticket.then(Suite::ints));

        Frame discarded = gpu.beginFrame();
        Ticket failing = discarded.readBuffer(storage(4));
        check(!failing.isDone(), "Done before its frame has ended");
        discarded.close();
        refused("ticket.failed", () -> failing.read(result));
    }

    public void aForgottenSubmitIsNoticedOnANewDevice() {
        try (Frame frame = gpu.beginFrame();
                Buffer buffer = storage(4)) {
            refused("wait.endless", () -> frame.readBuffer(buffer).read(new int[1]));
        }
    }

    public void lentBytesEndWithTheirReader() throws Exception {
        Frame frame = gpu.beginFrame();
        var escaped = frame.readBuffer(storage(4)).then(bytes -> bytes);
        frame.submit();
        check(!await(escaped).scope().isAlive(), "The loan has not ended.");
        throwing(RuntimeException.class, () -> ints(escaped.join()));
    }

    public void aReaderThatThrowsFailsOnlyItsFuture() throws Exception {
        Frame frame = gpu.beginFrame();
        var failing =
                frame.readBuffer(storage(4))
                        .then(
                                _ -> {
                                    throw new StackOverflowError();
                                });
        var closing =
                frame.readBuffer(storage(5))
                        .then(
                                bytes -> {
                                    gpu.close();
                                    return ints(bytes);
                                });
        Ticket next = frame.readBuffer(storage(6));
        frame.submit();
        throwing(StackOverflowError.class, () -> await(failing));
        refused("callback.reentry", () -> await(closing));
        equal(new int[] {6}, ints(await(next)));
    }

    public void whatFollowsAFutureMayCloseTheDevice() throws Exception {
        Frame frame = gpu.beginFrame();
        var closed = frame.readBuffer(storage(4)).future().thenRun(gpu::close);
        frame.submit();
        await(closed);
        refused("handle.ended", gpu::beginFrame);
    }

    public void aDiscardedFrameFailsItsTickets() {
        Frame frame = gpu.beginFrame();
        var future = frame.readBuffer(storage(4)).future();
        frame.close();
        refused("ticket.failed", () -> await(future));
    }

    public void cancellingFreesTheSlotForTheNextWaiter() throws Exception {
        Ring ring = gpu.createRing(new RingDesc().size(4).slots(1));
        Ticket first = ring.acquire();
        equal(null, ring.acquire(Duration.ZERO));
        var quitter = ring.enqueue();
        var waiter = ring.enqueue();
        quitter.cancel(false);

        Frame frame = gpu.beginFrame();
        first.copyBuffer(frame, storage(4));
        first.future().cancel(false);
        frame.submit();
        throwing(CancellationException.class, () -> await(first));
        await(waiter).close();
        equal(1, ring.available());
    }

    public void lossEndsEveryFuture() throws Exception {
        var lost = gpu.lost();
        var future = gpu.beginFrame().readBuffer(storage(4)).future();
        gpu.lose();
        equal(LostReason.SIMULATED, await(lost).reason());
        equal(LostReason.SIMULATED, await(gpu.lost()).reason());
        equal(Status.ERROR_LOST, throwing(PawlException.class, () -> await(future)).status());
    }

    public void closingTheDeviceEndsEveryFuture() throws Exception {
        var lost = gpu.lost();
        Ring ring = gpu.createRing(new RingDesc().size(4).slots(1));
        Frame frame = gpu.beginFrame();
        Ticket ticket = ring.acquire();
        ticket.copyBuffer(frame, storage(4));
        var future = ticket.future();
        var waiter = ring.enqueue();
        gpu.close();
        equal(LostReason.DESTROYED, await(lost).reason());
        throwing(PawlException.class, () -> await(future));
        throwing(PawlException.class, () -> await(waiter));
    }
}
