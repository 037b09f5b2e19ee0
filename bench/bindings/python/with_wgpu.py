"""The work of ../main.c through wgpu-py, on Vulkan: with_wgpu.py SHADER_FOLDER"""

import numpy as np
import wgpu
from wgpu.backends.wgpu_native.extras import set_instance_extras

import workloads as work
from workloads import now

Usage = wgpu.BufferUsage


def make_stage(gpu: wgpu.GPUDevice, name: str) -> dict[str, object]:
    """wgpu-py takes the stage of GLSL from the label."""
    return {"module": gpu.create_shader_module(label=name, code=work.shader_source(name)), "entry_point": "main"}


def submit(gpu: wgpu.GPUDevice, encoder: wgpu.GPUCommandEncoder, start: float) -> float:
    """The seconds from `start` to the end of the submit. The wait for the GPU is not among them."""
    gpu.queue.submit([encoder.finish()])
    seconds = now() - start
    gpu.queue.on_submitted_work_done_sync()
    return seconds


def time_draws(gpu: wgpu.GPUDevice) -> None:
    """One write uploads every block, and a dynamic offset picks each. That is quicker than push constants."""
    size = (work.WIDTH, work.HEIGHT, 1)
    usage = wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
    target = gpu.create_texture(size=size, format="rgba8unorm", usage=usage)
    colors = [{"view": target.create_view(), "load_op": "clear", "store_op": "store"}]

    dots = work.make_dots()
    stride = max(dots[0].nbytes, gpu.limits["min-uniform-buffer-offset-alignment"])
    blocks = np.zeros((work.DRAWS, stride // dots.itemsize), np.float32)
    blocks[:, : dots.shape[1]] = dots
    offsets = [[offset] for offset in range(0, blocks.nbytes, stride)]
    uniforms = gpu.create_buffer(size=blocks.nbytes, usage=Usage.UNIFORM | Usage.COPY_DST)
    entry = {"binding": 0, "visibility": wgpu.ShaderStage.VERTEX, "buffer": {"has_dynamic_offset": True}}
    layout = gpu.create_bind_group_layout(entries=[entry])
    block = {"buffer": uniforms, "offset": 0, "size": dots[0].nbytes}
    group = gpu.create_bind_group(layout=layout, entries=[{"binding": 0, "resource": block}])
    pipeline = gpu.create_render_pipeline(
        layout=gpu.create_pipeline_layout(bind_group_layouts=[layout]),
        vertex=make_stage(gpu, "dot.vert"),
        fragment=make_stage(gpu, "dot.frag") | {"targets": [{"format": "rgba8unorm"}]},
    )

    def frame() -> float:
        start = now()
        gpu.queue.write_buffer(uniforms, 0, blocks)
        encoder = gpu.create_command_encoder()
        render = encoder.begin_render_pass(color_attachments=colors)
        render.set_pipeline(pipeline)
        for offset in offsets:
            render.set_bind_group(0, group, offset)
            render.draw(3)
        render.end()
        return submit(gpu, encoder, start)

    work.report("draw", frame, work.DRAWS)
    work.check_pixels(gpu.queue.read_texture({"texture": target}, {"bytes_per_row": 4 * work.WIDTH}, size))


def make_buffer(gpu: wgpu.GPUDevice, count: int) -> wgpu.GPUBuffer:
    return gpu.create_buffer(size=4 * count, usage=Usage.STORAGE | Usage.COPY_DST | Usage.COPY_SRC)


def time_writes(gpu: wgpu.GPUDevice) -> None:
    count = work.WRITES * work.WRITE_WORDS
    buffer, writes, queue = make_buffer(gpu, count), work.make_writes(), gpu.queue

    def frame() -> float:
        start = now()
        for offset, data in writes:
            queue.write_buffer(buffer, offset, data)
        return submit(gpu, gpu.create_command_encoder(), start)

    work.report("write", frame, work.WRITES)
    work.check_words(queue.read_buffer(buffer), count, 0)


def time_round_trip(gpu: wgpu.GPUDevice, name: str, count: int) -> None:
    """The result comes back through a buffer that is made once, which is quicker than `queue.read_buffer`."""
    pipeline = gpu.create_compute_pipeline(layout="auto", compute=make_stage(gpu, "increment.comp"))
    buffer, words, results = make_buffer(gpu, count), work.make_words(count), np.zeros(count, np.uint32)
    staging = gpu.create_buffer(size=buffer.size, usage=Usage.MAP_READ | Usage.COPY_DST)
    entries = [{"binding": 0, "resource": {"buffer": buffer}}]
    group = gpu.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)

    def frame() -> float:
        start = now()
        gpu.queue.write_buffer(buffer, 0, words)
        encoder = gpu.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(pipeline)
        compute.set_bind_group(0, group)
        compute.dispatch_workgroups(count // work.GROUP_SIZE)
        compute.end()
        encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size)
        gpu.queue.submit([encoder.finish()])
        staging.map_sync("READ_NOSYNC")  # plain READ would submit once more
        results[:] = np.frombuffer(staging.read_mapped(copy=False), np.uint32)
        staging.unmap()
        return now() - start

    work.report(name, frame, 1)
    work.check_words(results.data, count, 1)


def main() -> None:
    set_instance_extras(backends=["Vulkan"])
    gpu = wgpu.gpu.request_adapter_sync(power_preference="high-performance").request_device_sync()
    time_draws(gpu)
    time_writes(gpu)
    for name, count in work.ROUND_TRIPS.items():
        time_round_trip(gpu, name, count)


if __name__ == "__main__":
    main()
