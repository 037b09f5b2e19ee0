/* The programs that make up a desktop on Linux. servers.c has the main that starts and ends them. */
#ifndef PAWL_TESTS_WINDOW_SERVERS_H
#define PAWL_TESTS_WINDOW_SERVERS_H

#include "window/desktop.h"

/* These two are x11.c's or weston.c's. `folder` is empty, and theirs to use. */
bool desktop_start(char *folder);
extern const char desktop_needs[];

/* Starts a program that runs until the tests end. It writes a line to descriptor 3 once it is ready, which this reads.
 */
bool start_server(char *const *arguments, char *line, size_t size);

#endif
