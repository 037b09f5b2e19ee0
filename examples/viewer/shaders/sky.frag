#version 450
// The environment, out of focus behind the model.
layout(binding = 7) uniform Rays { vec3 ahead, right, up; };
layout(binding = 5) uniform samplerCube environment;
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

void main() { result = vec4(textureLod(environment, ahead + right * clip.x + up * clip.y, 1).rgb, 1); }
