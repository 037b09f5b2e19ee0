#version 450
// With ACROSS, from a file's samples to premultiplied light, blurred along rows. Without, down columns and back.
// A workgroup loads a run of one line, and its margins, once.
const int RUN = 64, RADIUS = 12;
const float SIGMA = 4;

layout(local_size_x = RUN) in;
layout(binding = 0) uniform Curve { float gamma; }; // 0: sRGB's
shared vec4 run[RUN + 2 * RADIUS];

#ifdef ACROSS
layout(binding = 1, rgba16ui) uniform readonly uimage2D samples;
layout(binding = 2, rgba32f) uniform writeonly image2D light;
#define ORIENT(place) (place).xy

vec4 load(ivec2 at) {
    vec4 pixel = vec4(imageLoad(samples, at)) / 65535;
    vec3 c = pixel.rgb;
    c = gamma > 0 ? pow(c, vec3(gamma)) : mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));
    return vec4(c * pixel.a, pixel.a);
}

void store(ivec2 at, vec4 sum) { imageStore(light, at, sum); }
#else
layout(binding = 1, rgba16ui) uniform writeonly uimage2D samples;
layout(binding = 2, rgba32f) uniform readonly image2D light;
#define ORIENT(place) (place).yx

vec4 load(ivec2 at) { return imageLoad(light, at); }

void store(ivec2 at, vec4 sum) {
    vec3 c = sum.a > 0 ? sum.rgb / sum.a : vec3(0);
    c = gamma > 0 ? pow(c, vec3(1 / gamma)) : mix(c * 12.92, 1.055 * pow(c, vec3(1 / 2.4)) - 0.055, step(0.0031308, c));
    imageStore(samples, at, uvec4(clamp(vec4(c, sum.a), 0, 1) * 65535 + 0.5));
}
#endif

void main() {
    int lane = int(gl_LocalInvocationID.x), start = int(gl_WorkGroupID.x) * RUN, line = int(gl_WorkGroupID.y);
    int end = ORIENT(imageSize(light)).x;
    for (int i = lane; i < RUN + 2 * RADIUS; i += RUN)
        run[i] = load(ORIENT(ivec2(clamp(start + i - RADIUS, 0, end - 1), line)));
    barrier();

    vec4 sum = vec4(0);
    float total = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float weight = exp(-i * i / (2 * SIGMA * SIGMA));
        sum += weight * run[lane + RADIUS + i];
        total += weight;
    }
    if (start + lane < end) store(ORIENT(ivec2(start + lane, line)), sum / total);
}
