#version 450
// glTF's metallic-roughness material, under the sun and the sky.
#include "material.glsl"
#include "ggx.glsl"

layout(binding = 4) uniform sampler2DShadow shadow_map;
layout(binding = 5) uniform samplerCube environment;
layout(binding = 6) uniform sampler2D reflectance;
layout(location = 0) out vec4 result;

const vec3 SUNLIGHT = vec3(2.6, 2.35, 2);

// Bends a normal by the normal map. The tangents are the directions along the surface in which u and v grow.
vec3 bend(vec3 n) {
    vec2 uv = uv_of(NORMAL), uv_x = dFdx(uv), uv_y = dFdy(uv);
    vec3 along_x = dFdx(position), along_y = dFdy(position);
    float area = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
    vec3 t = (along_x * uv_y.y - along_y * uv_x.y) * sign(area), b = (along_y * uv_x.x - along_x * uv_y.x) * sign(area);
    t -= n * dot(n, t);
    b -= n * dot(n, b);
    vec3 texel = read(NORMAL).xyz * 2 - 1;
    if (min(dot(t, t), dot(b, b)) < 1e-30) return n;
    return normalize((normalize(t) * texel.x - normalize(b) * texel.y) * material.normal_scale + n * texel.z);
}

// How much of the sun reaches the point. It is lifted off the surface, which would otherwise shade itself.
float sunshine(vec3 n) {
    vec3 at = (shadow * vec4(position + n * 0.03, 1)).xyz;
    vec2 uv = at.xy * vec2(0.5, -0.5) + 0.5, texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float sum = 0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += textureLod(shadow_map, vec3(uv + vec2(x, y) * texel, at.z), 0);
    return max(abs(at.x), abs(at.y)) < 1 ? sum / 9 : 1;
}

void main() {
    bool front = gl_FrontFacing != (mirrored != 0);
    vec4 color = base_color();
    vec2 rough_metal = read(METAL_ROUGH).gb * vec2(material.roughness, material.metal);
    float occlusion = mix(1, read(OCCLUSION).r, material.occlusion_strength);
    vec3 emission = material.emission * read(EMISSION).rgb;
    // A mesh without normals is flat.
    vec3 face = cross(dFdx(position), dFdy(position));
    face *= (dot(face, eye - position) > 0) == front ? 1 : -1;
    vec3 smooth_n = normalize(normal == vec3(0) ? face : normal), n = bend(smooth_n) * (front ? 1 : -1);
    if (DISCARDS)
        if (color.a < material.cutoff || (!front && material.two_sided == 0)) discard;

    float roughness = clamp(rough_metal.x, 0.05, 1), metal = rough_metal.y;
    vec3 f0 = mix(vec3(0.04), color.rgb, metal), albedo = color.rgb * (1 - metal);
    vec3 v = normalize(eye - position), h = normalize(v + sun);
    float nv = clamp(dot(n, v), 1e-3, 1), nl = clamp(dot(n, sun), 0, 1);

    vec3 fresnel = mix(f0, vec3(1), schlick(dot(v, h)));
    vec3 brdf = albedo / PI * (1 - fresnel) + fresnel * distribution(dot(n, h), roughness) * visibility(nv, nl, roughness);
    vec3 light = brdf * SUNLIGHT * nl * sunshine(front ? smooth_n : -smooth_n);

    // The sky's light, as a product of two sums that were made ahead: see environment.frag.
    vec2 sums = textureLod(reflectance, vec2(nv, roughness), 0).xy;
    vec3 mirror = f0 * sums.x + sums.y;
    light += occlusion * mirror * textureLod(environment, reflect(-v, n), roughness * ROUGHEST_LEVEL).rgb;
    light += occlusion * (1 - mirror) * albedo * textureLod(environment, n, ROUGHEST_LEVEL).rgb;

    light = material.unlit != 0 ? color.rgb : light + emission;
    // Bloom would spread one infinite or undefined pixel over the screen.
    result = vec4(all(lessThan(light, vec3(1e20))) ? min(light, 64) : vec3(0), material.blended != 0 ? color.a : 1);
}
