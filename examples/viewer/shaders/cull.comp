#version 450
// Adds a draw to its queue for each part that the camera may see.
#include "scene.glsl"

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint QUEUES = 1; // the first so many are culled

struct Draw { uint indices, instances, first_index, first_vertex, part; }; // a pawl_draw_indexed_args
layout(binding = 1) readonly buffer Parts { Part parts[]; };
layout(binding = 2) readonly buffer Joints { mat4 joints[]; };
layout(binding = 3) writeonly buffer Draws { Draw draws[]; }; // each queue has room for every part
layout(binding = 4) buffer Counts { uint counts[]; };

bool in_view(vec4 sphere, mat4 world) {
    vec4 centre = world * vec4(sphere.xyz, 1);
    float radius = sphere.w * length(vec3(length(world[0]), length(world[1]), length(world[2])));
    mat4 rows = transpose(camera);
    vec4 planes[5] = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1], rows[2]};
    for (int i = 0; i < 5; i++)
        if (dot(planes[i], centre) < -radius * length(planes[i].xyz)) return false;
    return true;
}

void main() {
    uint index = gl_GlobalInvocationID.x, count = parts.length();
    if (index >= count || parts[index].queue >= QUEUES) return;
    Part part = parts[index];
    if (part.sphere.w >= 0 && !in_view(part.sphere, joints[part.first_joint])) return;
    uint slot = part.queue * count + atomicAdd(counts[part.queue], 1);
    draws[slot] = Draw(part.indices, 1, part.first_index, part.first_vertex, index);
}
