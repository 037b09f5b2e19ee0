#version 450
// Adds the bloom, and brings light into the range of a screen. Dim colours stay, and the brightest fade to white.
layout(binding = 0) uniform sampler2D sharp;
layout(binding = 1) uniform sampler2D bloom;
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

void main() {
    vec2 uv = clip * vec2(0.5, -0.5) + 0.5;
    vec3 light = mix(textureLod(sharp, uv, 0).rgb, textureLod(bloom, uv, 0).rgb, 0.08);
    vec3 excess = max(light - 0.6, 0);
    result = vec4(light - excess + 0.4 * excess / (excess + 0.4), 1);
}
