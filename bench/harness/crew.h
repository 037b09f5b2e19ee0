/* The threads that record a frame. They spin between jobs, so that waking them is not measured. */
#ifndef BENCH_CREW_H
#define BENCH_CREW_H

#include <stdint.h>

enum { CREW = 8 };

typedef void crew_job(uint32_t thread, uint32_t n);

/* The caller is thread 0, and counts as one of them. */
void start_crew(uint32_t threads);
/* Runs the job for frame n on all threads at once. */
void run_on_crew(crew_job *job, uint32_t n);
/* Counts the time since `start` as recording. */
void count_recording(double start);
/* Both of those. */
void record_on_crew(crew_job *job, uint32_t n);
/* Runs the job on one thread after another. */
void take_turns(crew_job *job, uint32_t n);
/* Seconds since the start: of recording, and of CPU time that the other threads spent waiting for a job. */
double recording_time(void);
double spinning_time(void);

#endif
