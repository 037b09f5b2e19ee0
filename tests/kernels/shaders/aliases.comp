#version 460
layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Rows { uvec4 rows[]; };
layout(binding = 0) buffer Header { float number; int count; };
layout(binding = 1) uniform Whole { uvec4 whole; };
layout(binding = 1) uniform Parts { uint low, high; };

void main() {
    number = 1.0;
    atomicMin(count, -2);
    rows[1] = uvec4(words[0], words[1], words.length(), rows.length());
    words[8] = rows[1].z + whole.w + high;
}
