/* File descriptors that pass between the program and a driver. On Windows none is open, as far as these can tell. */
#ifndef PAWL_UTIL_DESCRIPTOR_H
#define PAWL_UTIL_DESCRIPTOR_H

#include "util/base.h"

bool descriptor_is_open(int fd);
void descriptor_close_on_exec(int fd);
/* Negative when the process has no room for another. */
int descriptor_copy(int fd);
/* For a copy that a driver has refused. Mesa's closes it even so, and its number may be another file's by now. */
void descriptor_close_refused(int copy, int original);

#endif
