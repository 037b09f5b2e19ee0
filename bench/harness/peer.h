/* What a peer gives the harness, and gets from it. A process runs one method, so a peer frees nothing that is not part
 * of a measurement. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "harness/check.h"
#include "harness/image_copy.h"
#include "harness/inputs.h"

/* One way of doing one workload. */
struct method {
    enum workload workload;
    enum role role;
    const char *name;
    unsigned flags;
    void (*setup)(void);        /* optional */
    void (*frame)(uint32_t n);  /* records and submits frame n */
    void (*retire)(uint32_t n); /* optional: runs once frame n is complete */
    void (*result)(void *out);  /* optional: reads back what check_result expects */
};

/* Lists of methods, each ended by one without a name; the last list is NULL. */
extern const struct method *const peer_methods[];

void peer_open(void);
void peer_close(void);      /* lets the library and the driver write their caches; the GPU is idle */
void peer_describe(void);   /* prints one line: the version and the adapter */
void peer_wait(uint32_t n); /* blocks until frame n is complete */
bool peer_poll(uint32_t n); /* does what peer_wait does if that would not block */

#endif
