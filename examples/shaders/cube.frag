#version 450
layout(location = 0) in vec3 local;
layout(location = 1) in vec3 world;
layout(location = 0) out vec4 color;

void main() {
    vec3 normal = normalize(cross(dFdy(world), dFdx(world)));
    vec3 to_lamp = vec3(0.5, 3.5, 6) - world;
    float light = 0.14 + 36 * max(dot(normal, normalize(to_lamp)), 0) / dot(to_lamp, to_lamp);

    // The middle coordinate by size tells how near an edge is.
    vec3 a = abs(local);
    float edge = smoothstep(0.95, 0.96, max(min(a.x, a.y), min(max(a.x, a.y), a.z)));
    vec3 paint = local * 0.4 + 0.6;
    color = vec4(mix(paint * paint, vec3(0.9), edge) * light, 1);
#ifdef ENCODE // for a UNORM target that is shown as sRGB
    vec3 curve = 1.055 * pow(color.rgb, vec3(1 / 2.4)) - 0.055;
    color.rgb = mix(curve, 12.92 * color.rgb, lessThan(color.rgb, vec3(0.0031308)));
#endif
}
