/* What layers above the API need in order to behave like it. */
#ifndef PAWL_CORE_EXTEND_H
#define PAWL_CORE_EXTEND_H

#include "core/readback/ticket.h"

extern const struct object_class custom_class;

#endif
