#version 450
// Puts into its colour everything that a merged draw has to get right.
layout(location = 0) in vec2 position;
layout(location = 1) in vec4 shade;
layout(location = 2) in uint tag; // per instance

layout(binding = 0) uniform Object {
    mat4 transform;
    layout(row_major) mat3 mixer;
    float weights[4];
    uvec4 picks;
};
layout(binding = 1) uniform Everyone { vec4 tint; };
layout(binding = 7) readonly buffer Shifts { vec2 shifts[]; };
layout(push_constant) uniform Push { uint salt; };

layout(location = 0) flat out vec4 color;
layout(location = 1) out vec2 uv;

void main() {
    uint hash = ((uint(gl_VertexIndex) * 31u + uint(gl_InstanceIndex)) * 31u + tag + salt) * 2654435761u;
    gl_Position = transform * vec4(position, 0, 1);
    color = vec4(fract(mixer * shade.rgb + unpackUnorm4x8(hash).gba), weights[picks[gl_VertexIndex & 3] & 3u]) * tint.a;
    uv = position + shade.a + shifts[gl_VertexIndex % shifts.length()];
}
