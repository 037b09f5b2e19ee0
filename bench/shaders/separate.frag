#version 450
layout(set = 2, binding = 0) uniform texture2D image;
layout(set = 2, binding = 1) uniform sampler image_sampler;
layout(location = 0) out vec4 pixel;

void main()
{
    pixel = texture(sampler2D(image, image_sampler), vec2(0.5));
}
