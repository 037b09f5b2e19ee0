/* The peer of the primitives: CUB, on the first CUDA device. */
#ifndef BENCH_PRIMITIVES_CUB_H
#define BENCH_PRIMITIVES_CUB_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum work { REDUCE, SCAN, SORT };

/* Fills in `times`, each with the GPU's seconds for one of `runs` runs in a row. They are launched one by one, or as
 * one CUDA graph. Returns NULL, or CUDA's error. */
const char *time_cub(enum work work, const uint32_t *items, uint32_t count, uint32_t runs, bool as_graph, double *times,
                     uint32_t time_count);

#ifdef __cplusplus
}
#endif

#endif
