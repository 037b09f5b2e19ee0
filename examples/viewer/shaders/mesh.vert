#version 450
// Skins a vertex, for the camera or for the sun.
#include "scene.glsl"

layout(binding = 1) readonly buffer Parts { Part parts[]; };
layout(binding = 2) readonly buffer Joints { mat4 joints[]; };

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_uvs;
layout(location = 3) in vec4 in_color;
layout(location = 4) in uvec4 in_joints;
layout(location = 5) in vec4 in_weights;

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec4 uvs;
layout(location = 3) out vec4 tint;
layout(location = 4) flat out uint material_index;
layout(location = 5) flat out uint mirrored;

void main() {
    uvec4 at = parts[gl_InstanceIndex].first_joint + in_joints;
    mat4 world = joints[at.x];
    if (in_weights.x < 1)
        world = world * in_weights.x + joints[at.y] * in_weights.y + joints[at.z] * in_weights.z + joints[at.w] * in_weights.w;

    // These are the inverse transpose times the determinant, which keeps normals upright under any scale.
    vec3 x = world[0].xyz, y = world[1].xyz, z = world[2].xyz;
    mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
    float volume = dot(x, cofactors[0]);

    position = (world * vec4(in_position, 1)).xyz;
    normal = in_normal == vec3(0) ? in_normal : normalize(cofactors * in_normal) * (volume < 0 ? -1 : 1);
    uvs = in_uvs;
    tint = in_color;
    material_index = parts[gl_InstanceIndex].material;
    mirrored = uint(volume < 0);
    gl_Position = camera * vec4(position, 1);
}
