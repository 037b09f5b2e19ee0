#version 450
// Adds its own inputs to the vertex shader's sum. Each pipeline has another number in place of MARK.
#include "features.h"
#define MARK 0x5a17c0deu

#if (FEATURES) & BOTH_STAGES
#if (FEATURES) & STAGE_SETS
layout(set = 3, binding = 0, std140)
#else
layout(set = 1, binding = 0, std140)
#endif
uniform Object { mat4 transform; vec4 color, glow; };
#endif
#if (FEATURES) & (FRAGMENT_BLOCK | MATERIAL_BLOCK)
layout(set = 3, binding = 0, std140) uniform Surface { vec4 base, gloss; };
#endif
#if (FEATURES) & SEPARATE
layout(set = 2, binding = 0) uniform texture2D image;
layout(set = 2, binding = 1) uniform sampler image_sampler;
#define image0 sampler2D(image, image_sampler)
#elif (FEATURES) & TEXTURED
layout(set = 2, binding = 0) uniform sampler2D image0;
#endif
#if (FEATURES) & FOUR_TEXTURES
layout(set = 2, binding = 1) uniform sampler2D image1;
layout(set = 2, binding = 2) uniform sampler2D image2;
layout(set = 2, binding = 3) uniform sampler2D image3;
#endif
layout(location = 0) flat in vec4 vertex_sum;
layout(location = 0) out vec4 pixel;

void main()
{
    const vec2 uv = vec2(1.125, 0.125); // past the edge, so that the sampler matters
    vec4 sum = vertex_sum;
#if (FEATURES) & BOTH_STAGES
    sum += glow;
#endif
#if (FEATURES) & (FRAGMENT_BLOCK | MATERIAL_BLOCK)
    sum += base + gloss;
#endif
#if (FEATURES) & TEXTURED
    sum += texture(image0, uv) * 255;
#endif
#if (FEATURES) & FOUR_TEXTURES
    sum += (texture(image1, uv) + texture(image2, uv) + texture(image3, uv)) * 255;
#endif
    pixel = vec4((uvec4(round(sum)) + MARK) & 255u) / 255;
}
