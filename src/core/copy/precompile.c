#include "core/copy/precompile.h"

#include "core/base/lock.h"
#include "core/copy/blit_draw.h"

void precompile_finish(struct device *d, enum job_kind kind) {
    const bool stepped_out = step_out(d);
    jobs_finish(d->jobs, kind);
    step_in(d, stepped_out);
}

/* There no frame waits for what is due, so the caller does. */
static void finish_if_shared(struct device *d) {
    if (d->shared && jobs_have_due(d->jobs)) precompile_finish(d, JOB_DUE);
}

void precompile_for_buffer(struct device *d, pawl_buffer_usage usage) {
    if (LIKELY(!(usage & PAWL_BUFFER_INDIRECT))) return;
    if (!d->seen.indirect && d->backend->expect_indirect) d->backend->expect_indirect(d->native);
    d->seen.indirect = true;
    finish_if_shared(d);
}

/* A texture of any usage can be blitted to, if its format could be drawn into. */
static pawl_status precompile_blits(const char *call, struct device *d, pawl_format to, bool from_3d) {
    if (!is_color(to) || !(d->caps.formats[to].usage & PAWL_TEXTURE_TARGET)) return PAWL_OK;
    return start_blit_pipeline(call, d, from_3d, to);
}

pawl_status precompile_for_texture(const char *call, struct device *d, pawl_texture_kind kind, pawl_format format) {
    if (!d->caps.compiles_on_threads) return PAWL_OK;
    if (UNLIKELY(!d->seen.formats[format])) {
        if (d->backend->expect_format) d->backend->expect_format(d->native, format);
        TRY(precompile_blits(call, d, format, false));
        if (d->seen.volumes) TRY(precompile_blits(call, d, format, true));
        d->seen.formats[format] = true;
    }
    if (UNLIKELY(kind == PAWL_TEXTURE_3D && !d->seen.volumes)) {
        for (pawl_format to = 0; to < PAWL_FORMAT_COUNT; to++)
            if (d->seen.formats[to]) TRY(precompile_blits(call, d, to, true));
        d->seen.volumes = true;
    }
    finish_if_shared(d);
    return PAWL_OK;
}
