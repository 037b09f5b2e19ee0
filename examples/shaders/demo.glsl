// What the demo's shaders share.
layout(binding = 0) uniform Scene { mat4 camera; vec3 eye; float time; };

struct Column {
    vec3 top;
    float drop;     // how much of it can show above its lowest neighbour
    float shadow;   // the height below which others hide the sun
    float crowding; // how far its neighbours rise above it
};

const vec3 SUN = normalize(vec3(0.42, 0.24, -1));
const vec3 SUNLIGHT = vec3(1, 0.56, 0.28);

vec3 sky(vec3 ray) {
    float toward = max(dot(ray, normalize(SUN * vec3(1, 0.12, 1))), 0), near = toward * toward;
    near *= near;
    near *= near;
    vec3 horizon = mix(vec3(0.1, 0.085, 0.22), vec3(0.95, 0.27, 0.1), near);
    vec3 light = mix(vec3(0.01, 0.03, 0.12), horizon, 1 / (1 + 90 * ray.y * ray.y));
    return light + SUNLIGHT * 0.0022 / (1.0004 - toward);
}

// A film's curve, from light to the range of a screen.
vec4 expose(vec3 light) { return vec4(light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14), 1); }
