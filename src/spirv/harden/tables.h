/* Keeps indices within tables, whose lengths a shader reads from a uniform block in each table's set. */
#ifndef PAWL_SPIRV_HARDEN_TABLES_H
#define PAWL_SPIRV_HARDEN_TABLES_H

#include "spirv/ir/edit.h"

/* Sends an index past a table's end to the empty entry that follows it. Takes moved bindings. */
void clamp_tables(struct module *m, const struct entry *entry);

#endif
