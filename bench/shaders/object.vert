#version 450
layout(set = 1, binding = 0, std140) uniform Object { mat4 transform; vec4 object_color; };
layout(location = 0) in vec3 vertex; // x, y and a tint
layout(location = 0) flat out vec4 color;
layout(location = 1) flat out float tint;

void main()
{
    gl_Position = transform * vec4(vertex.xy, 0, 1);
    color = object_color;
    tint = vertex.z;
}
