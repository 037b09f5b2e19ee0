/* A scatter plot of ten million moving points. A cell's brightness is how many points it has, and its colour their
 * median value, which blending cannot give. So each frame sorts the points by cell and value, and bins them by cell. */
#include "common/app.h"
#include "cover.vert.h"
#include "medians.comp.h"
#include "medians.frag.h"

#include <stdio.h>

/* A point's key is its cell times LEVELS, plus its value. The shaders have the same numbers. */
enum { COLUMNS = 1280, ROWS = 720, CELLS = COLUMNS * ROWS, LEVELS = 4096 };

static uint32_t points;
static pawl_operand keys, counts, starts, fullest;
static pawl_primitive sort, histogram, scan, maximum;
static pawl_pipeline move, plot;

static pawl_operand make_array(pawl_device gpu, const char *label, uint32_t items) {
    const pawl_buffer_desc desc = {.label = label, .size = items * sizeof(uint32_t), .usage = PAWL_BUFFER_STORAGE};
    return (pawl_operand){.buffer = pawl_buffer_create(gpu, &desc)};
}

static bool start(const struct app *app) {
    uint32_t thousands = 10000;
    if (app->argument && !app_parse_count(app->argument, &thousands)) {
        fprintf(stderr, "medians: \"%s\" is no number of thousands of points.\n", app->argument);
        return false;
    }
    points = 1000 * thousands;
    const pawl_device gpu = app->gpu;
    sort = pawl_primitive_create(gpu, &(pawl_primitive_desc){.kind = PAWL_PRIMITIVE_SORT, .capacity = points});
    if (!sort.id) return false;
    histogram =
        pawl_primitive_create(gpu, &(pawl_primitive_desc){.kind = PAWL_PRIMITIVE_HISTOGRAM, .capacity = points});
    scan = pawl_primitive_create(gpu, &(pawl_primitive_desc){.kind = PAWL_PRIMITIVE_EXCLUSIVE_SCAN, .capacity = CELLS});
    maximum = pawl_primitive_create(
        gpu, &(pawl_primitive_desc){.kind = PAWL_PRIMITIVE_REDUCE, .op = PAWL_OP_MAX, .capacity = CELLS});
    keys = make_array(gpu, "keys", points);
    counts = make_array(gpu, "counts", CELLS);
    starts = make_array(gpu, "starts", CELLS);
    fullest = make_array(gpu, "fullest", 1);
    move = app_compute(gpu, &medians_comp);
    plot = app_pipeline(gpu, &cover_vert, &medians_frag, (pawl_pipeline_desc){.colors = {{.format = app->format}}});
    return true;
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    PAWL_COMPUTE(pass, frame, "sort and bin") {
        const medians_comp_cloud cloud = {.points = points, .time = app->time};
        pawl_bind_pipeline(pass, move);
        pawl_set_uniforms(pass, MEDIANS_COMP_SLOT_CLOUD, &cloud, sizeof cloud);
        pawl_bind_buffer(pass, MEDIANS_COMP_SLOT_KEYS, keys.buffer, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 4096, 1, 1);

        pawl_primitive_run(pass, sort, &(pawl_run_desc){.count = points, .input = keys});
        pawl_primitive_run(
            pass, histogram,
            &(pawl_run_desc){.count = points, .input = keys, .output = counts, .bins = CELLS, .width = LEVELS});
        pawl_primitive_run(pass, scan, &(pawl_run_desc){.count = CELLS, .input = counts, .output = starts});
        pawl_primitive_run(pass, maximum, &(pawl_run_desc){.count = CELLS, .input = counts, .total = fullest});
    }
    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "plot", .colors = {{.texture = screen}}}) {
        pawl_bind_pipeline(pass, plot);
        pawl_bind_buffer(pass, MEDIANS_FRAG_SLOT_KEYS, keys.buffer, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, MEDIANS_FRAG_SLOT_COUNTS, counts.buffer, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, MEDIANS_FRAG_SLOT_STARTS, starts.buffer, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, MEDIANS_FRAG_SLOT_FULLEST, fullest.buffer, 0, PAWL_WHOLE);
        pawl_draw(pass, 3, 1, 0, 0);
    }
}

int main(int argc, char **argv) {
    return app_run(argc, argv,
                   &(struct app_desc){.name = "medians", .argument = "THOUSANDS", .start = start, .draw = draw});
}
