/* A C program that knows pawl only as it is installed. */
#include <pawl/base.h>

/* The library has a function of this name inside. Were it visible, a static link would fail. */
int mem_alloc; /* NOLINT(misc-use-internal-linkage) */

int main(void) { return pawl_version() == PAWL_VERSION ? mem_alloc : 1; }
