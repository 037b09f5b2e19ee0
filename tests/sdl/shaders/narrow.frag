#version 450
layout(location = 0) in vec3 color;
layout(location = 0) out vec4 result;
layout(binding = 1) buffer Count { uint count; };

void main() {
#ifdef WRITES
    count = 1;
#endif
    result = vec4(color, 1);
}
