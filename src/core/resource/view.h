/* Views: the ones that programs ask for, and the ones that shaders and passes need. */
#ifndef PAWL_CORE_VIEW_H
#define PAWL_CORE_VIEW_H

#include "core/resource/texture.h"

/* `view` has been checked and has no defaults left. On failure `*out` may be half built. */
pawl_status view_create(const char *call, struct texture *of, const pawl_view_desc *view, struct texture **out);
/* Sets the traits of a texture or view, and makes the view that shaders read. */
pawl_status make_shader_view(const char *call, struct texture *t, enum locking locking);
/* `level` and `layer` are counted within `t`. */
pawl_status target_view(const char *call, struct frame *f, struct texture *t, uint32_t level, uint32_t layer,
                        struct backend_view **view);
/* The same, for several layers. */
pawl_status layered_view(const char *call, struct frame *f, struct texture *t, uint32_t level, uint32_t layer,
                         uint32_t layers, struct backend_view **view);
void destroy_views(struct texture *t);
/* Fills in the defaults too. */
pawl_status check_view(const char *call, const struct texture *of, pawl_view_desc *view);

#endif
