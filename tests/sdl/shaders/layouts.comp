#version 450
// Reaches a buffer in every way that a shader can.
#ifdef WIDE
#extension GL_ARB_gpu_shader_int64 : require
#endif
layout(local_size_x = 1) in;

struct Item {
    vec3 position;
    int count;
    mat3x2 turn;
    uvec2 pairs[2];
};

layout(binding = 0, std430) coherent buffer Out {
    uint lengths, swapped;
    int least;
    float whole, fraction;
    layout(row_major) mat2x3 rows;
    mat2x3 columns;
#ifdef WIDE
    dvec2 doubles;
    uint64_t large;
#endif
    Item items[];
} result;
layout(binding = 1, std430) readonly buffer In { Item first; layout(row_major) mat2x3 rows[2]; Item items[]; } given;
layout(binding = 2, std140) uniform Choice { uint index; uint scalars[3]; layout(row_major) mat4x3 rows; } choice;

void main() {
    uint i = choice.index & 1u;
    result.lengths = uint(given.items.length() * 100 + result.items.length()) + choice.scalars[i + 1u] * 10000u;
    result.items[0] = given.items[i];
    result.items[i].turn[2 * i][i] = given.first.position[2 * i];
    result.items[i].pairs[i] = given.first.pairs[1 - i].yx;
    result.rows = given.rows[i];
    result.rows[i] = choice.rows[3 * i];
    result.columns = result.rows;
    result.columns[0][2 * i] = given.rows[0][i][2];
    result.fraction = modf(float(i) + 2.25, result.whole);
    result.items[i].count = atomicMin(result.least, -5 - int(i));
    atomicAdd(result.lengths, atomicCompSwap(result.swapped, result.swapped, 7u) & 1u);
#ifdef WIDE
    result.doubles[i] = double(i) / 3.0lf;
    result.large += uint64_t(choice.scalars[0]) << 24;
#endif
}
