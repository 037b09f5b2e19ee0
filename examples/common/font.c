#include "common/font.h"

#include <math.h>

enum { ARC_STEPS = 6, CHARACTERS = 128 };

/* A point is two digits in base 17: x, and y from the lowest descender. The pen goes straight from one to the next.
 * A point after `*` is a corner, which the pen rounds with a quarter of an ellipse. A space lifts the pen. */
#define BOWL "3c*6c68*6434*0408*0c3c "
#define ARCH "09*0c3c*6c6964 "
// NOLINTBEGIN(bugprone-suspicious-missing-comma)
// clang-format off
static const char *const strokes[CHARACTERS] = {
    ['a'] = BOWL "6c64", ['b'] = BOWL "0g04", ['c'] = "6b*5c3c*0c08*0434*5465", ['d'] = BOWL "6g64",
    ['e'] = "0868*6c3c*0c08*0434*5465", ['f'] = "5g4g*2g2e24 0c5c", ['g'] = BOWL "6c63*6030*1001",
    ['h'] = ARCH "0g04", ['i'] = "0c04 0f0f", ['j'] = "2c22*2000 2f2f", ['k'] = "0g04 5c07 2964",
    ['l'] = "0g06*0424", ['m'] = "0c04 09*0c3c*5c5954 59*5c8c*aca9a4", ['n'] = ARCH "0c04", ['o'] = BOWL,
    ['p'] = BOWL "0c00", ['q'] = BOWL "6c60", ['r'] = "0c04 09*0c3c4c", ['s'] = "5b*4c3c*0c0a*0838*6866*6434*1405",
    ['t'] = "1f16*143444 0c4c", ['u'] = "0c07*0434*6467 6c64", ['v'] = "0c346c", ['w'] = "0c245c84ac",
    ['x'] = "0c64 6c04", ['y'] = "0c34 6c22*1000", ['z'] = "0c6c0464",
    ['0'] = "3g*6g6c68*6434*04080c*0g3g", ['1'] = "0e3g34 0464", ['2'] = "0d*0g3g*6g6d*6b490464",
    ['3'] = "0f*1g3g*6g6d*6a3a2a 3a*6a67*6434*1405", ['4'] = "3g0767 5b54", ['5'] = "6g1g0a*1b3b*6b6867*6434*1405",
    ['6'] = "4g*0e0807*0434*646768*6b3b*0b08", ['7'] = "0g6g24",
    ['8'] = "3a*0a0d*0g3g*6g6d*6a3a*0a07*0434*6467*6a3a", ['9'] = "24*666c6d*6g3g*0g0d0c*0939*696c",
    ['.'] = "0405", [','] = "1502", [':'] = "0405 0a0b", ['-'] = "0949", ['/'] = "035g",
};
// clang-format on
// NOLINTEND(bugprone-suspicious-missing-comma)

struct point {
    float x, y;
};

static float digit(char c) { return (float)(c <= '9' ? c - '0' : c - 'a' + 10); }

static struct point point_at(const char *text) {
    return (struct point){digit(text[0]) * 1.1f, digit(text[1]) - (float)GLYPH_DESCENT};
}

static void line_to(struct glyph *glyph, struct point *pen, struct point to) {
    glyph->lines[glyph->count++] = (struct line){pen->x, pen->y, to.x, to.y};
    glyph->width = fmaxf(glyph->width, fmaxf(pen->x, to.x));
    *pen = to;
}

static void arc_to(struct glyph *glyph, struct point *pen, struct point corner, struct point to) {
    const struct point from = *pen;
    for (int i = 1; i <= ARC_STEPS; i++) {
        const float angle = 1.5707963f * (float)i / (float)ARC_STEPS, a = sinf(angle), b = 1 - cosf(angle);
        line_to(glyph, pen,
                (struct point){from.x + a * (corner.x - from.x) + b * (to.x - corner.x),
                               from.y + a * (corner.y - from.y) + b * (to.y - corner.y)});
    }
}

void font_glyph(char character, struct glyph *glyph) {
    const unsigned char code = (unsigned char)character;
    const char *path = code < CHARACTERS ? strokes[code] : 0;
    glyph->count = 0;
    glyph->width = path ? 0 : 2;
    while (path && *path) {
        struct point pen = point_at(path);
        for (path += 2; *path && *path != ' '; path += *path == '*' ? 5 : 2) {
            if (*path == '*') arc_to(glyph, &pen, point_at(path + 1), point_at(path + 3));
            else line_to(glyph, &pen, point_at(path));
        }
        if (*path) path++;
    }
}
