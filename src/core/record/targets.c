#include "core/record/targets.h"

#include "core/base/lookup.h"
#include "core/base/recorders.h"
#include "core/pipeline/render_state.h"
#include "core/record/conflicts.h"
#include "core/record/dynamic_state.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/view.h"

#include <float.h>
#include <string.h>

/* One level of a texture, and the first layer or the slice. */
struct attachment {
    struct texture *texture;
    uint32_t level, layer;
};

static bool is_slice(struct attachment a) { return a.texture->desc.kind == PAWL_TEXTURE_3D; }
static uint32_t pass_layers(const struct frame *f) { return f->targets->more_layers + 1; }

/* Uses know nothing of slices, so one stands for part of its level. */
static struct use attachment_use(const struct frame *f, struct attachment a, uint32_t access, uint32_t aspects,
                                 pawl_load load, pawl_store store) {
    struct use use = texture_use(a.texture, access);
    use.level += (uint8_t)a.level;
    use.layer += is_slice(a) ? 0 : a.layer;
    use.levels = 1;
    use.layers = pass_layers(f);
    use.aspects = (uint8_t)aspects;
    use.overwrites = load == PAWL_LOAD_CLEAR && !is_slice(a);
    use.discards = store == PAWL_STORE_DISCARD;
    return use;
}

static pawl_status claim_target(const char *call, struct frame *f, const struct use *use) {
    CHECK_MEMORY(call, f, vec_append(heap_of(f), &f->memory.claims, texture_claim(use)));
    f->target_claims++;
    return PAWL_OK;
}

static pawl_status attachment_view(const char *call, struct frame *f, struct attachment a, struct backend_view **view) {
    return pass_layers(f) == 1 ? target_view(call, f, a.texture, a.level, a.layer, view)
                               : layered_view(call, f, a.texture, a.level, a.layer, pass_layers(f), view);
}

/* For all aspects alike. */
static pawl_status attach(const char *call, struct frame *f, struct attachment a, pawl_load load, pawl_store store,
                          struct backend_view **view) {
    const pawl_format format = a.texture->desc.format;
    const uint32_t access = is_color(format) ? ACCESS_COLOR_TARGET : ACCESS_DEPTH_WRITE;
    TRY(attachment_view(call, f, a, view));
    for (uint32_t rest = formats[format].aspects; rest; rest &= rest - 1) {
        const struct use use = attachment_use(f, a, access, 1U << lowest_bit(rest), load, store);
        TRY(list_use(call, f, use));
        TRY(claim_target(call, f, &use));
    }
    return PAWL_OK;
}

static void settle_read_only(pawl_depth_target *depth, uint32_t aspects) {
    if (aspects == ASPECT_DEPTH) depth->stencil_read_only = depth->depth_read_only;
    if (aspects == ASPECT_STENCIL) depth->depth_read_only = depth->stencil_read_only;
    if (depth->read_only) depth->depth_read_only = depth->stencil_read_only = true;
    depth->read_only = depth->depth_read_only && depth->stencil_read_only;
    if (depth->depth_read_only) {
        depth->load = PAWL_LOAD_KEEP;
        depth->store = PAWL_STORE_KEEP;
    }
    if (depth->stencil_read_only) {
        depth->stencil_load = PAWL_LOAD_KEEP;
        depth->stencil_store = PAWL_STORE_KEEP;
    }
}

/* As `targets->depth` says. */
static pawl_status attach_depth(const char *call, struct frame *f, struct attachment a, struct targets *targets) {
    const pawl_depth_target *depth = &targets->depth;
    const bool are_apart = device_of(f)->adapter.is.features & PAWL_FEATURE_SEPARATE_ASPECTS;
    struct use uses[] = {
        attachment_use(f, a, ACCESS_DEPTH_WRITE, ASPECT_DEPTH, depth->load, depth->store),
        attachment_use(f, a, ACCESS_DEPTH_WRITE, ASPECT_STENCIL, depth->stencil_load, depth->stencil_store)};
    TRY(attachment_view(call, f, a, &targets->depth_view));
    for (struct use *use = uses; use != uses + COUNT(uses); use++) {
        if (!(use->aspects & formats[a.texture->desc.format].aspects)) continue;
        if (depth->read_only || (are_apart && use->aspects & read_only_aspects(targets)))
            use->access = ACCESS_DEPTH_READ;
        TRY(list_use(call, f, *use));
        TRY(claim_target(call, f, use));
    }
    targets->layout.depth = a.texture->desc.format;
    return PAWL_OK;
}

static pawl_status open_render_pass(const char *call, struct frame *f, const char *label, struct targets **targets) {
    TRY(open_pass(call, f, PASS_RENDER, label));
    CHECK_MEMORY(call, f, f->targets = *targets = arena_alloc(heap_of(f), &f->memory.arena, sizeof **targets));
    memset(*targets, 0, sizeof **targets);
    return PAWL_OK;
}

static void take_size(struct targets *targets, struct attachment a) {
    targets->width = level_size(a.texture->desc.width, a.level);
    targets->height = level_size(a.texture->desc.height, a.level);
    targets->layout.samples = a.texture->desc.samples;
}

pawl_status record_clear(const char *call, struct frame *f, struct texture *root, uint32_t level, uint32_t layer,
                         uint32_t aspects) {
    const struct attachment a = {root, level, layer};
    struct targets *targets = NULL;
    TRY(open_render_pass(call, f, "pawl zeroing", &targets));
    take_size(targets, a);
    if (aspects == ASPECT_COLOR) {
        targets->color_count = 1;
        targets->layout.colors[0] = root->desc.format;
        TRY(attach(call, f, a, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP, &targets->colors[0].view));
    } else {
        targets->depth.load = aspects & ASPECT_DEPTH ? PAWL_LOAD_CLEAR : PAWL_LOAD_KEEP;
        targets->depth.stencil_load = aspects & ASPECT_STENCIL ? PAWL_LOAD_CLEAR : PAWL_LOAD_KEEP;
        TRY(attach_depth(call, f, a, targets));
    }
    return close_pass(call, f);
}

/* ---- pawl_render_begin ---- */

static pawl_status find_attachment(const char *call, struct frame *f, pawl_texture texture, uint32_t level,
                                   uint32_t layer, struct attachment *a) {
    struct texture *t = find_texture(device_of(f), texture);
    if (!t) return BAD_HANDLE(call, f, device_of(f), TEXTURE, texture);
    TRY(check_usage(call, f, t, PAWL_TEXTURE_TARGET));
    const uint32_t layers = level < t->desc.levels ? level_box(t, level).depth : t->desc.depth;
    CHECK(call, f, level < t->desc.levels && layer < layers, TEXTURE_RANGE,
          "pass \"%s\" targets level %" PRIu32 " and layer %" PRIu32 " of texture \"%s\", which has %" PRIu32
          " and %" PRIu32 ".",
          pass_name(f), level, layer, label_of(t), t->desc.levels, layers);
    *a = (struct attachment){t, level, layer};
    CHECK(call, f, range_fits(is_slice(*a) ? 0 : layer, pass_layers(f), layer_count(t)), TEXTURE_RANGE,
          "pass \"%s\" targets %" PRIu32 " layers from layer %" PRIu32 " of texture \"%s\", which has %" PRIu32 ".",
          pass_name(f), pass_layers(f), layer, label_of(t), layer_count(t));
    return PAWL_OK;
}

static pawl_status match_size(const char *call, struct frame *f, struct targets *targets, struct attachment a) {
    const uint32_t width = targets->width, height = targets->height, samples = targets->layout.samples;
    take_size(targets, a);
    CHECK(call, f,
          !width || (width == targets->width && height == targets->height && samples == targets->layout.samples),
          PASS_TARGETS_DIFFER,
          "in pass \"%s\", target \"%s\" is %" PRIu32 " by %" PRIu32 " with %" PRIu32
          " samples, but those before it are %" PRIu32 " by %" PRIu32 " with %" PRIu32 ".",
          pass_name(f), label_of(a.texture), targets->width, targets->height, targets->layout.samples, width, height,
          samples);
    return PAWL_OK;
}

static pawl_status convert_clear(const char *call, struct frame *f, const struct texture *t, pawl_color color,
                                 struct color_target *out) {
    const struct format *format = &formats[t->desc.format];
    const double channels[] = {color.r, color.g, color.b, color.a};
    for (uint32_t i = 0; i < format->components; i++) {
        const double value = channels[i];
        double low = -FLT_MAX, high = FLT_MAX;
        if (format->scalar != SPIRV_FLOAT) {
            const uint32_t bits = t->desc.format != PAWL_FORMAT_RGB10A2_UINT
                                      ? 8u * format->block_size / format->components
                                  : i < 3 ? 10
                                          : 2;
            low = format->scalar == SPIRV_SINT ? -(double)bit(bits - 1) : 0;
            high = low + (double)(bit(bits) - 1);
        }
        CHECK(call, f,
              value >= low && value <= high && (format->scalar == SPIRV_FLOAT || value == (double)(int64_t)value),
              PASS_CLEAR, "pass \"%s\" clears channel %c of \"%s\" to %.15g, which %s cannot hold.", pass_name(f),
              "rgba"[i], label_of(t), value, format->name);
        if (format->scalar == SPIRV_FLOAT) out->clear.floats[i] = (float)value;
        else out->clear.uints[i] = (uint32_t)(int64_t)value;
    }
    return PAWL_OK;
}

static pawl_status check_memoryless(const char *call, struct frame *f, const struct texture *t, pawl_load load,
                                    pawl_store store) {
    CHECK(call, f,
          !(t->root->desc.usage & PAWL_TEXTURE_MEMORYLESS) || (load == PAWL_LOAD_CLEAR && store == PAWL_STORE_DISCARD),
          TEXTURE_MEMORYLESS, "pass \"%s\" would %s texture \"%s\".", pass_name(f),
          load == PAWL_LOAD_KEEP ? "load" : "store", label_of(t));
    return PAWL_OK;
}

static pawl_status add_resolve(const char *call, struct frame *f, const struct targets *targets,
                               const struct texture *from, pawl_texture resolve, struct backend_view **view) {
    struct attachment a;
    TRY(find_attachment(call, f, resolve, 0, 0, &a));
    const pawl_texture_desc *to = &a.texture->desc;
    const struct format *format = &formats[from->desc.format];
    CHECK(call, f,
          from->desc.samples > 1 && to->samples == 1 && to->format == from->desc.format && !is_slice(a) &&
              (format->scalar == SPIRV_FLOAT || !is_color(to->format)) && to->width == targets->width &&
              to->height == targets->height,
          PASS_RESOLVE,
          "pass \"%s\" resolves \"%s\" (%s, %" PRIu32 " by %" PRIu32 ", %" PRIu32 " samples) into \"%s\" (%s, %" PRIu32
          " by %" PRIu32 ", %" PRIu32 " samples).",
          pass_name(f), label_of(from), format->name, targets->width, targets->height, from->desc.samples,
          label_of(a.texture), formats[to->format].name, to->width, to->height, to->samples);
    /* Lavapipe would resolve into the first ones anyway. */
    CHECK(call, f, is_color(to->format) || !(a.texture->level | a.texture->layer), PASS_RESOLVE,
          "pass \"%s\" resolves depth into \"%s\", a view that leaves out its texture's first level or layer.",
          pass_name(f), label_of(a.texture));
    TRY(check_memoryless(call, f, a.texture, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP));
    return attach(call, f, a, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP, view);
}

static pawl_status add_color(const char *call, struct frame *f, struct targets *targets, uint32_t index,
                             const pawl_color_target *target) {
    if (!target->texture.id && failed_creation_of(device_of(f), TYPE_TEXTURE))
        return BAD_HANDLE(call, f, device_of(f), TEXTURE, target->texture);
    CHECK(call, f, target->texture.id, PASS_RESOLVE,
          "target %" PRIu32 " of pass \"%s\" has `resolve` but no `texture`.", index, pass_name(f));
    struct attachment a;
    TRY(find_attachment(call, f, target->texture, target->level, target->layer, &a));
    const pawl_format format = a.texture->desc.format;
    CHECK(call, f, is_color(format), PASS_TARGET_FORMAT,
          "colour target %" PRIu32 " of pass \"%s\" is \"%s\", which is %s.", index, pass_name(f), label_of(a.texture),
          formats[format].name);
    CHECK_ENUM(call, f, target->load, PAWL_LOAD_KEEP);
    CHECK_ENUM(call, f, target->store, PAWL_STORE_DISCARD);
    CHECK(call, f, !is_slice(a) || target->store == PAWL_STORE_KEEP, TEXTURE_USAGE,
          "pass \"%s\" would discard a slice of the 3D texture \"%s\", which can only be kept.", pass_name(f),
          label_of(a.texture));
    TRY(check_memoryless(call, f, a.texture, target->load, target->store));
    TRY(match_size(call, f, targets, a));
    struct color_target *out = &targets->colors[index];
    *out = (struct color_target){.load = target->load, .store = target->store};
    if (target->load == PAWL_LOAD_CLEAR) TRY(convert_clear(call, f, a.texture, target->clear, out));
    targets->layout.colors[index] = format;
    targets->color_count = index + 1;
    TRY(attach(call, f, a, target->load, target->store, &out->view));
    if (target->resolve.id) return add_resolve(call, f, targets, a.texture, target->resolve, &out->resolve);
    return targets->layout.samples > 1
               ? check_none_is_meant(call, f, device_of(f), TYPE_TEXTURE, "texture to resolve into")
               : PAWL_OK;
}

static pawl_status add_depth(const char *call, struct frame *f, struct targets *targets,
                             const pawl_depth_target *given) {
    CHECK(call, f, given->texture.id, PASS_RESOLVE, "the depth target of pass \"%s\" has `resolve` but no `texture`.",
          pass_name(f));
    pawl_depth_target *depth = &targets->depth;
    *depth = *given;
    depth->texture.id = depth->resolve.id = 0;
    struct attachment a;
    TRY(find_attachment(call, f, given->texture, depth->level, depth->layer, &a));
    CHECK(call, f, !is_color(a.texture->desc.format), PASS_TARGET_FORMAT,
          "the depth target of pass \"%s\" is \"%s\", which is %s.", pass_name(f), label_of(a.texture),
          formats[a.texture->desc.format].name);
    CHECK_ENUM(call, f, depth->load, PAWL_LOAD_KEEP);
    CHECK_ENUM(call, f, depth->store, PAWL_STORE_DISCARD);
    CHECK_ENUM(call, f, depth->stencil_load, PAWL_LOAD_KEEP);
    CHECK_ENUM(call, f, depth->stencil_store, PAWL_STORE_DISCARD);
    const uint32_t aspects = formats[a.texture->desc.format].aspects;
    settle_read_only(depth, aspects);
    if (aspects & ASPECT_DEPTH) TRY(check_memoryless(call, f, a.texture, depth->load, depth->store));
    if (aspects & ASPECT_STENCIL) TRY(check_memoryless(call, f, a.texture, depth->stencil_load, depth->stencil_store));
    CHECK(call, f, depth->clear >= 0 && depth->clear <= 1, PASS_CLEAR, "pass \"%s\" clears depth to %g.", pass_name(f),
          (double)depth->clear);
    TRY(match_size(call, f, targets, a));
    depth->clear = plain_zero(given->clear);
    f->zero_is_meant = given->clear == PAWL_ZERO;
    TRY(attach_depth(call, f, a, targets));
    if (!given->resolve.id) return PAWL_OK;
    TRY(check_features(call, f, device_of(f), PAWL_FEATURE_DEPTH_RESOLVE, "pass", f->pass_label));
    return add_resolve(call, f, targets, a.texture, given->resolve, &targets->depth_resolve);
}

static pawl_status take_layers(const char *call, struct frame *f, struct targets *targets,
                               const pawl_render_desc *desc) {
    CHECK(call, f, !desc->layers || !desc->views, PASS_VIEWS, "pass \"%s\" has both `layers` and `views`.",
          pass_name(f));
    const uint32_t most = device_of(f)->caps.target_layers;
    CHECK(call, f, !most || desc->layers <= most, DEVICE_LIMIT,
          "pass \"%s\" has %" PRIu32 " `layers`, and the driver draws into at most %" PRIu32 ".", pass_name(f),
          desc->layers, most);
    targets->more_layers = MAX(desc->layers | desc->views, 1) - 1;
    targets->layout.views = desc->views;
    TRY(check_views(call, f, device_of(f), desc->views, "pass", f->pass_label));
    return check_features(call, f, device_of(f), desc->layers > 1 ? PAWL_FEATURE_LAYERED_TARGETS : 0, "pass",
                          f->pass_label);
}

static pawl_status begin_render(const char *call, pawl_frame frame, const pawl_render_desc *desc, struct frame **out) {
    TRY(find_idle_frame(call, frame, out));
    struct frame *f = *out;
    CHECK_DESC(call, f, desc);
    const struct targets *before = f->targets;
    struct targets *targets = NULL;
    TRY(open_render_pass(call, f, desc->label, &targets));
    if (desc->layers | desc->views) TRY(take_layers(call, f, targets, desc));
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++)
        if (desc->colors[i].texture.id | desc->colors[i].resolve.id)
            TRY(add_color(call, f, targets, i, &desc->colors[i]));
    if (desc->depth.texture.id | desc->depth.resolve.id) TRY(add_depth(call, f, targets, &desc->depth));
    const struct error *cause = f->target_claims ? NULL : failed_creation_of(device_of(f), TYPE_TEXTURE);
    CHECK(call, f, !cause, PASS_NO_TARGET, "pass \"%s\" has no target, after this failure: \"%s\" [%s].", pass_name(f),
          cause->is.message, cause->is.rule);
    if (!before || memcmp(&before->layout, &targets->layout, sizeof targets->layout) != 0)
        TRY(check_layout(call, f, device_of(f), &targets->layout, "pass", f->pass_label));
    reset_dynamic_state(f);
    return check_claims(call, f, f->memory.claims.items, f->target_claims, false);
}

pawl_pass pawl_render_begin(pawl_frame frame, const pawl_render_desc *desc) {
    stop_recording();
    LOCKED(pawl_pass, frame.id, pawl_render_begin(frame, desc));
    struct frame *f = NULL;
    const pawl_status status = begin_render(__func__, frame, desc, &f);
    return publish_pass(__func__, f, status);
}

/* ---- What runs in a pass ---- */

static COLD pawl_status explain_layout(const char *call, struct frame *f, const pawl_pass_layout *layout,
                                       const char *user, const void *object) {
    const pawl_pass_layout *pass = &f->targets->layout;
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++)
        CHECK(call, f, layout->colors[i] == pass->colors[i], PASS_LAYOUT,
              "colour target %" PRIu32 " is %s in %s \"%s\", but %s in pass \"%s\".", i,
              formats[layout->colors[i]].name, user, label_of(object), formats[pass->colors[i]].name, pass_name(f));
    CHECK(call, f, layout->depth == pass->depth, PASS_LAYOUT,
          "the depth target is %s in %s \"%s\", but %s in pass \"%s\".", formats[layout->depth].name, user,
          label_of(object), formats[pass->depth].name, pass_name(f));
    CHECK(call, f, layout->views == pass->views, PASS_LAYOUT,
          "%s \"%s\" has %" PRIu32 " views, but pass \"%s\" has %" PRIu32 ".", user, label_of(object), layout->views,
          pass_name(f), pass->views);
    return FAIL(call, f, PASS_LAYOUT, "%s \"%s\" has %" PRIu32 " samples, but pass \"%s\" has %" PRIu32 ".", user,
                label_of(object), layout->samples, pass_name(f), pass->samples);
}

pawl_status check_fits_pass(const char *call, struct frame *f, const pawl_pass_layout *layout, uint8_t written_aspects,
                            const char *user, const void *object) {
    if (UNLIKELY(memcmp(layout, &f->targets->layout, sizeof *layout) != 0))
        return failed(explain_layout(call, f, layout, user, object));
    const uint32_t forbidden = written_aspects & read_only_aspects(f->targets);
    CHECK(call, f, !forbidden, PASS_READ_ONLY, "%s \"%s\" writes %s, which pass \"%s\" may only read.", user,
          label_of(object), forbidden & ASPECT_DEPTH ? "depth" : "stencil", pass_name(f));
    f->written_aspects |= written_aspects;
    return PAWL_OK;
}
