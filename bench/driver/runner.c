#include "driver/runner.h"

#include "harness/process.h"
#include "harness/support.h"

enum { MOST_METHODS = 128, LATENCY_PROCESSES = 5 };

static const double software_scale = 0.02;

static const struct program {
    const char *file, *backend;
} programs[PEERS] = {
    [PAWL] = {"bench_pawl", "vulkan"},           [SDL_GPU] = {"bench_sdl_gpu", NULL},
    [WGPU_NATIVE] = {"bench_wgpu_native", NULL}, [VULKAN] = {"bench_vulkan", NULL},
    [PAWL_ON_WEBGPU] = {"bench_pawl", "webgpu"}, [PAWL_ON_SDL] = {"bench_pawl", "sdl"},
    [PAWL_SHARED] = {"bench_pawl", "vulkan"},
};

static struct offer {
    enum workload workload;
    enum role role;
    char name[64];
    struct result result;
} offers[PEERS][MOST_METHODS];

static unsigned failures;
struct options options;

unsigned failure_count(void) { return failures; }

static struct output run_peer(enum peer peer, const char *command, bool quick) {
    struct path path = sibling_path(programs[peer].file);
    char scale[32];
    snprintf(scale, sizeof scale, "%.17g", options.scale > 0 ? options.scale : 1);
    if (programs[peer].backend) setenv("PAWL_BACKEND", programs[peer].backend, true);
    const char *argv[7] = {path.text, "--scale", scale}, **end = argv + 3;
    if (quick) *end++ = "--quick";
    if (peer == PAWL_SHARED) *end++ = "--shared";
    *end = command;
    return run_program(argv, options.limit);
}

static void note_failure(enum peer peer, const char *command, enum ending ending) {
    const struct program *program = &programs[peer];
    failures++;
    if (program->backend) fprintf(stderr, "PAWL_BACKEND=%s ", program->backend);
    fprintf(stderr, "%s %s%s: %s\n", program->file, peer == PAWL_SHARED ? "--shared " : "", command,
            ending == ENDED_LATE ? "killed at the time limit" : "failed");
}

/* Each line is a workload's number, a role's number and a name. */
static void learn_methods(enum peer peer) {
    struct output list = run_peer(peer, "--list", false);
    if (list.ending != ENDED_WELL) note_failure(peer, "--list", list.ending);
    struct offer *offer = offers[peer];
    for (char *line = strtok(list.text, "\n"); line; line = strtok(NULL, "\n"), offer++) {
        double numbers[2];
        if (offer == offers[peer] + MOST_METHODS || !parse_numbers(line, numbers, 2)) fail("cannot take \"%s\"", line);
        *offer = (struct offer){.workload = (enum workload)numbers[0], .role = (enum role)numbers[1]};
        snprintf(offer->name, sizeof offer->name, "%s", strrchr(line, ' ') + 1);
    }
}

void meet_peers(void) {
    struct output driver = run_peer(VULKAN, "--info", false);
    if (options.scale == 0) options.scale = strstr(driver.text, SOFTWARE_MARK) ? software_scale : 1;
    for (enum peer peer = 0; peer < PEERS; peer++) {
        if (peer == PAWL_SHARED || (!options.peers[peer] && peer != VULKAN)) continue;
        struct output info = peer == VULKAN ? driver : run_peer(peer, "--info", false);
        if (info.ending == ENDED_WELL) {
            printf("- %s", info.text);
            fflush(stdout);
            if (options.peers[peer]) learn_methods(peer);
        } else if (options.peers[peer]) {
            note_failure(peer, "--info", info.ending);
        }
    }
    memcpy(offers[PAWL_SHARED], offers[PAWL], sizeof *offers);
}

static struct result run_once(enum peer peer, const char *name, bool quick) {
    struct output output = run_peer(peer, name, quick);
    struct result result = {.state = MEASURED};
    if (output.ending == ENDED_UNSUPPORTED) return (struct result){.state = UNSUPPORTED};
    if (output.ending == ENDED_WELL && parse_numbers(output.text, result.times.seconds, MEASURES)) return result;
    note_failure(peer, name, output.ending);
    return (struct result){.state = output.ending == ENDED_LATE ? TIMED_OUT : FAILED};
}

bool prevails(struct result a, struct result b, enum measure by) {
    return a.state != b.state ? a.state > b.state : a.times.seconds[by] <= b.times.seconds[by];
}

static struct result better(struct result a, struct result b, enum measure by) { return prevails(a, b, by) ? a : b; }

/* Latency differs more between processes than within one, so those workloads always get several short runs. */
static struct result run_offer(enum peer peer, const struct offer *offer) {
    bool latency = workloads[offer->workload].timing == TIME_LATENCY;
    const bool quick = options.quick || latency;
    const unsigned processes = latency && options.processes < LATENCY_PROCESSES ? LATENCY_PROCESSES : options.processes;
    struct result best = run_once(peer, offer->name, quick);
    for (unsigned i = 1; i < processes && best.state == MEASURED; i++)
        best = better(best, run_once(peer, offer->name, quick), WALL);
    return best;
}

struct result measure(enum peer peer, enum workload workload, enum role role, enum measure by) {
    struct result best = {.state = ABSENT};
    for (struct offer *offer = offers[peer]; offer < offers[peer] + MOST_METHODS && offer->name[0]; offer++) {
        if (offer->workload != workload || offer->role != role) continue;
        if (offer->result.state == ABSENT) offer->result = run_offer(peer, offer);
        best = better(best, offer->result, by);
    }
    return best;
}
