/* Waiting for a window system or a browser. */
#ifndef PAWL_TESTS_SUPPORT_UNTIL_H
#define PAWL_TESTS_SUPPORT_UNTIL_H

#include <stdint.h>

/* Repeats its statement until the condition holds, and fails the test if that takes far too long. */
#define UNTIL(condition) for (uint64_t since = 0; !(condition); keep_patience(&since, #condition, __FILE__, __LINE__))
void keep_patience(uint64_t *since, const char *condition, const char *file, int line);

#endif
