/* The workloads, their sizes and how each is timed. README.md describes them. */
#ifndef BENCH_WORKLOADS_H
#define BENCH_WORKLOADS_H

#include <stdbool.h>
#include <stdint.h>

enum { IN_FLIGHT = 3 };

enum { TARGET = 256, TARGET_BYTES = TARGET * TARGET * 4 };
enum { DRAWS = 20000, THREADED_DRAWS = 80000, TEXTURES = 1000, MESHES = 100, PIPELINES = 2, PIPELINE_RUN = 100 };
enum { TEXTURE_SIDE = 4, TEXTURE_BYTES = TEXTURE_SIDE * TEXTURE_SIDE * 4 };
enum { DISPATCHES = 2000, CHAIN_WORDS = 256, CHAIN_GROUPS = CHAIN_WORDS / 64, CHAIN_BYTES = CHAIN_WORDS * 4 };
enum { WRITES = 10000, WRITE_BYTES = 256, WRITE_SLOTS = 65536, WRITE_TARGET_BYTES = WRITE_SLOTS * WRITE_BYTES };
enum { IMAGE_W = 3840, IMAGE_H = 2160, IMAGE_PITCH = IMAGE_W * 4, IMAGE_BYTES = IMAGE_PITCH * IMAGE_H };
enum { RECTS = 64, RECT_W = 128, RECT_H = 64, RECT_PITCH = RECT_W * 4, RECT_BYTES = RECT_PITCH * RECT_H };
enum { BUFFERS = 10000, BUFFER_BYTES = 4096 };
enum { OBJECTS = 4000, LAYERS = 8, WIDGETS = 2000, SMALL_PASSES = 1000, VARIANTS = 32, DISPATCH_INPUTS = 3 };
enum { TILES = 10000, TILE_SIDE = 16, TILE_BYTES = TILE_SIDE * TILE_SIDE * 4 };
enum { MIP_LEVELS = 12, MIP_SIDE = 1 << (MIP_LEVELS - 1), MIP_BYTES = MIP_SIDE * MIP_SIDE * 4 };

enum workload {
    STARTUP,
    DRAW_UNIFORM,
    DRAW_MATERIAL,
    DISPATCH_CHAIN,
    UPLOAD_SMALL,
    UPLOAD_4K,
    UPLOAD_DAMAGE,
    READBACK_LATENCY,
    READBACK_4K,
    READBACK_4K_MAPPED,
    SUBMIT_EMPTY,
    CREATE_DESTROY,
    SCENE,
    GPU_BOUND,
    UI,
    SMALL_PASS_CHAIN,
    CREATE_TEXTURES,
    CREATE_USE_DESTROY,
    MIPMAPS,
    PIPELINES_COLD,
    PIPELINES_WARM,
    INDEPENDENT_DISPATCHES,
    BUNDLE,
    VERTEX_BLOCK,
    SHARED_BLOCK,
    TWO_BLOCKS,
    OWN_MESHES,
    SCISSORS,
    UNSORTED_MATERIALS,
    UNSORTED_PIPELINES,
    SKINNING,
    STORAGE_PER_DRAW,
    SEPARATE_SAMPLERS,
    PUSH_CONSTANTS,
    MIXED_MESHES,
    INDEX_WIDTHS,
    REDUNDANT_BINDS,
    ONE_THREAD,
    EIGHT_FRAMES,
    EIGHT_PARTS,
    NO_UPLOADS,
    STREAMING,
    WORKLOADS
};

/* Which column of the table a way of doing a workload belongs to. Of several in one column, the fastest counts. */
enum role {
    PLAIN, /* as the library's manual shows; on bare Vulkan, the same way as the libraries */
    TUNED, /* with the program written around it; on pawl, from or into `host` memory */
    ASIDE, /* in no column: it runs only when asked for by name */
    ROLES
};

enum timing {
    TIME_WALL,
    TIME_CPU,         /* the calling thread's time too, without its waits */
    TIME_LATENCY,     /* wall time, which jumps from one process to the next */
    TIME_FIRST_FRAME, /* one frame in each of several new processes */
    TIME_EACH_FRAME,  /* one long run, with the time of each frame and of its recording */
    TIME_TAIL,        /* the same, but long enough for a 99th percentile */
};

struct workload_info {
    const char *name;
    const char *unit;   /* what the figures are divided by; NULL for a whole frame */
    uint32_t count;     /* of draws, dispatches, writes or objects in a frame, before scaling */
    uint32_t in_flight; /* frames */
    enum timing timing;
};

extern const struct workload_info workloads[WORKLOADS];

uint32_t scaled_count(enum workload workload, double scale);

/* Whether patterns.h describes the workload. */
static inline bool is_pattern(enum workload workload) { return workload >= VERTEX_BLOCK; }

/* In the order in which a peer prints them. One that a workload does not measure is 0. */
enum measure {
    WALL,
    CPU,       /* of the calling thread */
    PROCESS,   /* of all threads */
    RECORDING, /* until the last thread has ended its pass */
    WORST,     /* the longest time from one submit to the next: it and those below are not divided by the count */
    TAIL,      /* the 99th percentile of that time */
    LOADING,   /* the loaders' time for a gigabyte */
    MEASURES
};
struct times {
    double seconds[MEASURES];
};

#endif
