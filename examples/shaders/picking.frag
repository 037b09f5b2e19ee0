#version 450
// A point of the plot, and its pick. With MARK, the highlight over one.
#include <pawl/pick.glsl>
layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec4 paint;
layout(location = 2) flat in ivec2 identity;
layout(location = 0) out vec4 color;
#ifndef MARK
layout(location = 1) out ivec2 picked;
#endif

void main() {
    float r = length(offset);
    if (r > 1) discard;
#ifdef MARK
    float ring = 1 - smoothstep(0.06, 0.14, abs(r - 0.72)) + 1 - smoothstep(0.14, 0.22, r);
    color = paint.a > 0 ? vec4(vec3(ring), max(ring, 0.85) * (1 - smoothstep(0.92, 1, r))) : vec4(1, 1, 1, 0.5 * (1 - r * r));
#else
    color = vec4(paint.rgb, 0.6 * (1 - r * r));
    picked = pawl_pick(identity.x, identity.y);
#endif
}
