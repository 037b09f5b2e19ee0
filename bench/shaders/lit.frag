#version 450
// A pixel that names the object, its texture, its material's uniforms, its mesh, and whether it lies in shadow.
layout(set = 2, binding = 0) uniform sampler2D albedo;
layout(set = 2, binding = 1) uniform sampler2DShadow shadows;
layout(set = 3, binding = 0, std140) uniform Material { vec4 material_tint, gloss; };
layout(location = 0) flat in vec4 color;
layout(location = 1) flat in float tint;
layout(location = 0) out vec4 pixel;

void main()
{
    vec2 uv = gl_FragCoord.xy / 512;
    float light = texture(shadows, vec3(uv, 0.5));
    pixel = vec4(color.r, texture(albedo, uv).r, material_tint.x + gloss.x, tint + light * 128 / 255);
}
