// The same as pattern.vert and pattern.frag. A line that ends in a feature's name is kept only with that feature.
// The program adds `load` and MARK.
struct Surface { base: vec4f, gloss: vec4f }
struct Uniform {
    transform: mat4x4f, color: vec4f, glow: vec4f,
    surface: Surface, // FRAGMENT_BLOCK
}
struct Vertex {
    @location(0) position: vec3f, @location(1) tint: vec4f,
    @location(2) normal: vec2f, // PACKED
    @location(3) joints: vec4u, @location(4) weights: vec4f, // SKINNED
}
struct Varying { @builtin(position) position: vec4f, @location(0) @interpolate(flat) sum: vec4f }

@group(0) @binding(0) var<uniform> bones: array<mat4x4f, 16>; // SKINNED
@group(0) @binding(0) var<storage> stored: array<vec4f>; // STORAGE_BLOCK
@group(0) @binding(0) var nearest: sampler; // TEXTURED
@group(0) @binding(1) var image0: texture_2d<f32>; // TEXTURED
@group(0) @binding(2) var image1: texture_2d<f32>; // FOUR_TEXTURES
@group(0) @binding(3) var image2: texture_2d<f32>; // FOUR_TEXTURES
@group(0) @binding(4) var image3: texture_2d<f32>; // FOUR_TEXTURES
@group(0) @binding(5) var<uniform> material: Surface; // MATERIAL_BLOCK

@vertex fn place(v: Vertex) -> Varying {
    let object = load(0);
    var at = vec4f(v.position, 1);
    var sum = object.color + v.tint * 255;
    sum += vec4f(v.normal * 32767, 0, 0); // PACKED
    let skin = bones[v.joints.x] * v.weights.x + bones[v.joints.y] * v.weights.y + // SKINNED
               bones[v.joints.z] * v.weights.z + bones[v.joints.w] * v.weights.w; // SKINNED
    at = skin * at; // SKINNED
    sum += skin[2]; // SKINNED
    sum += stored[0]; // STORAGE_BLOCK
    return Varying(object.transform * at, sum);
}

@fragment fn shade(v: Varying) -> @location(0) vec4f {
    let uv = vec2f(1.125, 0.125);
    var sum = v.sum;
    sum += load(0).glow; // BOTH_STAGES
    sum += load(0).surface.base + load(0).surface.gloss; // FRAGMENT_BLOCK
    sum += material.base + material.gloss; // MATERIAL_BLOCK
    sum += textureSample(image0, nearest, uv) * 255; // TEXTURED
    sum += (textureSample(image1, nearest, uv) + textureSample(image2, nearest, uv) + // FOUR_TEXTURES
            textureSample(image3, nearest, uv)) * 255; // FOUR_TEXTURES
    return vec4f((vec4u(round(sum)) + MARK) & vec4u(255)) / 255;
}
