/* The pipeline cache on disk: a file for each adapter, holding a header, the shader cache, and the back end's bytes.
 * The checksum starts from the versions of pawl and the driver, so a stale file fails it just as
 * a damaged one does. */
#ifndef PAWL_CORE_CACHE_H
#define PAWL_CORE_CACHE_H

#include "core/base/device_state.h"

/* Makes `shader_cache`, and sets `cache_path` if there is a folder. What it gives lies in `memory`, for the caller to
 * free. A missing, stale or damaged file gives nothing. */
pawl_status cache_load(const char *call, struct device *d, const char *folder, struct device_info *info, void **memory);
pawl_status cache_store(struct device *d, struct failure *failure);

#endif
