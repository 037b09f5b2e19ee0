"""Timeouts, Ctrl-C and asyncio."""

import asyncio
import signal
import threading

import numpy as np
import pytest

import pawl
from support import breaks, storage, ticket_for, words


@pytest.fixture(params=["ticket", "ring"])
def stuck(gpu, request):
    """A wait, and what lets it end."""
    if request.param == "ticket":
        frame = gpu.frame()
        return frame.read_buffer(storage(gpu, words(1))).read, frame.submit
    ring = gpu.create_ring(size=4, slots=1)
    return ring.acquire, ring.acquire().cancel


def test_a_timeout_can_be_tried_again(stuck):
    wait, release = stuck
    for timeout in 0, 0.01:
        with pytest.raises(TimeoutError):
            wait(timeout=timeout)
    release()
    assert wait() is not None


def test_an_endless_wait_is_an_error(stuck):
    with breaks("wait.endless"):
        stuck[0]()


def test_another_thread_can_end_a_wait(stuck):
    wait, release = stuck
    timer = threading.Timer(0.2, release)
    timer.start()
    assert wait() is not None
    timer.join()


def test_ctrl_c_interrupts_a_wait(stuck):
    wait, release = stuck
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        wait(timeout=60)
    timer.join()
    signal.signal(signal.SIGINT, previous)
    assert caught.value.__context__ is None
    release()
    assert wait() is not None


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, 60))


def test_many_tasks_await_tickets(gpu):
    async def fetch(count):
        for _ in range(5):
            assert np.array_equal(await ticket_for(storage(gpu, words(count))), words(count))
        return await ticket_for(storage(gpu, words(count))).read_async(np.empty(count, np.uint32))

    async def main():
        return await asyncio.gather(*map(fetch, range(1, 21)))

    assert [result[-1] for result in run(main())] == list(range(20))


@pytest.mark.parametrize("dtype", [np.float64, np.int64])
def test_an_awaited_result_has_the_dtype_that_was_asked_for(gpu, dtype):
    numbers = np.array([1, 2], dtype)
    result = run(ticket_for(storage(gpu, numbers.data), dtype).read_async())
    assert (result.dtype, result.tolist()) == (dtype, [1, 2])


def test_the_loop_sleeps_until_it_is_woken(own_gpu):
    polls, poll = [], own_gpu.poll
    own_gpu.poll = lambda: polls.append(poll())

    async def main():
        frame = own_gpu.frame()
        ticket = frame.read_buffer(storage(own_gpu, words(2)), dtype=np.uint32)
        asyncio.get_running_loop().call_later(0.3, frame.submit)
        return await ticket

    assert run(main()).tolist() == [0, 1]
    assert 1 <= len(polls) <= 3


@pytest.mark.parametrize("turns", range(6))
def test_cancelling_at_any_moment_frees_the_slot(gpu, turns):
    ring, buffer = gpu.create_ring(size=4, slots=1), storage(gpu, words(1) + 7)

    async def fetch():
        ticket = await ring.acquire_async()
        with gpu.frame() as frame:
            ticket.copy_buffer(frame, buffer, dtype=np.uint32)
        frame.fence.wait()
        return await ticket

    async def main():
        held = ring.acquire()
        task = asyncio.create_task(fetch())
        await asyncio.sleep(0)
        held.cancel()
        for _ in range(turns):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        return await fetch()

    assert run(main()) == 7
    assert ring.available() == 1


@pytest.mark.parametrize("end", [lambda frame: frame.discard(), lambda frame: frame.device.close()])
def test_a_failure_reaches_the_task(own_gpu, end):
    async def main():
        frame = own_gpu.frame()
        ticket = frame.read_buffer(storage(own_gpu, words(1)))
        asyncio.get_running_loop().call_later(0.01, end, frame)
        await ticket

    with pytest.raises(pawl.Error):
        run(main())


def test_closing_a_ticket_or_ring_ends_the_task_that_awaits_it(gpu):
    async def main():
        frame, ring = gpu.frame(), gpu.create_ring(size=4, slots=1)
        ticket, held = frame.read_buffer(storage(gpu, words(1))), ring.acquire()
        tasks = asyncio.ensure_future(ticket), asyncio.create_task(ring.acquire_async())
        await asyncio.sleep(0.01)
        for thing in ticket, ring, held:
            thing.close()
        return await asyncio.gather(*tasks, return_exceptions=True)

    assert [type(outcome) for outcome in run(main())] == [asyncio.CancelledError, pawl.StateError]
