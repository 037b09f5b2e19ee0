/* The benchmark's command line. */
#include "driver/chart.h"
#include "driver/draw_tables.h"
#include "driver/table.h"
#include "harness/process.h"
#include "harness/support.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

static const char usage[] =
    "usage: bench [OPTION...] [WORKLOAD...]\n"
    "       bench --calls [--seconds S] [PART_OF_A_NAME...]\n"
    "       bench --ring\n"
    "       bench --model [--plain] [--frames N] [--size WIDTH HEIGHT] [--png FILE] [FILE.glb]\n"
    "  --quick          only pawl and the plain peers, with shorter repeats\n"
    "  --tables A,B     of general, patterns, threads, shared and streaming (default all, or those of the workloads)\n"
    "  --scale F        shrink the counts in a frame (default 1, or 0.02 on a software driver)\n"
    "  --peers A,B      of pawl, sdl_gpu, wgpu_native and vulkan (default all)\n"
    "  --backend A,B    pawl's back ends, of vulkan, webgpu and sdl (default vulkan)\n"
    "  --chart FILE     draw the ratios as SVG\n"
    "  --limit SECONDS  kill a case after so long (default 30)\n"
    "  --processes N    take the best of so many for each case (default 1)\n"
    "  --calls          time each of pawl's calls instead\n"
    "  --model          time the viewer's frame on a glTF model instead\n"
    "  --ring           time reading every frame back through one, two and three slots instead";

static const char *const peer_names[PEERS] = {
    [PAWL] = "pawl", [SDL_GPU] = "sdl_gpu", [WGPU_NATIVE] = "wgpu_native", [VULKAN] = "vulkan"};
static const char *const backend_names[PEERS] = {[PAWL] = "vulkan", [PAWL_ON_WEBGPU] = "webgpu", [PAWL_ON_SDL] = "sdl"};
static const char *const table_names[TABLES] = {"general", "patterns", "threads", "shared", "streaming"};

struct request {
    bool peers[PEERS], backends[PEERS], tables[TABLES], workloads[WORKLOADS], names_workloads;
    const char *chart;
};

static void parse_list(char *list, const char *const *names, size_t count, bool *chosen) {
    memset(chosen, 0, count * sizeof *chosen);
    for (const char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
        size_t i = 0;
        while (i < count && !(names[i] && strcmp(names[i], name) == 0)) i++;
        if (i == count) fail("\"%s\" is not one of the choices.\n%s", name, usage);
        chosen[i] = true;
    }
}

static enum workload find_workload(const char *name) {
    for (enum workload w = 0; w < WORKLOADS; w++)
        if (strcmp(workloads[w].name, name) == 0) return w;
    fputs("The workloads are:", stderr);
    for (enum workload w = 0; w < WORKLOADS; w++) fprintf(stderr, " %s", workloads[w].name);
    fail("\nNone is named \"%s\".", name);
}

static void parse_valued_option(struct request *request, const char *option, char *value) {
    if (!value) fail("%s", usage);
    if (strcmp(option, "--scale") == 0) options.scale = parse_option(option, value, 1);
    else if (strcmp(option, "--limit") == 0) options.limit = (unsigned)ceil(parse_option(option, value, 86400));
    else if (strcmp(option, "--processes") == 0) options.processes = (unsigned)ceil(parse_option(option, value, 100));
    else if (strcmp(option, "--peers") == 0) parse_list(value, peer_names, PEERS, request->peers);
    else if (strcmp(option, "--backend") == 0) parse_list(value, backend_names, PEERS, request->backends);
    else if (strcmp(option, "--tables") == 0) parse_list(value, table_names, TABLES, request->tables);
    else if (strcmp(option, "--chart") == 0) request->chart = value;
    else fail("%s", usage);
}

static struct request parse_arguments(char **arguments) {
    struct request request = {.peers = {[PAWL] = true, [SDL_GPU] = true, [WGPU_NATIVE] = true, [VULKAN] = true},
                              .backends[PAWL] = true};
    options.limit = 30;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--quick") == 0) {
            options.quick = true;
        } else if (**arguments == '-') {
            parse_valued_option(&request, arguments[0], arguments[1]);
            arguments++;
        } else {
            request.workloads[find_workload(*arguments)] = request.names_workloads = true;
        }
    }
    for (enum peer peer = 0; peer < PEERS; peer++)
        options.peers[peer] = backend_names[peer] ? request.peers[PAWL] && request.backends[peer] : request.peers[peer];
    if (!memchr(request.tables, true, sizeof request.tables))
        for (enum table t = 0; t < TABLES; t++) request.tables[t] = t != TABLE_SHARED || !request.names_workloads;
    return request;
}

static size_t run_general_table(const enum workload *chosen, size_t workload_count, struct row *rows) {
    size_t count = 0;
    print_table_head();
    for (size_t i = 0; i < workload_count; i++) {
        for (size_t end = count + name_rows(chosen[i], rows + count); count < end; count++) {
            measure_row(&rows[count]);
            print_table_row(&rows[count]);
        }
    }
    print_table_notes();
    return count;
}

/* Returns how many rows the general table has. */
static size_t run_tables(const struct request *request, struct row *rows) {
    size_t row_count = 0;
    meet_peers();
    for (enum table t = 0; t < TABLES; t++) {
        enum workload chosen[WORKLOADS];
        size_t count = 0;
        for (enum workload w = 0; w < WORKLOADS && request->tables[t]; w++)
            if (table_has(t, w, request->names_workloads) && (request->workloads[w] || !request->names_workloads))
                chosen[count++] = w;
        if (count && t == TABLE_GENERAL) row_count = run_general_table(chosen, count, rows);
        else if (count) run_draw_table(t, chosen, count);
    }
    if (options.scale < 1)
        printf("\nCounts are scaled by %g, so fixed costs weigh more than they do at full size.\n", options.scale);
    return row_count;
}

static _Noreturn void become(const char *program, char **argv) {
    struct path path = sibling_path(program);
    argv[0] = path.text;
    execv(path.text, argv);
    fail("cannot run %s: %s", path.text, strerror(errno));
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--help") == 0) return puts(usage) < 0;
    if (argc > 1 && strcmp(argv[1], "--calls") == 0) become("bench_calls", argv + 1);
    if (argc > 1 && strcmp(argv[1], "--model") == 0) become("bench_model", argv + 1);
    if (argc == 2 && strcmp(argv[1], "--ring") == 0) become("bench_ring", argv + 1);
    struct request request = parse_arguments(argv + 1);
    setenv("SDL_VIDEODRIVER", "offscreen", true); /* for pawl on SDL, as the SDL_GPU peer sets it for itself */

    /* Opened first, so that a wrong path costs no run; emptied last, so that a broken run costs no chart. */
    FILE *chart = request.chart ? fopen(request.chart, "a") : NULL;
    if (request.chart && !chart) fail("cannot write %s: %s", request.chart, strerror(errno));
    static struct row rows[MOST_ROWS];
    size_t count = run_tables(&request, rows);
    fflush(stdout);
    if (chart) {
        chart = freopen(request.chart, "w", chart);
        if (chart) draw_chart(chart, rows, count);
        if (!chart || fclose(chart)) fail("cannot write %s: %s", request.chart, strerror(errno));
    }
    if (failure_count()) fail("Failed cases: %u.", failure_count());
    return EXIT_SUCCESS;
}
