#version 450
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform writeonly image2D picture;

void main() { imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(gl_GlobalInvocationID.xy, 7, 255) / 255.0); }
