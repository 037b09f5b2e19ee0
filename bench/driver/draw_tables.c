#include "driver/draw_tables.h"

#include "driver/table.h"

#include <math.h>

#define FASTER_PEER PEERS /* of SDL_GPU and wgpu-native, in wall time */

enum form {
    TIME,
    RATIO,    /* how many times as fast pawl is as the heading's peer */
    OVERHEAD, /* how much longer the heading's peer takes than pawl */
    SPEED_UP, /* over the same peer on one thread */
    GROWTH,   /* over the same peer with no uploads */
    RATE,
};

struct heading {
    const char *title;
    enum peer peer;
    enum measure measure;
    enum form form;
};

static const struct heading pattern_headings[] = {
    {"pawl", PAWL, WALL, TIME},
    {"SDL_GPU", SDL_GPU, WALL, TIME},
    {"wgpu", WGPU_NATIVE, WALL, TIME},
    {"Ratio", FASTER_PEER, WALL, RATIO},
    {"Record", PAWL, RECORDING, TIME},
    {"CPU", PAWL, PROCESS, TIME},
    {"Peer CPU", FASTER_PEER, PROCESS, TIME},
    {"Worst", PAWL, WORST, TIME},
    {"Peer worst", FASTER_PEER, WORST, TIME},
    {0},
};

static const struct heading shared_headings[] = {
    {"Confined", PAWL, WALL, TIME},
    {"Shared", PAWL_SHARED, WALL, TIME},
    {"Overhead", PAWL_SHARED, WALL, OVERHEAD},
    {0},
};

/* These two tables have a row for each peer, which stands in for the headings' own. */
static const struct heading thread_headings[] = {
    {"Record", PAWL, RECORDING, TIME},   {"Speed-up", PAWL, RECORDING, SPEED_UP},
    {"Frame", PAWL, WALL, TIME},         {"Speed-up", PAWL, WALL, SPEED_UP},
    {"Ratio", FASTER_PEER, WALL, RATIO}, {"CPU", PAWL, PROCESS, TIME},
    {"Worst", PAWL, WORST, TIME},        {0},
};

static const struct heading streaming_headings[] = {
    {"Frame", PAWL, WALL, TIME},
    {"99th", PAWL, TAIL, TIME},
    {"Growth", PAWL, TAIL, GROWTH},
    {"Worst", PAWL, WORST, TIME},
    {"CPU", PAWL, PROCESS, TIME},
    {"Uploads", PAWL, LOADING, RATE},
    {0},
};

static const struct layout {
    const char *title;
    const struct heading *headings;
    bool by_peer, whole_frames;
} layouts[TABLES] = {
    [TABLE_PATTERNS] = {"Pattern, for each draw", pattern_headings, false, false},
    [TABLE_THREADS] = {"Threads, for each frame", thread_headings, true, true},
    [TABLE_SHARED] = {"One thread, for each unit", shared_headings, false, false},
    [TABLE_STREAMING] = {"Streaming, for each frame", streaming_headings, true, true},
};

enum { NAME_WIDTH = 25, CELL_WIDTH = 10 };

bool table_has(enum table table, enum workload w, bool named) {
    switch (table) {
    case TABLE_GENERAL: return !is_pattern(w);
    case TABLE_PATTERNS: return is_pattern(w) && w < ONE_THREAD;
    case TABLE_THREADS: return w == ONE_THREAD || w == EIGHT_FRAMES || w == EIGHT_PARTS;
    case TABLE_STREAMING: return w == NO_UPLOADS || w == STREAMING;
    default:
        if (named) return w <= ONE_THREAD && workloads[w].timing != TIME_FIRST_FRAME;
        return w == DRAW_UNIFORM || w == DRAW_MATERIAL || w == VERTEX_BLOCK || w == OWN_MESHES || w == ONE_THREAD;
    }
}

/* Neither peer can split a pass, so their eight command buffers stand beside pawl's parts too. */
static struct result result_of(enum peer peer, enum workload workload) {
    if (peer != FASTER_PEER) return measure(peer, workload, PLAIN, WALL);
    if (workload == EIGHT_PARTS) workload = EIGHT_FRAMES;
    const struct result sdl = measure(SDL_GPU, workload, PLAIN, WALL),
                        wgpu = measure(WGPU_NATIVE, workload, PLAIN, WALL);
    return prevails(sdl, wgpu, WALL) ? sdl : wgpu;
}

/* 0 unless both were measured. */
static double quotient(struct result a, struct result b, enum measure by) {
    return a.state == MEASURED && b.state == MEASURED ? a.times.seconds[by] / b.times.seconds[by] : 0;
}

static struct figure format_ratio(double ratio) { return ratio > 0 ? format_number(ratio, "×") : state_word(ABSENT); }

static struct figure format_change(double ratio) {
    struct figure figure = state_word(ABSENT);
    if (ratio > 0) snprintf(figure.text, sizeof figure.text, "%+.0f%%", (ratio - 1) * 100);
    return figure;
}

static struct figure cell_text(const struct layout *layout, const struct heading *heading, enum workload workload,
                               enum peer own) {
    const enum peer peer = heading->peer == PAWL ? own : heading->peer;
    const enum measure by = heading->measure;
    const struct result result = result_of(peer, workload);
    if (result.state != MEASURED) return state_word(heading->form == TIME ? result.state : ABSENT);
    const double seconds = result.times.seconds[by];
    switch (heading->form) {
    case RATIO:
        return format_ratio(own == SDL_GPU || own == WGPU_NATIVE ? 0 : quotient(result, result_of(own, workload), by));
    case OVERHEAD: return format_change(quotient(result, result_of(own, workload), by));
    case SPEED_UP: return format_ratio(quotient(result_of(peer, ONE_THREAD), result, by));
    case GROWTH: return format_change(workload == STREAMING ? quotient(result, result_of(peer, NO_UPLOADS), by) : 0);
    case RATE: return seconds > 0 ? format_number(1 / seconds, " GB/s") : state_word(ABSENT);
    default:
        return format_time(layout->whole_frames && by < WORST ? seconds * scaled_count(workload, options.scale)
                                                              : seconds);
    }
}

static void print_head(const struct layout *layout) {
    printf("\n| %-*s |", NAME_WIDTH, layout->title);
    for (const struct heading *h = layout->headings; h->title; h++) print_cell(h->title, CELL_WIDTH);
    printf("\n| -");
    print_rule(NAME_WIDTH);
    printf(" |");
    for (const struct heading *h = layout->headings; h->title; h++) {
        putchar(' ');
        print_rule(CELL_WIDTH);
        printf(": |");
    }
    putchar('\n');
}

/* The cells are measured before any is printed, so that a case's errors fall between the rows. */
static void print_row(const struct layout *layout, enum workload workload, enum peer own, const char *suffix) {
    struct figure cells[COUNT(pattern_headings)];
    size_t count = 0;
    for (const struct heading *h = layout->headings; h->title; h++)
        cells[count++] = cell_text(layout, h, workload, own);
    const char *name = workloads[workload].name;
    printf("| %s%-*s |", name, NAME_WIDTH - (int)strlen(name), suffix);
    for (size_t i = 0; i < count; i++) print_cell(cells[i].text, CELL_WIDTH);
    putchar('\n');
    fflush(stdout);
}

static void print_summary(const enum workload *chosen, size_t count, enum peer own, const char *name) {
    double logs = 0, least = INFINITY;
    enum workload worst = chosen[0];
    for (size_t i = 0; i < count; i++) {
        const double ratio = quotient(result_of(FASTER_PEER, chosen[i]), result_of(own, chosen[i]), WALL);
        if (ratio == 0) return;
        logs += log(ratio);
        if (ratio < least) worst = chosen[i];
        least = fmin(least, ratio);
    }
    printf("\n%s to the faster peer: %s as the geometric mean, and %s at worst (%s).\n", name,
           format_ratio(exp(logs / (double)count)).text, format_ratio(least).text, workloads[worst].name);
}

void run_draw_table(enum table table, const enum workload *chosen, size_t count) {
    static const struct {
        enum peer peer;
        const char *suffix;
    } peers[] = {{PAWL, ", pawl"},
                 {PAWL_ON_WEBGPU, ", on webgpu"},
                 {PAWL_ON_SDL, ", on sdl"},
                 {SDL_GPU, ", SDL_GPU"},
                 {WGPU_NATIVE, ", wgpu"}};
    const struct layout *layout = &layouts[table];
    print_head(layout);
    for (size_t i = 0; i < count; i++) {
        if (!layout->by_peer) print_row(layout, chosen[i], PAWL, "");
        for (size_t k = 0; k < COUNT(peers) && layout->by_peer; k++)
            if (result_of(peers[k].peer, chosen[i]).state != ABSENT)
                print_row(layout, chosen[i], peers[k].peer, peers[k].suffix);
    }
    if (table == TABLE_PATTERNS) print_summary(chosen, count, PAWL, "pawl");
}
