/* The parts of a file's path. */
#ifndef PAWL_GLSL_PATH_H
#define PAWL_GLSL_PATH_H

#include <stdbool.h>

bool ends_with(const char *string, const char *ending); /* in any case of ASCII */
const char *path_file_name(const char *path);           /* what follows the last separator */

#endif
