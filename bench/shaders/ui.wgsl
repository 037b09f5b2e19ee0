// The same as ui.vert and ui.frag. The program adds `load`.
struct Uniform { scale: vec2f, shift: vec2f }

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
}

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

@vertex fn place(@location(0) position: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varying {
    let projection = load(0);
    return Varying(vec4f(position * projection.scale + projection.shift, 0, 1), uv, color);
}

@fragment fn glyph(v: Varying) -> @location(0) vec4f {
    return vec4f(v.color.rg, textureSample(atlas, smoothly, v.uv).ra);
}
