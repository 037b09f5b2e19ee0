#include "core/present/surface.h"

#include "core/base/lookup.h"
#include "core/copy/precompile.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"

#include <string.h>

enum { DEFAULT_SURFACE_FRAMES = 2, MAX_SELECTOR = 1024 };

void drop_images(struct surface *s) {
    for (size_t i = 0; i < COUNT(s->images); i++) {
        object_release(s->images[i]);
        s->images[i] = NULL;
    }
}

void surface_take_back(struct surface *s) {
    struct surface **link = &s->frame->surfaces;
    while (*link != s) link = &(*link)->next_in_frame;
    *link = s->next_in_frame;
    if (has_handle(&s->lent->object)) object_end(&s->lent->object);
    s->lent->borrower = s->frame = NULL;
}

/* The window may be gone as soon as this returns, so nothing can be put off. */
static void end_surface(struct object *object) {
    struct surface *s = (struct surface *)object;
    if (s->frame) {
        s->frame->lost_a_surface = true;
        surface_take_back(s);
    }
    object_hold(object);
    object_end(object);
    if (s->native && s->presents)
        (void)timeline_wait(object->device, s->serials[(s->presents - 1) % s->config.frames_in_flight], PAWL_FOREVER);
    object_release(object);
}

static void finish_surface(struct object *object) {
    struct surface *s = (struct surface *)object;
    struct device *d = object->device;
    drop_images(s);
    pacer_close(&s->pacer);
    if (s->native) d->backend->surface_destroy(d->native, s->native);
    mem_free(&d->heap, (void *)s->window.selector);
}

const struct object_class surface_class = {
    .size = sizeof(struct surface), .end = end_surface, .finish = finish_surface};

struct surface *live_surface_at(const struct device *d, uint32_t index) {
    struct object *object = pool_at(&d->pools[TYPE_SURFACE], index);
    return has_handle(object) ? (struct surface *)object : NULL;
}

static const char *missing_field(const pawl_window *w) {
    const bool needs_display = w->kind == PAWL_WINDOW_X11 || w->kind == PAWL_WINDOW_WAYLAND;
    if (needs_display && !w->display) return "display";
    switch (w->kind) {
    case PAWL_WINDOW_X11: return w->number ? NULL : "number";
    case PAWL_WINDOW_CANVAS: return w->selector && *w->selector ? NULL : "selector";
    case PAWL_WINDOW_SDL: return w->sdl_window ? NULL : "sdl_window";
    case PAWL_WINDOW_HEADLESS: return NULL;
    default: return w->handle ? NULL : "handle";
    }
}

static bool is_same_window(const pawl_window *a, const pawl_window *b) {
    if (a->kind != b->kind) return false;
    switch (a->kind) {
    case PAWL_WINDOW_X11: return a->display == b->display && a->number == b->number;
    case PAWL_WINDOW_CANVAS: return strcmp(a->selector, b->selector) == 0;
    case PAWL_WINDOW_SDL: return a->sdl_window == b->sdl_window;
    case PAWL_WINDOW_HEADLESS: return false;
    default: return a->handle == b->handle;
    }
}

static pawl_status check_window(const char *call, const struct device *d, const pawl_surface_desc *desc) {
    const pawl_window *w = &desc->window;
    const char *label = label_or_none(desc->label);
    CHECK_ENUM(call, NULL, desc->window.kind, PAWL_WINDOW_SDL);
    CHECK(call, NULL, !missing_field(w), SURFACE_WINDOW, "the window of surface \"%s\" has no `%s`.", label,
          missing_field(w));
    CHECK(call, NULL, w->kind != PAWL_WINDOW_HEADLESS || !(w->display || w->handle || w->number || w->selector),
          SURFACE_WINDOW, "surface \"%s\" names a window, but leaves its `kind` as HEADLESS.", label);
    CHECK(call, NULL, w->kind != PAWL_WINDOW_CANVAS || !w->selector[text_cut(w->selector, MAX_SELECTOR)],
          SURFACE_WINDOW, "the selector of surface \"%s\" has more than %d bytes.", label, MAX_SELECTOR);
    for (uint32_t i = 0; w->kind != PAWL_WINDOW_HEADLESS && i < d->pools[TYPE_SURFACE].count; i++) {
        const struct surface *other = live_surface_at(d, i);
        CHECK(call, NULL, !other || !is_same_window(w, &other->window), SURFACE_WINDOW,
              "the window of surface \"%s\" already has surface \"%s\".", label, label_of(other));
    }
    const bool knows_size = w->kind == PAWL_WINDOW_CANVAS || w->kind == PAWL_WINDOW_SDL;
    CHECK(call, NULL, knows_size || w->measure || (desc->width && desc->height), SURFACE_SIZE,
          "surface \"%s\" is %" PRIu32 " by %" PRIu32 ", and its window has no `measure`.", label, desc->width,
          desc->height);
    return PAWL_OK;
}

pawl_status check_surface_size(const char *call, struct frame *f, const struct device *d, const char *label,
                               uint32_t width, uint32_t height) {
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_TEXTURE_2D, MAX(width, height), "surface \"%s\" has a side of",
                label_or_none(label));
    return PAWL_OK;
}

static pawl_status check_desc(const char *call, const struct device *d, const pawl_surface_desc *desc) {
    CHECK_DESC(call, NULL, desc);
    CHECK_ENUM(call, NULL, desc->color_space, PAWL_COLOR_HDR10);
    CHECK_ENUM(call, NULL, desc->present_mode, PAWL_PRESENT_IMMEDIATE);
    CHECK_ENUM(call, NULL, desc->alpha_mode, PAWL_ALPHA_PREMULTIPLIED);
    CHECK_MASK(call, NULL, desc->usage, ALL_TEXTURE_USAGES);
    CHECK(call, NULL, desc->frames_in_flight <= PAWL_MAX_SURFACE_FRAMES, LIMIT_PASSED,
          "`frames_in_flight` is %" PRIu32 ", and may be at most %d.", desc->frames_in_flight, PAWL_MAX_SURFACE_FRAMES);
    TRY(check_window(call, d, desc));
    return check_surface_size(call, NULL, d, desc->label, desc->width, desc->height);
}

static pawl_status open_window(const char *call, struct surface *s, const pawl_window *window) {
    static const struct surface_offer headless = {.formats = {PAWL_FORMAT_RGBA8_SRGB, PAWL_FORMAT_RGBA8_UNORM,
                                                              PAWL_FORMAT_RGBA16_FLOAT, PAWL_FORMAT_RGB10A2_UNORM},
                                                  .present_modes = 1 << PAWL_PRESENT_IMMEDIATE,
                                                  .alpha_modes = 1 << PAWL_ALPHA_OPAQUE | 1 << PAWL_ALPHA_PREMULTIPLIED,
                                                  .usage = ALL_TEXTURE_USAGES};
    struct device *d = s->object.device;
    s->window = *window;
    s->window.selector = NULL;
    if (window->kind == PAWL_WINDOW_CANVAS)
        CHECK_MEMORY(call, NULL,
                     s->window.selector = mem_copy(&d->heap, window->selector, strlen(window->selector) + 1));
    if (window->kind == PAWL_WINDOW_HEADLESS) {
        s->offer = headless;
        return PAWL_OK;
    }
    struct backend_surface *native = NULL;
    TRY_BACKEND(call, NULL, d, s->object.label, surface_create, &s->window, &native, &s->offer);
    s->native = native;
    if (s->offer.present_modes & bit(PAWL_PRESENT_MAILBOX)) CHECK_MEMORY(call, NULL, pacer_open(&s->pacer, window));
    return PAWL_OK;
}

static uint32_t offered_color_spaces(const struct surface *s) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < COUNT(s->offer.formats); i++)
        if (s->object.device->caps.formats[s->offer.formats[i]].usage & PAWL_TEXTURE_TARGET) mask |= 1u << i;
    return mask;
}

/* The wish, or the nearest before it that is on offer, or else the first. */
static uint32_t grant(uint32_t offered, uint32_t wish) {
    const uint32_t up_to_wish = offered & ((2u << wish) - 1);
    return up_to_wish ? highest_bit(up_to_wish) : lowest_bit(offered);
}

static pawl_status choose_config(const char *call, struct surface *s, const pawl_surface_desc *desc) {
    const uint32_t spaces = offered_color_spaces(s);
    CHECK(call, NULL, spaces, DRIVER_UNSUPPORTED, "the window of surface \"%s\" takes no format that pawl has.",
          label_of(s));
    const pawl_color_space space = grant(spaces, spaces & bit(desc->color_space) ? desc->color_space : PAWL_COLOR_SRGB);
    s->config = (struct surface_config){.label = s->object.label,
                                        .format = s->offer.formats[space],
                                        .color_space = space,
                                        .present_mode = grant(s->offer.present_modes, desc->present_mode),
                                        .alpha_mode = grant(s->offer.alpha_modes, desc->alpha_mode),
                                        .frames_in_flight =
                                            desc->frames_in_flight ? desc->frames_in_flight : DEFAULT_SURFACE_FRAMES,
                                        .usage = desc->usage | PAWL_TEXTURE_TARGET};
    const pawl_texture_usage lacking =
        desc->usage & ~(s->offer.usage & s->object.device->caps.formats[s->config.format].usage);
    CHECK(call, NULL, !lacking, SURFACE_USAGE, "surface \"%s\" gets the format %s, in which it cannot be %s.",
          label_of(s), formats[s->config.format].name, lacking & PAWL_TEXTURE_STORAGE ? "STORAGE" : "SAMPLED");
    return PAWL_OK;
}

static void tell_size(struct surface *s, uint32_t width, uint32_t height) {
    s->minimised = !width || !height;
    s->config.width = width;
    s->config.height = height;
}

static pawl_status create_surface(const char *call, pawl_device device, const pawl_surface_desc *desc,
                                  struct surface **out) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_desc(call, d, desc));
    TRY(object_create(call, NULL, d, TYPE_SURFACE, desc->label, out));
    TRY(open_window(call, *out, &desc->window));
    TRY(choose_config(call, *out, desc));
    if (desc->width && desc->height) tell_size(*out, desc->width, desc->height);
    return precompile_for_texture(call, d, PAWL_TEXTURE_2D, (*out)->config.format);
}

void measure_surface(pawl_surface surface) {
    struct registration *locked = lock_device(surface.id);
    struct surface *s = find_object(TYPE_SURFACE, surface.id);
    const pawl_window window = s ? s->window : (pawl_window){0};
    unlock_device(locked);
    if (!window.measure) return;
    uint32_t width = 0, height = 0;
    window.measure(window.user, &width, &height);
    locked = lock_device(surface.id);
    if ((s = find_object(TYPE_SURFACE, surface.id))) tell_size(s, width, height);
    unlock_device(locked);
}

pawl_surface pawl_surface_create(pawl_device device, const pawl_surface_desc *desc) {
    struct registration *locked = lock_device(device.id);
    struct surface *s = NULL;
    const pawl_status status = create_surface(__func__, device, desc, &s);
    const pawl_surface surface = {object_publish(s, status)};
    unlock_device(locked);
    measure_surface(surface);
    return surface;
}

pawl_status pawl_surface_destroy(pawl_surface surface) { return object_destroy(__func__, TYPE_SURFACE, surface.id); }

pawl_surface_info pawl_surface_describe(pawl_surface surface) {
    LOCKED(pawl_surface_info, surface.id, pawl_surface_describe(surface));
    const struct surface *s = asked_object(__func__, TYPE_SURFACE, surface.id);
    if (!s) return (pawl_surface_info){0};
    return (pawl_surface_info){.format = s->config.format,
                               .width = s->width ? s->width : s->config.width,
                               .height = s->height ? s->height : s->config.height,
                               .color_space = s->config.color_space,
                               .present_mode = s->config.present_mode,
                               .alpha_mode = s->config.alpha_mode,
                               .frames_in_flight = s->config.frames_in_flight,
                               .usage = s->config.usage,
                               .color_spaces = offered_color_spaces(s),
                               .present_modes = s->offer.present_modes,
                               .alpha_modes = s->offer.alpha_modes};
}

pawl_status pawl_surface_resize(pawl_surface surface, uint32_t width, uint32_t height) {
    LOCKED(pawl_status, surface.id, pawl_surface_resize(surface, width, height));
    struct surface *s = find_object(TYPE_SURFACE, surface.id);
    if (!s) return BAD_HANDLE(__func__, NULL, NULL, SURFACE, surface);
    CHECK(__func__, NULL, !s->window.measure, SURFACE_SIZE, "surface \"%s\" follows its window by itself.",
          label_of(s));
    TRY(check_surface_size(__func__, NULL, s->object.device, s->object.label, width, height));
    tell_size(s, width, height);
    return PAWL_OK;
}

pawl_status pawl_surface_set_present_mode(pawl_surface surface, pawl_present_mode mode) {
    LOCKED(pawl_status, surface.id, pawl_surface_set_present_mode(surface, mode));
    struct surface *s = find_object(TYPE_SURFACE, surface.id);
    if (!s) return BAD_HANDLE(__func__, NULL, NULL, SURFACE, surface);
    CHECK_ENUM(__func__, NULL, mode, PAWL_PRESENT_IMMEDIATE);
    s->config.present_mode = grant(s->offer.present_modes, mode);
    return PAWL_OK;
}
