#include "kit/kit.h"

#include <stdio.h>

struct targets {
    pawl_texture colors[PAWL_MAX_COLOR_TARGETS];  /* single-sampled: the results */
    pawl_texture samples[PAWL_MAX_COLOR_TARGETS]; /* what is drawn into, when there are several samples */
    pawl_texture depth;
};

struct framebuffer {
    pawl_device device;
    pawl_framebuffer_desc desc;
    struct targets targets;
    char label[PAWL_MAX_LABEL + 1];
};

static void destroy_targets(const struct targets *targets) {
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        pawl_texture_destroy(targets->colors[i]);
        pawl_texture_destroy(targets->samples[i]);
    }
    pawl_texture_destroy(targets->depth);
}

static void finish(void *state) { destroy_targets(&((struct framebuffer *)state)->targets); }

static const pawl_class framebuffer_class = {"framebuffer", sizeof(struct framebuffer), finish};

/* For the calls that only ask. After an error the copy is zeroed. */
static struct framebuffer copy_of(const char *call, pawl_framebuffer framebuffer) {
    const struct framebuffer *f = kit_enter(call, &framebuffer_class, framebuffer.id);
    if (!f) return (struct framebuffer){0};
    const struct framebuffer copy = *f;
    pawl_object_leave(framebuffer.id);
    return copy;
}

struct target_label {
    char text[PAWL_MAX_LABEL + 32];
};

static struct target_label target_label(const struct framebuffer *f, const char *role, uint32_t index) {
    struct target_label label;
    snprintf(label.text, sizeof label.text, "%s: %s %" PRIu32, f->label, role, index);
    return label;
}

static pawl_status make_target(const struct framebuffer *f, const char *role, uint32_t index, pawl_texture_desc desc,
                               pawl_texture *texture) {
    const struct target_label label = target_label(f, role, index);
    desc.label = label.text;
    desc.usage |= PAWL_TEXTURE_TARGET;
    if (desc.samples == 1) desc.usage |= pawl_device_format(f->device, desc.format).usage & PAWL_TEXTURE_SAMPLED;
    *texture = pawl_texture_create(f->device, &desc);
    return kit_made(texture->id);
}

static pawl_status make_targets(const struct framebuffer *f, uint32_t width, uint32_t height, struct targets *made) {
    const pawl_texture_desc drawn = {.width = width, .height = height, .samples = f->desc.samples};
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        pawl_texture_desc desc = drawn;
        desc.format = f->desc.colors[i].format;
        if (!desc.format) continue;
        if (desc.samples > 1) PASS_ON(make_target(f, "samples of colour", i, desc, &made->samples[i]));
        desc.samples = 1;
        desc.usage = f->desc.colors[i].usage;
        PASS_ON(make_target(f, "colour", i, desc, &made->colors[i]));
    }
    pawl_texture_desc depth = drawn;
    depth.format = f->desc.depth.format;
    return depth.format ? make_target(f, "depth", 0, depth, &made->depth) : PAWL_OK;
}

static pawl_status replace_targets(struct framebuffer *f, uint32_t width, uint32_t height) {
    struct targets made = {0};
    pawl_status status = make_targets(f, width, height, &made);
    destroy_targets(status == PAWL_OK ? &f->targets : &made);
    PASS_ON(status);
    f->targets = made;
    f->desc.width = width;
    f->desc.height = height;
    return PAWL_OK;
}

static pawl_status check_format(const char *call, const struct framebuffer *f, pawl_format format, bool as_depth) {
    if (!format) return PAWL_OK;
    REQUIRE(call, NO_FRAME, (uint32_t)format < PAWL_FORMAT_COUNT, "argument.enum",
            "framebuffer \"%s\" has the format %d.", f->label, (int)format);
    REQUIRE(call, NO_FRAME, is_color(format) != as_depth, "pass.target-format",
            "framebuffer \"%s\" has %s as a %s target.", f->label, formats[format].name, as_depth ? "depth" : "colour");
    REQUIRE(call, NO_FRAME, as_depth || formats[format].scalar == SPIRV_FLOAT || f->desc.samples == 1, "pass.resolve",
            "framebuffer \"%s\" has %" PRIu32 " samples of %s.", f->label, f->desc.samples, formats[format].name);
    return PAWL_OK;
}

static pawl_status set_up(const char *call, struct framebuffer *f, pawl_device device,
                          const pawl_framebuffer_desc *desc) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    kit_label(f->label, desc->label, "framebuffer");
    f->device = device;
    f->desc = *desc;
    f->desc.label = f->label;
    f->desc.samples = MAX(desc->samples, 1);
    bool any = desc->depth.format != PAWL_FORMAT_NONE;
    PASS_ON(check_format(call, f, desc->depth.format, true));
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        any = any || desc->colors[i].format;
        PASS_ON(check_format(call, f, desc->colors[i].format, false));
    }
    REQUIRE(call, NO_FRAME, any, "framebuffer.no-target", "framebuffer \"%s\" has no format.", f->label);
    return replace_targets(f, desc->width, desc->height);
}

/* The failure takes the label of the first colour, so that the device forgets it if a second try makes that texture. */
static void fail_targets(const struct framebuffer *f, pawl_device device) {
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        if (!f->desc.colors[i].format) continue;
        const struct target_label label = target_label(f, "colour", i);
        pawl_texture_failed(device, label.text);
        return;
    }
}

pawl_framebuffer pawl_framebuffer_create(pawl_device device, const pawl_framebuffer_desc *desc) {
    uint64_t id = 0;
    struct framebuffer *f = kit_create(__func__, device, &framebuffer_class, &id);
    if (!f) return (pawl_framebuffer){pawl_texture_failed(device, NULL).id};
    const pawl_status status = set_up(__func__, f, device, desc);
    if (status != PAWL_OK) fail_targets(f, device);
    return (pawl_framebuffer){kit_finish_creation(device, &framebuffer_class, id, status)};
}

pawl_status pawl_framebuffer_destroy(pawl_framebuffer framebuffer) {
    return pawl_object_destroy(__func__, &framebuffer_class, framebuffer.id);
}

pawl_status pawl_framebuffer_resize(pawl_framebuffer framebuffer, uint32_t width, uint32_t height) {
    struct framebuffer *f = kit_enter(__func__, &framebuffer_class, framebuffer.id);
    if (!f) return pawl_last_error().status;
    const bool is_same = width == f->desc.width && height == f->desc.height;
    return kit_leave(framebuffer.id, is_same ? PAWL_OK : replace_targets(f, width, height));
}

pawl_framebuffer_desc pawl_framebuffer_describe(pawl_framebuffer framebuffer) {
    return copy_of(__func__, framebuffer).desc;
}

pawl_pass_layout pawl_framebuffer_layout(pawl_framebuffer framebuffer) {
    const pawl_framebuffer_desc desc = copy_of(__func__, framebuffer).desc;
    pawl_pass_layout layout = {.depth = desc.depth.format, .samples = desc.samples};
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) layout.colors[i] = desc.colors[i].format;
    return layout;
}

/* These two report an error if it has not. */
static bool has_color(const char *call, const struct framebuffer *f, uint32_t index) {
    if (index < PAWL_MAX_COLOR_TARGETS && f->desc.colors[index].format) return true;
    kit_fail(call, NO_FRAME, "framebuffer.no-target", "framebuffer \"%s\" has no colour %" PRIu32 ".", f->label, index);
    return false;
}

static bool has_depth(const char *call, const struct framebuffer *f) {
    if (f->desc.depth.format) return true;
    kit_fail(call, NO_FRAME, "framebuffer.no-target", "framebuffer \"%s\" has no depth.", f->label);
    return false;
}

pawl_status pawl_framebuffer_set_clear(pawl_framebuffer framebuffer, uint32_t index, pawl_color clear) {
    struct framebuffer *f = kit_enter(__func__, &framebuffer_class, framebuffer.id);
    if (!f) return pawl_last_error().status;
    if (!has_color(__func__, f, index)) return kit_leave(framebuffer.id, pawl_last_error().status);
    f->desc.colors[index].clear = clear;
    return kit_leave(framebuffer.id, PAWL_OK);
}

pawl_status pawl_framebuffer_set_depth_clear(pawl_framebuffer framebuffer, float depth, uint8_t stencil) {
    struct framebuffer *f = kit_enter(__func__, &framebuffer_class, framebuffer.id);
    if (!f) return pawl_last_error().status;
    if (!has_depth(__func__, f)) return kit_leave(framebuffer.id, pawl_last_error().status);
    f->desc.depth.clear = depth;
    f->desc.depth.stencil_clear = stencil;
    return kit_leave(framebuffer.id, PAWL_OK);
}

pawl_render_desc pawl_framebuffer_pass(pawl_framebuffer framebuffer, pawl_load load, pawl_store store) {
    const struct framebuffer f = copy_of(__func__, framebuffer);
    pawl_render_desc pass = {.label = f.desc.label};
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        if (!f.desc.colors[i].format) continue;
        bool resolves = f.desc.samples > 1;
        pass.colors[i] = (pawl_color_target){.texture = resolves ? f.targets.samples[i] : f.targets.colors[i],
                                             .resolve = resolves ? f.targets.colors[i] : (pawl_texture){0},
                                             .load = load,
                                             .store = store,
                                             .clear = f.desc.colors[i].clear};
    }
    if (f.desc.depth.format)
        pass.depth = (pawl_depth_target){.texture = f.targets.depth,
                                         .load = load,
                                         .store = store,
                                         .clear = f.desc.depth.clear,
                                         .stencil_load = load,
                                         .stencil_store = store,
                                         .stencil_clear = f.desc.depth.stencil_clear};
    return pass;
}

pawl_texture pawl_framebuffer_color(pawl_framebuffer framebuffer, uint32_t index) {
    const struct framebuffer f = copy_of(__func__, framebuffer);
    return f.device.id && has_color(__func__, &f, index) ? f.targets.colors[index] : (pawl_texture){0};
}

pawl_texture pawl_framebuffer_depth(pawl_framebuffer framebuffer) {
    const struct framebuffer f = copy_of(__func__, framebuffer);
    return f.device.id && has_depth(__func__, &f) ? f.targets.depth : (pawl_texture){0};
}
