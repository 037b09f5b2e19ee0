/* Which pixels primitives cover. */
#include "common.h"

#include "mesh.frag.h"
#include "point.vert.h"

#define SIDE 64

/* The signed distance, in pixels, from a pixel's centre to the line from a to b. It is positive on the line's left. */
static float distance_to(const struct vertex *a, const struct vertex *b, float x, float y) {
    const float dx = b->x - a->x, dy = b->y - a->y;
    return (dx * (y - a->y) - dy * (x - a->x)) / hypotf(dx, dy) * SIDE / 2;
}

/* The colour of a pixel under a counter-clockwise triangle. False on an edge, where rasterisers may differ. */
static bool rasterise(const struct vertex corners[3], uint32_t column, uint32_t row, uint32_t *color) {
    const float x = ((float)column + 0.5f) / SIDE * 2 - 1, y = 1 - ((float)row + 0.5f) / SIDE * 2;
    struct vec4 mix = {{0}};
    float nearest = SIDE;
    for (size_t i = 0; i < 3; i++) {
        const struct vertex *a = &corners[(i + 1) % 3], *b = &corners[(i + 2) % 3];
        const float distance = distance_to(a, b, x, y),
                    weight = distance / distance_to(a, b, corners[i].x, corners[i].y);
        nearest = fminf(nearest, distance);
        for (size_t c = 0; c < 4; c++) mix.v[c] += weight * corners[i].color.v[c];
    }
    *color = nearest > 0 ? to_color(mix) : 0;
    return fabsf(nearest) > 0.1f;
}

static const struct vertex triangle[] = {
    {-0.83f, -0.61f, 0, {{1, 0, 0, 1}}}, {0.9f, -0.2f, 0, {{0, 1, 0, 1}}}, {-0.27f, 0.92f, 0, {{0, 0, 1, 1}}}};

TEST(triangle_from_a_vertex_buffer_matches_a_rasteriser_off_its_edges) {
    const pawl_texture target = make_target(gpu, RGBA8, SIDE, SIDE);
    const pawl_buffer vertices = make_buffer(gpu, PAWL_BUFFER_VERTEX, triangle, sizeof triangle);
    IN_RENDER(target, pawl_bind_pipeline(pass, make_mesh_pipeline(gpu, NULL)), pawl_bind_vertices(pass, 0, vertices, 0),
              pawl_draw(pass, 3, 1, 0, 0));
    uint32_t pixels[SIDE * SIDE], compared = 0, covered = 0;
    read_texture(target, pixels, sizeof pixels);
    for (uint32_t i = 0, expected; i < SIDE * SIDE; i++) {
        if (!rasterise(triangle, i % SIDE, i / SIDE, &expected)) continue;
        assert_pixel_near(pixels[i], expected, expected ? 1 : 0);
        compared++;
        covered += expected != 0;
    }
    assert_true(compared > SIDE * SIDE - 64 && covered > 1000);
}

TEST(front_is_counter_clockwise_with_y_up_unless_asked) {
    const struct vertex reversed[] = {triangle[0], triangle[2], triangle[1]};
    const pawl_texture target = make_target(gpu, RGBA8, 8, 8);
    for (int i = 0; i < 6; i++) {
        const pawl_pipeline_desc state = {.colors[0].format = RGBA8, .cull = (pawl_cull)(i / 2), .clockwise = i % 2};
        const pawl_pipeline pipeline = make_mesh_pipeline(gpu, &state);
        for (int clockwise = 0; clockwise < 2; clockwise++) {
            IN_RENDER(target, draw_mesh(pass, pipeline, clockwise ? reversed : triangle, 3));
            const pawl_cull hides = clockwise == state.clockwise ? PAWL_CULL_FRONT : PAWL_CULL_BACK;
            assert_int_equal(read_pixel(target, 3, 3) != 0, state.cull != hides);
        }
    }
}

TEST(texture_keeps_its_top_row_on_top_when_drawn) {
    const uint32_t texels[] = {RED, GREEN, BLUE, WHITE};
    const pawl_texture target = make_target(gpu, RGBA8, 2, 2);
    IN_RENDER(target, show(pass, make_shower(gpu, NULL), make_texture(gpu, RGBA8, 2, 2, texels)));
    assert_region(pawl_whole(target, 0), texels, sizeof texels);
}

/* `picture` has a # for each covered pixel of a target 8 by 4, a ? where either is right, and a / between rows. */
static void assert_picture(pawl_texture target, const char *picture) {
    uint32_t pixels[32];
    char seen[] = "......../......../......../........";
    read_texture(target, pixels, sizeof pixels);
    for (size_t i = 0; i < 32; i++) {
        const size_t at = i + i / 8;
        if (pixels[i]) seen[at] = '#';
        if (picture[at] == '?') seen[at] = '?';
    }
    assert_string_equal(seen, picture);
}

static struct vertex at_pixel(float x, float y) { return (struct vertex){x / 4 - 1, 1 - y / 2, 0, to_vec4(WHITE)}; }

static pawl_pipeline make_shapes(pawl_device gpu, pawl_topology topology) {
    return make_mesh_pipeline(gpu, &(pawl_pipeline_desc){.colors[0].format = RGBA8, .topology = topology});
}

TEST(points_and_lines_are_one_pixel_wide) {
    const pawl_texture target = make_target(gpu, RGBA8, 8, 4);
    const struct vertex path[] = {at_pixel(1.5f, 0.5f), at_pixel(6.5f, 0.5f), at_pixel(6.5f, 3.5f),
                                  at_pixel(3.5f, 3.5f)};
    IN_RENDER(target, draw_mesh(pass, make_shapes(gpu, PAWL_POINTS), path, 4));
    assert_picture(target, ".#....#./......../......../...#..#.");
    IN_RENDER(target, draw_mesh(pass, make_shapes(gpu, PAWL_LINES), path, 4));
    assert_picture(target, ".?####?./......../......../...?##?.");
    IN_RENDER(target, draw_mesh(pass, make_shapes(gpu, PAWL_LINE_STRIP), path, 4));
    assert_picture(target, ".?####?./......#./......#./...?##?.");
}

static pawl_pipeline make_points(pawl_device gpu, pawl_topology topology, double size) {
    return new_pipeline(.vertex = make_shader(gpu, &point_vert), .fragment = make_shader(gpu, &mesh_frag),
                        .colors[0].format = RGBA8, .topology = topology, .constants = &(pawl_constant){0, size},
                        .constant_count = 1);
}

TEST(point_size_other_than_1_takes_a_feature_and_only_for_points) {
    const pawl_texture target = make_target(gpu, RGBA8, 8, 4);
    assert_made(make_points(gpu, PAWL_LINES, 3));
    IN_RENDER(target, pawl_bind_pipeline(pass, make_points(gpu, PAWL_POINTS, 1)), pawl_draw(pass, 1, 1, 0, 0));
    assert_picture(target, "......../..#...../......../........");
    const pawl_pipeline large = make_points(gpu, PAWL_POINTS, 3);
    if (!has_features(gpu, PAWL_FEATURE_POINT_SIZE)) {
        assert_none(large, "device.feature");
        assert_mentions("point_size");
        return;
    }
    IN_RENDER(target, pawl_bind_pipeline(pass, large), pawl_draw(pass, 1, 1, 0, 0));
    assert_picture(target, ".###..../.###..../.###..../........");
}

TEST(strip_shares_vertices_and_restarts_at_an_index_of_all_ones) {
    const pawl_texture target = make_target(gpu, RGBA8, 8, 4);
    const float columns[] = {0, 2, 5, 8};
    struct vertex vertices[8];
    for (size_t i = 0; i < 8; i++) vertices[i] = at_pixel(columns[i / 2], i % 2 ? 3 : 1);
    const pawl_pipeline strip = make_shapes(gpu, PAWL_TRIANGLE_STRIP);
    IN_RENDER(target, draw_mesh(pass, strip, vertices, 6));
    assert_picture(target, "......../#####.../#####.../........");
    need_features(gpu, PAWL_FEATURE_INDEXED_STRIPS);
    const uint16_t narrow[] = {0, 1, 2, 3, UINT16_MAX, 4, 5, 6, 7};
    const uint32_t wide[] = {0, 1, 2, 3, UINT32_MAX, 4, 5, 6, 7};
    for (pawl_index_type type = PAWL_INDEX_16; type <= PAWL_INDEX_32; type++) {
        IN_RENDER(target, pawl_bind_pipeline(pass, strip), pawl_set_vertices(pass, 0, vertices, sizeof vertices),
                  pawl_set_indices(pass, type ? (const void *)wide : narrow, type ? sizeof wide : sizeof narrow, type),
                  pawl_draw_indexed(pass, 9, 1, 0, 0, 0));
        assert_picture(target, "......../##...###/##...###/........");
    }
}

TEST(scissor_and_viewport_count_from_the_top_left_and_may_stick_out) {
    const pawl_texture target = make_target(gpu, RGBA8, 8, 4);
    const pawl_pipeline painter = make_painter(gpu, NULL);
    IN_RENDER(target, pawl_set_scissor(pass, (pawl_rect){-2, -1, 5, 2}), paint(pass, painter, RED),
              pawl_set_scissor(pass, (pawl_rect){6, 2, INT32_MAX, INT32_MAX}), paint(pass, painter, RED),
              pawl_set_scissor(pass, (pawl_rect){9, 0, 4, 4}), paint(pass, painter, RED),
              pawl_set_scissor(pass, (pawl_rect){4, 0, 0, 4}), paint(pass, painter, RED));
    assert_picture(target, "###...../......../......##/......##");
    IN_RENDER(
        target, pawl_set_viewport(pass, (pawl_viewport){.x = 1, .width = 2, .height = 3}), paint(pass, painter, RED),
        pawl_set_viewport(pass, (pawl_viewport){.x = 5, .y = -3, .width = 9, .height = 4}), paint(pass, painter, RED));
    assert_picture(target, ".##..###/.##...../.##...../........");
    IN_RENDER(target, paint(pass, painter, RED));
    assert_texture_is(target, RED);
}

TEST(scissor_and_viewport_are_checked) {
    const pawl_texture target = make_target(gpu, RGBA8, 8, 4);
    const pawl_viewport wrong[] = {{0, 0, 0, 4, 0, 1},        {0, 0, 8, -4, 0, 1},    {NAN, 0, 8, 4, 0, 1},
                                   {0, 0, INFINITY, 4, 0, 1}, {1e30f, 0, 8, 4, 0, 1}, {0, 0, 8, 4, 0, 2},
                                   {0, 0, 8, 4, 0.75f, 0.25f}};
    for (size_t i = 0; i < LENGTH(wrong); i++)
        REFUSED_IN_RENDER(target, "argument.range", pawl_set_viewport(pass, wrong[i]));
    REFUSED_IN_RENDER(target, "argument.range", pawl_set_scissor(pass, (pawl_rect){0, 0, 1, -1}));
    /* The first call gives the pass room for commands, which the short path needs. */
    const pawl_rect tame = {1, 1, 1, 1}, backwards[] = {{2, 2, -1, 1}, {2, 2, 1, -1}};
    for (size_t i = 0; i < LENGTH(backwards); i++)
        REFUSED_IN_RENDER(target, "argument.range", pawl_set_scissor(pass, tame), pawl_set_scissor(pass, backwards[i]));
    REFUSED_IN_COMPUTE("pass.kind", pawl_bind_pipeline(pass, make_stepper(gpu)), pawl_set_scissor(pass, tame));
}
