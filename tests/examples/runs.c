/* Runs each example without a display, and looks at what it made. */
#define _DEFAULT_SOURCE
#include "picture.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct picture picture;

static void look_at(const char *path) {
    free(picture.pixels);
    picture.pixels = NULL;
    picture = load_picture(path);
}

static void keep(const char *path, const char *example) {
    const char *backend = getenv("PAWL_BACKEND");
    look_at(path);
    assert_int_equal(rename(path, kept_path(backend ? backend : "auto", example)), 0);
}

/* Returns what it printed. */
static const char *render(const char *example, const char *frames) {
    char program[FILENAME_MAX];
    snprintf(program, sizeof program, "%s%s", PROGRAMS, example);
    const char *out = succeeds(run_program(program, "--frames", frames, "--png", "out.png"));
    keep("out.png", example);
    assert_true(picture.width == 1280 && picture.height == 720);
    return out;
}

static const uint8_t *at(int x, int y) { return picture.pixels[y * picture.width + x]; }

/* How many pixels of a rectangle are near a colour. */
static int count_near(int left, int top, int width, int height, uint32_t color, int tolerance) {
    int count = 0;
    for (int y = top; y < top + height; y++)
        for (int x = left; x < left + width; x++) count += distance_from(at(x, y), color) <= tolerance;
    return count;
}

/* At 5 bits a channel. The picture must be opaque. */
static int count_colors(void) {
    bool seen[32][32][32] = {0};
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *pixel = picture.pixels[i];
        bool *entry = &seen[pixel[0] >> 3][pixel[1] >> 3][pixel[2] >> 3];
        count += !*entry;
        *entry = true;
        assert_int_equal(pixel[3], 255);
    }
    return count;
}

#define assert_at_least(value, least) assert_int_in_range(value, least, INT32_MAX)
#define assert_color(x, y, color, tolerance) assert_int_in_range(distance_from(at(x, y), color), 0, tolerance)

static long number_after(const char *text, const char *words) {
    const char *found = strstr(text, words);
    assert_contains(text, words);
    return found ? strtol(found + strlen(words), NULL, 10) : 0;
}

static void compute_squares(void **state) {
    (void)state;
    assert_string_equal(succeeds(run_program(PROGRAMS "compute")), "1\n4\n9\n16\n25\n36\n49\n64\n");
}

static void triangle_points_up(void **state) {
    (void)state;
    succeeds(run_program(PROGRAMS "triangle"));
    keep("triangle.png", "triangle");
    assert_color(256, 80, 0xff0000, 32);
    assert_color(54, 433, 0x00ff00, 32);
    assert_color(457, 433, 0x0000ff, 32);
    assert_color(54, 80, 0x000000, 0);
}

static void demo_has_sky_sea_and_panel(void **state) {
    (void)state;
    const char *out = succeeds(run_program((PROGRAMS "demo"), "--frames", "4", "a picture.png"));
    assert_contains(out, "demo on ");
    assert_contains(out, " ms a frame");
    keep("a picture.png", "demo");
    assert_at_least(count_colors(), 2000);
    assert_color(1095, 112, 0xfffcf0, 16);                               /* the sun */
    assert_at_least(count_near(0, 400, 1280, 320, 0x106080, 24), 20000); /* teal columns */
    assert_at_least(count_near(0, 400, 1280, 320, 0xffb030, 32), 1000);  /* lamps */
    assert_at_least(count_near(50, 45, 130, 60, 0xffffff, 4), 500);      /* the title, from the first frame */
    assert_color(89, 185, 0xffc078, 2);                                  /* the last frame's bar, but not the next */
    assert_at_least(distance_from(at(99, 185), 0xffc078), 64);
}

static void cube_shows_its_near_faces(void **state) {
    (void)state;
    render("cube", "4");
    assert_at_least(count_colors(), 500);
    assert_color(20, 20, 0x161927, 2);
    assert_int_in_range(1280 * 720 - count_near(0, 0, 1280, 720, 0x161927, 2), 150000, 220000);
    assert_at_least(at(720, 420)[2], 180); /* the face at +z is blue all over, and the one behind it not at all */
}

static void sdl_renderer_shows_the_cube_on_its_page(void **state) {
    (void)state;
    if (!HAS_SDL_RENDERER) skip();
    render("sdl_renderer", "2");
    assert_color(580, 90, 0xe8e4da, 0); /* the page, through the scene's clear corner */
    assert_int_in_range(560 * 560 - count_near(570, 80, 560, 560, 0xe8e4da, 0), 100000, 200000);
    assert_at_least(at(920, 420)[2], 180); /* the face at +z, as bright as in `cube` */
    assert_at_least(count_colors(), 500);
}

static void compositor_stacks_three_layers(void **state) {
    (void)state;
    render("compositor", "4");
    assert_color(500, 300, 0xffe9c0, 16); /* the video's sun */
    assert_color(1270, 2, 0x1c2358, 4);   /* its sky, through the clear parts of the other two */
    assert_at_least(count_near(600, 40, 560, 560, 0x50d8c8, 32), 5000);
    assert_color(58, 170, 0x5ce8d8, 1); /* opaque paint, and glass that lets the sky's gradient through */
    assert_at_least(at(340, 250)[0] - at(340, 50)[0], 30);
    assert_color(182, 660, 0x5ce8d8, 1); /* progress, which only later frames' damage has */
}

static void particles_make_a_galaxy(void **state) {
    (void)state;
    render("particles", "2");
    assert_at_least(count_colors(), 500);
    assert_at_least(count_near(590, 300, 100, 70, 0xf8ecd0, 32), 1000);
    assert_at_least(count_near(200, 100, 880, 500, 0x4868a0, 24), 4000);
    assert_at_least(count_near(0, 0, 100, 100, 0x000000, 32), 9000);
}

/* A cluster's middle has the colour of its own values, which only a right sort, histogram and scan can find. */
static void medians_colour_five_clusters(void **state) {
    (void)state;
    succeeds(run_program((PROGRAMS "medians"), "300", "--frames", "1", "--png", "out.png"));
    keep("out.png", "medians");
    const struct {
        int x, y, strongest, weakest; /* channels */
    } clusters[] = {{896, 360, 0, 2}, {719, 172, 1, 2}, {433, 244, 1, 0}, {433, 476, 2, 0}, {719, 548, 2, 1}};
    for (size_t i = 0; i < sizeof clusters / sizeof *clusters; i++) {
        int leads = 0;
        for (int j = 0; j < 400; j++) {
            const uint8_t *pixel = at(clusters[i].x - 10 + j % 20, clusters[i].y - 10 + j / 20);
            leads += pixel[clusters[i].strongest] > pixel[clusters[i].weakest] + 8;
        }
        assert_at_least(leads, 300);
    }
    assert_color(20, 20, 0x0d0f19, 2);
}

static void picking_finds_the_hover_and_the_box(void **state) {
    (void)state;
    const char *out = render("picking", "8");
    assert_int_equal(number_after(out, "of cluster "), 7);
    assert_int_equal(number_after(out, "on point ") % 10, 7);
    assert_int_in_range(number_after(out, "Selected "), 3000, 230 * 160);
    assert_at_least(count_near(506, 566, 28, 28, 0xffffff, 8), 40);      /* the ring */
    assert_at_least(count_near(851, 171, 228, 158, 0xe0e0e0, 32), 5000); /* marks inside the box, and none above */
    assert_int_equal(count_near(851, 120, 228, 46, 0xe0e0e0, 32), 0);
}

static void streaming_loads_a_picture_for_every_tile(void **state) {
    (void)state;
    render("streaming", "6");
    assert_at_least(count_colors(), 500);
    for (int i = 0; i < 7 * 4; i++) {
        const int left = 10 + i % 7 * 180, top = i / 7 * 180;
        assert_color(left + 2, top + 90, 0x161927, 2); /* the gap */
        assert_int_in_range(count_near(left + 40, top + 40, 100, 100, 0x161927, 2), 0, 2000);
    }
}

static void export_writes_every_frame_in_flat_memory(void **state) {
    (void)state;
    const struct run few = run_program((PROGRAMS "export"), "--frames", "6", "few");
    const struct run many = run_program((PROGRAMS "export"), "--frames", "18", ".");
    assert_contains(succeeds(many), "\r17 of 18 frames\r18 of 18 frames");
    assert_int_equal(count_files(), 18 + 1);
    assert_int_equal(number_after(succeeds(few), ", with "), number_after(many.out, ", with ")); /* whole MB */
#ifndef __SANITIZE_ADDRESS__                               /* which holds on to freed memory */
    assert_true(many.peak_kib < few.peak_kib + 12 * 1024); /* twelve more frames are 24 MiB */
#endif

    size_t sizes[3];
    const char *third = get("few/000002.png", &sizes[0]), *same = get("000006.png", &sizes[1]);
    const char *next = get("000007.png", &sizes[2]);
    assert_true(sizes[0] == sizes[1] && memcmp(third, same, sizes[0]) == 0);
    assert_true(sizes[0] != sizes[2] || memcmp(third, next, sizes[0]) != 0);
    keep("000000.png", "export");
    assert_at_least(count_colors(), 50);
}

static void export_stops_at_a_frame_that_it_cannot_write(void **state) {
    (void)state;
    put("000001.png/in the way", "");
    fails(run_program((PROGRAMS "export"), "--frames", "6", "."), 1, "Cannot write ./000001.png");
    assert_int_equal(count_files(), 2);
}

static void imgui_draws_its_windows(void **state) {
    (void)state;
    if (!HAS_IMGUI) skip();
    render("imgui", "3");
    assert_color(20, 20, 0x214566, 1);
    assert_at_least(count_near(650, 20, 550, 680, 0x0f0f0f, 12), 200000);
    assert_at_least(count_near(650, 20, 550, 300, 0xffffff, 64), 500); /* text */
    assert_at_least(count_colors(), 300);                              /* the colour wheel */
}

static void live_draws_its_own_shader(void **state) {
    (void)state;
    if (!HAS_LIVE) skip();
    render("live", "1");
    assert_at_least(count_colors(), 500);
    fails(run_program((PROGRAMS "live"), "--png", "out.png", "missing.frag"), 1, "missing.frag");
}

/* Saves the shader, and waits until the program has said `words` so many times in all. */
static bool save_and_hear(const char *shader, const char *words, int times) {
    if (shader) put("it.frag", shader);
    for (int tries = 0; tries < 1200; tries++, usleep(50000)) {
        int heard = 0;
        for (const char *said = get(".out", NULL); (said = strstr(said, words)); said++) heard++;
        if (heard >= times) return true;
    }
    return false;
}

#define PAINTING(declarations, color) \
    "#version 450\n" declarations "layout(location = 0) out vec4 color;\nvoid main() { color = " color "; }\n"

static void live_keeps_the_last_good_shader(void **state) {
    (void)state;
    if (!HAS_LIVE) skip();
    const char *live = PROGRAMS "live";
    put("it.frag", PAINTING("", "vec4(1, 0, 0, 1)"));
    const pid_t child =
        start_program((const char *[]){live, "--frames", "1000000", "--png", "out.png", "it.frag", NULL});
    const bool followed =
        save_and_hear(NULL, "live on ", 1) && save_and_hear(PAINTING("", "vec4(0, 1, 0, 1)"), "Loaded", 2) &&
        save_and_hear(PAINTING("", "misspelt"), "Keeping", 1) &&
        save_and_hear(PAINTING("layout(binding = 3) uniform sampler2D unbound;\n", "texture(unbound, vec2(0))"),
                      "Keeping", 2);
    kill(child, SIGINT);
    const struct run run = await_program(child);
    assert_true(followed);
    fails(run, 0, "it.frag:3");
    assert_contains(run.errors, "unbound");
    look_at("out.png");
    assert_int_equal(count_near(0, 0, 1280, 720, 0x00ff00, 0), 1280 * 720);
}

static void wrong_command_lines_are_refused(void **state) {
    (void)state;
    const char *cube = PROGRAMS "cube";
    assert_contains(succeeds(run_program(cube, "--help")), "--png FILE");
    fails(run_program(cube, "--frames", "0"), 2, "Usage");
    fails(run_program(cube, "--frames", "3x"), 2, "Usage");
    fails(run_program(cube, "--png"), 2, "Usage");
    fails(run_program((PROGRAMS "demo"), "--window", "out.png"), 2, "Usage");
    fails(run_program((PROGRAMS "export"), "--frames", "0"), 2, "Usage");
    if (HAS_SDL_RENDERER) fails(run_program((PROGRAMS "sdl_renderer"), "--png"), 2, "Usage");
    fails(run_program(cube, "--frames", "1", "--png", "no/such/folder.png"), 1, "Cannot write no/such/folder.png");
    assert_int_equal(count_files(), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        folder_test(compute_squares),
        folder_test(triangle_points_up),
        folder_test(demo_has_sky_sea_and_panel),
        folder_test(cube_shows_its_near_faces),
        folder_test(sdl_renderer_shows_the_cube_on_its_page),
        folder_test(compositor_stacks_three_layers),
        folder_test(particles_make_a_galaxy),
        folder_test(medians_colour_five_clusters),
        folder_test(picking_finds_the_hover_and_the_box),
        folder_test(streaming_loads_a_picture_for_every_tile),
        folder_test(export_writes_every_frame_in_flat_memory),
        folder_test(export_stops_at_a_frame_that_it_cannot_write),
        folder_test(imgui_draws_its_windows),
        folder_test(live_draws_its_own_shader),
        folder_test(live_keeps_the_last_good_shader),
        folder_test(wrong_command_lines_are_refused),
    };
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free(picture.pixels);
    return failures;
}
