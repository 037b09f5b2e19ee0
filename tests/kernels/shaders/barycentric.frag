#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) pervertexEXT in float corner[];
layout(location = 0) out vec4 color;

void main() { color = vec4(dot(vec3(corner[0], corner[1], corner[2]), gl_BaryCoordEXT), corner[2] / 2, 0, 1); }
