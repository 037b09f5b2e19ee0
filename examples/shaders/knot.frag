#version 450
layout(location = 0) in vec3 facing;
layout(location = 0) out vec4 color;

// Tinted glass, which is clearest where it faces the eye.
void main() {
    vec3 normal = normalize(facing);
    float rim = pow(1 - min(abs(normal.z), 1), 2), lit = 0.5 + 0.5 * dot(normal, normalize(vec3(-1, 1, 0.6)));
    float glint = pow(max(dot(normal, normalize(vec3(-0.5, 0.5, 1))), 0), 90);
    vec3 tint = mix(vec3(0, 0.02, 0.12), vec3(0.05, 0.85, 0.75), lit * lit * lit) + rim * vec3(0.9, 0.35, 0.3);
    float alpha = mix(0.86, 1, max(rim, glint));
    color = vec4(min(tint + glint, 1) * alpha, alpha);
}
