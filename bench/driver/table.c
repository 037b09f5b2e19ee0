#include "driver/table.h"

#include "harness/support.h"

enum content { FIGURE, RATIO, PROCESS_TIME, WORST_FRAME };

#define YARDSTICK COLUMNS /* stands for the row's own yardstick */

static const struct heading {
    const char *title;
    enum content content;
    enum column column, against;
    enum peer needs; /* it is shown when this peer runs */
    bool slow;       /* and, if this is set, not in a quick run */
} headings[] = {
    {"pawl", FIGURE, COLUMN_PAWL, 0, PAWL, false},
    {"SDL_GPU", FIGURE, COLUMN_SDL, 0, SDL_GPU, false},
    {"wgpu-native", FIGURE, COLUMN_WGPU, 0, WGPU_NATIVE, false},
    {"Tuned peer", FIGURE, COLUMN_TUNED, 0, PEERS, true},
    {"Vulkan, same way", FIGURE, COLUMN_VULKAN, 0, VULKAN, false},
    {"Vulkan, at best", FIGURE, COLUMN_BEST, 0, VULKAN, true},
    {"Ratio", RATIO, COLUMN_PAWL, YARDSTICK, PAWL, false},
    {"Process CPU, pawl", PROCESS_TIME, COLUMN_PAWL, 0, PAWL, false},
    {"Process CPU, peer", PROCESS_TIME, YARDSTICK, 0, PEERS, false},
    {"Worst frame, pawl", WORST_FRAME, COLUMN_PAWL, 0, PAWL, false},
    {"Worst frame, peer", WORST_FRAME, YARDSTICK, 0, PEERS, false},
    {"pawl on webgpu", FIGURE, COLUMN_ON_WEBGPU, 0, PAWL_ON_WEBGPU, false},
    {"To wgpu-native", RATIO, COLUMN_ON_WEBGPU, COLUMN_WGPU, PAWL_ON_WEBGPU, false},
    {"pawl on sdl", FIGURE, COLUMN_ON_SDL, 0, PAWL_ON_SDL, false},
    {"To SDL_GPU", RATIO, COLUMN_ON_SDL, COLUMN_SDL, PAWL_ON_SDL, false},
};

enum { NAME_WIDTH = 24, UNIT_WIDTH = 8, LEAST_WIDTH = 9 };

static bool shown(const struct heading *heading) {
    bool runs =
        heading->needs == PEERS ? options.peers[SDL_GPU] || options.peers[WGPU_NATIVE] : options.peers[heading->needs];
    return runs && !(heading->slow && options.quick);
}

static int width_of(const struct heading *heading) {
    size_t length = strlen(heading->title);
    return length > LEAST_WIDTH ? (int)length : LEAST_WIDTH;
}

void print_rule(int width) {
    for (int i = 1; i < width; i++) putchar('-');
}

void print_table_head(void) {
    printf("\n| %-*s | %-*s |", NAME_WIDTH, "Workload", UNIT_WIDTH, "For each");
    for (const struct heading *h = headings; h < headings + COUNT(headings); h++)
        if (shown(h)) printf(" %*s |", width_of(h), h->title);
    printf("\n| -");
    print_rule(NAME_WIDTH);
    printf(" | -");
    print_rule(UNIT_WIDTH);
    printf(" |");
    for (const struct heading *h = headings; h < headings + COUNT(headings); h++) {
        if (!shown(h)) continue;
        putchar(' ');
        print_rule(width_of(h));
        printf(": |");
    }
    putchar('\n');
    fflush(stdout);
}

static bool moves_an_image(enum workload workload) {
    return workload == UPLOAD_4K || workload == READBACK_4K || workload == READBACK_4K_MAPPED;
}

struct figure state_word(enum state state) {
    static const struct figure words[] = {[UNSUPPORTED] = {"n/a"}, [FAILED] = {"FAILED"}, [TIMED_OUT] = {"HUNG"}};
    return words[state];
}

static struct figure cell_text(const struct row *row, const struct heading *heading) {
    const struct result *cell = &row->cells[heading->column == YARDSTICK ? row->yardstick : heading->column];
    if (cell->state != MEASURED) return state_word(heading->content == FIGURE ? cell->state : ABSENT);
    if (heading->content == PROCESS_TIME) return format_time(cell->times.seconds[PROCESS]);
    if (heading->content == WORST_FRAME) return format_time(cell->times.seconds[WORST]);
    if (heading->content == RATIO) {
        double ratio =
            row_ratio(row, heading->column, heading->against == YARDSTICK ? row->yardstick : heading->against);
        return ratio > 0 ? format_number(ratio, "×") : state_word(ABSENT);
    }
    double seconds = cell->times.seconds[row->measure];
    return moves_an_image(row->workload) ? format_number((double)IMAGE_BYTES / seconds / 1e9, " GB/s")
                                         : format_time(seconds);
}

void print_table_row(const struct row *row) {
    const char *unit = workloads[row->workload].unit;
    printf("| %-*s | %-*s |", NAME_WIDTH, row->name, UNIT_WIDTH,
           unit                       ? unit
           : row->workload == STARTUP ? "process"
                                      : "frame");
    for (const struct heading *h = headings; h < headings + COUNT(headings); h++)
        if (shown(h)) print_cell(cell_text(row, h).text, width_of(h));
    putchar('\n');
    fflush(stdout);
}

void print_table_notes(void) {
    puts(
        "\nRatio: how many times as fast pawl is as the faster of SDL_GPU and wgpu-native, used plainly. For gpu_bound "
        "it is\n"
        "to bare Vulkan, and for bundle to SDL_GPU recording the same draws. Process CPU: all threads, for each unit.");
}
