#include "core/present/acquire.h"

#include "core/base/lookup.h"
#include "core/present/surface.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/stale.h"
#include "core/timeline/loss.h"
#include "core/timeline/timeline.h"
#include "util/clock.h"

/* How long an acquire rests when no window shows anything, so that a loop around it does not spin. */
#define REST_NS UINT64_C(10000000)
/* A display may keep a hidden window's images for good, and the program must still get to handle its events. */
#define LONGEST_DISPLAY_WAIT_NS UINT64_C(1000000000)
#define RETRY_NS UINT64_C(250000)

static bool is_paced(const struct surface *s) {
    return s->pacer.surface && s->config.present_mode == PAWL_PRESENT_VSYNC;
}

static bool is_out_of_sight(struct surface *s) { return s->minimised || (is_paced(s) && pacer_is_hidden(&s->pacer)); }

/* Another window that is drawn to paces the loop, and must not be slowed. */
static void rest(struct device *d, pawl_surface surface, uint64_t timeout) {
    for (uint32_t i = 0; i < d->pools[TYPE_SURFACE].count; i++) {
        struct surface *other = live_surface_at(d, i);
        if (other && other->object.id != surface.id && other->presents && !is_out_of_sight(other)) return;
    }
    if (timeout) nap(d, MIN(timeout, REST_NS));
}

static pawl_status ask_for_image(const char *call, struct frame *f, struct surface *s, uint64_t timeout,
                                 struct surface_image *image, bool *shows_nothing) {
    struct device *d = device_of(f);
    const uint64_t deadline = deadline_after(timeout);
    TRY(wait_for_serial(call, d, s->serials[s->presents % s->config.frames_in_flight], timeout));
    *image = (struct surface_image){.width = s->config.width, .height = s->config.height};
    if (!s->native) return PAWL_OK;
    const uint64_t now = clock_ns(), left = deadline > now ? MIN(deadline - now, LONGEST_DISPLAY_WAIT_NS) : 0;
    struct surface_config config = s->config;
    if (is_paced(s)) config.present_mode = PAWL_PRESENT_MAILBOX;
    struct failure failure;
    const pawl_status status = d->backend->surface_acquire(d->native, s->native, &config, left, image, &failure);
    if (image->renewed) drop_images(s);
    CHECK(call, f, status != PAWL_ERROR_STATE, SURFACE_LOST, "surface \"%s\" has lost its window: %s.", label_of(s),
          failure.text);
    if (status > PAWL_PENDING) return report_failure(call, f, d, s->object.label, status, &failure);
    *shows_nothing = status == PAWL_OK && !(image->width && image->height);
    return *shows_nothing ? PAWL_PENDING : status;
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
    (*out)->of_surface = true;
    return texture_complete(call, *out, native, KEEP_LOCK);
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
                           pawl_texture *texture, bool *shows_nothing) {
    struct device *d = device_of(f);
    struct surface *s = pool_find(&d->pools[TYPE_SURFACE], surface.id);
    if (!s) return BAD_HANDLE(call, f, d, SURFACE, surface);
    CHECK_POINTER(call, f, texture);
    CHECK(call, f, !s->frame, SURFACE_ACQUIRED, "%s frame has already acquired from surface \"%s\".",
          s->frame == f ? "this" : "another", label_of(s));
    CHECK(call, f, surfaces_in(f) < PAWL_MAX_FRAME_SURFACES, LIMIT_PASSED, "the frame already presents to %d surfaces.",
          PAWL_MAX_FRAME_SURFACES);
    if ((*shows_nothing = is_out_of_sight(s))) return PAWL_PENDING;
    TRY(check_surface_size(call, f, d, s->object.label, s->config.width, s->config.height));
    struct surface_image image = {0};
    TRY(ask_for_image(call, f, s, timeout, &image, shows_nothing));
    TRY(find_texture_for(call, s, &image));

    struct texture *t = s->lent = s->images[image.index];
    (void)mark_all_stale(t); /* one bit, which needs no heap */
    s->width = image.width;
    s->height = image.height;
    t->written = false;
    t->borrower = s->frame = f;
    s->next_in_frame = f->surfaces;
    f->surfaces = s;
    object_hold(&t->object);
    texture->id = object_publish(t, PAWL_OK);
    return PAWL_OK;
}

/* A back end waits for an image under the lock, so a shared device asks it again and again instead. */
static pawl_status await_image(const char *call, pawl_surface surface, pawl_frame frame, uint64_t timeout,
                               pawl_texture *texture) {
    LOCKED(pawl_status, frame.id, await_image(call, surface, frame, timeout, texture));
    const uint64_t deadline = deadline_after(MIN(timeout, LONGEST_DISPLAY_WAIT_NS));
    for (;;) {
        struct frame *f = NULL;
        TRY(find_idle_frame(call, frame, &f));
        struct device *d = device_of(f);
        bool shows_nothing = false;
        const pawl_status status = acquire(call, surface, f, d->shared ? PAWL_NOW : timeout, texture, &shows_nothing);
        if (status > PAWL_PENDING) frame_spoil(f, this_thread.error); /* making a texture knows of no frame */
        if (shows_nothing) rest(d, surface, timeout);
        if (status != PAWL_PENDING || shows_nothing || !d->shared || !time_left(deadline)) return status;
        nap(d, MIN(time_left(deadline), RETRY_NS));
    }
}

pawl_status pawl_surface_acquire(pawl_surface surface, pawl_frame frame, uint64_t timeout, pawl_texture *texture) {
    if (texture) texture->id = 0;
    measure_surface(surface);
    return await_image(__func__, surface, frame, timeout, texture);
}

bool presents_are_early(struct frame *f, uint64_t timeout) {
    struct device *d = device_of(f);
    for (struct surface *s = f->surfaces; s; s = s->next_in_frame) {
        if (!is_paced(s) || !pacer_is_early(&s->pacer, d->shared ? PAWL_NOW : timeout)) continue;
        if (d->shared && timeout) nap(d, MIN(timeout, RETRY_NS));
        return true;
    }
    return false;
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
        if (is_paced(s)) pacer_mark_present(&s->pacer);
        if (s->native) presents[submission->present_count++] = (struct present){s->native, s->lent->native};
    }
    return close_pass(call, f);
}

void surfaces_submitted(struct frame *f, uint64_t serial) {
    for (struct surface *s = f->surfaces; s; s = s->next_in_frame)
        s->serials[s->presents++ % s->config.frames_in_flight] = serial;
}
