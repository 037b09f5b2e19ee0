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

static struct spirv_window window_of(const struct pipeline_info *info, const struct spirv_move *moves,
                                     uint32_t element) {
    return (struct spirv_window){moves[element].set, moves[element].binding,
                                 .writes = info->bindings[element].is.writes};
}

static pawl_status refuse(const struct backend_device *d, const struct stage *stage, const struct spirv_error *error,
                          struct failure *failure) {
    if (error->kind == SPIRV_NO_MEMORY) return sdl_out_of_memory(failure);
    return backend_fail(failure, PAWL_ERROR_UNSUPPORTED, "shader \"%.60s\" cannot run on %s: %.240s", label_of(stage),
                        d->instance->is_plain ? "an SDL device that was made without pawl_sdl_prepare" : "SDL",
                        error->text);
}

pawl_status sdl_layout_code(const struct backend_device *d, const struct pipeline_info *info, enum spirv_stage stage,
                            const struct stage_layout *layout, struct spirv_code *code, struct failure *failure) {
    const struct stage *given = &info->stages[stage];
    struct spirv_move moves[MAX_ELEMENTS];
    struct spirv_window windows[COUNT(layout->windows.elements)];
    place_all(info, stage, layout, moves);
    uint32_t count = 0;
    for (; count < layout->windows.count; count++)
        windows[count] = window_of(info, moves, layout->windows.elements[count]);
    if (layout->by_instance) {
        windows[count] = window_of(info, moves, lowest_bit(layout->by_instance));
        windows[count++].instance_words = info->bindings[lowest_bit(layout->by_instance)].is.size / 4;
    }
    const struct spirv_flattening flattening = {.entry = given->interface->entry,
                                                .moves = moves,
                                                .move_count = info->binding_count,
                                                .point_size = info->desc.topology == PAWL_POINTS,
                                                .dropped_outputs = outputs_without_target(info, stage)};
    const struct spirv_windowing windowing = {windows, count, sets[stage].pushed, layout->pushes.count,
                                              .for_vulkan_1_0 = d->instance->is_plain};
    struct spirv_code flat;
    struct spirv_error error;
    if (!spirv_flatten(d->heap, given->code, &flattening, &flat, &error)) return refuse(d, given, &error, failure);
    const bool rewritten = spirv_window(d->heap, flat, &windowing, code, &error);
    mem_free(d->heap, flat.words);
    return rewritten ? PAWL_OK : refuse(d, given, &error, failure);
}
