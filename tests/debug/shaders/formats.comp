#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Job { int minus; uint word; float real; };

void main() {
    debugPrintfEXT("plain 100%%\n");
    debugPrintfEXT("%d %u %x %#X %o %i", minus, word, word, word, word, word > 0);
    debugPrintfEXT("%f %.2f %.1e %g %x", real, real, real, real, real);
    debugPrintfEXT("[%5d] [%-5d] [%05d] [%+d] [%08.2f]", minus, minus, minus, word, real);
    debugPrintfEXT("(%.1v3f) (%v2d)", vec3(real, 1, 2), ivec2(minus, 3));
    debugPrintfEXT("%s %n %*d %u %u %", word);
}
