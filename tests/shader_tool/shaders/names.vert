#version 450

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec2 unread;
layout(location = 2) in mat4 model;
layout(location = 6) in vec4 world_position;

layout(binding = 0) uniform Spirv {
    float register, register_, new, char, NULL, uint32_t, errno, _Bool, _pad36;
    vec4 after_padding;
    float UINT32_MAX, PAWL_WHOLE;
} heightMap;
layout(binding = 1) uniform sampler2D height_map;
layout(binding = 2) uniform sampler2D unusedRGBImage;

void main() {
    gl_Position = model * vec4(worldPosition, heightMap.register) + world_position + textureLod(height_map, vec2(0), 0);
}
