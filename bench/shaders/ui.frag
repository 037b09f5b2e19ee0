#version 450
// A pixel that names the glyph and its atlas.
layout(set = 2, binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 color;
layout(location = 0) out vec4 pixel;

void main()
{
    pixel = vec4(color.rg, texture(atlas, uv).ra);
}
