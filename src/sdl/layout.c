#include "sdl/layout.h"

#include "spirv/window.h"

#define EACH_BINDING(b, info, stage)                                                                    \
    for (const struct binding *b = (info)->bindings; b < (info)->bindings + (info)->binding_count; b++) \
        if (b->stages & bit(stage))

static const char *label_of(const struct stage *stage) { return stage->label ? stage->label : "(no label)"; }

static bool is_read_buffer(const struct binding *b) {
    return b->is.resource == SPIRV_UNIFORM_BUFFER || (b->is.resource == SPIRV_STORAGE_BUFFER && !b->is.writes);
}

pawl_status sdl_layout_check(const struct pipeline_info *info, struct failure *failure) {
    for (enum spirv_stage stage = SPIRV_VERTEX; stage <= SPIRV_COMPUTE; stage++) {
        uint32_t count = 0;
        EACH_BINDING(b, info, stage) count += is_read_buffer(b);
        if (count > STAGE_BUFFERS)
            return backend_fail(failure, PAWL_ERROR_UNSUPPORTED,
                                "shader \"%.200s\" has %" PRIu32 " uniform blocks and storage buffers that it only "
                                "reads, but SDL has room for %d",
                                label_of(&info->stages[stage]), count, STAGE_BUFFERS);
    }
    return PAWL_OK;
}

static void add(struct slots *slots, const struct binding *b) {
    slots->mask |= bit(b->first);
    slots->elements[slots->count++] = (uint8_t)b->first;
}

static bool can_push(const struct binding *b, struct windowing windowed) {
    return b->is.resource == SPIRV_UNIFORM_BUFFER && b->is.size <= PUSH_BYTES &&
           !((windowed.by_table | windowed.by_instance) & bit(b->first));
}

/* For a binding that is not pushed. */
static bool has_row(const struct binding *b, struct windowing windowed) {
    return (b->is.resource == SPIRV_UNIFORM_BUFFER || windowed.by_table & bit(b->first)) &&
           windowed.by_instance != bit(b->first);
}

/* The table takes a slot too. */
static uint32_t room_for_pushes(const struct pipeline_info *info, enum spirv_stage stage, struct windowing windowed) {
    uint32_t pushes = 0;
    bool has_table = false;
    EACH_BINDING(b, info, stage) {
        if (can_push(b, windowed)) pushes++;
        else has_table |= has_row(b, windowed);
    }
    return has_table || pushes > STAGE_PUSHES ? STAGE_PUSHES - 1 : STAGE_PUSHES;
}

void sdl_layout_plan(const struct pipeline_info *info, enum spirv_stage stage, struct windowing windowed,
                     struct stage_layout *layout) {
    const uint32_t room = room_for_pushes(info, stage, windowed);
    *layout = (struct stage_layout){.by_instance = stage == SPIRV_VERTEX ? windowed.by_instance : 0};
    EACH_BINDING(b, info, stage) {
        if (b->is.resource != SPIRV_TEXTURE_SAMPLER) continue;
        add(&layout->textures, b);
        add(&layout->samplers, b);
    }
    EACH_BINDING(b, info, stage) {
        switch (b->is.resource) {
        case SPIRV_UNIFORM_BUFFER:
        case SPIRV_STORAGE_BUFFER:
            if (can_push(b, windowed) && layout->pushes.count < room) {
                add(&layout->pushes, b);
                break;
            }
            add(b->is.writes ? &layout->writes : &layout->reads, b);
            if (has_row(b, windowed)) add(&layout->windows, b);
            break;
        case SPIRV_TEXTURE: add(&layout->textures, b); break;
        case SPIRV_SAMPLER: add(&layout->samplers, b); break;
        case SPIRV_STORAGE_TEXTURE: add(&layout->images, b); break;
        case SPIRV_TEXTURE_SAMPLER: break;
        }
    }
}

/* ---- Rewriting ---- */

static const struct {
    uint32_t read, written, pushed;
} sets[] = {[SPIRV_VERTEX] = {0, 0, 1}, [SPIRV_FRAGMENT] = {2, 2, 3}, [SPIRV_COMPUTE] = {0, 1, 2}};

/* With no arrays of bindings, an element's number is its binding's. */
static void place(struct spirv_move *moves, const struct slots *slots, uint32_t set, uint32_t first) {
    for (uint32_t i = 0; i < slots->count; i++) {
        moves[slots->elements[i]].set = set;
        moves[slots->elements[i]].binding = first + i;
    }
}

static void place_all(const struct pipeline_info *info, enum spirv_stage stage, const struct stage_layout *layout,
                      struct spirv_move *moves) {
    for (uint32_t i = 0; i < info->binding_count; i++)
        moves[i] = (struct spirv_move){.slot = info->bindings[i].is.slot};
    place(moves, &layout->textures, sets[stage].read, 0);
    place(moves, &layout->samplers, sets[stage].read, 0);
    place(moves, &layout->reads, sets[stage].read, sampler_slots(layout));
    place(moves, &layout->images, sets[stage].written, 0);
    place(moves, &layout->writes, sets[stage].written, layout->images.count);
    place(moves, &layout->pushes, sets[stage].pushed, 0);
}

static void add_window(struct rewrite *rewrite, const struct pipeline_info *info, uint32_t element, bool by_instance) {
    const struct spirv_binding *is = &info->bindings[element].is;
    rewrite->windows[rewrite->window_count++] =
        (__typeof__(*rewrite->windows)){element, is->writes, by_instance ? is->size / 4 : 0};
}

static uint64_t unwritten_storage(const struct pipeline_info *info, const struct stage_layout *layout) {
    uint64_t mask = 0;
    for (uint64_t rest = layout->reads.mask; rest; rest &= rest - 1)
        if (info->bindings[lowest_bit(rest)].is.resource == SPIRV_STORAGE_BUFFER) mask |= bit(lowest_bit(rest));
    return mask;
}

void sdl_plan_rewrite(const struct pipeline_info *info, enum spirv_stage stage, const struct stage_layout *layout,
                      struct rewrite *rewrite) {
    *rewrite = (struct rewrite){.move_count = info->binding_count,
                                .read_only = unwritten_storage(info, layout),
                                .table_set = sets[stage].pushed,
                                .table_binding = layout->pushes.count,
                                .samplers = sampler_slots(layout),
                                .reads = layout->reads.count,
                                .pushes = push_slots(layout),
                                .dropped_outputs = outputs_without_target(info, stage),
                                .point_size = info->desc.topology == PAWL_POINTS,
                                .has_blocks = layout->pushes.count || layout->reads.count || layout->writes.count};
    place_all(info, stage, layout, rewrite->moves);
    for (uint32_t i = 0; i < layout->windows.count; i++) add_window(rewrite, info, layout->windows.elements[i], false);
    if (layout->by_instance) add_window(rewrite, info, lowest_bit(layout->by_instance), true);
}

static pawl_status refuse(const struct backend_device *d, const struct stage *stage, const struct spirv_error *error,
                          struct failure *failure) {
    if (error->kind == SPIRV_NO_MEMORY) return sdl_out_of_memory(failure);
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "shader \"%.60s\" cannot run on %s: %.240s", label_of(stage),
                        d->instance->is_plain ? "an SDL device that was made without pawl_sdl_prepare" : "SDL",
                        error->text);
}

static bool make_windows(const struct backend_device *d, const struct rewrite *rewrite, struct spirv_code flat,
                         struct spirv_code *code, struct spirv_error *error) {
    struct spirv_window windows[COUNT(rewrite->windows)];
    for (uint32_t i = 0; i < rewrite->window_count; i++) {
        const struct spirv_move *move = &rewrite->moves[rewrite->windows[i].element];
        windows[i] = (struct spirv_window){move->set, move->binding, rewrite->windows[i].writes,
                                           rewrite->windows[i].instance_words};
    }
    const struct spirv_windowing windowing = {windows, rewrite->window_count, rewrite->table_set,
                                              rewrite->table_binding, .for_vulkan_1_0 = d->instance->is_plain};
    return spirv_window(d->heap, flat, &windowing, code, error);
}

pawl_status sdl_rewrite(const struct backend_device *d, const struct stage *given, const struct rewrite *rewrite,
                        struct spirv_code *code, struct failure *failure) {
    const struct spirv_flattening flattening = {.entry = given->interface->entry,
                                                .moves = rewrite->moves,
                                                .move_count = rewrite->move_count,
                                                .read_only = rewrite->read_only,
                                                .point_size = rewrite->point_size,
                                                .dropped_outputs = rewrite->dropped_outputs};
    struct spirv_error error;
    if (!shader_cache_flatten(d->shader_cache, given->code, &flattening, code, &error))
        return refuse(d, given, &error, failure);
    /* Blocks that are no windows yet are checked all the same, so that no later variant is refused. */
    if (!rewrite->has_blocks && !d->instance->is_plain) return PAWL_OK;
    const struct spirv_code flat = *code;
    const bool rewritten = make_windows(d, rewrite, flat, code, &error);
    mem_free(d->heap, flat.words);
    return rewritten ? PAWL_OK : refuse(d, given, &error, failure);
}
