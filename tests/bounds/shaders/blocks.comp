#version 450
// Gathers the bits of all that it can see through wild indices, and writes through them too.
layout(binding = 0) uniform Uniform { uvec4 rows[2]; mat2 square; uint last; };
layout(push_constant) uniform Push { uint pushed[3]; };
layout(binding = 1) buffer Storage { uint head[2]; uint words[]; };
layout(binding = 2) buffer Seen { uint seen; };

void peek(uint i) {
    uvec4 row = rows[i];
    seen |= row.x | row.w | rows[0][i] | floatBitsToUint(square[i].x) | pushed[i] | head[i] | words[i];
    head[i] = words[i] = 1;
}

void main() {
    uint zero = seen;
    for (uint i = zero; i < 300; i++) {
        peek(i);
        peek(-i);
        peek((1u << i % 32) + i / 32);
    }
}
