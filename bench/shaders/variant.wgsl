// The same as variant.frag. The program adds the constant MARK.
@fragment fn variant(@location(0) @interpolate(flat) color: vec4f,
                     @location(1) @interpolate(flat) tint: f32) -> @location(0) vec4f {
    var x = u32(round((color.r + tint) * 255)) ^ MARK;
    for (var i = 0u; i < 16; i++) {
        x = (x + i + 1) * 0x9e3779b1u;
        x = (x ^ (x >> 15)) * 0x2c9277b5u;
        x ^= x >> 13;
    }
    return unpack4x8unorm(x);
}
