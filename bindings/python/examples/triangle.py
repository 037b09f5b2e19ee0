"""Draws a triangle into triangle.ppm."""

from pathlib import Path

import numpy as np

import pawl

VERTEX = """
#version 450
layout(location = 0) in vec2 position;
layout(location = 1) in vec3 color;
layout(location = 0) out vec3 shade;

void main() {
    gl_Position = vec4(position, 0, 1);
    shade = color;
}
"""
FRAGMENT = """
#version 450
layout(location = 0) in vec3 shade;
layout(location = 0) out vec4 color;

void main() { color = vec4(shade, 1); }
"""
CORNERS = np.array([[0, 0.7, 1, 0, 0], [-0.8, -0.7, 0, 1, 0], [0.8, -0.7, 0, 0, 1]], np.float32)

with pawl.Device() as gpu:
    target = gpu.create_texture(format=pawl.Format.RGBA8_SRGB, width=512, height=512, usage=pawl.TextureUsage.TARGET)
    pipeline = gpu.create_pipeline(
        vertex=gpu.create_glsl_shader(source=VERTEX, stage=pawl.GlslStage.VERTEX),
        fragment=gpu.create_glsl_shader(source=FRAGMENT, stage=pawl.GlslStage.FRAGMENT),
        colors=[target.format],
    )

    with gpu.frame() as frame:
        with frame.render(colors=[pawl.ColorTarget(target, clear=(0, 0, 0, 1))]) as render:
            render.bind_pipeline(pipeline)
            render.set_vertices(0, CORNERS)
            render.draw(3)
        picture = frame.read_texture(target)
    pixels = picture.read()

Path("triangle.ppm").write_bytes(b"P6 512 512 255\n" + pixels[..., :3].tobytes())
