#version 450
// Walks a list, gives each node the sum so far, and adds the last to a total.
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node {
    Node next;
    uint value;
};
layout(push_constant) uniform Push {
    Node first, total;
    uint count;
};
struct Walk {
    Node at;
    uint sum;
};

void main() {
    Walk walk;
    walk.at = first;
    for (uint i = 0; i < count; i++) {
        walk.sum += walk.at.value;
        walk.at.value = walk.sum;
        walk.at = walk.at.next;
    }
    total.value += walk.sum;
}
