#version 450
layout(binding = 0) uniform sampler2D light;
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 color;

void main() {
    vec2 uv = clip * vec2(0.5, -0.5) + 0.5, texel = 1.0 / textureSize(light, 0);
    vec3 sum = 0.6 * textureLod(light, uv, 0).rgb + vec3(0.001, 0.0015, 0.005);
    for (int i = 0; i < 12; i++)
        sum += 0.07 * textureLod(light, uv + texel * vec2(cos(i * 2.4), sin(i * 2.4)) * (0.7 + 0.04 * i * i), 0).rgb;
    color = vec4(sum / (1 + sum) * 1.05, 1);
}
