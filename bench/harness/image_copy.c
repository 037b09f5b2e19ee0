#include "harness/image_copy.h"

#include "harness/inputs.h"

#include <pthread.h>

enum { COPY_THREADS = 4, SHARE_BYTES = IMAGE_BYTES / COPY_THREADS };

static struct {
    pthread_barrier_t start, end;
    uint8_t *out;
    const uint8_t *in;
} job;

static void copy_share(size_t offset) {
    pthread_barrier_wait(&job.start);
    memcpy(job.out + offset, job.in + offset, SHARE_BYTES);
    pthread_barrier_wait(&job.end);
}

static void *copy_thread(void *offset) {
    for (;;) copy_share(*(const size_t *)offset);
    return NULL;
}

void start_copy_threads(void) {
    static size_t offsets[COPY_THREADS];
    pthread_barrier_init(&job.start, NULL, COPY_THREADS);
    pthread_barrier_init(&job.end, NULL, COPY_THREADS);
    for (size_t i = 1; i < COPY_THREADS; i++) {
        offsets[i] = i * SHARE_BYTES;
        start_thread(copy_thread, &offsets[i]);
    }
}

void copy_image(void *out, const void *in) {
    if (!has(THREADS)) {
        memcpy(out, in, IMAGE_BYTES);
        return;
    }
    job.out = out;
    job.in = in;
    copy_share(0);
}
