#version 450
// One step of bloom: a small blur, into a target of half or twice the size.
layout(binding = 0) uniform sampler2D source;
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

void main() {
    vec2 uv = clip * vec2(0.5, -0.5) + 0.5, texel = 1.0 / vec2(textureSize(source, 0));
    vec3 sum = vec3(0);
    for (int i = 0; i < 4; i++) sum += textureLod(source, uv + (vec2(i & 1, i >> 1) * 2 - 1) * texel, 0).rgb;
    result = vec4(sum / 4, 0.5); // on the way up, the alpha mixes it evenly with the sharper level
}
