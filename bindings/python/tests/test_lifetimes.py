"""The collector, threads and the interpreter's exit."""

import asyncio
import gc
import resource
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np

import pawl
from support import breaks, contents, make_target, output_of, render_pipeline, shader, storage, ticket_for, words


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def test_the_collector_frees_textures_from_another_thread(own_gpu):
    image, resident = np.ones((64, 64, 4), np.uint8), []  # 160 MB in all
    gc.disable()
    try:
        with ThreadPoolExecutor(1) as collector:
            for _ in range(40):
                cycle = [own_gpu.create_texture(width=64, height=64, data=image) for _ in range(250)]
                assert contents(cycle[-1]).all()
                cycle.append(cycle)
                del cycle
                assert own_gpu.stats().textures == 250
                collector.submit(gc.collect, 1).result()
                assert own_gpu.stats().textures == 0
                resident.append(resident_bytes())
    finally:
        gc.enable()
    assert resident[-1] - resident[4] < 8 << 20


def test_an_object_may_be_dropped_in_the_waker(own_gpu):
    class Collecting(asyncio.SelectorEventLoop):
        def call_soon_threadsafe(self, *arguments, **keywords):
            if threading.get_ident() != threading.main_thread().ident:
                doomed.clear()  # where pawl takes no calls
            return super().call_soon_threadsafe(*arguments, **keywords)

    async def main():
        while own_gpu.stats().textures:
            frame = own_gpu.frame()
            ticket = frame.read_timings()
            asyncio.get_running_loop().call_later(0.01, frame.submit)
            await ticket

    doomed = [make_target(own_gpu)]
    with asyncio.Runner(loop_factory=Collecting) as runner:
        runner.run(asyncio.wait_for(main(), 60))
    with breaks("wait.endless"), own_gpu.frame() as frame:  # so the thread that freed it has gone
        frame.read_timings().read()


def test_objects_keep_their_device_and_then_free_it():
    buffer = storage(pawl.Device(), words(2))
    device, handle = weakref.ref(buffer.device), buffer.device.id
    assert contents(buffer).tolist() == [0, 1]
    ticket_for(buffer).then(len)
    del buffer
    gc.collect()
    assert device() is None
    assert pawl.raw.pawl_device_poll(handle) == pawl.Status.ERROR_STATE


def test_temporaries_last_as_long_as_they_are_needed(gpu):
    color = gpu.create_framebuffer(width=2, height=2, colors=[pawl.Format.RGBA8_UNORM]).color(0)
    with gpu.frame() as frame, frame.render(colors=[color]) as render:
        render.bind_pipeline(render_pipeline(gpu))
        render.bind_buffer("Paint", gpu.create_buffer(data=np.ones(4, np.float32), usage=pawl.BufferUsage.UNIFORM))
        gc.collect()
        render.draw(3)
    assert (contents(color) == 255).all()


def test_a_dropped_frame_is_discarded(gpu):
    buffer = storage(gpu, words(1))
    gpu.frame().copy().fill_buffer(buffer, 0, 4, 7)
    assert gpu.stats().frames_open == 0 and contents(buffer) == 0


def test_threads_share_a_device(gpu):
    def work(count):
        buffer = storage(gpu, words(count))
        return np.array_equal(contents(buffer), asyncio.run(ticket_for(buffer).read_async()))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(1, 101)))


def test_a_command_that_may_wait_for_a_compile_lets_other_threads_run(gpu):
    texture, gate, ran = make_target(gpu), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval, deadline = sys.getswitchinterval(), time.monotonic() + 30
    with gpu.frame() as frame, frame.copy() as copy:
        sys.setswitchinterval(1000)  # so only the command can hand over the GIL
        other.start()
        gate.set()
        while not ran and time.monotonic() < deadline:
            copy.generate_mipmaps(texture)
        handed_over = bool(ran)
        sys.setswitchinterval(interval)
    other.join()
    assert handed_over


def test_threads_fill_the_parts_of_a_pass(gpu):
    pipeline, target = render_pipeline(gpu), make_target(gpu)

    def fill(row, part):
        with part:
            part.bind_pipeline(pipeline)
            part.set_scissor((0, row, 4, 4))
            part.set_uniforms("Paint", tint=(row / 255, 0, 0, 1))
            part.draw(3)

    with ThreadPoolExecutor(4) as pool, gpu.frame() as frame, frame.render(colors=[target]) as render:
        list(pool.map(fill, range(4), render.split(4)))
    assert contents(target)[:, 0, 0].tolist() == [0, 1, 2, 3]


def test_a_pass_moves_to_another_thread_only_when_detached(gpu):
    with ThreadPoolExecutor(1) as pool:
        with gpu.frame() as frame:
            copy = frame.copy()
            copy.detach()
            pool.submit(copy.end).result()
        with breaks("frame.thread"), gpu.frame() as frame, frame.copy() as copy:
            pool.submit(copy.end).result()


def test_a_device_may_close_under_other_threads(own_gpu):
    started = threading.Barrier(4)
    staging = pawl.BufferDesc(size=1 << 20, usage=pawl.BufferUsage.MAP_READ)

    def repeat(step):
        step()
        started.wait(60)
        with suppress(pawl.StateError, pawl.LostError):
            while True:
                step()

    steps = [
        lambda: contents(storage(own_gpu, words(4096))),
        lambda: own_gpu.create_buffer(staging).map().sum(),
        lambda: shader(own_gpu, pawl.GlslStage.COMPUTE, "void main() {}").describe(),
    ]
    with ThreadPoolExecutor(3) as pool:
        running = [pool.submit(repeat, step) for step in steps]
        started.wait(60)
        own_gpu.close()
        assert [future.exception(60) for future in running] == [None] * 3


LEFT_OPEN = """
    import os, sys, threading, warnings, pawl
    gpu = pawl.Device()
    gpu.on_lost(lambda reason, message: print(reason.name))
    buffer, view = gpu.create_buffer(size=4), gpu.create_buffer(size=4, usage=pawl.BufferUsage.MAP_READ).map()
    with gpu.frame() as frame:
        frame.read_buffer(buffer).then(len)
    open_pass = gpu.frame().copy()
"""


def test_exit_with_everything_open():
    program = """
    def work():
        while True:
            with gpu.frame() as frame:
                ticket = frame.read_buffer(buffer)
            ticket.read()
            busy.set()
    busy = threading.Event()
    threading.Thread(target=work, daemon=True).start()
    busy.wait()
    """
    assert output_of(LEFT_OPEN + program) == "DESTROYED\n"


def test_a_forked_child_leaves_the_device_to_its_parent():
    program = """
    warnings.simplefilter("ignore", DeprecationWarning)
    if not os.fork():
        del buffer, open_pass
        sys.exit(7)
    print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    # The validation layer's own exit handler hangs in a forked child.
    assert output_of(LEFT_OPEN + program, VK_INSTANCE_LAYERS="") == "7\nDESTROYED\n"
