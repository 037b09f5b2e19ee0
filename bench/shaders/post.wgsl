// The same as post.vert and post.frag. The program adds `load`.
struct Uniform { offset: vec4i }

@group(0) @binding(0) var before: texture_2d<f32>;
@group(0) @binding(1) var repeating: sampler;

@vertex fn place(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, i == 1), select(-1.0, 3.0, i == 2), 0, 1);
}

fn bytes_at(at: vec2f) -> vec4u {
    return vec4u(round(textureSampleLevel(before, repeating, at / vec2f(textureDimensions(before)), 0) * 255));
}

@fragment fn post(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return vec4f((bytes_at(at.xy) + 2 * bytes_at(at.xy + vec2f(load(0).offset.xy))) & vec4u(255)) / 255;
}
