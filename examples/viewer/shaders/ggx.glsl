// The GGX model of a rough surface. n is the normal; v and l point to the eye and the light, and h halfway between.
const float PI = 3.14159265;
const float ROUGHEST_LEVEL = 4; // of the environment

float distribution(float nh, float roughness) {
    float a2 = pow(roughness, 4), d = nh * nh * (a2 - 1) + 1;
    return a2 / (PI * d * d);
}

float visibility(float nv, float nl, float roughness) {
    float a2 = pow(roughness, 4);
    return 0.5 / (nl * sqrt(mix(nv * nv, 1, a2)) + nv * sqrt(mix(nl * nl, 1, a2)));
}

float schlick(float vh) { return pow(clamp(1 - vh, 1e-6, 1), 5); }
