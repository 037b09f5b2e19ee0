#version 450
// Takes as long as there are workgroups. Each does about as much as lavapipe lets one loop do.
layout(binding = 0) buffer Numbers { uint words[]; };

void main() {
    uint x = words[0];
    for (uint i = 0; i < 60000; i++) x = x * x + i;
    words[1] = x | 1u;
}
