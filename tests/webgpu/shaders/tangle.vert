#version 450
// Covers the viewport with the sum of three blocks, of which the first is read in every way that a block can be.
struct Part { float weight; vec3 color; };
layout(binding = 0) uniform Tangle { int chosen; Part parts[3]; mat3 turn; bool lit; float tail; } tangle;
layout(binding = 1) uniform Steady { vec4 color; } steady;
layout(push_constant) uniform Push { float alphas[2]; } push;
layout(location = 0) out vec4 color;

vec3 weigh(Part part) { return part.weight * part.color; }

void main() {
    Part parts[3] = tangle.parts;
    color = steady.color;
    if (tangle.lit) color.rgb += weigh(tangle.parts[tangle.chosen]) + weigh(parts[2]);
    color.b += tangle.turn[tangle.chosen][tangle.chosen] * tangle.tail;
    color.a += push.alphas[tangle.chosen];
    gl_Position = vec4((gl_VertexIndex & 2) * 2 - 1, (gl_VertexIndex & 1) * 4 - 1, 0.5, 1.0);
}
