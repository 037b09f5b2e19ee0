/* The demo's mesh and textures, which it makes itself. */
#ifndef EXAMPLES_DEMO_ASSETS_H
#define EXAMPLES_DEMO_ASSETS_H

#include <pawl/pawl.h>

enum { COLUMN_INDICES = 3 * (4 + 12 + 12) };

enum pattern { PATTERN_MARBLE, PATTERN_GRANITE, PATTERN_RINGS, PATTERN_COUNT };

/* A six-sided column with a bevelled top at y = 0, as positions and normals, with 16-bit indices. */
void make_column(pawl_device gpu, pawl_buffer *vertices, pawl_buffer *indices);
/* Grey, with mipmaps. It tiles. */
pawl_texture make_pattern(pawl_device gpu, enum pattern pattern);

#endif
