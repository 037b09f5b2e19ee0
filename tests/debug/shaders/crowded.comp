#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer A { uint a; };
layout(binding = 1) buffer B { uint b; };
layout(binding = 2) buffer C { uint c; };
layout(binding = 3) buffer D { uint d; };
layout(binding = 4) buffer E { uint e; };
layout(binding = 5) buffer F { uint f; };
layout(binding = 6) buffer G { uint g; };
layout(binding = 7) buffer H { uint h; };

void main() {
    a = b + c + d + e + f + g + h + 5;
    debugPrintfEXT("a %u", a);
}
