#version 450
// A point in a target of 16 by 1 that shows an element of a storage buffer, plus the buffer's head and its length.
struct Item { uint first, second, third; };
layout(binding = 0) uniform Place { uint column, index; };
layout(binding = 1) readonly buffer Items { uint head; Item items[]; };
layout(location = 0) flat out uint shown;

void main() {
    gl_Position = vec4((float(column) + 0.5) / 8 - 1, 0, 0, 1);
    shown = items[index].second + head + 1000 * items.length();
}
