"""Blocks packed by name, as a shader reads them."""

import numpy as np
import pytest

import pawl
from support import compute_pipeline, contents, make_target, render_pipeline, storage

MEMBERS = """
    float a; vec3 b; int c; uvec2 d; bool e; mat3 m; layout(row_major) mat2x3 r; mat4 n; float list[3];
    Light lights[2]; vec2 grid[2][2]; mat2 last[2];
"""
VALUES = {
    "a": 1.5,
    "b": np.array([2, 3, 4.0]),
    "c": -5,
    "d": (6, 7),
    "e": True,
    "m": np.arange(9).reshape(3, 3),
    "r": [[10, 11], [12, 13], [14, 15]],
    "n": np.arange(16, dtype=np.float32).reshape(4, 4),
    "list": [16, 17],
    "lights": [{"power": 18}, {"place": (19, 20, 21), "cone": {"angles": [22, 23]}}],
    "grid": np.arange(8).reshape(2, 2, 2),
    "last": np.arange(8).reshape(2, 2, 2),
}
# GLSL's index is [column][row].
READS = {
    "a": 1.5, "b.z": 4, "c": -5, "d.y": 7, "e": 1, "m[2][1]": 5, "r[1][2]": 15, "r[0][1]": 12, "n[3][0]": 3,
    "list[1]": 17, "list[2]": 0, "lights[0].power": 18, "lights[1].power": 0, "lights[1].place.y": 20,
    "lights[1].cone.angles[1]": 23, "grid[1][0].y": 5, "last[1][0][1]": 6, "last[1][1][1]": 7,
}  # fmt: skip


def reader(gpu, layout):
    return compute_pipeline(
        gpu,
        f"""
        #extension GL_EXT_scalar_block_layout : require
        struct Cone {{ float angles[2]; }};
        struct Light {{ vec3 place; Cone cone; float power; }};
        layout({layout}) uniform Block {{ {MEMBERS} }} u;
        layout(binding = 1) buffer Out {{ float seen[]; }};
        void main() {{ {"".join(f"seen[{i}] = float(u.{read});" for i, read in enumerate(READS))} }}
        """,
    )


def seen_by(pipeline, give):
    out = storage(pipeline.device, np.ones(len(READS), np.float32))
    with pipeline.device.frame() as frame, frame.compute() as compute:
        compute.bind_pipeline(pipeline)
        give(compute)
        compute.bind_buffer("Out", out)
        compute.dispatch(1)
    return dict(zip(READS, contents(out, np.float32).tolist(), strict=True))


@pytest.mark.parametrize("layout", ["std140, set = 1, binding = 2", "std430, binding = 0", "scalar", "push_constant"])
def test_a_shader_reads_what_was_named(gpu, layout):
    pipeline = reader(gpu, layout.replace("scalar", "scalar, binding = 0"))
    only_c = dict.fromkeys(READS, 0) | {"c": 3}
    assert seen_by(pipeline, lambda compute: compute.set_uniforms("u", **VALUES)) == READS
    assert seen_by(pipeline, lambda compute: compute.set_uniforms("Block", c=3)) == only_c
    buffer = gpu.create_buffer(data=pipeline.pack_uniforms("u", **VALUES), usage=pawl.BufferUsage.UNIFORM)
    if layout != "push_constant":
        assert seen_by(pipeline, lambda compute: compute.bind_buffer("u", buffer)) == READS


def test_structs_may_be_numpy_records(gpu):
    pipeline, lights = reader(gpu, "binding = 0"), np.zeros(2, [("power", float), ("place", np.float32, 3)])
    lights[1] = 4, (1, 2, 3)
    dicts = [{}, {"place": (1, 2, 3), "power": 4}]
    assert pipeline.pack_uniforms("u", lights=lights) == pipeline.pack_uniforms("u", lights=dicts)


@pytest.mark.parametrize(
    ("members", "kind", "message"),
    [
        ({"z": 1}, ValueError, "`u` has no member `z`; it has a, b"),
        ({"b": (1, 2)}, ValueError, r"`u.b` has the shape \(3,\)"),
        ({"r": np.zeros((2, 3))}, ValueError, r"`u.r` has the shape \(3, 2\)"),
        ({"list": [1, 2, 3, 4]}, ValueError, "`u.list`"),
        ({"lights": [{}] * 3}, ValueError, "has 2 elements"),
        ({"lights": [{"cone": 1}]}, TypeError, r"`u.lights\[\].cone` takes a dict"),
        ({"lights": {"power": 1}}, TypeError, "`u.lights` takes a list, not dict"),
        ({"c": 1.5}, TypeError, "`u.c` takes int32"),
        ({"a": "1"}, TypeError, "`u.a` takes float32"),
        ({"c": 1 << 31}, OverflowError, "`u.c`"),
        ({"d": (-1, 0)}, OverflowError, "`u.d`"),
    ],
)
def test_a_wrong_member_is_named(gpu, members, kind, message):
    with gpu.frame() as frame, frame.compute() as compute:
        compute.bind_pipeline(reader(gpu, "binding = 0"))
        with pytest.raises(kind, match=message):
            compute.set_uniforms(0, **members)


def test_a_wrong_slot_is_named(gpu):
    with gpu.frame() as frame, frame.compute() as compute:
        with pytest.raises(ValueError, match="call bind_pipeline first"):
            compute.set_uniforms("u", a=1)
        compute.bind_pipeline(reader(gpu, "binding = 0"))
        with pytest.raises(ValueError, match="no slot `v`; it has u, Out"):
            compute.set_uniforms("v", a=1)
        with pytest.raises(ValueError, match="no uniform block"):
            compute.set_uniforms("Out", seen=[1])


def test_stages_may_each_declare_part_of_a_block(gpu):
    vertex = """layout(push_constant) uniform Push { float size; };
        void main() { gl_Position = vec4(size * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1); }"""
    fragment = """layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; };
        layout(location = 0) out vec4 color; void main() { color = tint; }"""
    target = make_target(gpu)
    with gpu.frame() as frame, frame.render(colors=[target]) as render:
        render.bind_pipeline(render_pipeline(gpu, fragment, vertex))
        render.set_uniforms(pawl.SLOT_PUSH, size=4, tint=(1, 0, 1, 0))
        render.draw(3)
    assert (contents(target) == (255, 0, 255, 0)).all()
