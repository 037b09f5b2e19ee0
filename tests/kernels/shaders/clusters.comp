#version 460
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_rotate : require
layout(local_size_x = 128) in;
struct Lane { uint id, size, cluster_sum, rotated, rotated_in_cluster; };
layout(binding = 0) buffer Lanes { Lane lanes[128]; };

void main() {
    const uint id = gl_SubgroupInvocationID;
    lanes[gl_LocalInvocationIndex] = Lane(id, gl_SubgroupSize, subgroupClusteredAdd(id, 4), subgroupRotate(id, 3),
                                          subgroupClusteredRotate(id, 1, 4));
}
