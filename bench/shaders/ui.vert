#version 450
layout(set = 1, binding = 0, std140) uniform Projection { vec4 projection; };
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 corner_uv;
layout(location = 2) in vec4 corner_color;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out vec4 color;

void main()
{
    gl_Position = vec4(position * projection.xy + projection.zw, 0, 1);
    uv = corner_uv;
    color = corner_color;
}
