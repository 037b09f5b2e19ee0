import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager

import numpy as np
import pytest

import pawl

COVER = "void main() { gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & 2) - 1, 0, 1); }"
TINT = "layout(binding = 0) uniform Paint { vec4 tint; }; layout(location = 0) out vec4 c; void main() { c = tint; }"


def shader(gpu, stage, source):
    return gpu.create_glsl_shader(source=f"#version 450\n{source}", stage=stage)


def compute_pipeline(gpu, source):
    return gpu.create_pipeline(compute=shader(gpu, pawl.GlslStage.COMPUTE, source))


def render_pipeline(gpu, fragment=TINT, vertex=COVER, format=pawl.Format.RGBA8_UNORM):
    """By default, three vertices cover the target with `Paint.tint`."""
    return gpu.create_pipeline(
        vertex=shader(gpu, pawl.GlslStage.VERTEX, vertex),
        fragment=shader(gpu, pawl.GlslStage.FRAGMENT, fragment),
        colors=[format],
    )


def make_target(gpu, width=4, height=4):
    return gpu.create_texture(width=width, height=height, usage=pawl.TextureUsage.TARGET)


def words(count):
    return np.arange(count, dtype=np.uint32)


def storage(gpu, data):
    return gpu.create_buffer(data=data, usage=pawl.BufferUsage.STORAGE)


def ticket_for(resource, dtype=np.uint32):
    with resource.device.frame() as frame:
        if isinstance(resource, pawl.Texture):
            return frame.read_texture(resource)
        return frame.read_buffer(resource, dtype=dtype)


def contents(resource, dtype=np.uint32):
    return ticket_for(resource, dtype).read()


@contextmanager
def breaks(rule):
    with pytest.raises(pawl.Error) as caught:
        yield
    assert caught.value.rule == rule


def run_python(*arguments, folder=None, **environment):
    command = [sys.executable, "-W", "error", *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, timeout=120, cwd=folder, env=os.environ | environment
    )


def output_of(program, **environment):
    """Of a program that must end well and quietly."""
    done = run_python("-c", textwrap.dedent(program), **environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
