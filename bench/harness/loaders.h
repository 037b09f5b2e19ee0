/* Threads that make and destroy textures at a set rate, while another draws. */
#ifndef BENCH_LOADERS_H
#define BENCH_LOADERS_H

#include <stdint.h>

enum { LOADERS = 4, KEPT_TEXTURES = 8, LOADED_SIDE = 1024, LOADED_BYTES = LOADED_SIDE * LOADED_SIDE * 4 };

/* Destroys the texture in one of a loader's slots, if there is one, and makes another from the texels. */
typedef void load_fn(uint32_t loader, uint32_t slot, const void *texels);
typedef void read_loaded_fn(uint32_t loader, uint32_t slot, void *out);

void start_loaders(load_fn *load);
/* Stops the loaders, and compares every texture that they still have with what it was made from. */
void check_loaders(read_loaded_fn *read);
double loaded_bytes(void);

#endif
