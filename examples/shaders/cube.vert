#version 450
layout(binding = 0) uniform Scene { mat4 camera, model; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 local;
layout(location = 1) out vec3 world;

void main() {
    local = position;
    world = (model * vec4(position, 1)).xyz;
    gl_Position = camera * vec4(world, 1);
}
