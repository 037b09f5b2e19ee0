#version 450
// Each variant uses something that this back end does not have.
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(binding = 0) buffer Words { uint words[]; };
#if defined(BINDING_ARRAYS)
layout(binding = 1) uniform sampler2D images[2];
#elif defined(INTEGER_SAMPLING)
layout(binding = 1) uniform usampler2D image;
#elif defined(UNFORMATTED_STORAGE)
layout(binding = 1) writeonly uniform image2D image;
#elif defined(CUBE)
layout(binding = 1, rgba8) writeonly uniform imageCube image;
#endif

void main() {
#if defined(FLOAT16)
    words[0] = uint(float16_t(words[1]) * 0.3hf);
#elif defined(FLOAT64)
    words[0] = uint(double(words[1]) * 0.3lf);
#elif defined(INT16)
    words[0] = uint(uint16_t(words[1]) * 3us);
#elif defined(INT64)
    words[0] = uint(uint64_t(words[1]) * words[2] >> 32);
#elif defined(SUBGROUPS)
    words[0] = subgroupAdd(words[1]);
#elif defined(BINDING_ARRAYS)
    words[0] = uint(textureLod(images[0], vec2(0), 0).r + textureLod(images[1], vec2(0), 0).r);
#elif defined(INTEGER_SAMPLING)
    words[0] = textureLod(image, vec2(0), 0).r;
#elif defined(UNFORMATTED_STORAGE)
    imageStore(image, ivec2(0), vec4(words[0]));
#elif defined(CUBE)
    imageStore(image, ivec3(0), vec4(words[0]));
#endif
}
