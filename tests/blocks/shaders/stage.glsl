// Blocks that two stages share. Each macro gives another declaration of them.
#version 450

#ifdef INNER
struct Light { vec4 color; uint range; };
#else
struct Light { vec4 color; float range; };
#endif
struct Head { vec4 columns[4]; vec4 color; };

layout(binding = 0) uniform Scene {
#if defined START
    mat4 model; vec4 tint; Light lights[1];
#elif defined WRAPPED
    Head head;
#define tint head.color
#elif defined APART
    layout(offset = 160) ivec4 tint;
#elif defined INTEGERS
    mat4 model; ivec4 tint;
#elif defined VECTOR
    vec4 tint;
#elif defined ROWS
    layout(row_major) mat4 model; vec4 tint;
#elif defined SHIFTED
    layout(offset = 72) vec2 tint;
#else
    mat4 model; vec4 tint; Light lights[2];
#endif
};

layout(push_constant) uniform Push {
    float gain;
#ifdef PUSH
    int bias;
#else
    float bias;
#endif
};

#ifdef STRIDE
layout(binding = 1, std140) readonly buffer List { float weights[]; };
#elif defined STORAGE
layout(binding = 1) readonly buffer List { float weights[4]; uint count; };
#else
layout(binding = 1) readonly buffer List { float weights[]; };
#endif

#ifdef VERTEX
#define result gl_Position
#else
layout(location = 0) out vec4 result;
#endif

void main() { result = vec4(tint.x) * gain * weights[1]; }
