#version 450
// Shows built-in inputs, or sets a built-in output.
layout(binding = 0) uniform Given { vec4 given; };
layout(location = 0) out vec4 color;

void main() {
#if defined(DEPTH)
    gl_FragDepth = given.x;
    color = vec4(1);
#elif defined(MASK)
    gl_SampleMask[0] = int(given.x);
    color = vec4(1);
#elif defined(POINT)
    color = vec4(gl_PointCoord, gl_FrontFacing, 1);
#else
    const vec2 slope = vec2(dFdx(gl_FragCoord.x), dFdy(gl_FragCoord.y));
    if (given.x == 0) color = gl_FragCoord;
    else if (given.x == 1) color = vec4(slope, gl_FrontFacing, 1);
    else if (given.x == 2) color = vec4(gl_SampleMaskIn[0] / 15.0);
    else color.y = 1;
#endif
}
