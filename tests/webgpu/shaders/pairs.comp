#version 450
// Operations with two results, on vectors and on scalars.
layout(local_size_x = 1) in;
struct Case {
    uint a, b;
    uint sum, carry, difference, borrow, high, low;
    int signed_high, signed_low;
    float significand;
    int exponent;
};
layout(binding = 0) buffer Cases { Case cases[]; };
layout(binding = 1, std140) buffer Parts { float whole[2]; int exponent[2]; } parts;

void main() {
    uint i = 3u * gl_GlobalInvocationID.x;
    uvec2 a = uvec2(cases[i].a, cases[i + 1u].a), b = uvec2(cases[i].b, cases[i + 1u].b), carry, borrow, high, low;
    ivec2 signed_high, signed_low, exponent;
    uvec2 sum = uaddCarry(a, b, carry), difference = usubBorrow(a, b, borrow);
    umulExtended(a, b, high, low);
    imulExtended(ivec2(a), ivec2(b), signed_high, signed_low);
    vec2 significand = frexp(uintBitsToFloat(a & 0xbfffffffu), exponent);
    for (uint k = 0u; k < 2u; k++)
        cases[i + k] = Case(a[k], b[k], sum[k], carry[k], difference[k], borrow[k], high[k], low[k], signed_high[k],
                            signed_low[k], significand[k], exponent[k]);

    Case c = cases[i + 2u];
    c.sum = uaddCarry(c.a, c.b, c.carry);
    c.difference = usubBorrow(c.a, c.b, c.borrow);
    umulExtended(c.a, c.b, c.high, c.low);
    imulExtended(int(c.a), int(c.b), c.signed_high, c.signed_low);
    c.significand = frexp(uintBitsToFloat(c.a & 0xbfffffffu), c.exponent);
    cases[i + 2u] = c;

    // Straight into a block whose layout WGSL lacks.
    if (i == 0u) parts.whole[0] = modf(parts.whole[1], parts.whole[1]) + frexp(parts.whole[0], parts.exponent[1]);
}
