/* Runs random programs in a child process, so that a crash or a hang can be shrunk like any other failure. */
#define _DEFAULT_SOURCE
#include "stress/model.h"
#include "support/system.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { HANG_SECONDS = 120, SHRINK_SECONDS = 120 };

static const char usage[] = "Runs random programs, and compares every status and byte with a model.\n"
                            "  --seed N         of the first program; each next one has the next number (1)\n"
                            "  --seconds S      stop after this long (10, unless one of the next two is given)\n"
                            "  --programs N     or after this many programs\n"
                            "  --calls N        or after this many calls\n"
                            "  --backend NAME   vulkan, webgpu or sdl (the PAWL_BACKEND variable)\n"
                            "  --threads N      run this many at once on one shared device; up to 16\n"
                            "  --valid-only     no misuse\n"
                            "  --no-validation  leave out Vulkan's validation layer\n"
                            "  --trace          print every call\n";

static struct {
    uint64_t seed, seconds, programs, calls, threads;
} limits = {.seed = 1};

/* What outlives a child that fails. */
static struct shared {
    struct counts counts;
    struct program failing, trial;
    size_t at, length; /* the steps to leave out next */
} *shared;

static void run_guarded(const struct program *program) {
    alarm(HANG_SECONDS);
    run_program(program);
}

/* Gives the child's status. */
static int run_apart(void (*work)(void)) {
    fflush(NULL);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        work();
        destroy_devices();
        exit(take_validation_messages() != 0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return status;
}

static bool has_reached(uint64_t value, uint64_t limit) { return limit && value >= limit; }

static void search(void) {
    const time_t start = time(NULL);
    while (!has_reached((uint64_t)(time(NULL) - start), limits.seconds) &&
           !has_reached(counts->programs, limits.programs) && !has_reached(counts->calls, limits.calls)) {
        if (settings.threads) {
            alarm(HANG_SECONDS);
            run_together(limits.seed + counts->programs);
            continue;
        }
        generate_program(limits.seed + counts->programs, &shared->trial);
        run_guarded(&shared->trial);
    }
}

/* ---- Shrinking ---- */

static time_t shrink_deadline;

/* Leaves out ever shorter runs of steps, and then the repeats within each, until a trial fails. */
static void try_shorter(void) {
    REQUIRE(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr));
    const struct program *failing = &shared->failing;
    for (; shared->length; shared->length /= 2, shared->at = 0) {
        for (; shared->at < failing->count && time(NULL) < shrink_deadline; shared->at += shared->length) {
            shared->trial.count = 0;
            for (size_t i = 0; i < failing->count; i++)
                if (i - shared->at >= shared->length) shared->trial.steps[shared->trial.count++] = failing->steps[i];
            run_guarded(&shared->trial);
        }
    }
    for (; shared->at < failing->count && time(NULL) < shrink_deadline; shared->at++) {
        if (failing->steps[shared->at].manner & BRIEF) continue;
        shared->trial = *failing;
        shared->trial.steps[shared->at].manner |= BRIEF;
        run_guarded(&shared->trial);
    }
    _exit(0);
}

static void adopt_trial(void) {
    shared->failing = shared->trial;
    shared->failing.count = counts->steps_begun;
}

static void shrink(void) {
    shrink_deadline = time(NULL) + SHRINK_SECONDS;
    adopt_trial();
    for (size_t before = SIZE_MAX; shared->failing.count < before;) {
        before = shared->failing.count;
        shared->at = 0;
        shared->length = (before + 1) / 2;
        while (run_apart(try_shorter) != 0) adopt_trial();
    }
}

static void replay(void) {
    settings.tracing = true;
    run_guarded(&shared->failing);
}

static void report_failure(void) {
    const uint64_t passed = counts->programs;
    fprintf(stderr, "The program of seed %" PRIu64 " failed, after %" PRIu64 " that passed. Shrinking it.\n",
            limits.seed + passed, passed);
    shrink();
    counts->calls = 0;
    if (run_apart(replay) == 0)
        fputs("That passes on a new device: the failure needs earlier programs, or luck.\n", stderr);
    else
        fprintf(stderr, "\nFAILED: seed %" PRIu64 ", shrunk to %zu steps and %" PRIu64 " calls.\n",
                limits.seed + passed, shared->failing.count, counts->calls);
}

/* ---- The command line ---- */

static bool parse_number(const char *text, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(text, &end, 10);
    return *text >= '0' && *text <= '9' && !*end;
}

static bool parse_backend(const char *name) {
    for (settings.backend = PAWL_BACKEND_VULKAN; pawl_backend_name(settings.backend); settings.backend++)
        if (strcmp(name, pawl_backend_name(settings.backend)) == 0) return true;
    return false;
}

static bool parse(int count, char **arguments) {
    static const struct option options[] = {
        {"seed", required_argument, NULL, 0},     {"seconds", required_argument, NULL, 1},
        {"programs", required_argument, NULL, 2}, {"calls", required_argument, NULL, 3},
        {"threads", required_argument, NULL, 4},  {"backend", required_argument, NULL, 'b'},
        {"valid-only", no_argument, NULL, 'v'},   {"no-validation", no_argument, NULL, 'n'},
        {"trace", no_argument, NULL, 't'},        {0},
    };
    uint64_t *const numbers[] = {&limits.seed, &limits.seconds, &limits.programs, &limits.calls, &limits.threads};
    const char *backend = getenv("PAWL_BACKEND");
    if (backend && *backend && !DRAWS_NOTHING && !parse_backend(backend)) return false;
    settings.validates = !DRAWS_NOTHING;
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        if (option == '?' || (option == 'b' && !parse_backend(optarg))) return false;
        if (option < (int)COUNT(numbers) && !parse_number(optarg, numbers[option])) return false;
        settings.valid_only |= option == 'v';
        settings.tracing |= option == 't';
        settings.validates &= option != 'n';
    }
    if (!limits.seconds && !limits.programs && !limits.calls) limits.seconds = 10;
    settings.threads = (uint32_t)limits.threads;
    return optind == count && limits.threads <= MAX_THREADS;
}

/* The settings leave out what the layer says of the library beneath, whoever calls that. */
static void turn_on_validation(void) {
    static char sdl[] = SDL_ENVIRONMENT, webgpu[] = WEBGPU_ENVIRONMENT, none[] = "";
    char *list = settings.backend == PAWL_BACKEND_SDL ? sdl : settings.backend == PAWL_BACKEND_WEBGPU ? webgpu : none;
    for (char *setting = strtok(list, " "); setting; setting = strtok(NULL, " ")) putenv(setting);
    set_variable("VK_LOADER_LAYERS_ENABLE", "VK_LAYER_KHRONOS_validation");
    watch_validation();
}

int main(int count, char **arguments) {
    if (count == 2 && strcmp(arguments[1], "--help") == 0) {
        fputs(usage, stdout);
        return 0;
    }
    if (!parse(count, arguments)) {
        fputs(usage, stderr);
        return 2;
    }
    settings.draws_nothing = DRAWS_NOTHING;
    if (settings.validates) turn_on_validation();
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(shared != MAP_FAILED);
    counts = &shared->counts;
    const int status = run_apart(search);
    if (status != 0) {
        if (WIFSIGNALED(status)) fprintf(stderr, "Ended by a signal: %s.\n", strsignal(WTERMSIG(status)));
        if (settings.threads)
            fprintf(stderr, "FAILED: the threads of seed %" PRIu64 ".\n", limits.seed + counts->programs);
        else if (counts->calls) report_failure();
        return 1;
    }
    printf("%" PRIu64 " programs passed: %" PRIu64 " calls, %" PRIu64 " refusals, %" PRIu64 " submits, %" PRIu64
           " callbacks, %" PRIu64 " devices, %" PRIu64 " bytes compared, %" PRIu64 " draws merged.\n",
           counts->programs, counts->calls, counts->refusals, counts->submits, counts->callbacks, counts->devices,
           counts->bytes, counts->merged_draws);
    return 0;
}
