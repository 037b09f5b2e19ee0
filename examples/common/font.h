/* A small font of pen strokes: lower-case letters, digits and a few signs. */
#ifndef EXAMPLES_FONT_H
#define EXAMPLES_FONT_H

enum { GLYPH_ASCENT = 12, GLYPH_DESCENT = 4, GLYPH_MAX_LINES = 80 };

struct line {
    float x0, y0, x1, y1;
};

/* In font units, with y up from the baseline. */
struct glyph {
    struct line lines[GLYPH_MAX_LINES];
    int count;
    float width;
};

/* A character that the font lacks is a space. */
void font_glyph(char character, struct glyph *glyph);

#endif
