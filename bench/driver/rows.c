#include "driver/rows.h"

#include "harness/support.h"

static struct row name_row(enum workload workload, enum row_kind kind, const char *suffix) {
    struct row row = {.workload = workload, .kind = kind, .measure = kind == ROW_CPU ? CPU : WALL};
    snprintf(row.name, sizeof row.name, "%s%s", workloads[workload].name, suffix);
    return row;
}

size_t name_rows(enum workload workload, struct row *rows) {
    if (workloads[workload].timing == TIME_CPU) {
        rows[0] = name_row(workload, ROW_CPU, ", CPU");
        rows[1] = name_row(workload, ROW_WALL, ", wall");
        return 2;
    }
    rows[0] = name_row(workload, ROW_WALL, "");
    if (workload != UPLOAD_4K && workload != UPLOAD_DAMAGE && workload != READBACK_4K) return 1;
    rows[1] = name_row(workload, ROW_HOST, ", host");
    return 2;
}

static void measure_tuned(struct row *row) {
    const enum workload workload = row->workload;
    struct result sdl = measure(SDL_GPU, workload, TUNED, row->measure),
                  wgpu = measure(WGPU_NATIVE, workload, TUNED, row->measure);
    struct result same = row->cells[COLUMN_VULKAN], best = measure(VULKAN, workload, TUNED, row->measure);
    row->cells[COLUMN_TUNED] = prevails(sdl, wgpu, row->measure) ? sdl : wgpu;
    row->cells[COLUMN_BEST] = prevails(best, same, row->measure) ? best : same;
}

void measure_row(struct row *row) {
    const enum role role = row->kind == ROW_HOST ? TUNED : PLAIN;
    const enum workload theirs = row->workload == BUNDLE ? DRAW_MATERIAL : row->workload; /* SDL has no bundles */
    const bool against_vulkan = row->workload == GPU_BOUND;
    struct result *cells = row->cells;

    cells[COLUMN_PAWL] = measure(PAWL, row->workload, role, row->measure);
    cells[COLUMN_ON_WEBGPU] = measure(PAWL_ON_WEBGPU, row->workload, role, row->measure);
    cells[COLUMN_ON_SDL] = measure(PAWL_ON_SDL, row->workload, role, row->measure);
    cells[COLUMN_SDL] = measure(SDL_GPU, theirs, PLAIN, row->measure);
    cells[COLUMN_WGPU] = measure(WGPU_NATIVE, row->workload, PLAIN, row->measure);
    if (!options.quick || against_vulkan) cells[COLUMN_VULKAN] = measure(VULKAN, row->workload, PLAIN, row->measure);
    if (!options.quick) measure_tuned(row);

    if (against_vulkan) row->yardstick = COLUMN_VULKAN;
    else if (row->workload == BUNDLE) row->yardstick = COLUMN_SDL;
    else row->yardstick = prevails(cells[COLUMN_SDL], cells[COLUMN_WGPU], row->measure) ? COLUMN_SDL : COLUMN_WGPU;
}

double row_ratio(const struct row *row, enum column column, enum column other) {
    const struct result *own = &row->cells[column], *theirs = &row->cells[other];
    if (own->state != MEASURED || theirs->state != MEASURED) return 0;
    return theirs->times.seconds[row->measure] / own->times.seconds[row->measure];
}
