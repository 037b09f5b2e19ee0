#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint COUNT = 1u;
layout(constant_id = 3) const int OFFSET = -2;
layout(constant_id = 4) const float SCALE = 0.5;
layout(constant_id = 900) const bool ENABLED = false;
layout(binding = 0) buffer Result { uint count; int offset; float scale; uint enabled; } result;

void main() {
    result.count = COUNT;
    result.offset = OFFSET;
    result.scale = SCALE;
    result.enabled = ENABLED ? 1u : 0u;
}
