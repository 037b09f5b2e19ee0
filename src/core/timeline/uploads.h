/* First contents that the back end copies on a queue of their own. They have a timeline of their own too, and each
 * keeps its staging and its resource until it is complete. */
#ifndef PAWL_CORE_UPLOADS_H
#define PAWL_CORE_UPLOADS_H

#include "core/timeline/staging.h"

/* Takes over `staging` if it succeeds. It steps out of the lock. */
pawl_status upload_start(const char *call, struct device *d, const struct pass *pass, struct staging *staging,
                         uint64_t *serial);
/* Retires those that are complete. */
void uploads_poll(struct device *d);
/* Waits outside the lock, until those that run have no more staging than this. */
void uploads_wait_for_room(struct device *d, uint64_t most_bytes);
/* Waits for all of them under the lock, and retires them. */
void uploads_drain(struct device *d);
/* Of those that run. There is one. */
uint64_t uploads_latest(const struct device *d);

#endif
