/* A back end that draws and copies nothing. It holds the core to the promises of backend.h and stream.h instead, and
 * finishes submissions as late as it may. It takes the real ones' names, so the core is linked to it unchanged. */
#include "backend.h"
#include "util/clock.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROMISED(condition) ((condition) ? (void)0 : broken(__LINE__, #condition))

static __attribute__((noreturn)) void broken(int line, const char *condition) {
    fprintf(stderr, "\nMISMATCH: %s:%d: the core promises that %s\n", __FILE__, line, condition);
    abort();
}

enum { ALIVE = 0x600d, ALIGNMENT = 64, MOST_BYTES = 16 << 20 };

struct backend_device {
    uint64_t submitted, completed, polls, calls;
    uint32_t frames_in_flight;
    bool has_threads;
    /* Accesses are relaxed, so that a sanitizer sees only the order that the core gives. */
    _Atomic uint64_t objects, awaited, uploads, completed_uploads;
    atomic_uint callers, sleepers;
};

#define ADD(counter, amount) atomic_fetch_add_explicit(&(counter), amount, memory_order_relaxed)
#define SUBTRACT(counter, amount) atomic_fetch_sub_explicit(&(counter), amount, memory_order_relaxed)

/* In a call that may run beside others. */
static void linger(const struct backend_device *d) {
    if (d->has_threads) sleep_ns(1);
}

static struct backend_device *enter(struct backend_device *d) {
    const bool one_thread_at_a_time = ADD(d->callers, 1) == 0;
    PROMISED(one_thread_at_a_time);
    if (d->has_threads && ++d->calls % 16 == 0) sleep_ns(1);
    return d;
}

static void leave(struct backend_device **d) {
    if (*d) SUBTRACT((*d)->callers, 1);
}

/* No other thread calls until the end of the block. */
#define ALONE_IF(condition, d) \
    __attribute__((cleanup(leave), unused)) struct backend_device *entered = (condition) ? enter(d) : NULL
#define ALONE(d) ALONE_IF(true, d)

struct life {
    uint32_t mark;
    uint64_t last_use, last_upload;
};

struct backend_buffer {
    struct life life;
    struct buffer_info is;
    void *bytes;
};

struct backend_texture {
    struct life life;
    pawl_texture_desc is;
    uint32_t views;
};

struct backend_view {
    struct life life;
    struct backend_texture *texture;
};

/* ---- The device ---- */

static pawl_status create_instance(const struct instance_info *info, struct backend_instance **instance,
                                   const struct adapter **adapters, uint32_t *count, struct failure *failure) {
    (void)info, (void)failure;
    static struct adapter adapter = {.is = {.name = "null", .backend = PAWL_BACKEND_VULKAN}};
    for (uint32_t i = 0; pawl_feature_name(bit(i)); i++) adapter.is.features |= bit(i);
    adapter.is.features &= ~(PAWL_FEATURE_HOST_IMPORT | PAWL_FEATURE_TABLES | PAWL_FEATURE_BUFFER_ADDRESSES);
    for (size_t i = 0; i < PAWL_LIMIT_COUNT; i++) adapter.limits[i] = 2048;
    adapter.limits[PAWL_LIMIT_MIN_STORAGE_ALIGNMENT] = adapter.limits[PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT] = ALIGNMENT;
    adapter.limits[PAWL_LIMIT_MAX_BUFFER_SIZE] = adapter.limits[PAWL_LIMIT_MAX_STORAGE_SIZE] = MOST_BYTES;
    *instance = (void *)&adapter;
    *adapters = &adapter;
    *count = 1;
    return PAWL_OK;
}

static void destroy_instance(struct backend_instance *instance) { (void)instance; }

static pawl_status create_device(struct backend_instance *instance, uint32_t adapter, const struct device_info *info,
                                 struct backend_device **d, struct device_caps *caps, struct failure *failure) {
    (void)instance, (void)adapter, (void)failure;
    PROMISED(*d = calloc(1, sizeof **d));
    (*d)->frames_in_flight = info->frames_in_flight;
    *caps = (struct device_caps){.vertex_formats = UINT64_MAX, .tick_ns = 1, .tick_mask = UINT64_MAX};
    /* A lone program repeats exactly only if nothing happens in the background. */
    caps->compiles_on_threads = (*d)->has_threads = info->label && strcmp(info->label, "threads") == 0;
    caps->creates_on_threads = info->shared;
    if ((*d)->has_threads) caps->least_texture_upload = caps->least_buffer_upload = KIB;
    for (pawl_format format = 1; format < PAWL_FORMAT_COUNT; format++) {
        const bool plain = !is_compressed(format), floats = formats[format].scalar == SPIRV_FLOAT;
        const bool stored = plain && is_color(format) && format != PAWL_FORMAT_RGBA8_SRGB;
        caps->formats[format] = (pawl_format_caps){.usage = PAWL_TEXTURE_SAMPLED | (plain ? PAWL_TEXTURE_TARGET : 0u) |
                                                            (stored ? PAWL_TEXTURE_STORAGE : 0u),
                                                   .samples = plain ? 1 | 4 : 1,
                                                   .filters = floats,
                                                   .blends = floats && plain};
    }
    return PAWL_OK;
}

static void destroy_device(struct backend_device *d) {
    PROMISED(d->objects == 0 && d->completed == d->submitted && d->completed_uploads == d->uploads);
    PROMISED(!d->callers && !d->sleepers);
    free(d);
}

static void add_stats(struct backend_device *d, pawl_stats *stats) {
    ALONE(d);
    (void)stats;
}

static pawl_status wait_for(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                            struct failure *failure) {
    ALONE(d);
    (void)failure;
    PROMISED(serial <= d->submitted);
    const uint64_t awaited = timeout ? serial : atomic_load_explicit(&d->awaited, memory_order_relaxed);
    if (timeout || awaited > d->completed) d->completed = MAX(d->completed, awaited);
    else if (++d->polls % 8 == 0) d->completed = MIN(d->completed + 1, d->submitted);
    *completed = d->completed;
    return PAWL_OK;
}

static void sleep_until(struct backend_device *d, uint64_t serial, uint64_t timeout) {
    (void)timeout;
    ADD(d->sleepers, 1);
    linger(d);
    atomic_store_explicit(&d->awaited, serial, memory_order_relaxed);
    SUBTRACT(d->sleepers, 1);
}

/* ---- Objects ---- */

static void *begin_life(struct backend_device *d, size_t size) {
    struct life *life = calloc(1, size);
    PROMISED(life);
    life->mark = ALIVE;
    ADD(d->objects, 1);
    return life;
}

static void check_idle(const struct backend_device *d, const void *object) {
    const struct life *life = object;
    PROMISED(life->mark == ALIVE && life->last_use <= d->completed);
    PROMISED(life->last_upload <= atomic_load_explicit(&d->completed_uploads, memory_order_relaxed));
}

static void end_life(struct backend_device *d, void *object) {
    ALONE(d);
    check_idle(d, object);
    ((volatile struct life *)object)->mark = 0;
    SUBTRACT(d->objects, 1);
    free(object);
}

static pawl_status create_buffer(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **b,
                                 struct failure *failure) {
    ALONE_IF(info->size < LARGE_BYTES, d);
    (void)failure;
    PROMISED(info->size && info->size <= MOST_BYTES);
    *b = begin_life(d, sizeof **b);
    (*b)->is = *info;
    if (info->memory != MEMORY_DEVICE) PROMISED((*b)->bytes = calloc(1, info->size));
    return PAWL_OK;
}

static void destroy_buffer(struct backend_device *d, struct backend_buffer *b) {
    free(b->bytes);
    end_life(d, b);
}

static void *reach_bytes(struct backend_device *d, struct backend_buffer *b) {
    ALONE(d);
    check_idle(d, b);
    PROMISED(b->bytes);
    return b->bytes;
}

static void note_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size) {
    ALONE(d);
    check_idle(d, b);
    PROMISED(b->bytes && range_fits(offset, size, b->is.size));
}

static pawl_status create_texture(struct backend_device *d, const pawl_texture_desc *desc, struct backend_texture **t,
                                  struct failure *failure) {
    linger(d);
    (void)failure;
    PROMISED(desc->width && desc->height && desc->depth && desc->levels && desc->samples && desc->usage && !desc->data);
    *t = begin_life(d, sizeof **t);
    (*t)->is = *desc;
    return PAWL_OK;
}

static void destroy_texture(struct backend_device *d, struct backend_texture *t) {
    PROMISED(t->views == 0);
    end_life(d, t);
}

static pawl_status create_view(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                               struct backend_view **view, struct failure *failure) {
    linger(d);
    (void)failure;
    PROMISED(info->levels && range_fits(info->level, info->levels, t->is.levels));
    PROMISED(info->layers && range_fits(info->layer, info->layers, t->is.depth) && has_all(t->is.usage, info->usage));
    *view = begin_life(d, sizeof **view);
    (*view)->texture = t;
    t->views++;
    return PAWL_OK;
}

static void destroy_view(struct backend_device *d, struct backend_view *view) {
    view->texture->views--;
    end_life(d, view);
}

static pawl_status create_sampler(struct backend_device *d, const pawl_sampler_desc *desc,
                                  struct backend_sampler **sampler, struct failure *failure) {
    ALONE(d);
    (void)failure;
    PROMISED(desc->anisotropy >= 1 && desc->anisotropy <= 16 && desc->min_level <= desc->max_level);
    *sampler = begin_life(d, sizeof(struct life));
    return PAWL_OK;
}

static void destroy_sampler(struct backend_device *d, struct backend_sampler *sampler) { end_life(d, sampler); }

struct backend_pipeline {
    struct life life;
    const struct pipeline_info *is;
};

static pawl_status create_pipeline(struct backend_device *d, const struct pipeline_info *info,
                                   struct backend_pipeline **p, struct failure *failure) {
    (void)failure;
    linger(d);
    *p = begin_life(d, sizeof **p);
    (*p)->is = info;
    return PAWL_OK;
}

static void destroy_pipeline(struct backend_device *d, struct backend_pipeline *p) { end_life(d, p); }

/* The build has validated the shaders, and doing so for each device would take most of the time. */
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker puts it in place of spirv_validate.
bool pass_shader(struct spirv_code code, struct spirv_error *error) __asm__("__wrap_spirv_validate");
bool pass_shader(struct spirv_code code, struct spirv_error *error) {
    (void)code, (void)error;
    return true;
}

/* ---- The stream ---- */

struct reader {
    const struct pass *pass;
    uint64_t serial;
    const struct pipeline_info *pipeline;
    uint64_t elements;
    uint32_t vertex_buffers;
    bool has_indices;
    uint64_t upload; /* in place of `serial` */
};

static void touch(const struct reader *r, void *object) {
    struct life *life = object;
    PROMISED(life->mark == ALIVE);
    if (r->upload) life->last_upload = r->upload;
    else life->last_use = r->serial;
}

static bool is_listed(const struct reader *r, const void *native, bool written) {
    for (const struct use *use = r->pass->uses; use && use < r->pass->uses + r->pass->use_count; use++)
        if ((const void *)use->buffer == native && (!written || use->access & ACCESS_WRITES)) return true;
    return false;
}

static void touch_range(const struct reader *r, struct buffer_range range, bool written) {
    touch(r, range.buffer);
    const bool may_be_staging = range.buffer->is.memory == MEMORY_UPLOAD || range.buffer->is.memory == MEMORY_STREAM;
    PROMISED(range_fits(range.offset, range.size, range.buffer->is.size));
    PROMISED(may_be_staging ? !written : is_listed(r, range.buffer, written));
}

static void touch_view(const struct reader *r, struct backend_view *view) {
    if (!view) return;
    touch(r, view);
    touch(r, view->texture);
    PROMISED(is_listed(r, view->texture, false));
}

static void touch_box(const struct reader *r, struct backend_texture *t, const struct box *box, bool written) {
    touch(r, t);
    PROMISED(is_listed(r, t, written) && t->is.samples == 1 && box->level < t->is.levels);
    PROMISED(box->width && range_fits(box->x, box->width, level_size(t->is.width, box->level)));
    PROMISED(box->height && range_fits(box->y, box->height, level_size(t->is.height, box->level)));
    PROMISED(box->depth &&
             range_fits(box->z, box->depth, level_size(t->is.depth, t->is.kind == PAWL_TEXTURE_3D ? box->level : 0)));
}

static bool writes_over(const struct span *span, const struct backend_buffer *b, uint64_t offset, uint64_t size) {
    return span->to == b && span->to_offset < offset + size && offset < span->to_offset + span->size;
}

static void read_spans(const struct reader *r, const struct span *spans, size_t count) {
    for (const struct span *span = spans; span < spans + count; span++) {
        PROMISED(span->size && span->to_offset % 4 == 0 && (span->from || span->size % 4 == 0));
        touch_range(r, (struct buffer_range){span->to, span->to_offset, span->size}, true);
        if (span->from) touch_range(r, (struct buffer_range){span->from, span->from_offset, span->size}, false);
        const bool ends_well = span->size % 4 == 0 || span->to_offset + span->size == span->to->is.size;
        PROMISED(!span->from || count == 1 || (span->from_offset % 4 == 0 && ends_well));
        PROMISED(span->to != span->from || count == 1);
        for (const struct span *other = spans; other < spans + count; other++) {
            PROMISED(other == span || !writes_over(other, span->to, span->to_offset, span->size));
            PROMISED(!writes_over(other, span->from, span->from_offset, span->size));
        }
    }
}

static void read_transfer(const struct reader *r, const struct transfer *transfer, bool to_texture) {
    const pawl_format id = transfer->texture->is.format;
    const uint64_t block = block_size(id, transfer->aspect);
    for (const struct placement *at = transfer->placements; at < transfer->placements + transfer->count; at++) {
        touch_box(r, transfer->texture, &at->box, to_texture);
        PROMISED(block && at->offset % (is_color(id) ? block : 4) == 0 && at->row_pitch % block == 0 &&
                 at->slice_pitch % block == 0);
        const uint64_t size = (at->box.depth - 1) * at->slice_pitch +
                              (divide_up(at->box.height, formats[id].block_height) - 1) * at->row_pitch +
                              divide_up(at->box.width, formats[id].block_width) * block;
        touch_range(r, (struct buffer_range){transfer->buffer, at->offset, size}, !to_texture);
    }
}

static void check_bound(const struct reader *r, bool indexed) {
    PROMISED(r->pipeline && (uint32_t)__builtin_popcountll(r->elements) == r->pipeline->element_count);
    PROMISED(has_all(r->vertex_buffers, r->pipeline->vertex_buffers) && (!indexed || r->has_indices));
}

static void read_commands(struct reader *r, const struct cmd *cmds, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const struct cmd *cmd = &cmds[i];
        switch (cmd->kind) {
        case CMD_BIND_PIPELINE:
            touch(r, cmd->pipeline);
            *r = (struct reader){r->pass, r->serial, cmd->pipeline->is, .has_indices = r->has_indices};
            break;
        case CMD_BIND_BUFFER:
            touch_range(r, cmd->range, false);
            PROMISED(cmd->range.offset % ALIGNMENT == 0);
            PROMISED(cmd->range.buffer->is.memory != MEMORY_STREAM || cmd->range.size % 16 == 0);
            r->elements |= bit(cmd->index);
            break;
        case CMD_BIND_TEXTURE:
            touch_view(r, cmd->texture.view);
            if (cmd->texture.sampler) touch(r, cmd->texture.sampler);
            r->elements |= bit(cmd->index);
            break;
        case CMD_BIND_VERTICES: touch_range(r, cmd->range, false), r->vertex_buffers |= 1u << cmd->index; break;
        case CMD_BIND_INDICES: touch_range(r, cmd->range, false), r->has_indices = true; break;
        case CMD_DRAW_INDIRECT:
        case CMD_DRAW_INDEXED_INDIRECT:
        case CMD_DISPATCH_INDIRECT:
            touch_range(
                r,
                (struct buffer_range){cmd->indirect.buffer, cmd->indirect.offset, cmd->indirect.draws * UINT64_C(12)},
                false);
            check_bound(r, cmd->kind == CMD_DRAW_INDEXED_INDIRECT);
            break;
        case CMD_DRAW:
        case CMD_DRAW_INDEXED:
        case CMD_DISPATCH: check_bound(r, cmd->kind == CMD_DRAW_INDEXED); break;
        case CMD_DRAW_BUNDLE:
            *r = (struct reader){.pass = r->pass, .serial = r->serial};
            read_commands(&(struct reader){.pass = r->pass, .serial = r->serial}, cmd->bundle.cmds, cmd->bundle.count);
            break;
        case CMD_COPY_SPANS: read_spans(r, cmd->spans.items, cmd->spans.count); break;
        case CMD_COPY_TO_TEXTURE:
        case CMD_COPY_TO_BUFFER: read_transfer(r, cmd->transfer, cmd->kind == CMD_COPY_TO_TEXTURE); break;
        case CMD_COPY_TEXTURE:
        case CMD_BLIT:
            touch_box(r, cmd->pair->to, &cmd->pair->to_box, true);
            touch_box(r, cmd->pair->from, &cmd->pair->from_box, false);
            break;
        case CMD_RESOLVE_QUERIES: touch_range(r, cmd->range, true); break;
        default: break;
        }
    }
}

static pawl_status read_submission(struct backend_device *d, const struct submission *submission,
                                   struct failure *failure) {
    ALONE(d);
    (void)failure;
    PROMISED(d->submitted - d->completed < d->frames_in_flight && submission->serial == d->submitted + 1);
    d->submitted++;
    for (size_t i = 0; i < submission->pass_count; i++) {
        struct reader r = {.pass = &submission->passes[i], .serial = submission->serial};
        const struct targets *targets = r.pass->targets;
        for (size_t j = 0; j < r.pass->use_count; j++)
            if (r.pass->uses[j].access) touch(&r, r.pass->uses[j].buffer);
        for (uint32_t j = 0; targets && j < targets->color_count; j++) {
            touch_view(&r, targets->colors[j].view);
            touch_view(&r, targets->colors[j].resolve);
        }
        if (targets) touch_view(&r, targets->depth_view);
        read_commands(&r, r.pass->cmds, r.pass->cmd_count);
    }
    return PAWL_OK;
}

static pawl_status read_upload(struct backend_device *d, const struct pass *pass, uint64_t *serial,
                               struct failure *failure) {
    (void)failure;
    PROMISED(pass->kind == PASS_COPY && pass->use_count);
    *serial = ADD(d->uploads, 1) + 1;
    linger(d);
    read_commands(&(struct reader){.pass = pass, .upload = *serial}, pass->cmds, pass->cmd_count);
    return PAWL_OK;
}

/* A poll finds every fourth complete, with those before it. */
static pawl_status wait_for_upload(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                                   struct failure *failure) {
    (void)failure;
    const uint64_t reached = timeout ? serial : atomic_load_explicit(&d->uploads, memory_order_relaxed) / 4 * 4;
    *completed = atomic_load_explicit(&d->completed_uploads, memory_order_relaxed);
    while (*completed < reached && !atomic_compare_exchange_weak_explicit(&d->completed_uploads, completed, reached,
                                                                          memory_order_relaxed, memory_order_relaxed))
        continue;
    *completed = MAX(*completed, reached);
    return PAWL_OK;
}

const struct backend vulkan_backend = {
    .id = PAWL_BACKEND_VULKAN,
    .instance_create = create_instance,
    .instance_destroy = destroy_instance,
    .device_create = create_device,
    .device_destroy = destroy_device,
    .device_stats = add_stats,
    .buffer_create = create_buffer,
    .buffer_destroy = destroy_buffer,
    .buffer_bytes = reach_bytes,
    .buffer_written = note_written,
    .texture_create = create_texture,
    .texture_destroy = destroy_texture,
    .view_create = create_view,
    .view_destroy = destroy_view,
    .sampler_create = create_sampler,
    .sampler_destroy = destroy_sampler,
    .pipeline_create = create_pipeline,
    .pipeline_destroy = destroy_pipeline,
    .submit = read_submission,
    .wait = wait_for,
    .sleep_until = sleep_until,
    .upload = read_upload,
    .upload_wait = wait_for_upload,
};
extern const struct backend webgpu_backend __attribute__((alias("vulkan_backend")));
extern const struct backend sdl_backend __attribute__((alias("vulkan_backend")));
