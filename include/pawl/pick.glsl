// For fragment shaders that write a pick target:
//
//     #include <pawl/pick.glsl>
//     layout(location = 1) out ivec2 picked;
//     void main() { picked = pawl_pick(object, batch); }
#ifndef PAWL_PICK_GLSL
#define PAWL_PICK_GLSL

// An object, numbered from 0, and any second number, such as that of its draw.
ivec2 pawl_pick(int object, int batch) { return ivec2(object, batch); }

// For a surface that hides what is behind it and cannot be picked itself.
ivec2 pawl_pick_nothing() { return ivec2(-1, -1); }

// Whether a texel of a pick target names an object.
bool pawl_pick_hit(ivec2 pick) { return pick.x >= 0; }

#endif
