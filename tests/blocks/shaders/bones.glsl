#version 450
// Paints the column of pixels at `x` with the sum of the first word of every element, and of `base`.
#ifdef VERTEX
#ifdef WRAPPED
struct Skeleton { uint x, base; uvec4 bones[COUNT]; };
layout(binding = 0) uniform Pose { Skeleton skeleton; };
#define pose skeleton
#else
layout(binding = 0) uniform Pose { uint x, base; uvec4 bones[COUNT]; } pose;
#endif
layout(location = 0) flat out uint sum;

void main() {
    sum = pose.base + pose.bones[COUNT - 1].y;
    for (int i = 0; i < COUNT; i++) sum += pose.bones[i].x;
    gl_Position = vec4((float(pose.x) + 0.5) / 16.0 - 1.0, 0, 0, 1);
    gl_PointSize = 1.0;
}
#else
layout(location = 0) flat in uint sum;
layout(location = 0) out vec4 color;

void main() { color = unpackUnorm4x8(sum); }
#endif
