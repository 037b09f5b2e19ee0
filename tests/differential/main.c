/* Runs seeded cases on several devices and compares their results. A child process does the work, so that a crash or a
 * hang is reported with its seed. */
#include "compare.h"
#include "devices.h"

#include "support/system.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { HANG_SECONDS = 120, PASSES_THAT_MUST_MERGE = 32 };

/* On lavapipe, an SDL device keeps more memory mapped for each layout of bindings that it has seen, and a process has
 * too few mappings for three that have seen hundreds. */
enum { CASES_PER_DEVICE = 32 };

static const char usage[] =
    "Runs random shaders, draws and blits in each mode of each back end, and compares the results.\n"
    "  --seed N         of the first case; each next one has the next number (1)\n"
    "  --seconds S      stop after this long (10, unless --cases is given)\n"
    "  --cases N        or after this many cases\n"
    "  --backends LIST  some of vulkan,webgpu,sdl (all that were built)\n"
    "  --kind NAME      only the seeds of triangles, depth-pair, kernel, blit, mipmap, slices, layers,\n"
    "                   multiview, depth-resolve, dual-source, border, conservative, memoryless, table or address\n"
    "  --keep-going     do not stop at the first failure\n"
    "  --print-shaders  print each before it is used, for a case that crashes\n"
    "  --no-validation  leave out Vulkan's validation layer\n";

/* A seed's remainder picks its row. The seeds that docs/testing.md names must keep their kinds. */
static const struct kind {
    const char *name;
    void (*make_case)(void);
} kinds[] = {{"triangles", triangles_case},
             {"depth-pair", depth_pair_case},
             {"blit", blit_case},
             {"kernel", kernel_case},
             {"triangles", triangles_case},
             {"blit", blit_case},
             {"triangles", triangles_case},
             {"mipmap", mipmap_case},
             {"slices", slices_case},
             {"layers", layers_case},
             {"multiview", multiview_case},
             {"depth-resolve", depth_resolve_case},
             {"dual-source", dual_source_case},
             {"border", border_case},
             {"conservative", conservative_case},
             {"memoryless", memoryless_case},
             {"table", table_case},
             {"depth-pair", depth_pair_case},
             {"blit", blit_case},
             {"address", address_case},
             {"table", table_case},
             {"address", address_case},
             {"table", table_case},
             {"triangles", triangles_case}};

static struct {
    uint64_t seed, seconds, cases;
    const char *backends, *kind;
    bool keeps_going, prints_shaders, validates;
} settings = {.seed = 1, .backends = ALL_BACKENDS, .validates = true};

/* It outlives the child. */
static struct counts {
    uint64_t seed, cases, failures, trials, skipped;
    uint64_t passes, merged_passes[MODE_COUNT], lopsided_pairs; /* on Vulkan */
    struct comparisons comparisons;
} *counts;

static struct trial blanks[MAX_DEVICES];
static uint32_t device_count;

/* ---- One case ---- */

static void count_trial(const struct trial *t, uint32_t mode) {
    counts->trials++;
    counts->skipped += t->skipped;
    if (t->backend != PAWL_BACKEND_VULKAN) return;
    counts->merged_passes[mode] += t->merged_passes;
    if (mode != MODE_FORCED) return;
    counts->passes += t->passes;
    counts->lopsided_pairs += t->passes == 2 && t->merged_passes == 1;
}

/* What a trial is compared with: its back end's first mode, or else the first back end that ran the case. */
static const struct trial *reference_of(const struct trial *trials, uint32_t i) {
    const struct trial *first_mode = &trials[i - i % MODE_COUNT];
    if (first_mode != &trials[i] && !first_mode->skipped) return first_mode;
    while (trials->skipped) trials++;
    return trials;
}

/* NULL, or the first thing that went wrong. */
static const char *run_case(const struct kind *kind, uint64_t seed) {
    struct trial *trials = scratch(sizeof blanks);
    for (uint32_t i = 0; i < device_count; i++) {
        struct trial *t = &trials[i];
        *t = blanks[i];
        t->prints_shaders = settings.prints_shaders;
        if (t->backend == PAWL_BACKEND_VULKAN && i % MODE_COUNT == MODE_AUTO) t->awaited_merges = t[-1].merged_passes;
        alarm(HANG_SECONDS);
        run_trial(t, kind->make_case, seed);
        count_trial(t, i % MODE_COUNT);
        if (take_validation_messages() && !t->error) t->error = "The validation layer objected.";
        if (t->error) return text("on %s. %s", device_name(t), t->error);
        if (t->skipped) continue;
        const struct trial *reference = reference_of(trials, i);
        const char *difference = reference == t ? NULL : compare_trials(reference, t, &counts->comparisons);
        if (difference) return text("between %s and %s. %s", device_name(reference), device_name(t), difference);
    }
    return NULL;
}

/* ---- The search ---- */

static bool is_over(time_t start) {
    return (settings.cases && counts->cases >= settings.cases) || (counts->failures && !settings.keeps_going) ||
           (settings.seconds && (uint64_t)(time(NULL) - start) >= settings.seconds);
}

static bool open_devices(void) {
    for (pawl_backend backend = PAWL_BACKEND_VULKAN; backend <= PAWL_BACKEND_SDL; backend++) {
        if (!strstr(settings.backends, pawl_backend_name(backend))) continue;
        if (!open_backend(backend, settings.validates, &blanks[device_count])) return false;
        if (!share_adapter(blanks, &blanks[device_count])) return false;
        device_count += MODE_COUNT;
    }
    return true;
}

static void close_devices(void) {
    while (device_count) pawl_device_destroy(blanks[--device_count].gpu);
}

static bool search(void) {
    for (const time_t start = time(NULL); !is_over(start); counts->seed++) {
        const struct kind *kind = &kinds[counts->seed % COUNT(kinds)];
        if (settings.kind && strcmp(settings.kind, kind->name) != 0) continue;
        if (counts->cases % CASES_PER_DEVICE == 0) {
            close_devices();
            if (!open_devices()) return false;
        }
        if (!counts->cases) printf("On %s, through %s.\n", pawl_device_adapter(blanks->gpu).name, settings.backends);
        const char *failure = run_case(kind, counts->seed);
        counts->cases++;
        if (failure) {
            counts->failures++;
            print_case();
            printf("FAILED: seed %" PRIu64 " (%s), %s\n\n", counts->seed, kind->name, failure);
        }
        end_case();
    }
    close_devices();
    return take_validation_messages() == 0;
}

static bool report(int status) {
    if (WIFSIGNALED(status)) {
        printf("FAILED: seed %" PRIu64 " ended by a signal: %s.\n", counts->seed, strsignal(WTERMSIG(status)));
        counts->failures++;
    }
    if (counts->passes >= PASSES_THAT_MUST_MERGE && !counts->merged_passes[MODE_FORCED]) {
        puts("FAILED: no draws merged, so the modes were not put to the test.");
        counts->failures++;
    }
    const struct comparisons *c = &counts->comparisons;
    printf("%" PRIu64 " cases, %" PRIu64 " failures. %" PRIu64 " trials, %" PRIu64
           " skipped for want of a feature. Of %" PRIu64 " passes on Vulkan, %" PRIu64
           " merged when forced and %" PRIu64 " unforced; %" PRIu64 " depth pairs merged one pass. %" PRIu64
           " bytes compared exactly, %" PRIu64 " within the tolerance; strays reached %.0f%% of their allowance.\n",
           counts->cases, counts->failures, counts->trials, counts->skipped, counts->passes,
           counts->merged_passes[MODE_FORCED], counts->merged_passes[MODE_AUTO], counts->lopsided_pairs, c->exact_bytes,
           c->close_bytes, 100 * c->most_strays);
    return status == 0 && !counts->failures;
}

/* ---- The command line ---- */

static bool names_backends(const char *list) {
    for (pawl_backend backend = PAWL_BACKEND_VULKAN; backend <= PAWL_BACKEND_SDL; backend++) {
        const size_t length = strlen(pawl_backend_name(backend));
        if (strncmp(list, pawl_backend_name(backend), length) == 0)
            return !list[length] || (list[length] == ',' && names_backends(list + length + 1));
    }
    return false;
}

static bool names_kind(const char *name) {
    for (uint32_t i = 0; i < COUNT(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0) return true;
    return false;
}

static bool parse(int count, char **arguments) {
    static const struct option options[] = {{"seed", required_argument, NULL, 0},
                                            {"seconds", required_argument, NULL, 1},
                                            {"cases", required_argument, NULL, 2},
                                            {"backends", required_argument, NULL, 'b'},
                                            {"kind", required_argument, NULL, 'k'},
                                            {"keep-going", no_argument, NULL, 'g'},
                                            {"print-shaders", no_argument, NULL, 'p'},
                                            {"no-validation", no_argument, NULL, 'n'},
                                            {0}};
    uint64_t *const numbers[] = {&settings.seed, &settings.seconds, &settings.cases};
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        switch (option) {
        case '?': return false;
        case 'b': settings.backends = optarg; break;
        case 'k': settings.kind = optarg; break;
        case 'g': settings.keeps_going = true; break;
        case 'p': settings.prints_shaders = true; break;
        case 'n': settings.validates = false; break;
        default:
            if (!*optarg || optarg[strspn(optarg, "0123456789")]) return false;
            *numbers[option] = strtoull(optarg, NULL, 10);
        }
    }
    if (!settings.seconds && !settings.cases) settings.seconds = 10;
    return optind == count && names_backends(settings.backends) && (!settings.kind || names_kind(settings.kind));
}

int main(int count, char **arguments) {
    const bool helps = count == 2 && strcmp(arguments[1], "--help") == 0;
    if (helps || !parse(count, arguments)) {
        fputs(usage, helps ? stdout : stderr);
        return helps ? 0 : 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counts == MAP_FAILED) return 1;
    counts->seed = settings.seed;
    const pid_t child = fork();
    if (child == 0) return !search();
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && report(status) ? 0 : 1;
}
