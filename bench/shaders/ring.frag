#version 450
// Keeps the GPU busy for as many rounds as it is told, and then writes the frame's number.
layout(binding = 0) uniform Work { uint number, rounds; };
layout(location = 0) out uint pixel;

void main()
{
    uint noise = uint(gl_FragCoord.x) ^ uint(gl_FragCoord.y) << 12;
    for (uint i = 0; i < rounds; i++) noise = (noise ^ noise >> 15) * 2654435761u;
    pixel = noise << 16 | number;
}
