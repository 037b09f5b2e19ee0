#version 450
// Sets 1 and 2 are empty, and nothing reads the block at slot 9.
layout(local_size_x = 1) in;
layout(set = 0, binding = 5) uniform Low { uint value; } low;
layout(set = 0, binding = 9) uniform Idle { uint value; } idle;
layout(set = 3, binding = 0) buffer Result { uint words[3]; } result;
layout(set = 3, binding = 5) uniform High { uint value; } high;
layout(push_constant) uniform Push { uint first; uint value; } push;

void main() {
    result.words[0] = low.value;
    result.words[1] = high.value;
    result.words[2] = push.first + push.value;
}
