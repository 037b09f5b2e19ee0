#version 450
#include "members.glsl"

layout(local_size_x = 1) in;

layout(std140, binding = 0) uniform Wide { MEMBERS } wide;
layout(std430, binding = 1) buffer Tight { MEMBERS } tight;
layout(std430, set = 2, binding = 3) buffer LightList {
    uint count;
    Light lights[];
};

// Moves values by name between the layouts, so that only the GPU decides where they lie.
void main() {
    tight.scalar = wide.scalar;
    tight.three = wide.three;
    tight.packed_in = wide.packed_in;
    tight.two = wide.two;
    tight.scalars[2] = wide.scalars[2];
    tight.normal = wide.normal;
    tight.rows[1][2] = wide.rows[0][1];
    tight.pairs[1] = wide.pairs[1];
    tight.grid[1][2] = wide.grid[1][2];
    tight.sun.power = wide.sun.power;
    tight.lamps[1].range = wide.lamps[1].range;
    tight.lit = wide.lit;
    count = lights.length();
    lights[1].range = wide.lamps[1].range;
}
