#include "harness/measure.h"

#include "harness/cache_folder.h"
#include "harness/crew.h"
#include "harness/loaders.h"
#include "harness/process.h"

#include <math.h>
#include <time.h>

enum { MOST_REPEATS = 7, PIPELINE_REPEATS = 3, FULL_PIPE_FRAMES = 12, FIRST_FRAME_LIMIT = 30, MOST_FRAMES = 1 << 16 };

static const struct pace {
    size_t repeats;
    double warm_up, repeat, longest_repeat; /* seconds */
    double run, tail_run;                   /* likewise, for TIME_EACH_FRAME and TIME_TAIL */
} full_pace = {MOST_REPEATS, 0.3, 0.12, 0.3, 1, 5}, quick_pace = {5, 0.08, 0.03, 0.08, 0.15, 1};

static uint32_t submitted, retired;

static void open_case(const struct method *method, struct settings settings) {
    const struct workload_info *info = &workloads[method->workload];
    bench.workload = method->workload;
    bench.flags = method->flags | (settings.shared ? SHARED_DEVICE : 0);
    bench.polled = has(SPIN) || info->timing == TIME_CPU;
    bench.cache_folder = given_cache_folder();
    bench.scale = settings.scale;
    bench.count = scaled_count(method->workload, settings.scale);
    make_inputs();
    if (has(THREADS)) start_copy_threads();
    peer_open();
    if (method->setup) method->setup();
}

/* Libraries recycle a frame's resources inside their wait call. That is CPU work, so where CPU time is reported the
 * wait is a series of polls, and this returns the time of the one that succeeds. */
static double poll_until_done(uint32_t n) {
    for (;;) {
        double start = now();
        if (peer_poll(n)) return now() - start;
        nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
}

static double retire_oldest(const struct method *method, bool poll) {
    double cpu = 0;
    if (has(SPIN)) {
        while (!peer_poll(retired)) {
        }
    } else if (poll) {
        cpu = poll_until_done(retired);
    } else {
        peer_wait(retired);
    }
    if (method->retire) method->retire(retired);
    retired++;
    return cpu;
}

/* Waits for room, and submits a frame. Returns the calling thread's time, without the wait. */
static double run_frame(const struct method *method, bool poll) {
    const double cpu = submitted - retired == workloads[method->workload].in_flight ? retire_oldest(method, poll) : 0;
    const double start = now();
    method->frame(submitted++);
    return cpu + now() - start;
}

/* Runs frames from an idle GPU to an idle GPU; returns the seconds that one took. */
static struct times run_frames(const struct method *method, uint32_t frames, bool poll) {
    double cpu = 0, worst = 0, used = process_time(), begin = now(), last = begin;
    for (uint32_t i = 0; i < frames; i++) {
        cpu += run_frame(method, poll);
        const double end = now();
        worst = fmax(worst, end - last);
        last = end;
    }
    while (retired < submitted) cpu += retire_oldest(method, poll);
    double wall = now() - begin;
    return (struct times){
        {[WALL] = wall / frames, [CPU] = cpu / frames, [PROCESS] = (process_time() - used) / frames, [WORST] = worst}};
}

/* Runs frames for so many seconds, and leaves the last ones in flight. The wall time is the median of several
 * stretches, since single frames may come in bursts. */
static struct times run_for(const struct method *method, double seconds) {
    enum { STRETCHES = 5, LEAST_FRAMES = 2 * STRETCHES };
    static double ends[MOST_FRAMES + 1], lengths[MOST_FRAMES], recordings[MOST_FRAMES];
    const double used = process_time() - spinning_time(), loaded = loaded_bytes();
    double cpu = 0, stretches[STRETCHES];
    size_t frames = 0;
    for (ends[0] = now(); frames < LEAST_FRAMES || (frames < MOST_FRAMES && ends[frames] - ends[0] < seconds);
         frames++) {
        const double recorded = recording_time();
        cpu += run_frame(method, false);
        ends[frames + 1] = now();
        lengths[frames] = ends[frames + 1] - ends[frames];
        recordings[frames] = recording_time() - recorded;
    }
    const double process = process_time() - spinning_time() - used, gigabytes = (loaded_bytes() - loaded) / 1e9;
    const size_t each = frames / STRETCHES;
    for (size_t i = 0; i < STRETCHES; i++) stretches[i] = (ends[(i + 1) * each] - ends[i * each]) / (double)each;
    const double tail = percentile(lengths, frames, 99);
    return (struct times){{[WALL] = median(stretches, STRETCHES),
                           [CPU] = cpu / (double)frames,
                           [PROCESS] = process / (double)frames,
                           [RECORDING] = median(recordings, frames),
                           [WORST] = lengths[frames - 1],
                           [TAIL] = tail,
                           [LOADING] = gigabytes > 0 ? (ends[frames] - ends[0]) / gigabytes : 0}};
}

/* The warm-up fills the pipe, and the run goes on from there. */
static struct times time_each_frame(const struct method *method, const struct pace *pace) {
    const bool tail = workloads[method->workload].timing == TIME_TAIL;
    const double seconds = tail ? pace->tail_run : pace->run;
    run_for(method, fmax(pace->warm_up, seconds / 4));
    const struct times times = run_for(method, seconds);
    while (retired < submitted) retire_oldest(method, false);
    return times;
}

/* Returns the frames in a repeat: enough that filling and draining the pipe count little, unless they are slow. */
static uint32_t warm_up(const struct method *method, const struct pace *pace) {
    const uint32_t least = workloads[method->workload].in_flight;
    uint32_t frames = least;
    double begin = now();
    for (int round = 0; round < 2 || now() - begin < pace->warm_up; round++) {
        double frame = run_frames(method, frames, bench.polled).seconds[WALL];
        frames =
            (uint32_t)fmax(fmax(pace->repeat / frame, least), fmin(FULL_PIPE_FRAMES, pace->longest_repeat / frame));
    }
    return frames;
}

static const uint8_t *fetch_result(const struct method *method) {
    static uint8_t *room;
    if (method->workload == READBACK_4K) return bench.frames[(submitted - 1) % IN_FLIGHT];
    if (!room) room = allocate(result_capacity());
    if (method->result) method->result(room);
    return room;
}

static struct times per_unit(struct times times) {
    for (int i = 0; i < WORST && workloads[bench.workload].unit; i++) times.seconds[i] /= bench.count;
    return times;
}

/* The worst frame, and medians, but the mean of the process's time, whose clock may tick as seldom as every 10 ms. */
static struct times summarise(const struct times *repeats, size_t count) {
    double wall[MOST_REPEATS], cpu[MOST_REPEATS], process = 0, worst = 0;
    for (size_t i = 0; i < count; i++) {
        wall[i] = repeats[i].seconds[WALL];
        cpu[i] = repeats[i].seconds[CPU];
        process += repeats[i].seconds[PROCESS] / (double)count;
        worst = fmax(worst, repeats[i].seconds[WORST]);
    }
    return (struct times){
        {[WALL] = median(wall, count), [CPU] = median(cpu, count), [PROCESS] = process, [WORST] = worst}};
}

static struct times repeat_frames(const struct method *method, const struct pace *pace) {
    struct times repeats[MOST_REPEATS];
    uint32_t frames = warm_up(method, pace);
    for (size_t i = 0; i < pace->repeats; i++) repeats[i] = run_frames(method, frames, bench.polled);
    struct times times = summarise(repeats, pace->repeats);
    /* The harness's polls are no cost of the library, so the process's time comes from frames that wait as usual. */
    if (bench.polled && !has(SPIN)) times.seconds[PROCESS] = run_frames(method, frames * 3, false).seconds[PROCESS];
    return times;
}

struct times measure_steady(const struct method *method, struct settings settings) {
    open_case(method, settings);
    const struct pace *pace = settings.quick ? &quick_pace : &full_pace;
    struct times times = settings.frames                ? run_frames(method, settings.frames, false)
                         : is_pattern(method->workload) ? time_each_frame(method, pace)
                                                        : repeat_frames(method, pace);
    check_result(fetch_result(method), submitted);
    return per_unit(times);
}

struct times measure_first_frame(const struct method *method, struct settings settings, double born) {
    open_case(method, settings);
    bool startup = method->workload == STARTUP;
    double used = startup ? 0 : process_time(), begin = startup ? born : now();
    struct times times = run_frames(method, 1, false);
    const uint8_t *result = fetch_result(method);
    times.seconds[WALL] = times.seconds[WORST] = now() - begin;
    times.seconds[PROCESS] = process_time() - used;
    check_result(result, 1);
    if (!startup) peer_close();
    return per_unit(times);
}

static struct times run_fresh(const char *name, double scale) {
    struct path self = own_path();
    char scale_text[32], born[32];
    snprintf(scale_text, sizeof scale_text, "%.17g", scale);
    snprintf(born, sizeof born, "%.9f", now());
    struct output output = run_program(
        (const char *[]){self.text, "--scale", scale_text, "--first-frame", born, name, NULL}, FIRST_FRAME_LIMIT);
    struct times times;
    if (output.ending == ENDED_WELL && parse_numbers(output.text, times.seconds, MEASURES)) return times;
    remove_cache_folder();
    if (output.ending == ENDED_UNSUPPORTED) unsupported(name);
    fail("%s gave no first frame", name);
}

struct times measure_fresh(const struct method *method, const char *name, struct settings settings) {
    const enum workload workload = method->workload;
    size_t count = settings.quick || workload != STARTUP ? PIPELINE_REPEATS : MOST_REPEATS;
    struct times repeats[MOST_REPEATS];
    if (workload == PIPELINES_WARM) renew_cache_folder();
    if (workload != PIPELINES_COLD) run_fresh(name, settings.scale); /* warms the caches */
    for (size_t i = 0; i < count; i++) {
        if (workload == PIPELINES_COLD) renew_cache_folder();
        repeats[i] = run_fresh(name, settings.scale);
    }
    remove_cache_folder();
    return summarise(repeats, count);
}

void run_briefly(const struct method *method) {
    open_case(method, (struct settings){.scale = 1});
    run_frames(method, FULL_PIPE_FRAMES, false);
}
