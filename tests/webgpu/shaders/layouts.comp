#version 450
// Blocks whose layouts WGSL lacks. The test fills each with the floats 0, 1, 2 and so on.
layout(local_size_x = 1) in;
struct Small { float a; };
layout(binding = 0, std430) buffer Result { vec4 head; float values[]; } result;
layout(binding = 1, std140) uniform Padded {
    float scalars[3];
    vec2 pairs[2];
    mat2 narrow;
    layout(row_major) mat2x3 by_rows;
    Small small;
    float after;
    layout(offset = 208) vec3 far;
} padded;
layout(binding = 2, std140) buffer Wide { Small smalls[2]; layout(row_major) mat2 turned; int count; float rest[]; } wide;
layout(push_constant) uniform Push { float packed[3]; int index; } push;

void main() {
    int i = push.index, n = 0;
    result.values[n++] = padded.scalars[2];
    result.values[n++] = padded.scalars[i];
    result.values[n++] = padded.pairs[i].y;
    result.values[n++] = (padded.narrow * vec2(1, 100)).y;
    result.values[n++] = padded.by_rows[i][2];
    result.values[n++] = (padded.by_rows * vec2(1, 100)).y;
    result.values[n++] = padded.small.a;
    result.values[n++] = padded.after;
    result.values[n++] = padded.far[i];
    result.values[n++] = push.packed[i + 1];
    Small copies[2] = wide.smalls;
    result.values[n++] = copies[i].a;
    result.values[n++] = float(wide.rest.length());
    result.values[n++] = float(result.values.length());
    wide.turned = mat2(-1, -2, -3, -4);
    wide.count = 5;
    result.values[n++] = float(atomicAdd(wide.count, -7));
    wide.rest[i] = -5;
}
