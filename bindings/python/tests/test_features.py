"""Each part of the API, once, by its natural path."""

import gc
import json
import os

import numpy as np
import pytest

import pawl
from support import TINT, compute_pipeline, contents, make_target, render_pipeline, shader, storage, words

RGBA8 = pawl.Format.RGBA8_UNORM
DOUBLE = "layout(binding = 0) buffer Numbers { uint n[]; }; void main() { n[gl_WorkGroupID.x] *= 2; }"


def paint(render, pipeline, tint):
    render.bind_pipeline(pipeline)
    render.set_uniforms("Paint", tint=tint)
    render.draw(3)


def test_adapters_features_and_limits(gpu):
    assert gpu.adapter().name in [adapter.name for adapter in pawl.list_adapters(pawl.Backend.VULKAN)]
    assert pawl.Features.TIMINGS in gpu.features()
    limit = pawl.Limit.MAX_TEXTURE_2D
    with pytest.raises(pawl.UnsupportedError, match="max_texture_2d"):
        pawl.Device(limits=[pawl.LimitRequest(limit, gpu.limit(limit) + 1)])


def test_spirv_defines_includes_and_constants(gpu, tmp_path):
    (tmp_path / "out.glsl").write_text("layout(binding = 0) buffer Out { uint n; };")
    source = '#version 450\n#include "out.glsl"\nlayout(constant_id = 3) const uint K = 1; void main() { n = K + A; }'
    spirv = pawl.compile_glsl(source=source, stage=pawl.GlslStage.COMPUTE, defines=["A=40"], includes=[tmp_path])
    out = storage(gpu, words(1))
    with gpu.frame() as frame, frame.compute() as compute:
        compute.bind_pipeline(gpu.create_pipeline(compute=gpu.create_shader(spirv=spirv), constants=[(3, 2)]))
        compute.bind_buffer(0, out)
        compute.dispatch(1)
    assert contents(out) == 42


def test_reflection(gpu):
    with shader(gpu, pawl.GlslStage.FRAGMENT, TINT) as fragment:
        info = fragment.describe()
    (slot,), (output,) = info.slots, info.outputs
    assert (info.stage, output.components) == (pawl.Stage.FRAGMENT, 4)
    assert (slot.name, slot.kind, slot.size) == ("Paint", pawl.BindingKind.UNIFORMS, 16)
    assert [(member.name, member.type.count) for member in slot.block.members] == [("tint", 4)]


def test_bundles(gpu):
    target, numbers = make_target(gpu), storage(gpu, words(3))
    with gpu.bundle(layout=pawl.PassLayout(colors=[RGBA8])) as recording:
        paint(recording, render_pipeline(gpu), (0, 1, 0, 1))
        scenery = recording.finish()
    with gpu.bundle(compute=True) as recording:
        recording.bind_pipeline(compute_pipeline(gpu, DOUBLE))
        recording.bind_buffer("Numbers", numbers)
        recording.dispatch(3)
        double = recording.finish()
    with gpu.frame() as frame:
        with frame.render(colors=[target]) as render:
            render.draw_bundle(scenery)
        with frame.compute() as compute:
            compute.dispatch_bundle(double)
            compute.dispatch_bundle(double)
    assert (contents(target) == (0, 255, 0, 255)).all() and contents(numbers).tolist() == [0, 4, 8]


def test_a_surface_follows_its_window(gpu):
    sizes = [(8, 4)]
    surface = gpu.create_surface(window=pawl.Window(measure=lambda: sizes[0]))
    gc.collect()
    for sizes[0] in (8, 4), (2, 6):
        with gpu.frame() as frame:
            screen = surface.acquire(frame, 60)
            frame.render(colors=[pawl.ColorTarget(screen, clear=(0, 1, 0, 1))]).end()
            ticket = frame.read_texture(screen)
        assert np.array_equal(ticket.read(), np.broadcast_to((0, 255, 0, 255), (*sizes[0][::-1], 4)))
    with gpu.frame() as frame:
        sizes[0] = 0, 0
        assert surface.acquire(frame, 0.01) is None
        sizes.clear()
        with pytest.raises(IndexError):
            surface.acquire(frame)


def test_a_surface_raises_what_measuring_raised_at_its_creation(gpu):
    with pytest.raises(ZeroDivisionError):
        gpu.create_surface(window=pawl.Window(measure=lambda: 1 / 0))


def test_framebuffers(gpu):
    color = pawl.FramebufferColorDesc(format=RGBA8, clear=(1, 0, 0, 1))
    depth = pawl.FramebufferDepthDesc(format=pawl.Format.D32_FLOAT, clear=1)
    with gpu.create_framebuffer(width=2, height=2, samples=4, colors=[None, color], depth=depth) as framebuffer:
        framebuffer.resize(5, 3)
        with gpu.frame() as frame, frame.render(framebuffer.render_desc(), label="scene") as render:
            assert render.describe().layout == framebuffer.layout()
        assert np.array_equal(contents(framebuffer.color(1)), np.broadcast_to((255, 0, 0, 255), (3, 5, 4)))


def test_graphs(gpu):
    pipeline, other, graph = render_pipeline(gpu), make_target(gpu), gpu.create_graph()
    scene, screen = graph.texture(width=4, height=4), graph.import_texture(make_target(gpu))
    graph.render(label="scene", colors=[scene], record=lambda node: paint(node.pass_, pipeline, node.parameters))
    graph.copy(reads=[scene], writes=[screen], record=lambda node: node.pass_.copy_texture(*node.writes, *node.reads))
    graph.compile()
    gc.collect()
    assert "scene" in graph.dot() and graph.node(0).label == "scene"

    with gpu.frame() as frame:
        graph.encode(frame, (1, 1, 1, 1))
        times = graph.encode(frame, (0, 0, 1, 1), {screen: other})
        timings = frame.read_timings()
    pawl.graph_gpu_times(times, timings.read())
    assert (contents(other) == (0, 0, 255, 255)).all()
    assert times["cpu_ns"].all() and times["gpu_ns"].any()

    with pytest.raises(ValueError, match="Paint.tint"), gpu.frame() as frame:
        graph.encode(frame, (1, 1), {screen: other})
    assert (contents(other) == (0, 0, 255, 255)).all()


def test_a_ring_serves_its_queue_first(gpu):
    ring, served = gpu.create_ring(size=4, slots=1), []
    held = ring.try_acquire()
    ring.enqueue(served.append)
    held.cancel()
    assert ring.try_acquire() is None
    gpu.poll()
    served.pop().cancel()
    assert ring.available() == 1


def test_primitives(gpu):
    keys = np.random.default_rng(1).normal(size=1000).astype(np.float32)
    buffer = storage(gpu, keys)
    sort = gpu.create_primitive(kind=pawl.PrimitiveKind.SORT, type=pawl.ItemType.FLOAT, capacity=1000)
    with gpu.frame() as frame, frame.compute() as compute:
        compute.run_primitive(sort, count=1000, input=buffer)
    assert np.array_equal(contents(buffer, np.float32), np.sort(keys))


def test_picking(gpu):
    ids, picker = gpu.create_texture(pawl.pick_texture_desc(8, 8)), gpu.create_picker()
    pipeline = render_pipeline(
        gpu, "layout(location = 0) out ivec2 id; void main() { id = ivec2(5, 6); }", format=ids.format
    )
    ring = gpu.create_ring(size=picker.size())
    hit, miss, area = ring.acquire(), ring.acquire(), ring.acquire()
    with gpu.frame() as frame:
        with frame.render(colors=[pawl.pick_target(ids)]) as render:
            render.bind_pipeline(pipeline)
            render.set_scissor((0, 0, 4, 4))
            render.draw(3)
        hit.pick_point(frame, ids, 1, 1)
        miss.pick_point(frame, ids, 6, 6)
        area.pick_rect(frame, picker, ids, (0, 0, 8, 8))
    assert (pawl.pick_decode(hit.read()), pawl.pick_decode(miss.read())) == ((5, 6), None)
    assert pawl.pick_decode_rect(area.read()).picks == [pawl.Pick(object=5, batch=6)]


def test_timings_occlusion_and_traces(gpu):
    pipeline, trace = render_pipeline(gpu), gpu.create_trace()
    with trace.frame("first") as frame:
        timings, queries = frame.read_group_timings(), frame.read_occlusion()
        with frame.group("scene"), frame.render(label="opaque", colors=[make_target(gpu)]) as render:
            with render.occlusion():
                pass
            with render.occlusion() as index:
                paint(render, pipeline, (1, 1, 1, 1))
    assert timings.read()["label"].tolist() == [b"opaque", b"scene"]
    assert (index, queries.read().tolist()) == (1, [0, 1])
    assert {"first", "opaque"} <= {event["name"] for event in json.loads(trace.json())["traceEvents"]}


def test_views_blits_samplers_and_tables(gpu):
    texture = gpu.create_texture(width=2, height=2, levels=2)
    with gpu.frame() as frame, frame.copy() as copy:
        copy.blit(to=texture.whole(1), from_=gpu.create_texture(width=1, height=1, data=bytes([1, 2, 3, 4])))
    table, target = gpu.create_table(count=4), make_target(gpu)
    table.set_texture(3, texture.view(level=1), gpu.create_sampler())
    fragment = """#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform sampler2D images[]; layout(location = 0) out vec4 color;
        void main() { color = texture(images[nonuniformEXT(3 + int(gl_FragCoord.z))], vec2(0.5)); }"""
    with gpu.frame() as frame, frame.render(colors=[target]) as render:
        render.bind_pipeline(render_pipeline(gpu, fragment))
        render.bind_table("images", table)
        render.draw(3)
    assert (contents(target) == (1, 2, 3, 4)).all()


def test_exports_and_timelines(gpu):
    desc, timeline = pawl.BufferDesc(size=16, usage=pawl.BufferUsage.STORAGE), gpu.create_timeline()
    exported, external = gpu.export_buffer(desc)
    imported = gpu.import_buffer(external, desc)
    os.close(external.fd)
    with gpu.frame() as frame:
        with frame.copy() as copy:
            copy.write_buffer(exported, 0, words(4))
        frame.signal(timeline, 1 << 40)
    assert timeline.wait(1) == 1 << 40
    assert np.array_equal(contents(imported), words(4))


def test_settings_take_tuples(gpu):
    constant = pawl.BlendEquation(source=pawl.Factor.CONSTANT, target=pawl.Factor.ZERO)
    pipeline = render_pipeline(
        gpu, format=pawl.ColorState(pawl.Format.RGBA8_UNORM, pawl.Blend.CUSTOM, constant, constant)
    )
    target = make_target(gpu)
    with gpu.frame() as frame, frame.render(colors=[target]) as render:
        render.bind_pipeline(pipeline)
        render.set_uniforms("Paint", tint=(1, 1, 1, 1))
        render.set_viewport((1, 0, 2.0, 4))
        render.set_scissor(pawl.Rect(x=0, y=1, width=4, height=np.int32(1)))
        render.set_blend_constant((0.2, 0.4, 0.6, 1))
        render.draw(3)
    expected = np.zeros((4, 4, 4), np.uint8)
    expected[1, 1:3] = 51, 102, 153, 255
    assert np.array_equal(contents(target), expected)
