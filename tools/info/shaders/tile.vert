#version 450
layout(location = 0) in vec3 corner; // x and y from 0 to 1, and an alpha
layout(binding = 0) uniform Tile {
    vec4 rectangle; // a corner and a size, in clip space
    vec4 tint;      // red, green, the depth, and how much redder the far side is
};
layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 color;

void main() {
    uv = corner.xy;
    color = vec3(tint.x + tint.w * corner.x, tint.y, corner.z);
    gl_Position = vec4(rectangle.xy + rectangle.zw * corner.xy, tint.z, 1);
}
