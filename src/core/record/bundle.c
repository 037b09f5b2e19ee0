/* A bundle is a pass recorded into a frame of its own, whose commands, uses and staging it then takes over. */
#include "core/base/lookup.h"
#include "core/base/recorders.h"
#include "core/pipeline/render_state.h"
#include "core/record/bind.h"
#include "core/record/commands.h"
#include "core/record/conflicts.h"
#include "core/record/draw.h"
#include "core/record/pass.h"
#include "core/record/targets.h"
#include "core/record/uses.h"

#include <pawl/bundle.h>
#include <string.h>

struct bundle {
    struct object object;
    struct backend_bundle *native; /* or NULL */
    pawl_pass_layout layout;
    struct cmd *cmds;
    struct use *uses; /* each held */
    struct claim *claims;
    size_t cmd_count, use_count, claim_count;
    struct chunk *chunks;
    bool is_compute;
    uint32_t compares_on_clear;
    uint8_t written_aspects;
    bool depth_written, writes_storage;
};

static void finish_bundle(struct object *object) {
    struct bundle *b = (struct bundle *)object;
    struct device *d = object->device;
    if (b->native) d->backend->bundle_destroy(d->native, b->native);
    for (size_t i = 0; i < b->use_count; i++) object_release(b->uses[i].object);
    staging_recycle(d, b->chunks);
    mem_free(&d->heap, b->cmds);
    mem_free(&d->heap, b->uses);
    mem_free(&d->heap, b->claims);
}

const struct object_class bundle_class = {.size = sizeof(struct bundle), .finish = finish_bundle};

static pawl_status open_bundle(const char *call, struct device *d, enum pass_kind kind, const char *label,
                               struct frame **f) {
    TRY(frame_create(call, d, FRAME_BUNDLE, f));
    object_publish(*f, PAWL_OK);
    return open_pass(call, *f, kind, label);
}

static pawl_status begin_bundle(const char *call, pawl_device device, const pawl_bundle_desc *desc, struct frame **f) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_DESC(call, NULL, desc);
    if (desc->compute) return open_bundle(call, d, PASS_COMPUTE, desc->label, f);
    struct targets targets = {.layout = desc->layout};
    targets.layout.samples = MAX(targets.layout.samples, 1);
    TRY(check_layout(call, NULL, d, &targets.layout, "bundle", desc->label));
    TRY(open_bundle(call, d, PASS_RENDER, desc->label, f));
    CHECK_MEMORY(call, *f, (*f)->targets = keep_in_frame(*f, &targets, sizeof targets));
    return PAWL_OK;
}

pawl_pass pawl_bundle_begin(pawl_device device, const pawl_bundle_desc *desc) {
    stop_recording();
    LOCKED(pawl_pass, device.id, pawl_bundle_begin(device, desc));
    struct frame *f = NULL;
    const pawl_status status = begin_bundle(__func__, device, desc, &f);
    const pawl_pass pass = publish_pass(__func__, f, status);
    if (f && !pass.id) object_destroy_handle(&f->head.object);
    return pass;
}

static pawl_status take_recording(const char *call, struct frame *f, struct bundle **out) {
    struct device *d = device_of(f);
    struct frame_memory *m = &f->memory;
    TRY(frame_verdict(f));
    TRY(close_pass(call, f));
    TRY(object_create(call, f, d, TYPE_BUNDLE, f->pass_label, out));
    struct bundle *b = *out;
    b->cmds = mem_copy(&d->heap, m->cmds.items, m->cmds.count * sizeof *b->cmds);
    b->uses = mem_copy(&d->heap, m->uses.items, m->uses.count * sizeof *b->uses);
    b->claims = mem_copy(&d->heap, m->claims.items, m->claims.count * sizeof *b->claims);
    CHECK_MEMORY(call, f, b->cmds && b->uses && b->claims);
    b->cmd_count = m->cmds.count;
    b->use_count = m->uses.count;
    b->claim_count = m->claims.count;
    hold_uses(&f->head.object);
    m->uses.count = f->held_uses = 0;
    staging_flush(d, &f->stream);
    staging_hand_over(&f->stream, &b->chunks);
    b->is_compute = !f->targets;
    if (f->targets) b->layout = f->targets->layout;
    b->compares_on_clear = f->compares_on_clear;
    b->depth_written = f->depth_written;
    b->written_aspects = f->written_aspects;
    b->writes_storage = f->writes_storage;
    return PAWL_OK;
}

pawl_bundle pawl_bundle_end(pawl_pass pass) {
    stop_recording();
    LOCKED(pawl_bundle, pass.id, pawl_bundle_end(pass));
    struct frame *f = frame_of_pass(pass);
    if (!f || f->head.role != FRAME_BUNDLE) {
        (void)explain_pass(__func__, pass, IN_BUNDLE);
        return (pawl_bundle){0};
    }
    if (check_thread(__func__, f) != PAWL_OK) return (pawl_bundle){0};
    frame_report_loss(__func__, f);
    struct bundle *b = NULL;
    const pawl_status status = take_recording(__func__, f, &b);
    const pawl_bundle bundle = {
        finish_creation(borrowed_device(device_of(f)), TYPE_BUNDLE, f->pass_label, false, b, status)};
    object_destroy_handle(&f->head.object);
    return bundle;
}

pawl_status pawl_bundle_destroy(pawl_bundle bundle) { return object_destroy(__func__, TYPE_BUNDLE, bundle.id); }

/* The pass must list the bundle's buffers and textures itself, for its barriers, zeroing and conflicts. */
static pawl_status use_bundle(const char *call, struct frame *f, struct bundle *b) {
    if (is_listed(f, &b->object, 0)) return PAWL_OK;
    for (const struct use *use = b->uses; use < b->uses + b->use_count; use++) {
        if (use->is_texture) TRY(use_texture(call, f, (struct texture *)use->object, use->access));
        else if ((use->access || use->object->type == TYPE_TABLE) && !is_listed(f, use->object, use->access))
            TRY(list_use(call, f, *use));
    }
    CHECK_MEMORY(call, f, append_claims(f, b->claims, b->claim_count));
    f->writes_storage |= b->writes_storage;
    return use_object(call, f, &b->object);
}

static pawl_status find_bundle(const char *call, struct frame *f, pawl_bundle bundle, struct bundle **b) {
    *b = pool_find(&device_of(f)->pools[TYPE_BUNDLE], bundle.id);
    if (!*b) return BAD_HANDLE(call, f, device_of(f), BUNDLE, bundle);
    CHECK(call, f, (*b)->is_compute == (f->takes == IN_COMPUTE), PASS_KIND,
          "\"%s\" is a bundle of %s, which pass \"%s\" cannot run.", label_of(*b),
          (*b)->is_compute ? "dispatches" : "draws", pass_name(f));
    return PAWL_OK;
}

pawl_status pawl_draw_bundle(pawl_pass pass, pawl_bundle bundle) {
    RECORDING(f, pass, IN_RENDER);
    struct bundle *b = NULL;
    TRY(find_bundle(__func__, f, bundle, &b));
    TRY(check_fits_pass(__func__, f, &b->layout, b->written_aspects, "bundle", b));
    TRY(note_depth_tests(__func__, f, b->compares_on_clear, b->depth_written, "bundle", b));
    TRY(use_bundle(__func__, f, b));
    unbind_pipeline(f);
    if (!b->cmd_count) return PAWL_OK;
    return emit(__func__, f, (struct cmd){.kind = CMD_DRAW_BUNDLE, .bundle = {b->cmds, b->cmd_count, &b->native}});
}

/* A back end must order each dispatch against its neighbours, so it has nothing to keep, and gets plain commands. */
pawl_status pawl_dispatch_bundle(pawl_pass pass, pawl_bundle bundle) {
    RECORDING(f, pass, IN_COMPUTE);
    CHECK(__func__, f, f->head.role != FRAME_BUNDLE, PASS_KIND,
          "this call needs a compute pass, but \"%s\" is a bundle.", pass_name(f));
    struct bundle *b = NULL;
    TRY(find_bundle(__func__, f, bundle, &b));
    TRY(use_bundle(__func__, f, b));
    unbind_pipeline(f);
    if (!b->cmd_count) return PAWL_OK;
    CHECK_MEMORY(__func__, f, vec_reserve(heap_of(f), &f->memory.cmds, b->cmd_count));
    memcpy(f->memory.cmds.items + f->memory.cmds.count, b->cmds, b->cmd_count * sizeof *b->cmds);
    f->memory.cmds.count += b->cmd_count;
    return PAWL_OK;
}
