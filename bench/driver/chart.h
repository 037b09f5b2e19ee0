/* A bar chart of the ratios, as SVG. */
#ifndef BENCH_CHART_H
#define BENCH_CHART_H

#include "driver/rows.h"

#include <stdio.h>

/* Draws the rows that have a ratio. */
void draw_chart(FILE *out, const struct row *rows, size_t count);

#endif
