#version 450
// Every input adds whole numbers to `sum`, so the pixel depends on all that was bound.
#include "features.h"

#if (FEATURES) & PUSHED
layout(push_constant)
#else
layout(set = 1, binding = 0, std140)
#endif
uniform Object { mat4 transform; vec4 color, glow; };

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
#if (FEATURES) & PACKED
layout(location = 2) in vec2 normal;
#endif
#if (FEATURES) & SKINNED
layout(location = 3) in uvec4 joints;
layout(location = 4) in vec4 weights;
layout(set = 1, binding = 1, std140) uniform Skeleton { mat4 bones[16]; };
#endif
#if (FEATURES) & STORAGE_BLOCK
layout(set = 0, binding = 0, std430) readonly buffer Stored { vec4 stored[]; };
#endif
layout(location = 0) flat out vec4 sum;

void main()
{
    vec4 at = vec4(position, 1);
    sum = color + tint * 255;
#if (FEATURES) & PACKED
    sum.xy += normal * 32767;
#endif
#if (FEATURES) & SKINNED
    mat4 skin = bones[joints.x] * weights.x + bones[joints.y] * weights.y + bones[joints.z] * weights.z +
                bones[joints.w] * weights.w;
    at = skin * at;
    sum += skin[2];
#endif
#if (FEATURES) & STORAGE_BLOCK
    sum += stored[0];
#endif
    gl_Position = transform * at;
}
