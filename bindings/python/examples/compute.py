"""Squares eight numbers."""

import numpy as np

import pawl

SQUARE = """
#version 450
layout(local_size_x = 8) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };

void main() { numbers[gl_GlobalInvocationID.x] *= numbers[gl_GlobalInvocationID.x]; }
"""

with pawl.Device() as gpu:
    numbers = gpu.create_buffer(data=np.arange(1, 9, dtype=np.uint32), usage=pawl.BufferUsage.STORAGE)
    shader = gpu.create_glsl_shader(source=SQUARE, stage=pawl.GlslStage.COMPUTE)
    square = gpu.create_pipeline(compute=shader)

    with gpu.frame() as frame:
        with frame.compute("square") as compute:
            compute.bind_pipeline(square)
            compute.bind_buffer("Numbers", numbers)
            compute.dispatch(1)
        result = frame.read_buffer(numbers, dtype=np.uint32)
    print(*result.read())
