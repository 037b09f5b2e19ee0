#version 450
#include "demo.glsl"
layout(binding = 3) uniform sampler2D pattern;
layout(location = 0) in vec4 world;
layout(location = 1) in vec4 facing;
layout(location = 2) in vec4 haze;
layout(location = 3) in vec4 surface;
layout(location = 4) flat in vec4 paint;
layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(facing.xyz), ray = normalize(world.xyz - eye), bounce = reflect(ray, normal);
    float grain = texture(pattern, surface.xy).r, metal = surface.z;
    float depth = max(facing.w, 0), open = paint.a / (1 + 1.6 * depth), sunlit = smoothstep(-0.5, 0.4, world.w);
    vec3 albedo = paint.rgb * grain;

    vec3 ambient = mix(vec3(0.09, 0.12, 0.24), vec3(0.16, 0.27, 0.44), normal.y) * open;
    ambient += vec3(0.3, 0.16, 0.12) * max(normal.x, 0) * open;
    vec3 light = albedo * (ambient + 4 * SUNLIGHT * sunlit * max(dot(normal, SUN), 0));

    float grazing = 1 - clamp(-dot(ray, normal), 0, 1);
    vec3 mirror = mix(vec3(0.02 + 0.35 * pow(grazing, 5)) * grain, albedo * 0.6, metal);
    float glint = pow(max(dot(bounce, SUN), 0), 24);
    light += mirror * (sky(bounce) * open * 0.6 + 3 * SUNLIGHT * sunlit * glint);
    light = mix(light, vec3(2.2, 0.5, 0.07) * grain / (1 + 6 * depth), surface.w);
    color = expose(mix(light, haze.rgb, clamp(haze.a, 0, 1)));
}
