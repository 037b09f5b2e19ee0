#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require

layout(local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 7) const int tapCount = 5;

layout(std430, binding = 0) buffer Mixed {
    float16_t half_float;
    int16_t small_int;
    u16vec3 shorts;
    double precise_float;
    dvec3 doubles;
    uint64_t big;
    layout(offset = 256) int placed;
    float taps[tapCount];
} mixed;
layout(binding = 1) uniform Uneven {
    double a, b;
    float c;
} uneven;
layout(std430, binding = 2) buffer Points { vec3 at[]; } points;
struct Long {
    dvec4 head;
    float tail;
};
layout(binding = 3) uniform CutShort { Long first[1], last; };
layout(push_constant) uniform Unread { float step; };

void main() { points.at[0].x = float(mixed.precise_float + uneven.a) + mixed.taps[1]; }
