/* What tests need from the operating system. */
#ifndef PAWL_TESTS_SUPPORT_SYSTEM_H
#define PAWL_TESTS_SUPPORT_SYSTEM_H

#include <stdbool.h>

/* Whether tests that have a long form should take it, as under `./run soak`. */
bool soaking(void);
/* NULL unsets it. */
void set_variable(const char *name, const char *value);
/* Has Vulkan's validation layer, where it is loaded, check synchronisation and tell this process of each message.
 * It passes over the known messages of the libraries that the variable PAWL_KNOWN_MESSAGES lists, such as "sdl". */
void watch_validation(void);
/* How many messages it has printed since the last call. */
unsigned take_validation_messages(void);

#endif
