/* Lavapipe maps memory for each bind group, and for a copy of one at each bind with dynamic offsets. It crashes when
 * the process has no mappings left, and Linux allows about 65,000. It unmaps the copies when their pass ends, so a long
 * pass is split into several. A group that the cache has dropped lasts until its commands have run, which takes a wait.
 */
#ifndef PAWL_WEBGPU_SPLIT_H
#define PAWL_WEBGPU_SPLIT_H

#include "webgpu/replay.h"

enum { BINDS_PER_PASS = 8192 };

/* Whether the open pass must end, for a call of web_split, before the next draw or dispatch. */
bool web_must_split(const struct replay *r);
void web_split(struct replay *r);
/* As web_split, where an occlusion query was ended early. Waits to tell whether it has counted a sample. */
bool web_split_in_query(struct replay *r, uint32_t query);

#endif
