#include "core/pipeline/instrumented.h"

#include "core/base/lock.h"
#include "core/pipeline/layout.h"
#include "core/resource/buffer.h"
#include "shader_cache.h"

static bool can_write(const struct device *d, enum spirv_stage stage) {
    static const pawl_features needs[3] = {[SPIRV_VERTEX] = PAWL_FEATURE_VERTEX_WRITES,
                                           [SPIRV_FRAGMENT] = PAWL_FEATURE_FRAGMENT_WRITES};
    return has_all(d->adapter.is.features, needs[stage]);
}

/* The last that the pipeline does not use. Its bindings rise by slot. */
static uint32_t free_slot(const struct pipeline *p) {
    uint32_t slot = PAWL_SLOT(SPIRV_MAX_SETS - 1, SPIRV_MAX_BINDING);
    for (uint32_t i = p->info.binding_count; i-- > 0;) slot -= p->info.bindings[i].is.slot == slot;
    return slot;
}

static bool has_room_for_log(const struct pipeline *p, enum spirv_stage stage, struct spirv_error *error) {
    const struct device *d = p->object.device;
    uint64_t buffers = 0;
    for (const struct binding *b = p->info.bindings; b != p->info.bindings + p->info.binding_count; b++)
        if (b->stages & 1u << stage && b->is.resource == SPIRV_STORAGE_BUFFER) buffers += b->is.count;
    const bool has_buffer = buffers < limit_of(d, PAWL_LIMIT_MAX_STORAGE_BUFFERS);
    return (has_buffer && p->info.element_count < limit_of(d, PAWL_LIMIT_MAX_BINDINGS)) ||
           spirv_fail(error, SPIRV_PAST_LIMIT, "it needs one more storage buffer, and is at the device's %s",
                      pawl_limit_name(has_buffer ? PAWL_LIMIT_MAX_BINDINGS : PAWL_LIMIT_MAX_STORAGE_BUFFERS));
}

/* Leaves the stage as it is if it has nothing to log. */
static bool instrument_stage(struct pipeline *p, struct instrumented *own, enum spirv_stage stage, uint32_t slot,
                             struct spirv_error *error) {
    const struct device *d = p->object.device;
    struct stage *info = &p->info.stages[stage];
    struct spirv_code *code = &own->stages[stage].code;
    struct spirv_interface *interface = &own->stages[stage].interface;
    const struct spirv_instrumenting how = {info->interface->entry, slot, p->object.index, &own->sites};
    const size_t earlier_sites = how.sites->list.count;
    if (!spirv_instrument(&d->heap, info->code, &how, code, error)) return false;
    if (how.sites->list.count == earlier_sites) return true;
    if (!has_room_for_log(p, stage, error) || !shader_cache_validate(d->shader_cache, *code, error) ||
        !spirv_reflect(&d->heap, *code, how.entry, interface, error))
        return false;
    *info = (struct stage){info->label, *code, interface, NULL};
    return true;
}

static pawl_status open_log(const char *call, struct device *d) {
    const struct buffer_info info = {
        .label = "pawl shader log", .size = LOG_WORDS * sizeof(uint32_t), .usage = PAWL_BUFFER_STORAGE};
    struct buffer *log = NULL;
    const pawl_status status = buffer_create(call, NULL, d, &info, KEEP_LOCK, &log);
    if (status != PAWL_OK) {
        object_release(log);
        return status;
    }
    log->stale = true;
    d->shader_log = log;
    return PAWL_OK;
}

static void close_log(struct device *d) {
    map_free(&d->heap, &d->instrumented);
    object_release(d->shader_log);
    d->shader_log = NULL;
}

struct instrumented *find_instrumented(const struct device *d, uint32_t owner) {
    const struct map_entry *entry = map_find(&d->instrumented, owner, NULL);
    return entry ? entry->pointer : NULL;
}

pawl_status instrument_pipeline(const char *call, struct pipeline *p) {
    struct device *d = p->object.device;
    struct instrumented *own = mem_alloc(&d->heap, 1, sizeof *own);
    const bool has_room = own && map_reserve(&d->heap, &d->instrumented, 1);
    if (!has_room) mem_free(&d->heap, own);
    CHECK_MEMORY(call, NULL, has_room);
    own->pipeline = p;
    map_add(&d->instrumented, (struct map_entry){p->object.index, .pointer = own});
    if (!d->shader_log) TRY(open_log(call, d));
    const uint32_t slot = free_slot(p);
    for (enum spirv_stage stage = 0; stage < COUNT(p->shaders); stage++) {
        if (!p->shaders[stage] || !can_write(d, stage)) continue;
        struct spirv_error error;
        const bool stepped_out = step_out(d), is_done = instrument_stage(p, own, stage, slot, &error);
        step_in(d, stepped_out);
        if (is_done) continue;
        CHECK_MEMORY(call, NULL, error.kind != SPIRV_NO_MEMORY);
        (void)FAIL(call, NULL, DEBUG_SKIPPED, "shader \"%s\" of pipeline \"%s\" cannot be debugged: %s.",
                   label_of(p->shaders[stage]), label_of(p), error.text);
    }
    return add_hidden_binding(call, p, slot, LOG_SLOT);
}

void free_instrumented(struct pipeline *p) {
    struct device *d = p->object.device;
    const pawl_allocator *heap = &d->heap;
    struct instrumented *own = find_instrumented(d, p->object.index);
    if (!own) return;
    map_remove(&d->instrumented, p->object.index, own);
    for (size_t i = 0; i < COUNT(own->stages); i++) {
        mem_free(heap, own->stages[i].code.words);
        spirv_interface_free(heap, &own->stages[i].interface);
    }
    vec_free(heap, &own->sites.list);
    arena_free(heap, &own->sites.memory);
    mem_free(heap, own);
    if (!d->instrumented.count) close_log(d);
}
