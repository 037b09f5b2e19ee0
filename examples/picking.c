/* A scatter plot of a million points, with hover and box selection. Nothing waits for the GPU: a pick that finds its
 * ring full is dropped, since the next frame has a fresher one. */
#include "common/app.h"
#include "common/canvas.h"
#include "common/layer.h"
#include "common/random.h"
#include "picking.frag.h"
#include "picking.vert.h"
#include "picking_mark.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000000, CLUSTERS = 10, MOST_SELECTED = 1 << 18, PANEL_WIDTH = 300, PANEL_HEIGHT = 117 };
static const uint32_t GLASS = 0x161c30e8, BRIGHT = 0xffffffff, DIM = 0xa8b4d0ff;

static pawl_buffer points, marks;
static pawl_pipeline plot, mark, over;
static pawl_framebuffer plotted; /* colours and picks, which change only with the size */
static pawl_texture box_fill, box_edge;
static pawl_picker picker;
static pawl_ring hover_ring, box_ring;
static struct canvas panel;

static struct pointer before, anchor;
static pawl_rect box;
static bool box_moved, selection_changed, overflowed;
static pawl_pick hovered = {-1, -1};
static uint32_t selection[MOST_SELECTED], selected, dropped;

/* Bent, stretched clouds on a spiral. */
static pawl_buffer make_points(pawl_device gpu) {
    static picking_vert_point all[COUNT];
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        const float cluster = (float)(i % CLUSTERS), along = random_normal(&seed), across = random_normal(&seed);
        const float angle = cluster * 2.4f + along * 0.17f;
        const float radius = 0.26f * sqrtf(cluster + 0.9f) + across * 0.046f + along * 0.03f;
        all[i] = (picking_vert_point){.place = {0.1f + 0.85f * radius * cosf(angle), radius * sinf(angle)},
                                      .density = expf(-(along * along + across * across) / 2),
                                      .cluster = (int32_t)cluster};
    }
    return pawl_buffer_create(
        gpu, &(pawl_buffer_desc){.label = "points", .size = sizeof all, .usage = PAWL_BUFFER_STORAGE, .data = all});
}

static pawl_texture make_white(pawl_device gpu, uint8_t alpha) {
    const uint8_t texel[4] = {alpha, alpha, alpha, alpha};
    return pawl_texture_create(gpu, &(pawl_texture_desc){.width = 1, .height = 1, .data = texel, .data_size = 4});
}

static bool start(const struct app *app) {
    points = make_points(app->gpu);
    marks = pawl_buffer_create(
        app->gpu, &(pawl_buffer_desc){.label = "marks", .size = sizeof selection, .usage = PAWL_BUFFER_STORAGE});
    box_fill = make_white(app->gpu, 4);
    box_edge = make_white(app->gpu, 200);

    const pawl_framebuffer_desc targets = {
        .label = "plot",
        .width = 1,
        .height = 1,
        .colors = {{.format = PAWL_FORMAT_RGBA8_SRGB, .clear = {0.003, 0.004, 0.01, 1}},
                   {.format = PAWL_FORMAT_RG32_SINT, .clear = {-1, -1, 0, 0}}}};
    plotted = pawl_framebuffer_create(app->gpu, &targets);
    plot = app_pipeline(app->gpu, &picking_vert, &picking_frag,
                        (pawl_pipeline_desc){.colors = {{.format = PAWL_FORMAT_RGBA8_SRGB, .blend = PAWL_BLEND_ALPHA},
                                                        {.format = PAWL_FORMAT_RG32_SINT}}});
    mark = app_pipeline(app->gpu, &picking_vert, &picking_mark,
                        (pawl_pipeline_desc){.colors = {{.format = app->format, .blend = PAWL_BLEND_ALPHA}}});
    over = layer_pipeline(app->gpu, app->format);

    picker = pawl_picker_create(app->gpu, &(pawl_picker_desc){.capacity = MOST_SELECTED});
    hover_ring = pawl_ring_create(app->gpu, &(pawl_ring_desc){.label = "hover", .size = sizeof(pawl_pick)});
    /* A box costs far more than a point, so only one is on its way at a time. */
    box_ring = pawl_ring_create(app->gpu, &(pawl_ring_desc){.size = pawl_picker_size(picker), .slots = 1});
    return hover_ring.id && box_ring.id && canvas_create(&panel, app->gpu, PANEL_WIDTH, PANEL_HEIGHT);
}

static void on_hover(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)user;
    if (status == PAWL_OK) pawl_pick_decode(bytes, size, &hovered);
}

static void on_selection(pawl_status status, const void *bytes, size_t size, void *user) {
    (void)user;
    if (status != PAWL_OK) return;
    const pawl_selection result = pawl_pick_decode_rect(bytes, size);
    for (selected = 0; selected < result.count; selected++)
        selection[selected] = (uint32_t)result.picks[selected].object;
    overflowed = result.overflowed;
    selection_changed = true;
}

/* Without a window: three frames drag a box, and then the pointer rests on another cloud. */
static struct pointer scripted(uint32_t frame) {
    return frame < 3 ? (struct pointer){850 + 115 * (float)frame, 170 + 80 * (float)frame, true}
                     : (struct pointer){520, 580, false};
}

static void follow(struct pointer now) {
    if (now.down && !before.down) anchor = now;
    if (now.down && (!before.down || now.x != before.x || now.y != before.y)) {
        box = (pawl_rect){(int)fminf(anchor.x, now.x), (int)fminf(anchor.y, now.y), abs((int)(now.x - anchor.x)),
                          abs((int)(now.y - anchor.y))};
        box_moved = true;
    }
    before = now;
}

static bool take_slot(pawl_ring ring, pawl_ticket *ticket) {
    const bool taken = pawl_ring_acquire(ring, PAWL_NOW, ticket) == PAWL_OK;
    dropped += !taken;
    return taken;
}

static void pick(pawl_frame frame, struct pointer pointer) {
    const pawl_texture picks = pawl_framebuffer_color(plotted, 1);
    pawl_ticket ticket;
    if (take_slot(hover_ring, &ticket)) {
        pawl_pick_point(ticket, frame, picks, (int32_t)pointer.x, (int32_t)pointer.y);
        pawl_ticket_then(ticket, on_hover, NULL);
    }
    if (box_moved && take_slot(box_ring, &ticket)) { /* so the box's last place is never the one dropped */
        pawl_pick_rect(ticket, frame, picker, picks, box);
        pawl_ticket_then(ticket, on_selection, NULL);
        box_moved = false;
    }
}

static void draw_points(pawl_pass pass, pawl_pipeline pipeline, picking_vert_style style, uint32_t first,
                        uint32_t count) {
    const pawl_pass_info target = pawl_pass_describe(pass);
    style.screen[0] = (float)target.width;
    style.screen[1] = (float)target.height;
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_uniforms(pass, PICKING_VERT_SLOT_STYLE, &style, sizeof style);
    pawl_bind_buffer(pass, PICKING_VERT_SLOT_POINTS, points, 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, PICKING_VERT_SLOT_MARKS, marks, 0, PAWL_WHOLE);
    pawl_draw(pass, 3 * count, 1, 3 * first, 0);
}

static void update_plot(const struct app *app, pawl_frame frame) {
    const pawl_framebuffer_desc old = pawl_framebuffer_describe(plotted);
    if (app->frame && old.width == app->width && old.height == app->height) return;
    pawl_framebuffer_resize(plotted, app->width, app->height);
    const pawl_render_desc desc = pawl_framebuffer_pass(plotted, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP);
    PAWL_RENDER(pass, frame, &desc) {
        draw_points(pass, plot, (picking_vert_style){.radius = 1.3f}, 0, COUNT);
    }
    box = (pawl_rect){0}; /* the points have moved from under it */
}

static void update_panel(pawl_frame frame) {
    static char shown[2][48];
    char lines[2][48] = {"hover over a point", "drag to select"};
    if (hovered.object >= 0) snprintf(lines[0], sizeof lines[0], "point %d, cluster %d", hovered.object, hovered.batch);
    if (selected) snprintf(lines[1], sizeof lines[1], "%s%u selected", overflowed ? "over " : "", selected);
    if (!shown[0][0]) {
        canvas_fill(&panel, (pawl_rect){0, 0, PANEL_WIDTH, PANEL_HEIGHT}, GLASS);
        canvas_text(&panel, 22, 40, 18, BRIGHT, "1,000,000 points");
    }
    for (int i = 0; i < 2; i++) {
        if (strcmp(lines[i], shown[i]) == 0) continue;
        canvas_fill(&panel, (pawl_rect){0, 56 + i * 23, PANEL_WIDTH, 23}, GLASS);
        canvas_text(&panel, 22, 72 + i * 23, 12, DIM, lines[i]);
    }
    memcpy(shown, lines, sizeof lines);
    canvas_upload(&panel, frame);
}

static void draw_box(pawl_pass pass) {
    if (!box.width || !box.height) return;
    const float x = (float)box.x, y = (float)box.y, width = (float)box.width, height = (float)box.height;
    layer_draw(pass, over, (struct layer){box_fill, x, y, width, height, 0});
    for (int side = 0; side < 2; side++) {
        layer_draw(pass, over, (struct layer){box_edge, x, y + (float)side * (height - 1), width, 1, 0});
        layer_draw(pass, over, (struct layer){box_edge, x + (float)side * (width - 1), y, 1, height, 0});
    }
}

static void draw(const struct app *app, pawl_frame frame, pawl_texture screen) {
    const struct pointer pointer = app->headless ? scripted(app->frame) : app->pointer;
    update_plot(app, frame);
    follow(pointer);
    pick(frame, pointer);
    update_panel(frame);
    if (selection_changed) {
        PAWL_COPY(pass, frame, "selection") {
            pawl_write_buffer(pass, marks, 0, selection, selected * sizeof *selection);
        }
        selection_changed = false;
    }

    PAWL_RENDER(pass, frame, &(pawl_render_desc){.label = "screen", .colors = {{.texture = screen}}}) {
        layer_draw(pass, over, (struct layer){.texture = pawl_framebuffer_color(plotted, 0)});
        draw_points(pass, mark, (picking_vert_style){.radius = 1.3f, .listed = true}, 0, selected);
        draw_box(pass);
        if (hovered.object >= 0)
            draw_points(pass, mark, (picking_vert_style){.radius = 12, .hollow = 1}, (uint32_t)hovered.object, 1);
        layer_draw(pass, over, (struct layer){.texture = panel.texture, .x = 24, .y = 24, .radius = 14});
    }
}

static void stop(void) {
    canvas_free(&panel);
    if (hovered.object >= 0) printf("The pointer was on point %d, of cluster %d.\n", hovered.object, hovered.batch);
    if (selected) printf("Selected %u points.\n", selected);
    if (dropped) printf("Picks dropped: %u.\n", dropped);
}

int main(int argc, char **argv) {
    return app_run(argc, argv, &(struct app_desc){.name = "picking", .start = start, .draw = draw, .stop = stop});
}
