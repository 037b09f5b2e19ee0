#version 460
// Each vertex is a point in a row of 64, whose colour tells its draw's parameters. Its column is what HLSL and Slang
// call the vertex and the instance, after a first that the attribute gives.
layout(location = 0) in uint first_column;
layout(location = 0) out vec4 color;

void main() {
    const int column = int(first_column) + (gl_VertexIndex - gl_BaseVertex) + 2 * (gl_InstanceIndex - gl_BaseInstance);
    gl_Position = vec4((column + 0.5) / 32 - 1, 0, 0, 1);
    color = vec4(gl_BaseVertex & 255, gl_BaseInstance & 255, gl_DrawID & 255, 255) / 255;
}
