#version 450
// Prepares image-based light, once. It draws a face of a cube whose levels are the sky as ever rougher surfaces mirror
// it, the last being diffuse light too. With REFLECTANCE it draws how much they mirror, by angle and roughness.
#include "ggx.glsl"

layout(constant_id = 0) const bool REFLECTANCE = false;
layout(binding = 0) uniform Target { uint face, level; };
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 result;

const int SAMPLES = 128;

// Stands in for a photograph: a studio's floor and dome, with two soft lamps.
vec3 sky(vec3 ray) {
    vec3 dome = mix(vec3(0.34, 0.36, 0.4), vec3(0.12, 0.2, 0.38), sqrt(max(ray.y, 0)));
    float warm = smoothstep(0.86, 0.93, dot(ray, normalize(vec3(-1, 0.8, 0.7))));
    float cool = smoothstep(0.9, 0.95, dot(ray, normalize(vec3(1, 0.7, -0.6))));
    return mix(vec3(0.07, 0.07, 0.08), dome, smoothstep(-0.35, 0.1, ray.y)) + warm * vec3(3, 2.7, 2.3) + cool * vec3(1.8, 2.2, 3);
}

// Normals of the microscopic facets around z, in a spiral that is dense where GGX has many.
vec3 facet(int i, float roughness) {
    float share = (i + 0.5) / SAMPLES, a = roughness * roughness, turn = i * 2.3999632;
    float z2 = (1 - share) / (1 + (a * a - 1) * share);
    return vec3(vec2(cos(turn), sin(turn)) * sqrt(max(1 - z2, 0)), sqrt(z2));
}

vec3 blurred_sky(vec3 n, float roughness) {
    vec3 x = normalize(cross(n, vec3(0, 1, 0)));
    mat3 around = mat3(x, cross(n, x), n);
    vec4 sum = vec4(0);
    for (int i = 0; i < (level == 0 ? 1 : SAMPLES); i++) {
        vec3 l = reflect(vec3(0, 0, -1), facet(i, roughness));
        sum += vec4(sky(around * l), 1) * max(l.z, 0);
    }
    return sum.rgb / sum.a;
}

// A factor and a term for the reflectance that the material has head on.
vec2 reflectance(float nv, float roughness) {
    vec3 v = vec3(sqrt(1 - nv * nv), 0, nv);
    vec2 sum = vec2(0);
    for (int i = 0; i < SAMPLES; i++) {
        vec3 h = facet(i, roughness);
        float nl = max(reflect(-v, h).z, 0), vh = dot(v, h), f = schlick(vh);
        sum += vec2(1 - f, f) * visibility(nv, nl, roughness) * 4 * nl * vh / h.z;
    }
    return sum / SAMPLES;
}

void main() {
    float side = (face & 1) == 0 ? 1 : -1, x = clip.x, y = clip.y;
    vec3 ray = face < 2 ? vec3(side, y, -side * x) : face < 4 ? vec3(x, side, -side * y) : vec3(side * x, y, side);
    if (REFLECTANCE) result = vec4(reflectance(0.5 + x / 2, 0.5 - y / 2), 0, 1);
    else result = vec4(blurred_sky(normalize(ray), level / ROUGHEST_LEVEL), 1);
}
