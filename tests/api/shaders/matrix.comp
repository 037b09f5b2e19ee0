#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { vec4 value; } result;
layout(binding = 1) uniform Normals { mat3 turn; } normals;

void main() { result.value = vec4(normals.turn * vec3(1.0, 10.0, 100.0), 0.0); }
