#include "common/canvas.h"

#include "common/font.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool canvas_create(struct canvas *canvas, pawl_device gpu, int width, int height) {
    const pawl_texture_desc desc = {
        .label = "canvas", .format = PAWL_FORMAT_RGBA8_SRGB, .width = (uint32_t)width, .height = (uint32_t)height};
    *canvas = (struct canvas){.width = width,
                              .height = height,
                              .pixels = calloc((size_t)width * (size_t)height, 4),
                              .texture = pawl_texture_create(gpu, &desc)};
    if (!canvas->pixels) perror("canvas");
    return canvas->pixels != NULL;
}

void canvas_free(struct canvas *canvas) {
    free(canvas->pixels);
    canvas->pixels = NULL;
}

static int clamp(int value, int most) { return value < 0 ? 0 : value > most ? most : value; }

static bool contains(pawl_rect outer, pawl_rect inner) {
    return inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width && inner.y >= outer.y &&
           inner.y + inner.height <= outer.y + outer.height;
}

/* Notes that a rectangle changes, and returns the part of it that is on the canvas. */
static pawl_rect damage(struct canvas *canvas, pawl_rect rect) {
    const int x = clamp(rect.x, canvas->width), y = clamp(rect.y, canvas->height);
    rect = (pawl_rect){x, y, clamp(rect.x + rect.width, canvas->width) - x,
                       clamp(rect.y + rect.height, canvas->height) - y};
    if (rect.width <= 0 || rect.height <= 0) return (pawl_rect){0};
    for (uint32_t i = 0; i < canvas->damage_count; i++)
        if (contains(canvas->damage[i], rect)) return rect;
    if (canvas->damage_count < CANVAS_MAX_DAMAGE) {
        canvas->damage[canvas->damage_count++] = rect;
    } else {
        canvas->damage[0] = (pawl_rect){0, 0, canvas->width, canvas->height};
        canvas->damage_count = 1;
    }
    return rect;
}

static float decode(uint8_t byte) {
    const float value = (float)byte / 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static uint8_t encode(float light) {
    return (uint8_t)lroundf(255 * (light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f));
}

static void blend(uint8_t pixel[4], uint32_t color, float coverage) {
    if (coverage <= 0) return;
    const float alpha = (float)(color & 0xff) / 255 * fminf(coverage, 1);
    for (int i = 0; i < 3; i++)
        pixel[i] = encode(decode((uint8_t)(color >> (24 - 8 * i))) * alpha + decode(pixel[i]) * (1 - alpha));
    pixel[3] = (uint8_t)lroundf(255 * alpha + (float)pixel[3] * (1 - alpha));
}

void canvas_fill(struct canvas *canvas, pawl_rect rect, uint32_t color) {
    uint8_t pixel[4] = {0};
    blend(pixel, color, 1);
    rect = damage(canvas, rect);
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) memcpy(canvas->pixels[y * canvas->width + x], pixel, 4);
}

/* How far the middle of a pixel lies outside a span, less `inset` at each end. */
static float beyond(int pixel, int start, int length, float inset) {
    return fmaxf(fabsf((float)(pixel - start) + 0.5f - (float)length / 2) - (float)length / 2 + inset, 0);
}

void canvas_box(struct canvas *canvas, pawl_rect rect, float radius, uint32_t color) {
    const pawl_rect area = damage(canvas, rect);
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++) {
            const float away = hypotf(beyond(x, rect.x, rect.width, radius), beyond(y, rect.y, rect.height, radius));
            blend(canvas->pixels[y * canvas->width + x], color, away > 0 ? radius - away + 0.5f : 1);
        }
}

static float distance_to(const struct glyph *glyph, float x, float y) {
    float nearest = INFINITY;
    for (const struct line *line = glyph->lines; line < glyph->lines + glyph->count; line++) {
        const float dx = line->x1 - line->x0, dy = line->y1 - line->y0, px = x - line->x0, py = y - line->y0;
        const float along = fminf(fmaxf((px * dx + py * dy) / (dx * dx + dy * dy + 1e-6f), 0), 1);
        const float ex = px - along * dx, ey = py - along * dy;
        nearest = fminf(nearest, ex * ex + ey * ey);
    }
    return sqrtf(nearest);
}

void canvas_text(struct canvas *canvas, int x, int y, float size, uint32_t color, const char *text) {
    const float scale = size / (float)GLYPH_ASCENT, half_pen = 0.6f, spacing = 3.1f;
    const int margin = (int)scale + 1, above = (int)size + margin, below = (int)((float)GLYPH_DESCENT * scale) + margin;
    struct glyph glyph;
    for (; *text; text++) {
        font_glyph(*text, &glyph);
        const pawl_rect area = damage(
            canvas, (pawl_rect){x - margin, y - above, (int)(glyph.width * scale) + 2 * margin + 1, above + below});
        for (int row = area.y; row < area.y + area.height; row++)
            for (int column = area.x; column < area.x + area.width; column++) {
                const float away = distance_to(&glyph, (float)(column - x) / scale, (float)(y - 1 - row) / scale);
                blend(canvas->pixels[row * canvas->width + column], color, (half_pen - away) * scale + 0.4f);
            }
        x += (int)lroundf((glyph.width + spacing) * scale);
    }
}

size_t canvas_upload(struct canvas *canvas, pawl_frame frame) {
    const pawl_pixels image = {.data = canvas->pixels, .size = (size_t)canvas->width * (size_t)canvas->height * 4};
    size_t bytes = 0;
    if (!canvas->damage_count) return 0;
    PAWL_COPY(pass, frame, "damage") {
        pawl_write_damage(pass, canvas->texture, image, canvas->damage, canvas->damage_count);
    }
    for (uint32_t i = 0; i < canvas->damage_count; i++)
        bytes += (size_t)canvas->damage[i].width * (size_t)canvas->damage[i].height * 4;
    canvas->damage_count = 0;
    return bytes;
}
