/* The examples' painted layer. */
#include "support/support.h"

#include "common/canvas.h"

enum { WIDTH = 40, HEIGHT = 24 };

static int32_t around(uint64_t *seed, int32_t size) { return (int32_t)random_below(seed, 3 * (uint32_t)size) - size; }

TEST(damage_keeps_the_texture_equal_wherever_the_paint_lands) {
    struct canvas canvas;
    uint64_t seed = 3;
    assert_true(canvas_create(&canvas, gpu, WIDTH, HEIGHT));
    for (int round = 0; round < 12; round++) {
        for (int i = 0; i < round * round; i++) { /* in the end, more rectangles than its list holds */
            const pawl_rect rect = {around(&seed, WIDTH), around(&seed, HEIGHT), around(&seed, 9), around(&seed, 9)};
            canvas_fill(&canvas, (pawl_rect){i % WIDTH, i / WIDTH, 1, 1}, random_next(&seed));
            canvas_box(&canvas, rect, 2, random_next(&seed));
            if (i == 0) canvas_text(&canvas, rect.x, rect.y, 11, random_next(&seed), "89 s\xc3\xa9Q");
        }
        const pawl_frame frame = pawl_frame_begin(gpu);
        canvas_upload(&canvas, frame);
        assert_submits(frame);
        assert_region(pawl_whole(canvas.texture, 0), canvas.pixels, WIDTH * HEIGHT * 4);
    }
    canvas_free(&canvas);
}
