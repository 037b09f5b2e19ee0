#include "core/submit/zeroing.h"

#include "core/copy/buffer_copy.h"
#include "core/copy/texture_copy.h"
#include "core/record/pass.h"
#include "core/record/targets.h"
#include "core/resource/stale.h"

#define ZEROS_SIZE MIB /* at least one row of any texture */

/* Leaves the zeroing frame with a copy pass open, or with none. */
static pawl_status enter(const char *call, struct device *d, struct frame **zeroing, bool copying) {
    if (!*zeroing) TRY(frame_create(call, d, FRAME_INTERNAL, zeroing));
    if (copying == ((*zeroing)->takes != 0)) return PAWL_OK;
    return copying ? open_pass(call, *zeroing, PASS_COPY, "pawl zeroing") : close_pass(call, *zeroing);
}

static pawl_status zero_buffer(const char *call, struct buffer *b, struct frame **zeroing) {
    TRY(enter(call, b->object.device, zeroing, true));
    b->stale = false;
    return record_fill(call, *zeroing, b, 0, b->size, 0);
}

static pawl_status use_zeros(const char *call, struct device *d, struct frame **zeroing) {
    if (!d->zeros) {
        TRY(buffer_create(call, NULL, d, &(struct buffer_info){.label = "pawl zeros", .size = ZEROS_SIZE}, KEEP_LOCK,
                          &d->zeros));
        TRY(zero_buffer(call, d->zeros, zeroing));
    }
    TRY(enter(call, d, zeroing, true));
    return use_in_copy(call, *zeroing, d->zeros, ACCESS_COPY_READ, false);
}

static pawl_status zero_by_copies(const char *call, struct texture *root, uint32_t level, uint32_t layer,
                                  struct frame **zeroing) {
    struct device *d = root->object.device;
    TRY(use_zeros(call, d, zeroing));
    const struct box whole = level_box(root, level);
    const uint64_t pitch = align_up(make_region(root, whole, ASPECT_COLOR).row_size, MAX(d->caps.row_alignment, 1));
    const uint32_t band = (uint32_t)(ZEROS_SIZE / pitch) * formats[root->desc.format].block_height;
    const uint32_t end = root->desc.kind == PAWL_TEXTURE_3D ? whole.depth : layer + 1;
    for (uint32_t z = layer; z < end; z++) {
        for (uint32_t y = 0; y < whole.height; y += band) {
            const struct region part = make_region(
                root, (struct box){level, 0, y, z, whole.width, MIN(band, whole.height - y), 1}, ASPECT_COLOR);
            TRY(record_upload(call, *zeroing, &part, d->zeros->native,
                              (struct placement){.row_pitch = pitch, .slice_pitch = pitch * part.rows}));
        }
    }
    return PAWL_OK;
}

static pawl_status zero_layer(const char *call, struct texture *root, uint32_t aspects, uint32_t level, uint32_t layer,
                              struct frame **zeroing) {
    if (aspects == ASPECT_COLOR && (!(root->desc.usage & PAWL_TEXTURE_TARGET) || root->desc.kind == PAWL_TEXTURE_3D))
        return zero_by_copies(call, root, level, layer, zeroing);
    TRY(enter(call, root->object.device, zeroing, false));
    return record_clear(call, *zeroing, root, level, layer, aspects);
}

static pawl_status follow_texture(const char *call, const struct use *use, struct texture *root,
                                  struct frame **zeroing) {
    for (uint32_t level = use->level; level < (uint32_t)use->level + use->levels; level++) {
        for (uint32_t layer = use->layer; layer < use->layer + use->layers; layer++) {
            const uint32_t stale = set_stale(root, use->aspects, level, layer, use->discards);
            if (stale && !use->overwrites) TRY(zero_layer(call, root, stale, level, layer, zeroing));
        }
    }
    return PAWL_OK;
}

pawl_status zero_for_pass(const char *call, struct device *d, const struct use *uses, size_t count,
                          struct frame **zeroing) {
    for (size_t i = 0; i < count; i++) {
        const struct use *use = &uses[i];
        if (use->is_texture) {
            struct texture *root = ((struct texture *)use->object)->root;
            if (UNLIKELY(root->stale_count || use->discards)) TRY(follow_texture(call, use, root, zeroing));
        } else if (UNLIKELY(use->discards || (use->access && ((struct buffer *)use->object)->stale))) {
            struct buffer *b = (struct buffer *)use->object;
            b->stale = use->discards;
            if (!use->overwrites || (b->stale && b->shared)) TRY(zero_buffer(call, b, zeroing));
        }
    }
    return *zeroing ? enter(call, d, zeroing, false) : PAWL_OK;
}

pawl_status zero_shared(const char *call, struct device *d, const struct use *uses, size_t count,
                        struct frame **zeroing) {
    for (size_t i = 0; i < count; i++) {
        if (!uses[i].is_texture || !uses[i].discards || !((struct texture *)uses[i].object)->root->shared) continue;
        struct use read = uses[i];
        read.discards = read.overwrites = false;
        TRY(zero_for_pass(call, d, &read, 1, zeroing));
    }
    return PAWL_OK;
}
