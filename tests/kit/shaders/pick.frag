#version 450
#include <pawl/pick.glsl>
layout(binding = 0) uniform Shape { int object; int batch; } shape;
layout(location = 0) out ivec2 picked;

void main() { picked = shape.object < 0 ? pawl_pick_nothing() : pawl_pick(shape.object, shape.batch); }
