/* Giving a ticket's result to the program. */
#ifndef PAWL_CORE_RESULT_H
#define PAWL_CORE_RESULT_H

#include "core/readback/ticket.h"

/* Turns a slot's raw queries into the ticket's result. */
void convert_queries(const struct ticket *t, const void *raw, void *out);

#endif
