/* The pipeline cache on disk: a file for each adapter, holding a checksum and then the back end's bytes. The checksum
 * starts from the versions of pawl and the driver, so a stale file fails it just as a damaged one does. */
#include "core/device.h"
#include "util/platform.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAX_CACHE_SIZE ((size_t)1 << 30)

/* FNV-1a. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *byte = bytes;
    for (size_t i = 0; i < size; i++) hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static uint64_t hash_text(const char *text) { return hash_bytes(UINT64_C(0xcbf29ce484222325), text, strlen(text)); }

static uint64_t checksum(const struct device *d, const void *bytes, size_t size) {
    return hash_bytes(hash_text(d->adapter.is.driver) + PAWL_VERSION, bytes, size);
}

pawl_status cache_load(const char *call, struct device *d, const char *folder, struct device_info *info) {
    if (!folder || !*folder || !d->backend->cache_save) return PAWL_OK;
    const size_t room = strlen(folder) + 64;
    d->cache_path = mem_alloc(&d->heap, room, 1);
    CHECK_MEMORY(call, NULL, d->cache_path);
    snprintf(d->cache_path, room, "%s/pawl-%s-%016" PRIx64 ".cache", folder, pawl_backend_name(d->backend->id),
             hash_text(d->adapter.is.name));

    size_t size = 0;
    uint64_t *file = file_read(&d->heap, d->cache_path, MAX_CACHE_SIZE, &size);
    if (file && size > sizeof *file && *file == checksum(d, file + 1, size - sizeof *file)) {
        d->cache_checksum = *file;
        info->cache = file + 1;
        info->cache_size = size - sizeof *file;
    } else {
        mem_free(&d->heap, file);
    }
    return PAWL_OK;
}

void cache_free(struct device *d, struct device_info *info) {
    if (info->cache) mem_free(&d->heap, (uint64_t *)info->cache - 1);
}

static pawl_status write_cache(struct device *d, const void *bytes, size_t size, struct failure *failure) {
    const uint64_t sum = checksum(d, bytes, size);
    if (size == 0 || sum == d->cache_checksum) return PAWL_OK;
    uint64_t *file = mem_alloc(&d->heap, sizeof *file + size, 1);
    if (!file) return backend_fail(failure, PAWL_ERROR_MEMORY, "the heap has no room left");
    *file = sum;
    memcpy(file + 1, bytes, size);
    pawl_status status = PAWL_OK;
    if (file_replace(&d->heap, d->cache_path, file, sizeof *file + size)) d->cache_checksum = sum;
    else
        status = backend_fail(failure, errno == ENOMEM ? PAWL_ERROR_MEMORY : PAWL_ERROR_DRIVER,
                              "cannot write \"%s\": %s", d->cache_path, strerror(errno));
    mem_free(&d->heap, file);
    return status;
}

pawl_status cache_store(struct device *d, struct failure *failure) {
    if (!d->cache_path) return PAWL_OK;
    void *bytes = NULL;
    size_t size = 0;
    TRY(d->backend->cache_save(d->native, &bytes, &size, failure));
    const pawl_status status = write_cache(d, bytes, size, failure);
    mem_free(&d->heap, bytes);
    return status;
}

pawl_status pawl_device_save_cache(pawl_device device) {
    struct device *d = NULL;
    TRY(find_working_device(__func__, device, &d));
    struct failure failure;
    const pawl_status status = cache_store(d, &failure);
    CHECK(__func__, NULL, status != PAWL_ERROR_DRIVER, DEVICE_CACHE, "%s.", failure.text);
    return status == PAWL_OK ? PAWL_OK : report_failure(__func__, NULL, d, NULL, status, &failure);
}
