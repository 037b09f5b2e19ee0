/* The rows of the table, and what stands in each. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "driver/runner.h"

#include <stddef.h>

enum row_kind {
    ROW_WALL,
    ROW_CPU,
    ROW_HOST, /* pawl on `host` memory, against the same plain peers */
};

enum column {
    COLUMN_PAWL,
    COLUMN_SDL,
    COLUMN_WGPU,
    COLUMN_TUNED,
    COLUMN_VULKAN,
    COLUMN_BEST,
    COLUMN_ON_WEBGPU,
    COLUMN_ON_SDL,
    COLUMNS
};

struct row {
    enum workload workload;
    enum row_kind kind;
    char name[48];
    enum measure measure;
    struct result cells[COLUMNS];
    enum column yardstick; /* what pawl is compared with */
};

enum { MOST_ROWS = 2 * WORKLOADS };

/* Fills in all but the cells, and returns how many rows the workload has: one or two. */
size_t name_rows(enum workload workload, struct row *rows);
void measure_row(struct row *row);
/* How many times as fast as `other` a column is. 0 unless both were measured. */
double row_ratio(const struct row *row, enum column column, enum column other);

#endif
