/* Copying a whole 4K image on the CPU, on several threads for a method with the THREADS flag. */
#ifndef BENCH_IMAGE_COPY_H
#define BENCH_IMAGE_COPY_H

void start_copy_threads(void);
void copy_image(void *out, const void *in);

#endif
