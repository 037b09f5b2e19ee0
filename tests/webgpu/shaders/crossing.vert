#version 450
// Inputs and outputs of kinds that WebGPU lacks, and with no word of the interpolation that the next stage wants.
layout(location = 0) in mat2 matrix;
layout(location = 0) out Parts { vec2 column; float list[2]; } parts;
layout(location = 3, component = 0) out float low;
layout(location = 3, component = 2) out vec2 high;
layout(location = 4) out float corner;
layout(location = 5) out vec4 unread;

void main() {
    parts.column = matrix[1];
    parts.list = float[](matrix[0].x, matrix[0].y);
    low = 5;
    high = vec2(6, 7);
    corner = float(gl_VertexIndex + 8);
    unread = vec4(1);
    gl_PointSize = 1;
    gl_Position = vec4((gl_VertexIndex & 1) * 4 - 1, (gl_VertexIndex & 2) * 2 - 1, 0.5, 1);
}
