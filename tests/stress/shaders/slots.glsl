// What the shaders share. Each works for any contents of any binding, and the model repeats it in C.
layout(binding = 0) uniform Uniforms { uvec4 words; } uniforms;
layout(binding = 1) readonly buffer Source { uint words[]; } source;
layout(binding = 3) uniform sampler2D picture;
layout(binding = 5) uniform List { uvec4 items[128]; } list;

uint read_list(uint where) { return list.items[where % 128u].x; }
uint read_source(uint where) { return source.words[where % uint(source.words.length())]; }

uint fetch_texel(uint where) {
    int level = int((where >> 16) % uint(textureQueryLevels(picture)));
    uvec2 size = uvec2(textureSize(picture, level));
    return packUnorm4x8(texelFetch(picture, ivec2(uvec2(where, where >> 8) % size), level));
}
