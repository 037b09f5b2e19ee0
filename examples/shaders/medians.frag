#version 450
layout(binding = 0) readonly buffer Keys { uint keys[]; }; // sorted
layout(binding = 1) readonly buffer Counts { uint counts[]; };
layout(binding = 2) readonly buffer Starts { uint starts[]; }; // of each cell's keys
layout(binding = 3) readonly buffer Fullest { uint fullest; };
layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 color;

const uint COLUMNS = 1280, ROWS = 720, LEVELS = 4096;

void main() {
    uvec2 at = min(uvec2((clip + 1) / 2 * vec2(COLUMNS, ROWS)), uvec2(COLUMNS, ROWS) - 1);
    uint cell = at.y * COLUMNS + at.x, count = counts[cell];
    color = vec4(0.004, 0.005, 0.01, 1);
    if (count == 0) return;
    float median = float(keys[starts[cell] + count / 2] % LEVELS) / LEVELS;
    vec3 hue = 0.5 + 0.5 * cos(6.2831853 * (median - vec3(0.1, 0.433, 0.767)));
    color.rgb += hue * pow(log(count + 1.0) / log(fullest + 1.0), 2);
}
