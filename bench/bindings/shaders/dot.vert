#version 450
// A triangle that covers only the pixel at `place.xy`, in a target whose size is `place.zw`.
layout(binding = 0) uniform Dot {
    vec4 place;
    vec4 color;
    vec4 unused[2];
};
layout(location = 0) flat out vec4 tint;

void main() {
    vec2 pixel = place.xy + 1.5 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4((pixel / place.zw * 2 - 1) * vec2(1, -1), 0, 1);
    tint = color;
}
