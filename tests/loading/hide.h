/* Makes a shared library seem not to be installed, by standing in for dlopen. */
#ifndef PAWL_TESTS_LOADING_HIDE_H
#define PAWL_TESTS_LOADING_HIDE_H

/* Hides the files whose names start so. NULL hides none. */
void hide_library(const char *start);

#endif
