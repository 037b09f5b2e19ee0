/* The calls to time, each written as one line of a table:
 *
 *     CALL("buffer_create", in_frame, MILLION) { buffers[i] = pawl_buffer_create(gpu, &desc); }
 *     THEN("buffer_destroy", in_frame) { pawl_buffer_destroy(buffers[i]); }
 *
 * A body runs for each `i` below the count. A CALL and the THENs after it form a chain, whose steps run in order with
 * one count. A file defines LIBRARY first; SDL's steps stand beside those of pawl that have the same label. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#include "harness/inputs.h"
#include "shaders.h"

/* The largest count that makes sense for a chain. */
enum { TWICE = 2, THOUSAND = 1000, MILLION = 1000000 };

enum library { LIBRARY_PAWL, LIBRARY_SDL, LIBRARIES };

/* What surrounds a step. All but `wait` are timed with it, since a library may put work off until the submit. */
struct scope {
    void (*open)(void), (*close)(void), (*wait)(void);
};

struct step {
    const char *label;
    const struct scope *scope;
    uint32_t most; /* 0 for a step that continues a chain */
    void (*run)(uint32_t count);
};

void add_step(enum library library, struct step step);

void open_pawl(void);
void rest_pawl(void); /* gives back the memory that a chain left behind */
void open_sdl(void);
/* Runs frames that upload, dispatch, draw and read back; returns how often one of them allocates once all is warm. */
double steady_frame_allocations(void);

#define JOIN(a, b) a##b
#define NAMED(prefix, line) JOIN(prefix, line)
#define CALL(label, scope, most)                                                        \
    static inline void NAMED(body_, __LINE__)(uint32_t i);                              \
    static void NAMED(run_, __LINE__)(uint32_t count) {                                 \
        for (uint32_t i = 0; i < count; i++) NAMED(body_, __LINE__)(i);                 \
    }                                                                                   \
    __attribute__((constructor)) static void NAMED(add_, __LINE__)(void) {              \
        add_step(LIBRARY, (struct step){label, &(scope), most, NAMED(run_, __LINE__)}); \
    }                                                                                   \
    static inline void NAMED(body_, __LINE__)(__attribute__((unused)) uint32_t i)
#define THEN(label, scope) CALL(label, scope, 0)

/* What the steps of both libraries work on: textures of SIDE by SIDE, and buffers that would hold one. */
enum { SIDE = 64, AREA_BYTES = SIDE * SIDE * 4, PIECE_BYTES = 64, PATCH = 4, DISPATCH_ARGUMENTS_AT = 20 };

static const uint32_t zeros[AREA_BYTES / 4];
static const uint32_t indirect_arguments[] = {3, 1, 0, 0, 0, 1, 1, 1};

static inline uint32_t piece_offset(uint32_t i) { return i * 37 % (AREA_BYTES / PIECE_BYTES) * PIECE_BYTES; }
static inline struct point patch_origin(uint32_t i) {
    return (struct point){i * 5 % (SIDE / PATCH) * PATCH, i / 16 % (SIDE / PATCH) * PATCH};
}

#endif
