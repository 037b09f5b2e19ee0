#version 450
#extension GL_GOOGLE_include_directive : require
#include "slots.glsl"
layout(location = 0) flat in uint word;
layout(location = 0) out vec4 color;
#ifdef TALLY
layout(binding = 2) buffer Sink { uint words[]; } sink;
#endif

void main() {
#ifdef TALLY
    atomicAdd(sink.words[word % uint(sink.words.length())], word);
#endif
#ifdef TEXTURED
    color = unpackUnorm4x8(word ^ fetch_texel(word));
#else
    color = unpackUnorm4x8(word);
#endif
}
