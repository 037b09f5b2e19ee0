#version 450
layout(binding = 1) uniform Everyone { vec4 tint; };
layout(binding = 2) uniform sampler2D combined;
layout(binding = 3) uniform texture2D separate;
layout(binding = 4) uniform sampler its_sampler;
layout(binding = 5) uniform Material { vec4 glows[3]; };
layout(binding = 6) readonly buffer Palette { vec4 first; vec4 colors[]; };

layout(location = 0) flat in vec4 color;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 pixel;

void main() {
    vec3 texels = texture(combined, uv * 3).rgb + texture(sampler2D(separate, its_sampler), uv).rgb;
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec4 buffered = glows[at.x % 3] + first + colors[at.y % colors.length()];
    pixel = vec4(fract(color.rgb + texels + tint.rgb + buffered.rgb), color.a);
}
