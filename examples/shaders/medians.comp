#version 450
// Places the points, in five clusters that circle the middle, and gives each its key. Each cluster has its own values.
layout(local_size_x = 128) in;

layout(binding = 0) uniform Cloud { uint points; float time; };
layout(binding = 1) writeonly buffer Keys { uint keys[]; };

const uint COLUMNS = 1280, ROWS = 720, LEVELS = 4096, CLUSTERS = 5;
const float TAU = 6.2831853;

float random(uint seed) {
    seed = (seed ^ seed >> 16) * 0x7feb352du;
    seed = (seed ^ seed >> 15) * 0x846ca68bu;
    return (float(seed >> 9) + 0.5) / (1 << 23);
}

vec2 polar(float radius, float angle) { return radius * vec2(cos(angle), sin(angle)); }

uint key_of(uint point) {
    float cluster = point % CLUSTERS, radius = sqrt(-2 * log(random(3 * point)));
    vec2 spread = polar(radius, TAU * random(3 * point + 1)) * vec2(0.09, 0.3);
    vec2 at = polar(0.5 + spread.x, TAU * cluster / CLUSTERS + 0.2 * time + spread.y + 2 * spread.x * sin(time + 1));
    vec2 cell = floor((at * vec2(0.8, 1.1) + 1) * vec2(COLUMNS, ROWS) / 2);
    uint value = uint((cluster + random(3 * point + 2)) / CLUSTERS * (LEVELS - 1));
    bool is_inside = all(greaterThanEqual(cell, vec2(0))) && all(lessThan(cell, vec2(COLUMNS, ROWS)));
    return is_inside ? (uint(cell.y) * COLUMNS + uint(cell.x)) * LEVELS + value : 0xffffffffu; // past the last bin
}

void main() {
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint point = gl_GlobalInvocationID.x; point < points; point += stride) keys[point] = key_of(point);
}
