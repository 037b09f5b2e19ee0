/* The Markdown table, printed a row at a time. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "driver/rows.h"
#include "harness/support.h"

void print_table_head(void);
void print_table_row(const struct row *row);
void print_table_notes(void);
/* Prints one dash fewer than `width`. */
void print_rule(int width);
/* What stands in a cell that has no figure. */
struct figure state_word(enum state state);

#endif
