/* A temporary folder for the pipeline caches of the library and of the drivers, which makes "cold" truly cold and lets
 * "warm" have everything that a program's second start has. */
#ifndef BENCH_CACHE_FOLDER_H
#define BENCH_CACHE_FOLDER_H

/* Gives the processes started from now on a new and empty folder, in place of the last. */
void renew_cache_folder(void);
void remove_cache_folder(void);
/* The folder that this process was given, or NULL. */
const char *given_cache_folder(void);

#endif
