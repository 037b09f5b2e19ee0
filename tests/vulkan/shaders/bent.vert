#version 450
// Depths that round otherwise if a compiler folds, fuses or reorders any step. THREE reads no fourth component.
layout(constant_id = 0) const int formula = 0;
#ifdef THREE
layout(location = 0) in vec3 position;
#define p vec4(position, position.x)
#else
layout(location = 0) in vec4 p;
#endif
layout(binding = 0) uniform Object { mat4 transform; };

void main() {
    vec3 bent = p.xyz * pow(1.3, p.w);
    if (formula == 1) bent = p.xyz * exp2(0.3 * p.w) / sqrt(p.w + 1.7) + sin(p.w + 0.1) * 0.01;
    if (formula == 2) bent = mix(p.xyz, normalize(p + 0.2).xyz, 0.1 * cos(p.w)) * 0.7 * 1.1;
    for (int i = 0; formula == 3 && i < 3; i++) bent += 0.03 * transform[i].xyz * (bent.z * p.w + bent.x * p.w);
    gl_Position = transform * vec4(bent, 1);
}
