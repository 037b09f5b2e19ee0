#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Sum { uint sum; };
layout(binding = 1) uniform A { uint a; };
layout(binding = 2) uniform B { uint b; };
layout(binding = 3) uniform C { uint c; };
layout(binding = 4) uniform D { uint d; };
layout(push_constant) uniform E { uint e; };

void main() { sum = (((a * 10u + b) * 10u + c) * 10u + d) * 10u + e; }
