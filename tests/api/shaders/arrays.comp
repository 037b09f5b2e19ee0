#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Result { vec4 values[5]; } result;
layout(binding = 1) uniform sampler2D images[3];
layout(binding = 2) readonly buffer Source { vec4 value; } sources[2];

void main() {
    for (int i = 0; i < 3; i++) result.values[i] = textureLod(images[i], vec2(0.5), 0.0);
    for (int i = 0; i < 2; i++) result.values[3 + i] = sources[i].value;
}
