/* Vsync on Wayland, by the compositor's frame callbacks.
 *
 * A driver's own vsync waits for the same callbacks, but many wait without limit, and a hidden window gets none. So
 * the back end presents in mailbox mode, which never waits, and the core keeps the pace. */
#ifndef PAWL_CORE_WAYLAND_H
#define PAWL_CORE_WAYLAND_H

#include "util/base.h"

#include <pawl/surface.h>

/* Zeroed, it is closed, and the calls that ask something of it say no. */
struct pacer {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_proxy *surface;  /* the program's, wrapped so that its callbacks come to `queue` */
    struct wl_proxy *callback; /* the one that has yet to be answered, or NULL */
    uint64_t asked, presented; /* on clock_ns: when that was requested, and the latest present */
};

/* It stays closed for other kinds of window. False if memory ran out. */
bool pacer_open(struct pacer *pacer, const pawl_window *window);
void pacer_close(struct pacer *pacer);
/* Right before a present. */
void pacer_mark_present(struct pacer *pacer);
/* Whether the next present would come too soon, after waiting up to `timeout` for that to change. */
bool pacer_is_early(struct pacer *pacer, uint64_t timeout);
/* Whether the window seems hidden. A frame is still let through now and then, since it may take one to show it. */
bool pacer_is_hidden(struct pacer *pacer);

#endif
