#version 450
#include "demo.glsl"
layout(binding = 1) readonly buffer Columns { Column columns[]; };
layout(binding = 2) uniform Object { uint index; float tone, metal, glow; };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 world;        // and the height above the shadow
layout(location = 1) out vec4 facing;       // and the depth below the top
layout(location = 2) out vec4 haze;         // its light, and how much of it there is
layout(location = 3) out vec4 surface;      // texture coordinates, metal and glow
layout(location = 4) flat out vec4 paint;   // and how much sky it sees

vec3 ramp(float y) {
    vec3 color = mix(vec3(0.01, 0.05, 0.16), vec3(0.01, 0.3, 0.38), smoothstep(-3, -0.5, y));
    color = mix(color, vec3(0.2, 0.6, 0.55), smoothstep(-0.5, 1.2, y));
    return mix(color, vec3(0.95, 0.78, 0.6), smoothstep(0.8, 2.6, y));
}

void main() {
    Column column = columns[index];
    vec3 local = vec3(position.x, max(position.y, -column.drop), position.z), at = column.top + local, ray = at - eye;
    world = vec4(at, at.y - column.shadow);
    facing = vec4(normal, -local.y);
    haze = vec4(sky(normalize(ray)), smoothstep(30, 130, length(ray)));
    vec2 shift = (1 - metal - glow) * tone * vec2(3, 7); // stone is cut from anywhere, and rings are centred
    surface = vec4(local.xz * 0.5 + local.y * vec2(0.1, 0.4) + 0.5 + shift, metal, glow);
    vec3 color = mix(ramp(column.top.y + tone - 0.5), vec3(1.6, 0.66, 0.22), metal);
    paint = vec4(color, clamp(0.8 - 0.4 * column.crowding, 0.25, 1.1));
    gl_Position = camera * vec4(at, 1);
}
