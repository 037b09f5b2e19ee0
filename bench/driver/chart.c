#include "driver/chart.h"

#include "harness/support.h"

#include <math.h>

static const int WIDTH = 860, MARGIN = 24, LEFT = 200, RIGHT = 796, TOP = 104, BOTTOM = 40;
static const int ROW_HEIGHT = 22, BAR_HEIGHT = 14;

#define AHEAD "#1f77b4"
#define BEHIND "#d95f02"
#define INK "#1f2328"
#define MUTED "#59636e"

/* The axis is logarithmic, so that twice as fast and half as fast are bars of one length. */
struct axis {
    double least, most;
};

static double position(struct axis axis, double ratio) {
    return LEFT + (RIGHT - LEFT) * log(ratio / axis.least) / log(axis.most / axis.least);
}
static double pawl_ratio(const struct row *row) { return row_ratio(row, COLUMN_PAWL, row->yardstick); }
static double tuned_ratio(const struct row *row) { return row_ratio(row, COLUMN_TUNED, row->yardstick); }

static void widen(struct axis *axis, double ratio) {
    if (ratio > 0) *axis = (struct axis){fmin(axis->least, ratio), fmax(axis->most, ratio)};
}

static void draw_text(FILE *out, double x, double y, const char *anchor, const char *color, const char *text) {
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y, anchor, color, text);
}

static void draw_box(FILE *out, double from, double to, double top, double height, const char *color) {
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", fmin(from, to), top,
            fabs(to - from), height, color);
}

static void draw_mark(FILE *out, double x, double y) {
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\" fill=\"#fff\" stroke=\"" INK "\" stroke-width=\"1.5\"/>\n", x,
            y);
}

static void draw_head(FILE *out, int height, bool has_tuned) {
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
            "font-family=\"Helvetica, Arial, sans-serif\" font-size=\"13\" role=\"img\">\n",
            WIDTH, height, WIDTH, height);
    fputs("<title>The speed of pawl, relative to its peers</title>\n", out);
    draw_box(out, 0, WIDTH, 0, height, "#fff");
    fputs("<g font-size=\"18\" font-weight=\"bold\">", out);
    draw_text(out, MARGIN, 34, "start", INK, "How many times as fast as the faster of SDL_GPU and wgpu-native");
    fputs("</g>\n", out);
    draw_text(out, MARGIN, 56, "start", MUTED,
              "Each library used plainly. gpu_bound is against bare Vulkan. The scale is logarithmic.");
    draw_box(out, LEFT, LEFT + BAR_HEIGHT, 72, BAR_HEIGHT, AHEAD);
    draw_text(out, LEFT + 22, 84, "start", INK, "pawl");
    if (!has_tuned) return;
    draw_mark(out, LEFT + 90, 79);
    draw_text(out, LEFT + 102, 84, "start", INK, "the peer, with the program tuned for it");
}

static void draw_grid(FILE *out, struct axis axis, int bottom) {
    static const double steps[] = {1, 2, 5};
    for (int power = (int)floor(log10(axis.least)); power <= log10(axis.most); power++) {
        for (size_t i = 0; i < COUNT(steps); i++) {
            double ratio = steps[i] * pow(10, power), x = position(axis, ratio);
            if (ratio < axis.least || ratio > axis.most) continue;
            char label[32];
            snprintf(label, sizeof label, "%g×", ratio);
            draw_box(out, x - 0.5, x + 0.5, TOP - 4, bottom - TOP + 8, ratio == 1 ? MUTED : "#e4e8ec");
            draw_text(out, x, bottom + 20, "middle", MUTED, label);
        }
    }
}

static void draw_row(FILE *out, struct axis axis, const struct row *row, double middle) {
    const double ratio = pawl_ratio(row), tuned = tuned_ratio(row), baseline = middle + 4.5;
    draw_text(out, LEFT - 12, baseline, "end", INK, row->name);
    draw_box(out, position(axis, 1), position(axis, ratio), middle - BAR_HEIGHT / 2.0, BAR_HEIGHT,
             ratio < 1 ? BEHIND : AHEAD);
    if (tuned > 0) draw_mark(out, position(axis, tuned), middle);
    draw_text(out, WIDTH - MARGIN / 2.0, baseline, "end", ratio < 1 ? BEHIND : INK, format_number(ratio, "×").text);
}

void draw_chart(FILE *out, const struct row *rows, size_t count) {
    struct axis axis = {1, 2};
    int bottom = TOP;
    bool has_tuned = false;
    for (const struct row *row = rows; row < rows + count; row++) {
        if (pawl_ratio(row) == 0) continue;
        widen(&axis, pawl_ratio(row));
        widen(&axis, tuned_ratio(row));
        has_tuned |= tuned_ratio(row) > 0;
        bottom += ROW_HEIGHT;
    }
    axis = (struct axis){axis.least / 1.1, axis.most * 1.1};
    draw_head(out, bottom + BOTTOM, has_tuned);
    draw_grid(out, axis, bottom);
    int drawn = 0;
    for (const struct row *row = rows; row < rows + count; row++)
        if (pawl_ratio(row) > 0) draw_row(out, axis, row, TOP + (drawn++ + 0.5) * ROW_HEIGHT);
    fputs("</svg>\n", out);
}
