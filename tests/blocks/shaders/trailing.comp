#version 450
layout(constant_id = 0) const uint LENGTH = 1;

struct Pair { uint a; uint b; };
struct List { uint head; uint items[1]; };

layout(binding = 0) buffer Words { uint n; uint words[1]; };
layout(binding = 1) buffer Pairs { Pair pairs[1]; };
layout(binding = 2) coherent buffer Nested { uint before; List list; };
layout(binding = 3) buffer Sized { uint sized[LENGTH]; };
layout(binding = 4) buffer Inner { uint inner[1]; uint after; };

void main() {
    // Whole values have one element, as they are declared.
    List copy = list;
    copy.head += copy.items[0];
    list = copy;
    for (uint i = 0; i < n; i++) {
        words[i] = 10 + i;
        pairs[i] = Pair(i, words[i]);
        atomicAdd(list.items[i], 20 + i);
        sized[i] = 30 + i;
        inner[i] = 40 + i;
    }
}
