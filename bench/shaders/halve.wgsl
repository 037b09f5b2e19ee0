// Draws one level of a texture from the level above it.
struct Varying { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

@vertex fn place(@builtin(vertex_index) i: u32) -> Varying {
    let uv = vec2f(select(0.0, 2.0, i == 1), select(0.0, 2.0, i == 2));
    return Varying(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}

@fragment fn halve(v: Varying) -> @location(0) vec4f { return textureSample(larger, smoothly, v.uv); }
