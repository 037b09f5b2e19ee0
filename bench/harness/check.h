/* Comparing what came back from the GPU with what the CPU works out. A difference ends the process. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include <stddef.h>
#include <stdint.h>

/* readback_latency: the two words that the GPU wrote in frame n. */
void consume_counter(uint32_t n, const volatile uint32_t *words);
/* readback_4k and readback_4k_mapped: the pixels of frame n, in mapped memory. */
void consume_frame(uint32_t n, const uint8_t *pixels);

size_t result_capacity(void);
/* Compares every byte with what the GPU must hold after `frames` frames. */
void check_result(const uint8_t *got, uint32_t frames);

#endif
