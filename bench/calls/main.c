/* bench --calls: what each call costs, from ten of them to a million. */
#include "calls/call.h"
#include "harness/process.h"

#include <malloc.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_STEPS = 512, LONGEST_CHAIN = 16, SIZES = 4, LABEL_WIDTH = 52, CELL_WIDTH = 10, SPARE_SECONDS = 15 };

static const double LEAST_BUDGET = 0.02;
static const uint32_t counts[SIZES] = {10, 1000, 30000, MILLION};
static const char *const headings[] = {"pawl, 10", "1,000", "30,000", "1,000,000", "Growth",
                                       "SDL, 10",  "1,000", "30,000", "1,000,000", "Ratio"};

static struct step steps[LIBRARIES][MOST_STEPS + 1]; /* each list ends with a zeroed step */

/* Seconds for one call; 0 where the count was not run. */
struct costs {
    double seconds[LONGEST_CHAIN][SIZES];
};

void add_step(enum library library, struct step step) {
    static size_t added[LIBRARIES];
    if (added[library] == MOST_STEPS) fail("too many steps");
    steps[library][added[library]++] = step;
}

static size_t chain_length(const struct step *chain) {
    size_t length = 1;
    while (chain[length].label && !chain[length].most) length++;
    if (length > LONGEST_CHAIN) fail("the chain of %s is too long", chain->label);
    return length;
}

static double time_step(const struct step *step, uint32_t count) {
    double start = now();
    if (step->scope->open) step->scope->open();
    step->run(count);
    if (step->scope->close) step->scope->close();
    double seconds = now() - start;
    if (step->scope->wait) step->scope->wait();
    return seconds / count;
}

/* Keeps each step's best of several rounds, and returns how long the quickest round took with its waits. The very first
 * round may compile or allocate, so it is never the only one. */
static double time_chain(const struct step *chain, size_t size, double budget, struct costs *costs) {
    const uint32_t count = counts[size] < chain->most ? counts[size] : chain->most;
    double begin = now(), round_seconds = INFINITY;
    for (int round = 0; round == 0 || now() - begin < 0.005 || (round < 2 && (size == 0 || round_seconds < budget / 4));
         round++) {
        double start = now();
        for (size_t i = 0; i < chain_length(chain); i++) {
            double seconds = time_step(&chain[i], count);
            costs->seconds[i][size] = round ? fmin(costs->seconds[i][size], seconds) : seconds;
        }
        round_seconds = fmin(round_seconds, now() - start);
    }
    return round_seconds;
}

/* Goes on to the next count for as long as a round of it is likely to take less than `budget` seconds. */
static struct costs measure_chain(const struct step *chain, double budget) {
    struct costs costs = {0};
    malloc_trim(0); /* or this chain would pay for sorting what the last one freed */
    for (size_t size = 0; chain; size++) {
        double seconds = time_chain(chain, size, budget, &costs);
        if (size + 1 == SIZES || counts[size + 1] > chain->most || seconds * counts[size + 1] / counts[size] > budget)
            break;
    }
    return costs;
}

static const struct step *find_label(const struct step *list, size_t length, const char *label) {
    for (size_t i = 0; i < length && list[i].label; i++)
        if (strcmp(list[i].label, label) == 0) return &list[i];
    return NULL;
}

static void print_costs(const double *seconds) {
    for (size_t size = 0; size < SIZES; size++)
        print_cell(seconds[size] > 0 ? format_time(seconds[size]).text : "", CELL_WIDTH);
}

static void print_row(const char *label, const double *own, const double *sdl) {
    double growth = 0, ratio = 0;
    for (size_t size = 0; size < SIZES && own[size] > 0; size++) {
        if (size > 1) growth = own[size] / own[1];
        if (sdl[size] > 0) ratio = sdl[size] / own[size];
    }
    printf("| %-*s |", LABEL_WIDTH, label);
    print_costs(own);
    print_cell(growth > 0 ? format_number(growth, "×").text : "", CELL_WIDTH);
    print_costs(sdl);
    print_cell(ratio > 0 ? format_number(ratio, "×").text : "", CELL_WIDTH);
    putchar('\n');
}

static void report_chain(const struct step *chain, double budget) {
    static const double none[SIZES];
    const struct step *twin = find_label(steps[LIBRARY_SDL], MOST_STEPS, chain->label);
    struct costs own = measure_chain(chain, budget);
    rest_pawl();
    struct costs sdl = measure_chain(twin, budget);
    for (size_t i = 0; i < chain_length(chain); i++) {
        const struct step *match = twin ? find_label(twin, chain_length(twin), chain[i].label) : NULL;
        print_row(chain[i].label, own.seconds[i], match ? sdl.seconds[match - twin] : none);
    }
    fflush(stdout);
}

/* Shared with the worker, so that another can go on from where one has failed. */
static struct plan {
    const struct step *chains[MOST_STEPS];
    size_t count, next;
    double deadline;
    bool opened;
} *plan;

static void work(void) {
    open_pawl();
    open_sdl();
    plan->opened = true;
    for (; plan->next < plan->count; plan->next++) {
        /* Most chains need far less than their share of the time, so each may take more than that. */
        double budget =
            LEAST_BUDGET + fmax(plan->deadline - now(), 0) * fmin(1.5 / (double)(plan->count - plan->next), 0.25);
        alarm(SPARE_SECONDS + (unsigned)(budget * 4));
        report_chain(plan->chains[plan->next], budget);
    }
}

static void report_allocations(void) {
    open_pawl();
    printf("- Heap allocations in a steady frame: %g.\n", steady_frame_allocations());
}

static enum ending run_apart(void (*job)(void)) {
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(SPARE_SECONDS);
        job();
        fflush(stdout);
        _exit(EXIT_SUCCESS);
    }
    return await_child(child, "bench --calls");
}

static bool run_plan(void) {
    static const char *const words[] = {[ENDED_UNSUPPORTED] = "n/a", [ENDED_BADLY] = "FAILED", [ENDED_LATE] = "HUNG"};
    bool ok = true;
    printf("| %-*s |", LABEL_WIDTH, "Call");
    for (size_t i = 0; i < COUNT(headings); i++) print_cell(headings[i], CELL_WIDTH);
    printf("\n| %-*s |", LABEL_WIDTH, "---");
    for (size_t i = 0; i < COUNT(headings); i++) print_cell("---:", CELL_WIDTH);
    putchar('\n');
    while (plan->next < plan->count) {
        plan->opened = false;
        enum ending ending = run_apart(work);
        if (ending == ENDED_WELL) break;
        if (!plan->opened) fail("The devices could not be made.");
        printf("| %-*s | %*s |\n", LABEL_WIDTH, plan->chains[plan->next++]->label, CELL_WIDTH, words[ending]);
        ok &= ending == ENDED_UNSUPPORTED;
    }
    puts("\nThe time of one call, with its share of the frame's begin and submit where it has one. Growth: from 1,000 "
         "to the\n"
         "largest count. Ratio: how many times as fast pawl is, at the largest count that both ran. A count is left "
         "out\n"
         "where it makes no sense or would take too long.\n");
    return ok;
}

static bool report_idle(void) {
    static const char *const programs[] = {"bench_pawl", "bench_vulkan"};
    double figures[COUNT(programs)][2];
    for (size_t i = 0; i < COUNT(programs); i++) {
        struct path path = sibling_path(programs[i]);
        struct output output = run_program((const char *[]){path.text, "--idle", NULL}, SPARE_SECONDS);
        if (output.ending != ENDED_WELL || !parse_numbers(output.text, figures[i], 2)) return false;
    }
    const double mib = 1 << 20, *own = figures[0], *bare = figures[1];
    printf("- An idle device: %.1f MiB resident, %+.1f MiB against bare Vulkan; %.2f ms of CPU time in a second (bare "
           "Vulkan: %.2f).\n",
           own[0] / mib, (own[0] - bare[0]) / mib, own[1] * 1e3, bare[1] * 1e3);
    return true;
}

static bool is_named(const struct step *chain, char *const *words) {
    for (; *words; words++)
        for (size_t i = 0; i < chain_length(chain); i++)
            if (strstr(chain[i].label, *words)) return true;
    return false;
}

int main(int argc, char **argv) {
    const bool timed = argc > 2 && strcmp(argv[1], "--seconds") == 0;
    char *const *words = argv + (timed ? 3 : 1);
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (plan == MAP_FAILED) fail("out of memory");
    plan->deadline = now() + (timed ? parse_option(argv[1], argv[2], 86400) : 40);
    for (const struct step *chain = steps[LIBRARY_PAWL]; chain->label; chain += chain_length(chain))
        if (!*words || is_named(chain, words)) plan->chains[plan->count++] = chain;
    if (!plan->count) fail("No call has such a name.\nusage: bench --calls [--seconds S] [PART_OF_A_NAME...]");
    setenv("SDL_VIDEODRIVER", "offscreen", true);

    bool ok = run_plan();
    if (!*words) {
        ok &= run_apart(report_allocations) == ENDED_WELL;
        ok &= report_idle();
    }
    fflush(stdout);
    if (!ok) fail("Some measurements failed.");
    return EXIT_SUCCESS;
}
