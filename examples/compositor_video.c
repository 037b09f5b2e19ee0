#include "compositor_video.h"

#include <math.h>

enum { RIDGES = 4, SUN_X = 1500, SUN_Y = 980, SUN_RADIUS = 210 };

static uint32_t mix(uint32_t from, uint32_t to, float share) {
    uint32_t pixel = 0xff000000;
    share = fminf(fmaxf(share, 0), 1);
    for (int i = 0; i < 3; i++) { /* from 0xRRGGBB to bytes in that order */
        const float a = (float)(from >> (16 - 8 * i) & 0xff), b = (float)(to >> (16 - 8 * i) & 0xff);
        pixel |= (uint32_t)(a + (b - a) * share) << 8 * i;
    }
    return pixel;
}

static int base_of(int ridge) { return 1230 + ridge * 210; }

static int skyline(int ridge, float x) {
    float height = 0, size = 170, pitch = 0.0019f;
    for (int octave = 0; octave < 5; octave++, size *= 0.42f, pitch *= 2.3f)
        height += size * (0.6f - fabsf(sinf(x * pitch + (float)(ridge * 5 + octave * 2))));
    return base_of(ridge) - (int)height;
}

static void paint_sky(uint32_t row[VIDEO_WIDTH], int y) {
    const float down = (float)y / 620, from_sun = (float)(y - SUN_Y);
    const uint32_t sky = down < 1 ? mix(0x1c2358, 0xa8527e, down) : mix(0xa8527e, 0xffb070, down - 1);
    const uint32_t sun = mix(0xfff6d8, 0xffc880, 0.5f + from_sun / (2 * SUN_RADIUS));
    const int half = (int)sqrtf(fmaxf(SUN_RADIUS * SUN_RADIUS - from_sun * from_sun, 0));
    for (int x = 0; x < VIDEO_WIDTH; x++) row[x] = sky;
    for (int x = SUN_X - half; x < SUN_X + half; x++) row[x] = sun;
}

void video_decode(uint32_t pixels[VIDEO_HEIGHT][VIDEO_WIDTH], float time) {
    static const uint32_t peak[RIDGES] = {0xa85880, 0x6c3c74, 0x3a2858, 0x171634};
    static const uint32_t mist[RIDGES] = {0xe88c80, 0xa85c84, 0x60407c, 0x241e48};
    static int tops[RIDGES][VIDEO_WIDTH];
    for (int ridge = 0; ridge < RIDGES; ridge++)
        for (int x = 0; x < VIDEO_WIDTH; x++) tops[ridge][x] = skyline(ridge, (float)x + time * (float)(30 << ridge));

    for (int y = 0; y < VIDEO_HEIGHT; y++) {
        paint_sky(pixels[y], y);
        for (int ridge = 0; ridge < RIDGES && y > base_of(ridge) - 200; ridge++) {
            const uint32_t rock = mix(peak[ridge], mist[ridge], (float)(y - base_of(ridge) + 100) / 380);
            for (int x = 0; x < VIDEO_WIDTH; x++) pixels[y][x] = y >= tops[ridge][x] ? rock : pixels[y][x];
        }
    }
}
