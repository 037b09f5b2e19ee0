#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { uvec4 rows[]; } result;
layout(binding = 1) uniform Large { uvec4 rows[517]; } large;

void main() { result.rows[gl_GlobalInvocationID.x] = large.rows[gl_GlobalInvocationID.x]; }
