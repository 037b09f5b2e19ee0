/* Blits, and mipmaps, which are chains of them. */
#ifndef PAWL_CORE_BLIT_H
#define PAWL_CORE_BLIT_H

#include "core/record/frame.h"
#include "core/resource/texture.h"

pawl_status check_mipmaps(const char *call, struct frame *f, const struct texture *t);
/* Afterwards, recording them does not step out of the lock. */
pawl_status prepare_mipmaps(const char *call, struct texture *t);
pawl_status record_mipmaps(const char *call, struct frame *f, struct texture *t);

#endif
