/* Files that appear whole or not at all. Each function prints why it failed. */
#ifndef EXAMPLES_OUTPUT_H
#define EXAMPLES_OUTPUT_H

#include <pawl/format.h>
#include <stdio.h>

typedef bool output_fn(FILE *file, const void *user);

/* Has `fill` write a file beside `path`, which takes its place only if all went well. */
bool output_file(const char *path, output_fn *fill, const void *user);
/* Writes a texture's texels, in an RGBA8 or BGRA8 format, as a PNG. */
bool output_png(const char *path, const void *texels, pawl_format format, uint32_t width, uint32_t height);

#endif
