// What the shaders of a model share. The C code fills these structs through the generated headers.
#ifndef SCENE_GLSL
#define SCENE_GLSL

layout(binding = 0) uniform View {
    mat4 camera; // from the world to clip space
    mat4 shadow; // the same for the sun
    vec3 eye;
    vec3 sun;    // towards it
};

// One mesh at one node: a draw. Its number is the draw's instance.
struct Part {
    vec4 sphere; // bounds the mesh: a centre and a radius, which is negative if a skin may move it anywhere
    uint first_index, indices, first_vertex, vertices;
    uint first_joint; // a rigid part has one joint, which is its node
    uint material;
    uint queue;
};

struct Map {
    vec3 u, v; // how texture coordinates are moved, scaled and turned
    uint uv_set, image;
};

const int COLOR = 0, METAL_ROUGH = 1, NORMAL = 2, OCCLUSION = 3, EMISSION = 4, MAPS = 5;

struct Material {
    Map maps[MAPS];
    vec4 color;
    vec3 emission;
    float metal, roughness, normal_scale, occlusion_strength;
    float cutoff; // a lower alpha is not drawn
    uint two_sided, blended, unlit;
};

#endif
