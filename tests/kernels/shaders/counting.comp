#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128, local_size_x_id = 0, local_size_y_id = 1) in;
layout(binding = 0) buffer Sizes { uvec2 sizes[]; };

void main() { sizes[gl_LocalInvocationIndex] = uvec2(gl_SubgroupSize, subgroupAdd(1)); }
