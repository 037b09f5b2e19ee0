/* The tables of draws: patterns, threads, shared devices and streaming. */
#ifndef BENCH_DRAW_TABLES_H
#define BENCH_DRAW_TABLES_H

#include "harness/workloads.h"

#include <stddef.h>

enum table { TABLE_GENERAL, TABLE_PATTERNS, TABLE_THREADS, TABLE_SHARED, TABLE_STREAMING, TABLES };

/* The table of shared devices has a few workloads of its own accord, and others only if they are `named`. */
bool table_has(enum table table, enum workload workload, bool named);
/* Measures and prints any table but the general one. */
void run_draw_table(enum table table, const enum workload *chosen, size_t count);

#endif
