#version 450
// Five outputs, where a device may allow four.
layout(binding = 0) buffer A { uint a; };
layout(binding = 1) buffer B { uint b; };
layout(binding = 2) buffer C { uint c; };
layout(binding = 3) buffer D { uint d; };
layout(location = 0) out vec4 result;

void main() {
    a = b = c = d = 1;
    result = vec4(1);
}
