/* Resources that the program has lent to pawl. */
#ifndef PAWL_CORE_OWNERSHIP_H
#define PAWL_CORE_OWNERSHIP_H

#include <pawl/interop.h>

/* Calls `finished`, once the back end's object is gone. */
void end_loan(const pawl_ownership *ownership);

#endif
