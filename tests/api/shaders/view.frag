#version 450
#extension GL_EXT_multiview : require
// Adds the view's index to red.
layout(binding = 0) uniform Paint { vec4 color; } paint;
layout(location = 0) out vec4 result;

void main() { result = paint.color + vec4(float(gl_ViewIndex) / 255.0, 0.0, 0.0, 0.0); }
