#version 450
layout(local_size_x = 4) in;
layout(constant_id = 0) const int TILE = 4;
layout(push_constant) uniform Job { int kind, index; uint who; };
struct Light { vec4 color; uint cone[3]; };
layout(binding = 0) buffer Data { uint results[4]; Light lights[2]; uint rest[]; } data;
layout(binding = 1) buffer Old { uint open[1]; };
layout(binding = 2) uniform sampler2D unused;
shared uint tile[TILE];

void main() {
    const uint id = gl_GlobalInvocationID.x;
    const int i = id == who ? index : 0;
    uint value = 0;
    if (kind == 0) value = data.rest[i];
    if (kind == 1) value = data.lights[1].cone[i];
    if (kind == 2) value = data.lights[i].cone[1];
    if (kind == 3) value = tile[i];
    if (kind == 4) value = (uvec3(7, 8, 9) + id)[i];
    if (kind == 5) value = open[i];
    data.results[id % 4] = value;
}
