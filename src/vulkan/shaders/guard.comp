#version 450
// Copies indirect arguments, changing those that Vulkan would leave undefined into ones that it does not.
layout(local_size_x = 64) in;

layout(push_constant) uniform Push {
    uint first;           // the word of `given` at which they start
    uint count;           // of draws or dispatches
    uint words;           // in each: 3 for a dispatch, 4 for a draw and 5 for an indexed one
    uint limit;           // on workgroups along a side, or on indices
    uint first_instances; // all ones where the device has them, else 0
    uint base;            // to add to each first index
    int gap;              // words of `given` between one and the next; -words where all are the same
    uint safe_first;      // the word of `safe` at which they start
};
layout(set = 1, binding = 0, std430) readonly buffer Given { uint given[]; };
layout(set = 1, binding = 1, std430) writeonly buffer Safe { uint safe[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= count) return;
    uint from = first + index * uint(int(words) + gap), to = safe_first + index * words;
    uvec3 head = uvec3(given[from], given[from + 1], given[from + 2]);
    if (words == 3) {
        if (any(greaterThan(head, uvec3(limit)))) head = uvec3(0);
    } else {
        safe[to + words - 1] = given[from + words - 1] & first_instances;
    }
    if (words == 5) {
        head.z = min(head.z, limit);
        head.x = min(head.x, limit - head.z);
        head.z += base;
        safe[to + 3] = given[from + 3];
    }
    safe[to] = head.x;
    safe[to + 1] = head.y;
    safe[to + 2] = head.z;
}
