#version 450
layout(local_size_x = 1) in;
layout(binding = 0, rgba8) uniform writeonly image2D smaller;
layout(binding = 1) uniform sampler2D larger;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(smaller, at, texelFetch(larger, at * 2, 0));
}
