#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Block { uint one; float values[]; } block;

const float INF = 1.0 / 0.0;
const vec2 bounds[] = {{1.0, -INF}, {INF, 2.0}};
vec2 global = vec2(3.0, INF);

float least(uint count) {
    float found = INF;
    for (uint i = 0u; i < count; i++) found = min(found, 7.0);
    return found;
}

void main() {
    block.values[0] = least(block.one - 1u);
    block.values[1] = least(block.one);
    block.values[2] = bounds[block.one - 1u].y;
    block.values[3] = bounds[block.one].y;
    block.values[4] = global[block.one];
    block.values[5] = float(isnan(block.one == 1u ? uintBitsToFloat(0x7fc00000u) : 0.0));
}
