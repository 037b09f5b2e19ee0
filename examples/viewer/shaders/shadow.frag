#version 450
// Cuts the holes and the clear parts of a material out of its shadow.
#include "material.glsl"

void main() {
    if (DISCARDS)
        if (base_color().a < (material.blended != 0 ? 0.5 : material.cutoff)) discard;
}
