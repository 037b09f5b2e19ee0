#include "core/present/wayland.h"

#if defined(_WIN32) || defined(__APPLE__) || defined(__EMSCRIPTEN__)

bool pacer_open(struct pacer *pacer, const pawl_window *window) { return (void)pacer, (void)window, true; }
void pacer_close(struct pacer *pacer) { (void)pacer; }
void pacer_mark_present(struct pacer *pacer) { (void)pacer; }
bool pacer_is_early(struct pacer *pacer, uint64_t timeout) { return (void)pacer, (void)timeout, false; }
bool pacer_is_hidden(struct pacer *pacer) { return (void)pacer, false; }

#else

#include "util/clock.h"
#include "util/library.h"

#include <poll.h>

enum {
    SURFACE_FRAME = 3,             /* the opcode of wl_surface.frame */
    PATIENCE_NS = 250 * NS_PER_MS, /* with no answer for this long, a window counts as hidden */
};

/* As much of libwayland-client as is used here, so that building does not need its headers. */
#define FUNCTIONS(F)                                                                                \
    F(struct wl_event_queue *, display_create_queue, struct wl_display *)                           \
    F(int, display_flush, struct wl_display *)                                                      \
    F(int, display_get_fd, struct wl_display *)                                                     \
    F(int, display_prepare_read_queue, struct wl_display *, struct wl_event_queue *)                \
    F(int, display_read_events, struct wl_display *)                                                \
    F(void, display_cancel_read, struct wl_display *)                                               \
    F(int, display_dispatch_queue_pending, struct wl_display *, struct wl_event_queue *)            \
    F(void, event_queue_destroy, struct wl_event_queue *)                                           \
    F(void *, proxy_create_wrapper, void *)                                                         \
    F(void, proxy_wrapper_destroy, void *)                                                          \
    F(void, proxy_set_queue, struct wl_proxy *, struct wl_event_queue *)                            \
    F(struct wl_proxy *, proxy_marshal_constructor, struct wl_proxy *, uint32_t, const void *, ...) \
    F(int, proxy_add_listener, struct wl_proxy *, library_fn **, void *)                            \
    F(void, proxy_destroy, struct wl_proxy *)
#define POINTER(result, name, ...) result (*name)(__VA_ARGS__);
#define NAME(result, name, ...) "wl_" #name,

static struct {
    FUNCTIONS(POINTER)
} wl;
static const char *const names[] = {FUNCTIONS(NAME) NULL};
static struct library client = {.files = {"libwayland-client.so.0"}, .advice = "", .functions = names, .table = &wl};

bool pacer_open(struct pacer *pacer, const pawl_window *window) {
    char why[1];
    if (window->kind != PAWL_WINDOW_WAYLAND || !library_load(&client, why, sizeof why)) return true;
    pacer->display = window->display;
    pacer->queue = wl.display_create_queue(pacer->display);
    pacer->surface = pacer->queue ? wl.proxy_create_wrapper(window->handle) : NULL;
    if (pacer->surface) wl.proxy_set_queue(pacer->surface, pacer->queue);
    return pacer->surface != NULL;
}

static void drop_callback(struct pacer *pacer) {
    if (pacer->callback) wl.proxy_destroy(pacer->callback);
    pacer->callback = NULL;
}

void pacer_close(struct pacer *pacer) {
    drop_callback(pacer);
    if (pacer->surface) wl.proxy_wrapper_destroy(pacer->surface);
    if (pacer->queue) wl.event_queue_destroy(pacer->queue);
}

static void hear_answer(void *pacer, struct wl_proxy *callback, uint32_t time) {
    (void)callback, (void)time;
    drop_callback(pacer);
}

/* The request takes effect with the commit that the present makes. */
void pacer_mark_present(struct pacer *pacer) {
    static library_fn *listener[] = {(library_fn *)hear_answer};
    if (!pacer->surface) return;
    pacer->presented = clock_ns();
    if (pacer->callback) return;
    pacer->asked = pacer->presented;
    const void *interface = (const void *)library_find(&client, "wl_callback_interface");
    pacer->callback = wl.proxy_marshal_constructor(pacer->surface, SURFACE_FRAME, interface, NULL);
    if (pacer->callback) wl.proxy_add_listener(pacer->callback, listener, pacer);
}

/* Other threads may be reading from the same connection. A broken one is the back end's to report. */
static void await_events(struct pacer *pacer, uint64_t timeout) {
    if (wl.display_prepare_read_queue(pacer->display, pacer->queue) == 0) {
        wl.display_flush(pacer->display);
        struct pollfd connection = {.fd = wl.display_get_fd(pacer->display), .events = POLLIN};
        if (poll(&connection, 1, (int)((timeout + NS_PER_MS - 1) / NS_PER_MS)) > 0)
            wl.display_read_events(pacer->display);
        else wl.display_cancel_read(pacer->display);
    }
    if (wl.display_dispatch_queue_pending(pacer->display, pacer->queue) < 0) drop_callback(pacer);
}

static uint64_t patience_left(uint64_t since) { return time_left(since + PATIENCE_NS); }

bool pacer_is_early(struct pacer *pacer, uint64_t timeout) {
    if (pacer->callback) await_events(pacer, MIN(timeout, patience_left(pacer->asked)));
    return pacer->callback && patience_left(pacer->asked);
}

bool pacer_is_hidden(struct pacer *pacer) {
    if (!pacer->callback || patience_left(pacer->asked)) return false;
    await_events(pacer, 0);
    return pacer->callback && patience_left(pacer->presented);
}

#endif
