#include "core/copy/blit_draw.h"

#include "blit.vert.h"
#include "blit_float_2d.h"
#include "blit_float_3d.h"
#include "blit_sint_2d.h"
#include "blit_sint_3d.h"
#include "blit_uint_2d.h"
#include "blit_uint_3d.h"
#include "core/base/lock.h"
#include "core/copy/texture_copy.h"
#include "core/pipeline/compile.h"
#include "core/record/commands.h"
#include "core/record/copy_batch.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/view.h"

#include <string.h>

enum { SOURCE_ELEMENT, BLOCK_ELEMENT };

/* One slice. What it makes is held here until the frame holds it. */
struct drawing {
    struct region to, from; /* as the draw has them */
    struct blit_float_2d_blit block;
    struct pipeline *pipeline;
    struct sampler *sampler;
    struct texture *source, *stand_in;
    struct backend_view *target;
};

static bool is_3d(const struct texture *t) { return t->desc.kind == PAWL_TEXTURE_3D; }

/* ---- Objects. These report with no frame. ---- */

pawl_status start_blit_pipeline(const char *call, struct device *d, bool from_3d, pawl_format format) {
    if (d->blit_pipelines[from_3d][format]) return PAWL_OK;
    static const pawl_shader_desc *const fragments[2][3] = {
        {[SPIRV_FLOAT] = &blit_float_2d, [SPIRV_SINT] = &blit_sint_2d, [SPIRV_UINT] = &blit_uint_2d},
        {[SPIRV_FLOAT] = &blit_float_3d, [SPIRV_SINT] = &blit_sint_3d, [SPIRV_UINT] = &blit_uint_3d}};
    const pawl_pipeline_desc desc = {.label = "pawl blit", .colors[0].format = format};
    struct shader *shaders[3] = {0};
    struct pipeline *p = NULL;
    pawl_status status = shader_create_own(call, d, &blit_vert, &shaders[SPIRV_VERTEX]);
    if (status == PAWL_OK)
        status = shader_create_own(call, d, fragments[from_3d][formats[format].scalar], &shaders[SPIRV_FRAGMENT]);
    if (status == PAWL_OK) status = pipeline_create(call, d, &desc, shaders, &p);
    for (size_t i = 0; i < COUNT(shaders); i++) object_release(shaders[i]);
    if (status == PAWL_OK) compile_ahead(d->blit_pipelines[from_3d][format] = p);
    else object_release(p);
    return status;
}

/* One that has failed before is made again, since the memory that it lacked may be there by now. */
pawl_status prepare_drawn_blit(const char *call, const struct texture *to, const struct texture *from) {
    struct device *d = to->object.device;
    struct pipeline **kept = &d->blit_pipelines[is_3d(from)][to->desc.format];
    if (*kept && has_failed_to_compile(*kept)) {
        object_release(*kept);
        *kept = NULL;
    }
    TRY(start_blit_pipeline(call, d, is_3d(from), to->desc.format));
    struct pipeline *p = *kept;
    if (p->ready) return PAWL_OK;
    object_hold(&p->object);
    const pawl_status status = await_pipeline(call, NULL, p, PAWL_FOREVER);
    object_release(p);
    return status;
}

/* One level of a texture like `like`. `*region` gets all of it. */
static pawl_status make_texture(const char *call, const struct texture *like, struct box size, pawl_texture_usage usage,
                                struct texture **out, struct region *region) {
    const pawl_texture_desc desc = {
        .label = "pawl blit",
        .kind = is_3d(like) && usage == PAWL_TEXTURE_SAMPLED ? PAWL_TEXTURE_3D : PAWL_TEXTURE_2D,
        .format = like->desc.format,
        .width = divide_up(size.width, formats[like->desc.format].block_width) * formats[like->desc.format].block_width,
        .height =
            divide_up(size.height, formats[like->desc.format].block_height) * formats[like->desc.format].block_height,
        .depth = size.depth,
        .usage = usage};
    TRY(texture_begin(call, like->object.device, &desc, out));
    *region = make_region(*out, level_box(*out, 0), ASPECT_COLOR);
    return texture_complete(call, *out, NULL, KEEP_LOCK);
}

/* Makes `source` the level and layer that `from` is in. */
static pawl_status prepare_source(const char *call, struct frame *f, struct drawing *w) {
    struct texture *t = w->from.texture;
    struct region level = w->from;
    level.box = level_box(t->root, w->from.box.level);
    if (!is_3d(t)) {
        level.box.z = w->from.box.z;
        level.box.depth = 1;
    }
    if (t->root->desc.usage & PAWL_TEXTURE_SAMPLED) {
        const pawl_view_desc view = {.kind = is_3d(t) ? PAWL_TEXTURE_3D : PAWL_TEXTURE_2D,
                                     .format = t->desc.format,
                                     .level = level.box.level,
                                     .levels = 1,
                                     .layer = level.box.z,
                                     .layers = 1};
        return view_create(call, t->root, &view, &w->source);
    }
    TRY(make_texture(call, t, level.box, PAWL_TEXTURE_SAMPLED, &w->source, &w->from));
    return record_pair(call, f, CMD_COPY_TEXTURE, &w->from, &level, (struct texture_pair){0});
}

static pawl_status prepare(const char *call, struct frame *f, struct drawing *w) {
    struct device *d = device_of(f);
    struct pipeline **kept = &d->blit_pipelines[is_3d(w->from.texture)][w->to.texture->desc.format];
    if (!*kept || ((*kept)->job.run && !job_done(&(*kept)->job)) || has_failed_to_compile(*kept))
        jobs_count_stall(d->jobs);
    TRY(prepare_drawn_blit(call, w->to.texture, w->from.texture));
    w->pipeline = *kept;
    const enum default_sampler which = w->block.samples ? DEFAULT_LINEAR : DEFAULT_NEAREST;
    if (!d->default_samplers[which]) TRY(make_default_sampler(call, f, which));
    w->sampler = d->default_samplers[which];
    TRY(prepare_source(call, f, w));
    if (!w->to.texture->root->drawable)
        TRY(make_texture(call, w->to.texture, w->to.box, PAWL_TEXTURE_TARGET, &w->stand_in, &w->to));
    struct texture *t = w->to.texture;
    w->block.to_origin[0] = w->to.box.x;
    w->block.to_origin[1] = w->to.box.y;
    return target_view(call, f, t, w->to.box.level - t->level, w->to.box.z - t->layer, &w->target);
}

/* ---- Passes ---- */

/* What a copy pass has when it is broken off. */
struct interruption {
    const char *label;
    uint32_t groups_outside_pass, depth;
    const char *groups[PAWL_MAX_GROUP_DEPTH];
    bool counts;
};

static pawl_status interrupt(const char *call, struct frame *f, struct interruption *at) {
    const struct recorded_pass *pass = &f->memory.passes.items[f->memory.passes.count - 1];
    at->label = f->pass_label;
    at->groups_outside_pass = f->groups_outside_pass;
    at->counts = pass->counts || pass->continues;
    at->depth = 0;
    for (size_t i = pass->first_cmd; i < f->memory.cmds.count && f->groups > f->groups_outside_pass; i++) {
        const struct cmd *cmd = &f->memory.cmds.items[i];
        if (cmd->kind == CMD_PUSH_GROUP) at->groups[at->depth++ % COUNT(at->groups)] = cmd->text;
        if (cmd->kind == CMD_POP_GROUP) at->depth--;
    }
    for (uint32_t i = 0; i < at->depth; i++) TRY(emit(call, f, (struct cmd){.kind = CMD_POP_GROUP}));
    return close_pass(call, f);
}

static pawl_status resume(const char *call, struct frame *f, const struct interruption *at) {
    TRY(open_pass(call, f, PASS_COPY, NULL));
    struct recorded_pass *pass = &f->memory.passes.items[f->memory.passes.count - 1];
    pass->pass.label = f->pass_label = at->label;
    pass->continues = at->counts;
    f->groups_outside_pass = at->groups_outside_pass;
    for (uint32_t i = 0; i < at->depth; i++)
        TRY(emit(call, f, (struct cmd){.kind = CMD_PUSH_GROUP, .text = at->groups[i]}));
    return PAWL_OK;
}

static pawl_status record_draw(const char *call, struct frame *f, const struct drawing *w, struct targets *targets,
                               struct buffer_range block) {
    const struct box *box = &w->to.box, level = level_box(w->to.texture->root, box->level);
    const bool whole = box->width == level.width && box->height == level.height;
    *targets = (struct targets){.layout = w->pipeline->layout,
                                .width = level.width,
                                .height = level.height,
                                .color_count = 1,
                                .colors[0] = {.view = w->target, .load = whole ? PAWL_LOAD_CLEAR : PAWL_LOAD_KEEP}};
    TRY(open_pass(call, f, PASS_RENDER, NULL));
    f->targets = targets;
    TRY(use_region(call, f, &w->from, ASPECT_COLOR, ACCESS_SAMPLED));
    TRY(use_region(call, f, &w->to, ASPECT_COLOR, ACCESS_COLOR_TARGET));
    TRY(list_use(call, f, (struct use){.object = &w->source->object}));
    TRY(use_object(call, f, &w->pipeline->object));
    TRY(use_object(call, f, &w->sampler->object));
    const struct cmd cmds[] = {
        {.kind = CMD_SET_SCISSOR,
         .scissor = {(int32_t)box->x, (int32_t)box->y, (int32_t)box->width, (int32_t)box->height}},
        {.kind = CMD_BIND_PIPELINE, .pipeline = w->pipeline->native},
        {.kind = CMD_BIND_TEXTURE, .index = SOURCE_ELEMENT, .texture = {w->source->view, w->sampler->native}},
        {.kind = CMD_BIND_BUFFER, .index = BLOCK_ELEMENT, .range = block},
        {.kind = CMD_DRAW, .draw = {.vertices = 3, .instances = 1}}};
    for (size_t i = 0; i < COUNT(cmds); i++) TRY(emit(call, f, cmds[i]));
    return close_pass(call, f);
}

static pawl_status draw(const char *call, struct frame *f, struct drawing *w) {
    const struct region to = w->to;
    TRY(prepare(call, f, w));
    /* Nothing may fail between the passes, since the device's own frame goes on after an error. */
    enum { MOST = 2 * PAWL_MAX_GROUP_DEPTH + 8 };
    struct frame_memory *m = &f->memory;
    struct staged block;
    TRY(close_batch(call, f));
    _Static_assert(sizeof w->block % 16 == 0, "as every uniform range is");
    TRY(stage(call, f, &f->stream, MEMORY_STREAM, sizeof w->block, device_of(f)->uniform_alignment, &block));
    memcpy(block.bytes, &w->block, sizeof w->block);
    struct targets *targets = arena_alloc(heap_of(f), &m->arena, sizeof *targets);
    CHECK_MEMORY(call, f,
                 targets && vec_reserve(heap_of(f), &m->passes, 2) && vec_reserve(heap_of(f), &m->cmds, MOST) &&
                     vec_reserve(heap_of(f), &m->uses, MOST));

    struct interruption at;
    TRY(interrupt(call, f, &at));
    TRY(record_draw(call, f, w, targets, block.range));
    TRY(resume(call, f, &at));
    return w->stand_in ? record_pair(call, f, CMD_COPY_TEXTURE, &to, &w->to, (struct texture_pair){0}) : PAWL_OK;
}

static bool is_kept_or_halved(uint32_t to, uint32_t from) { return from == to || from == 2 * to; }

bool at_most_halves(const struct box *to, const struct box *from) {
    return is_kept_or_halved(to->width, from->width) && is_kept_or_halved(to->height, from->height) &&
           is_kept_or_halved(to->depth, from->depth);
}

/* For slice `z` of the target's box. The shader learns its origin later, since it may draw into a stand-in. */
static struct blit_float_2d_blit describe_slice(const struct region *to, const struct region *from,
                                                struct texture_pair how, uint32_t z) {
    const struct box *a = &from->box, *b = &to->box, level = level_box(from->texture->root, a->level);
    const bool volume = is_3d(from->texture);
    const bool mixes = how.filter == PAWL_FILTER_LINEAR;
    const bool filters = from->texture->object.device->caps.formats[from->texture->desc.format].filters;
    /* A compressed level may be read from a copy that is larger, in whole blocks. */
    const bool samples = mixes && filters && at_most_halves(b, a) && !is_compressed(from->texture->desc.format);
    return (struct blit_float_2d_blit){.flips = {how.flip_x, how.flip_y},
                                       .to_size = {b->width, b->height, volume ? b->depth : 1},
                                       .slice = volume ? z : 0,
                                       .from_origin = {a->x, a->y, volume ? a->z : 0},
                                       .mixes = mixes,
                                       .from_size = {a->width, a->height, volume ? a->depth : 1},
                                       .samples = samples,
                                       .level_size = {level.width, level.height, volume ? level.depth : 1}};
}

pawl_status record_drawn_blit(const char *call, struct frame *f, const struct region *to, const struct region *from,
                              struct texture_pair how) {
    LOCKED(pawl_status, device_of(f)->id, record_drawn_blit(call, f, to, from, how));
    pawl_status status = PAWL_OK;
    for (uint32_t z = 0; z < to->box.depth && !is_empty(to) && !is_empty(from) && status == PAWL_OK; z++) {
        struct drawing w = {.to = *to, .from = *from, .block = describe_slice(to, from, how, z)};
        w.to.box.z += z;
        w.to.box.depth = 1;
        if (!is_3d(from->texture)) {
            w.from.box.z += z;
            w.from.box.depth = 1;
        }
        status = draw(call, f, &w);
        object_release(w.source);
        object_release(w.stand_in);
    }
    if (status != PAWL_OK) frame_spoil(f, this_thread.error);
    return status;
}
