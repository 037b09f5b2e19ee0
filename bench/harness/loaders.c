#include "harness/loaders.h"

#include "harness/inputs.h"

#include <math.h>
#include <stdatomic.h>
#include <time.h>

static const double bytes_per_second = 2e9;

static struct loader {
    pthread_t thread;
    atomic_uint loads;
} loaders[LOADERS];
static load_fn *load_texture;
static atomic_bool stopping;

/* Textures start at different words of the noise, so that each differs from the last in its slot. */
static const uint8_t *texels(uint32_t loader, uint32_t load) {
    return bench.source[load % 2] + (size_t)(mix(load * LOADERS + loader) % (LOADED_BYTES / 64)) * 64;
}

static void sleep_until(double time) {
    const struct timespec until = {(time_t)time, (long)(fmod(time, 1) * 1e9)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* The loaders' turns are spread evenly. One that falls far behind makes up no more than a few. */
static void *keep_loading(void *user) {
    struct loader *loader = user;
    const uint32_t index = (uint32_t)(loader - loaders);
    const double period = (double)(LOADED_BYTES * LOADERS) / (bytes_per_second * bench.scale);
    double due = now() + period * index / (double)LOADERS;
    do {
        sleep_until(due);
        load_texture(index, loader->loads % KEPT_TEXTURES, texels(index, loader->loads));
        loader->loads++;
        due = fmax(due + period, now() - 2 * period);
    } while (!stopping);
    return NULL;
}

void start_loaders(load_fn *load) {
    load_texture = load;
    for (uint32_t i = 0; i < LOADERS; i++) loaders[i].thread = start_thread(keep_loading, &loaders[i]);
}

void check_loaders(read_loaded_fn *read) {
    stopping = true;
    for (uint32_t i = 0; i < LOADERS; i++) pthread_join(loaders[i].thread, NULL);
    void *got = allocate(LOADED_BYTES);
    for (uint32_t i = 0; i < LOADERS; i++) {
        const uint32_t loads = loaders[i].loads;
        for (uint32_t load = loads > KEPT_TEXTURES ? loads - KEPT_TEXTURES : 0; load < loads; load++) {
            read(i, load % KEPT_TEXTURES, got);
            if (memcmp(got, texels(i, load), LOADED_BYTES) != 0) fail("wrong texture %u of loader %u", load, i);
        }
    }
    free(got);
}

double loaded_bytes(void) {
    double loads = 0;
    for (uint32_t i = 0; i < LOADERS; i++) loads += loaders[i].loads;
    return loads * (double)LOADED_BYTES;
}
