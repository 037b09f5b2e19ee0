#define _DEFAULT_SOURCE
#include "limits/usage.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* Every test runs under this cap. A sanitizer maps far more than that for itself. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
__attribute__((constructor)) static void cap_memory(void) {
    setrlimit(RLIMIT_DATA, &(struct rlimit){8192 * MIB, 8192 * MIB});
}
#endif

uint64_t resident_bytes(void) {
    malloc_trim(0);
    char line[128], *resident;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) abort();
    fclose(file);
    strtoull(line, &resident, 10);
    return strtoull(resident, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }
