/* The Markdown table, printed a row at a time. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "driver/rows.h"

void print_table_head(void);
void print_table_row(const struct row *row);
void print_table_notes(void);

#endif
