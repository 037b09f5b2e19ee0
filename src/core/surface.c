/* Surfaces. A surface keeps a texture for each image that the back end hands out, or one stand-in where it hands out
 * none, and gives it a new handle for each frame. */
#include "core/surface.h"

#include "util/clock.h"

#include <string.h>

enum { DEFAULT_SURFACE_FRAMES = 2, MAX_SELECTOR = 1024 };
/* How long an acquire rests when no window shows anything, so that a loop around it does not spin. */
#define REST_NS UINT64_C(10000000)
/* A display may keep a hidden window's images for good, and the program must still get to handle its events. */
#define LONGEST_DISPLAY_WAIT_NS UINT64_C(1000000000)

struct surface {
    struct object object;
    struct backend_surface *native; /* NULL if headless */
    pawl_window window;             /* whose selector is a copy */
    struct surface_config config;
    struct surface_offer offer;
    uint32_t width, height; /* of the latest texture */
    bool minimised;
    struct texture *images[MAX_SURFACE_IMAGES]; /* each held */
    uint64_t presents;
    uint64_t serials[PAWL_MAX_SURFACE_FRAMES]; /* of the latest presents, in a ring of `frames_in_flight` */

    /* From an acquire to the end of its frame: */
    struct frame *frame;
    struct surface *next_in_frame;
    struct texture *lent;
    bool written;
};

/* ---- Life ---- */

static void drop_images(struct surface *s) {
    for (size_t i = 0; i < COUNT(s->images); i++) {
        object_release(s->images[i]);
        s->images[i] = NULL;
    }
}

static void take_back(struct surface *s) {
    struct surface **link = &s->frame->surfaces;
    while (*link != s) link = &(*link)->next_in_frame;
    *link = s->next_in_frame;
    if (has_handle(&s->lent->object)) object_end(&s->lent->object);
    s->frame = NULL;
}

void surfaces_take_back(struct frame *f) {
    while (f->surfaces) take_back(f->surfaces);
}

/* The window may be gone as soon as this returns, so nothing can be put off. */
static void end_surface(struct object *object) {
    struct surface *s = (struct surface *)object;
    if (s->frame) {
        s->frame->lost_a_surface = true;
        take_back(s);
    }
    if (s->native && s->presents)
        (void)timeline_wait(object->device, s->serials[(s->presents - 1) % s->config.frames_in_flight], PAWL_FOREVER);
    object_end(object);
}

static void finish_surface(struct object *object) {
    struct surface *s = (struct surface *)object;
    struct device *d = object->device;
    drop_images(s);
    if (s->native) d->backend->surface_destroy(d->native, s->native);
    mem_free(&d->heap, (void *)s->window.selector);
}

const struct object_class surface_class = {
    .size = sizeof(struct surface), .end = end_surface, .finish = finish_surface};

static struct surface *live_surface_at(const struct device *d, uint32_t index) {
    struct object *object = pool_at(&d->pools[TYPE_SURFACE], index);
    return has_handle(object) ? (struct surface *)object : NULL;
}

/* ---- Making ---- */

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

static pawl_status check_size(const char *call, struct frame *f, const struct device *d, const char *label,
                              uint32_t width, uint32_t height) {
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_TEXTURE_2D, MAX(width, height), "surface \"%s\" has a side of",
                label_or_none(label));
    return PAWL_OK;
}

static pawl_status check_desc(const char *call, const struct device *d, const pawl_surface_desc *desc) {
    CHECK_POINTER(call, NULL, desc);
    CHECK_ENUM(call, NULL, desc->color_space, PAWL_COLOR_HDR10);
    CHECK_ENUM(call, NULL, desc->present_mode, PAWL_PRESENT_IMMEDIATE);
    CHECK_ENUM(call, NULL, desc->alpha_mode, PAWL_ALPHA_PREMULTIPLIED);
    CHECK_MASK(call, NULL, desc->usage, ALL_TEXTURE_USAGES);
    CHECK(call, NULL, desc->frames_in_flight <= PAWL_MAX_SURFACE_FRAMES, LIMIT_PASSED,
          "`frames_in_flight` is %" PRIu32 ", and may be at most %d.", desc->frames_in_flight, PAWL_MAX_SURFACE_FRAMES);
    TRY(check_window(call, d, desc));
    return check_size(call, NULL, d, desc->label, desc->width, desc->height);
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
    CHECK(call, NULL, d->backend->surface_create, DRIVER_UNSUPPORTED, "the %s back end cannot present to a window.",
          pawl_backend_name(d->backend->id));
    struct backend_surface *native = NULL;
    TRY_BACKEND(call, NULL, d, s->object.label, surface_create, &s->window, &native, &s->offer);
    s->native = native;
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
    return PAWL_OK;
}

/* The program's function may call pawl, so no caller keeps a pointer across this. */
static void measure(pawl_surface surface) {
    struct surface *s = find_object(TYPE_SURFACE, surface.id);
    if (!s || !s->window.measure) return;
    uint32_t width = 0, height = 0;
    s->window.measure(s->window.user, &width, &height);
    if ((s = find_object(TYPE_SURFACE, surface.id))) tell_size(s, width, height);
}

pawl_surface pawl_surface_create(pawl_device device, const pawl_surface_desc *desc) {
    struct surface *s = NULL;
    const pawl_status status = create_surface(__func__, device, desc, &s);
    const pawl_surface surface = {object_publish(s, status)};
    measure(surface);
    return surface;
}

pawl_status pawl_surface_destroy(pawl_surface surface) { return object_destroy(__func__, TYPE_SURFACE, surface.id); }

/* ---- Asking and changing ---- */

static pawl_status find_surface(const char *call, pawl_surface surface, struct surface **s) {
    *s = find_object(TYPE_SURFACE, surface.id);
    return *s ? PAWL_OK : BAD_HANDLE(call, NULL, NULL, SURFACE, surface);
}

pawl_surface_info pawl_surface_describe(pawl_surface surface) {
    struct surface *s = NULL;
    if (find_surface(__func__, surface, &s) != PAWL_OK) return (pawl_surface_info){0};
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
    struct surface *s = NULL;
    TRY(find_surface(__func__, surface, &s));
    CHECK(__func__, NULL, !s->window.measure, SURFACE_SIZE, "surface \"%s\" follows its window by itself.",
          label_of(s));
    TRY(check_size(__func__, NULL, s->object.device, s->object.label, width, height));
    tell_size(s, width, height);
    return PAWL_OK;
}

pawl_status pawl_surface_set_present_mode(pawl_surface surface, pawl_present_mode mode) {
    struct surface *s = NULL;
    TRY(find_surface(__func__, surface, &s));
    CHECK_ENUM(__func__, NULL, mode, PAWL_PRESENT_IMMEDIATE);
    s->config.present_mode = grant(s->offer.present_modes, mode);
    return PAWL_OK;
}

/* ---- Acquiring ---- */

/* Another window that is drawn to paces the loop, and must not be slowed. */
static pawl_status rest(const struct device *d, const struct surface *s, uint64_t timeout) {
    for (uint32_t i = 0; i < d->pools[TYPE_SURFACE].count; i++) {
        const struct surface *other = live_surface_at(d, i);
        if (other && other != s && !other->minimised && other->presents) return PAWL_PENDING;
    }
    if (timeout) sleep_ns(MIN(timeout, REST_NS));
    return PAWL_PENDING;
}

static pawl_status ask_for_image(const char *call, struct frame *f, struct surface *s, uint64_t timeout,
                                 struct surface_image *image) {
    struct device *d = device_of(f);
    const uint64_t deadline = deadline_after(timeout);
    TRY(wait_for_serial(call, d, s->serials[s->presents % s->config.frames_in_flight], timeout));
    *image = (struct surface_image){.width = s->config.width, .height = s->config.height};
    if (!s->native) return PAWL_OK;
    const uint64_t now = clock_ns(), left = deadline > now ? MIN(deadline - now, LONGEST_DISPLAY_WAIT_NS) : 0;
    struct failure failure;
    const pawl_status status = d->backend->surface_acquire(d->native, s->native, &s->config, left, image, &failure);
    if (image->renewed) drop_images(s);
    CHECK(call, f, status != PAWL_ERROR_STATE, SURFACE_LOST, "surface \"%s\" has lost its window: %s.", label_of(s),
          failure.text);
    if (status > PAWL_PENDING) return report_failure(call, f, d, s->object.label, status, &failure);
    return status == PAWL_OK && !(image->width && image->height) ? rest(d, s, timeout) : status;
}

static pawl_status make_texture(const char *call, struct surface *s, const struct surface_image *image,
                                struct texture **out) {
    struct device *d = s->object.device;
    const pawl_texture_desc desc = {.label = s->object.label ? s->object.label : "surface",
                                    .format = s->config.format,
                                    .width = image->width,
                                    .height = image->height,
                                    .usage = s->config.usage};
    struct backend_texture *native = NULL;
    TRY(texture_begin(call, d, &desc, out));
    if (s->native && d->backend->surface_wrap) TRY_BACKEND(call, NULL, d, desc.label, surface_wrap, s->native, &native);
    (*out)->surface = s;
    return texture_complete(call, *out, native);
}

static pawl_status find_texture_for(const char *call, struct surface *s, const struct surface_image *image) {
    struct texture **kept = &s->images[image->index], *t = *kept;
    if (t && t->desc.width == image->width && t->desc.height == image->height && !object_is_worn(&t->object))
        return PAWL_OK;
    object_release(t);
    t = *kept = NULL;
    const pawl_status status = make_texture(call, s, image, &t);
    if (status == PAWL_OK) *kept = t;
    else object_release(t);
    return status;
}

static uint32_t surfaces_in(const struct frame *f) {
    uint32_t count = 0;
    for (const struct surface *s = f->surfaces; s; s = s->next_in_frame) count++;
    return count;
}

static pawl_status acquire(const char *call, pawl_surface surface, struct frame *f, uint64_t timeout,
                           pawl_texture *texture) {
    struct device *d = device_of(f);
    struct surface *s = pool_find(&d->pools[TYPE_SURFACE], surface.id);
    if (!s) return BAD_HANDLE(call, f, d, SURFACE, surface);
    CHECK_POINTER(call, f, texture);
    CHECK(call, f, !s->frame, SURFACE_ACQUIRED, "%s frame has already acquired from surface \"%s\".",
          s->frame == f ? "this" : "another", label_of(s));
    CHECK(call, f, surfaces_in(f) < PAWL_MAX_FRAME_SURFACES, LIMIT_PASSED, "the frame already presents to %d surfaces.",
          PAWL_MAX_FRAME_SURFACES);
    if (s->minimised) return rest(d, s, timeout);
    TRY(check_size(call, f, d, s->object.label, s->config.width, s->config.height));
    struct surface_image image = {0};
    TRY(ask_for_image(call, f, s, timeout, &image));
    TRY(find_texture_for(call, s, &image));

    struct texture *t = s->lent = s->images[image.index];
    (void)mark_all_stale(t); /* one bit, which needs no heap */
    s->width = image.width;
    s->height = image.height;
    s->written = false;
    s->frame = f;
    s->next_in_frame = f->surfaces;
    f->surfaces = s;
    object_hold(&t->object);
    texture->id = object_publish(t, PAWL_OK);
    return PAWL_OK;
}

pawl_status pawl_surface_acquire(pawl_surface surface, pawl_frame frame, uint64_t timeout, pawl_texture *texture) {
    if (texture) texture->id = 0;
    measure(surface);
    struct frame *f = NULL;
    TRY(find_idle_frame(__func__, frame, &f));
    const pawl_status status = acquire(__func__, surface, f, timeout, texture);
    if (status > PAWL_PENDING) frame_spoil(f, this_thread.error); /* making a texture knows of no frame */
    return status;
}

/* ---- In a frame ---- */

pawl_status check_borrowed_use(const char *call, struct frame *f, const struct use *use) {
    const struct texture *t = (const struct texture *)use->object;
    struct surface *s = t->surface;
    if (f->role == FRAME_INTERNAL) return PAWL_OK;
    CHECK(call, f, s->frame == f, SURFACE_BORROWED, "the texture of surface \"%s\" cannot be used in %s.", label_of(s),
          f->role == FRAME_BUNDLE ? "a bundle" : "another frame");
    CHECK(call, f, s->written || use->overwrites || use->access != ACCESS_COLOR_TARGET, SURFACE_KEEP,
          "pass \"%s\" loads the texture of surface \"%s\" with KEEP, but this frame has not written it.", pass_name(f),
          label_of(s));
    if (use->access & ACCESS_WRITES) s->written = true;
    return PAWL_OK;
}

pawl_status record_presents(const char *call, struct frame *f, struct submission *submission) {
    CHECK(call, f, !f->lost_a_surface, SURFACE_DESTROYED, "the frame acquired from a surface that has been destroyed.");
    if (!f->surfaces) return PAWL_OK;
    struct present *presents = arena_alloc(heap_of(f), &f->memory.arena, surfaces_in(f) * sizeof *presents);
    CHECK_MEMORY(call, f, presents);
    submission->presents = presents;
    TRY(open_pass(call, f, PASS_COPY, "pawl present"));
    for (struct surface *s = f->surfaces; s; s = s->next_in_frame) {
        TRY(list_use(call, f, texture_use(s->lent, ACCESS_COPY_READ)));
        if (s->native) presents[submission->present_count++] = (struct present){s->native, s->lent->native};
    }
    return close_pass(call, f);
}

void surfaces_submitted(struct frame *f, uint64_t serial) {
    for (struct surface *s = f->surfaces; s; s = s->next_in_frame)
        s->serials[s->presents++ % s->config.frames_in_flight] = serial;
}
