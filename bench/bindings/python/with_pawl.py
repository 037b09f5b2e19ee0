"""The work of ../main.c through pawl's Python package: with_pawl.py SHADER_FOLDER"""

import numpy as np

import pawl
import workloads as work
from workloads import now


def make_shader(gpu: pawl.Device, name: str) -> pawl.Shader:
    return gpu.create_glsl_shader(path=name, source=work.shader_source(name))


def submit(frame: pawl.Frame, start: float) -> float:
    """The seconds from `start` to the end of the submit. The wait for the GPU is not among them."""
    fence = frame.submit()
    seconds = now() - start
    fence.wait()
    return seconds


def time_draws(gpu: pawl.Device, name: str, by_name: bool) -> None:
    target = gpu.create_texture(width=work.WIDTH, height=work.HEIGHT, usage=pawl.TextureUsage.TARGET)
    pipeline = gpu.create_pipeline(
        vertex=make_shader(gpu, "dot.vert"), fragment=make_shader(gpu, "dot.frag"), colors=[target.format]
    )
    blocks = list(work.make_dots())
    members = [(tuple(block[:4].tolist()), tuple(block[4:8].tolist())) for block in blocks]

    def draw() -> float:
        start = now()
        frame = gpu.frame()
        with frame.render(colors=[target]) as render:
            render.bind_pipeline(pipeline)
            if by_name:
                for place, color in members:
                    render.set_uniforms("Dot", place=place, color=color)
                    render.draw(3)
            else:
                for block in blocks:
                    render.set_uniforms(0, block)
                    render.draw(3)
        return submit(frame, start)

    work.report(name, draw, work.DRAWS)
    with gpu.frame() as frame:
        pixels = frame.read_texture(target)
    work.check_pixels(pixels.read().data)


def make_buffer(gpu: pawl.Device, count: int) -> pawl.Buffer:
    return gpu.create_buffer(size=4 * count, usage=pawl.BufferUsage.STORAGE)


def time_writes(gpu: pawl.Device) -> None:
    count = work.WRITES * work.WRITE_WORDS
    buffer, writes = make_buffer(gpu, count), work.make_writes()

    def write() -> float:
        start = now()
        frame = gpu.frame()
        with frame.copy() as copy:
            for offset, data in writes:
                copy.write_buffer(buffer, offset, data)
        return submit(frame, start)

    work.report("write", write, work.WRITES)
    with gpu.frame() as frame:
        results = frame.read_buffer(buffer)
    work.check_words(results.read().data, count, 0)


def time_round_trip(gpu: pawl.Device, name: str, count: int) -> None:
    pipeline = gpu.create_pipeline(compute=make_shader(gpu, "increment.comp"))
    buffer, words, results = make_buffer(gpu, count), work.make_words(count), np.zeros(count, np.uint32)

    def round_trip() -> float:
        start = now()
        with gpu.frame() as frame:
            with frame.copy() as copy:
                copy.write_buffer(buffer, 0, words)
            with frame.compute() as compute:
                compute.bind_pipeline(pipeline)
                compute.bind_buffer(0, buffer)
                compute.dispatch(count // work.GROUP_SIZE)
            ticket = frame.read_buffer(buffer)
        ticket.read(results)
        return now() - start

    work.report(name, round_trip, 1)
    work.check_words(results.data, count, 1)


def main() -> None:
    with pawl.Device(backend=pawl.Backend.VULKAN) as gpu:
        time_draws(gpu, "draw", by_name=False)
        time_writes(gpu)
        for name, count in work.ROUND_TRIPS.items():
            time_round_trip(gpu, name, count)
        time_draws(gpu, "draw_by_name", by_name=True)


if __name__ == "__main__":
    main()
