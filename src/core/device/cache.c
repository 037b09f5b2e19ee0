#include "core/device/cache.h"

#include "core/base/lookup.h"
#include "core/copy/precompile.h"
#include "core/timeline/loss.h"
#include "shader_cache.h"
#include "util/file.h"
#include "util/hash.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define MAX_CACHE_SIZE ((size_t)1 << 30)
/* Of shaders: with a file, and for what one run shares between its pipelines. */
enum { KEPT_SHADER_BYTES = 128 << 20, PASSING_SHADER_BYTES = 4 << 20 };

struct cache_file {
    uint64_t checksum; /* of all that follows */
    uint64_t shader_words;
    uint32_t words[];
};

static uint64_t hash_text(const char *text) { return hash_bytes(0, text, strlen(text)); }

static uint64_t checksum(const struct device *d, const struct cache_file *file, size_t size) {
    return hash_bytes(hash_text(d->adapter.is.driver) + hash_text(REWRITER_STAMP) + PAWL_VERSION, &file->shader_words,
                      size - sizeof file->checksum);
}

pawl_status cache_load(const char *call, struct device *d, const char *folder, struct device_info *info,
                       void **memory) {
    const bool has_folder = folder && *folder;
    d->shader_cache = shader_cache_create(&d->heap, has_folder ? KEPT_SHADER_BYTES : PASSING_SHADER_BYTES);
    CHECK_MEMORY(call, NULL, info->shader_cache = d->shader_cache);
    if (!has_folder) return PAWL_OK;
    const size_t room = strlen(folder) + 64;
    d->cache_path = mem_alloc(&d->heap, room, 1);
    CHECK_MEMORY(call, NULL, d->cache_path);
    snprintf(d->cache_path, room, "%s/pawl-%s-%016" PRIx64 ".cache", folder, pawl_backend_name(d->backend->id),
             hash_text(d->adapter.is.name));

    size_t size = 0;
    struct cache_file *file = *memory = file_read(&d->heap, d->cache_path, MAX_CACHE_SIZE, &size);
    if (!file || size < sizeof *file || file->checksum != checksum(d, file, size) ||
        file->shader_words > (size - sizeof *file) / sizeof *file->words)
        return PAWL_OK;
    d->cache_checksum = file->checksum;
    shader_cache_load(d->shader_cache, file->words, (size_t)file->shader_words);
    info->cache_size = size - sizeof *file - (size_t)file->shader_words * sizeof *file->words;
    if (info->cache_size) info->cache = file->words + file->shader_words;
    return PAWL_OK;
}

static pawl_status write_cache(struct device *d, const void *compiled, size_t compiled_size, struct failure *failure) {
    size_t count = 0;
    struct cache_file *file = shader_cache_save(d->shader_cache, sizeof *file, &count, compiled_size);
    if (!file) return backend_out_of_memory(failure);
    const size_t size = sizeof *file + count * sizeof *file->words + compiled_size;
    file->shader_words = count;
    if (compiled_size) memcpy(file->words + count, compiled, compiled_size);
    file->checksum = checksum(d, file, size);
    pawl_status status = PAWL_OK;
    if (file->checksum == d->cache_checksum || file_replace(&d->heap, d->cache_path, file, size)) {
        d->cache_checksum = file->checksum;
    } else {
        status = backend_fail(failure, errno == ENOMEM ? PAWL_ERROR_MEMORY : PAWL_ERROR_DRIVER,
                              "cannot write \"%s\": %s", d->cache_path, strerror(errno));
    }
    mem_free(&d->heap, file);
    return status;
}

pawl_status cache_store(struct device *d, struct failure *failure) {
    if (!d->cache_path) return PAWL_OK;
    jobs_finish(d->jobs, JOB_DUE);
    void *bytes = NULL;
    size_t size = 0;
    if (d->backend->cache_save) TRY(d->backend->cache_save(d->native, &bytes, &size, failure));
    const pawl_status status = write_cache(d, bytes, size, failure);
    mem_free(&d->heap, bytes);
    return status;
}

pawl_status pawl_device_save_cache(pawl_device device) {
    LOCKED(pawl_status, device.id, pawl_device_save_cache(device));
    struct device *d = NULL;
    TRY(find_working_device(__func__, device, &d));
    precompile_finish(d, JOB_SPECULATIVE);
    struct failure failure;
    const pawl_status status = cache_store(d, &failure);
    CHECK(__func__, NULL, status != PAWL_ERROR_DRIVER, DEVICE_CACHE, "%s.", failure.text);
    return status == PAWL_OK ? PAWL_OK : report_failure(__func__, NULL, d, NULL, status, &failure);
}
