// How a fragment finds its material. With TABLE, all images are bound at once; otherwise each draw binds its own five.
#ifdef TABLE
#extension GL_EXT_nonuniform_qualifier : require
#endif
#include "scene.glsl"

layout(constant_id = 0) const bool DISCARDS = false; // a pipeline that never discards can test depth early

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;
layout(location = 3) in vec4 tint;
layout(location = 4) flat in uint material_index;
layout(location = 5) flat in uint mirrored;

layout(binding = 3) readonly buffer Materials { Material materials[]; };
#define material materials[material_index]

vec2 uv_of(int map) {
    vec3 uv = vec3(material.maps[map].uv_set == 0 ? uvs.xy : uvs.zw, 1);
    return vec2(dot(material.maps[map].u, uv), dot(material.maps[map].v, uv));
}

#ifdef TABLE
layout(binding = 10) uniform sampler2D images[];
#define read(map) texture(images[nonuniformEXT(material.maps[map].image)], uv_of(map))
#else
layout(binding = 10) uniform sampler2D map_COLOR;
layout(binding = 11) uniform sampler2D map_METAL_ROUGH;
layout(binding = 12) uniform sampler2D map_NORMAL;
layout(binding = 13) uniform sampler2D map_OCCLUSION;
layout(binding = 14) uniform sampler2D map_EMISSION;
#define read(map) texture(map_##map, uv_of(map))
#endif

vec4 base_color() { return material.color * tint * read(COLOR); }
