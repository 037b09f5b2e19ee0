// The same as object.vert, with shadow.frag, lit.frag and heavy.frag. The program adds `load`.
struct Uniform { transform: mat4x4f, color: vec4f }
struct Material { tint: vec4f, gloss: vec4f }

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) @interpolate(flat) tint: f32,
}

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var repeating: sampler;
@group(0) @binding(2) var shadows: texture_depth_2d;
@group(0) @binding(3) var comparing: sampler_comparison;
@group(0) @binding(4) var<uniform> material: Material;

@vertex fn place(@location(0) corner: vec3f) -> Varying {
    let object = load(0);
    return Varying(object.transform * vec4f(corner.xy, 0, 1), object.color, corner.z);
}

@fragment fn shadow() {}

@fragment fn lit(v: Varying) -> @location(0) vec4f {
    let uv = v.position.xy / 512;
    let light = textureSampleCompare(shadows, comparing, uv, 0.5);
    let albedo = textureSample(image, repeating, uv).r;
    return vec4f(v.color.r, albedo, material.tint.x + material.gloss.x, v.tint + light * 128 / 255);
}

@fragment fn heavy(v: Varying) -> @location(0) vec4f {
    var sum = round((v.color + v.tint) * 255);
    for (var tap = 0; tap < 12; tap++) {
        sum += round(textureSampleLevel(image, repeating, (v.position.xy + f32(tap) * vec2f(5, 3)) / 1024, 0) * 255);
    }
    return vec4f(vec4u(sum) & vec4u(255)) / 255;
}
