/* Making a texture with its first contents, or a view. */
#include "core/base/lookup.h"
#include "core/copy/blit.h"
#include "core/copy/precompile.h"
#include "core/copy/texture_copy.h"
#include "core/resource/view.h"
#include "core/submit/first_contents.h"

static pawl_status check_data(const char *call, const struct texture *t, const void *data, size_t size) {
    const struct format *format = &formats[t->desc.format];
    CHECK(call, NULL, data || !size, ARGUMENT_NULL, "`data` of texture \"%s\" is NULL, but `data_size` is %zu.",
          label_of(t), size);
    if (!data) return PAWL_OK;
    CHECK(call, NULL, format->block_size && format->aspects != (ASPECT_DEPTH | ASPECT_STENCIL), TEXTURE_DATA,
          "texture \"%s\" is %s, which has no packed form.", label_of(t), format->name);
    TRY(check_memory_access(call, NULL, t));
    const uint64_t first = level_bytes(&t->desc, 0), all = texture_bytes(&t->desc);
    CHECK(call, NULL, size == first || size == all, TEXTURE_DATA,
          "`data_size` of texture \"%s\" is %zu, but level 0 takes %" PRIu64 " bytes and all levels %" PRIu64 ".",
          label_of(t), size, first, all);
    return size == all ? PAWL_OK : check_mipmaps(call, NULL, t);
}

static pawl_status record_data(const char *call, struct frame *f, struct texture *t, const char *data, size_t size) {
    uint32_t level = 0;
    for (const char *end = data + size; data < end; data += level_bytes(&t->desc, level++)) {
        const struct region region = make_region(t, level_box(t, level), t->aspect);
        TRY(record_texture_write(call, f, &region, data, region.row_size, region.row_size * region.rows));
    }
    TRY(first_contents_staged(call, f));
    return level < t->desc.levels ? record_mipmaps(call, f, t) : PAWL_OK;
}

static pawl_status create_texture(const char *call, pawl_device device, const pawl_texture_desc *desc,
                                  struct texture **out) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(texture_begin(call, d, desc, out));
    TRY(check_data(call, *out, desc->data, desc->data_size));
    TRY(precompile_for_texture(call, d, (*out)->desc.kind, (*out)->desc.format));
    TRY(texture_complete(call, *out, NULL, MAY_STEP_OUT));
    if (!desc->data) return PAWL_OK;
    if (desc->data_size < texture_bytes(&(*out)->desc)) TRY(prepare_mipmaps(call, *out));
    struct frame *f = NULL;
    const uint64_t least_upload = is_color((*out)->desc.format) ? d->caps.least_texture_upload : 0;
    TRY(first_contents_begin(call, d, desc->data_size, least_upload, &f));
    return first_contents_end(call, f, record_data(call, f, *out, desc->data, desc->data_size));
}

pawl_texture pawl_texture_create(pawl_device device, const pawl_texture_desc *desc) {
    LOCKED(pawl_texture, device.id, pawl_texture_create(device, desc));
    struct texture *t = NULL;
    const pawl_status status = create_texture(__func__, device, desc, &t);
    const bool could_resolve = desc && desc->usage & PAWL_TEXTURE_TARGET && desc->samples <= 1 &&
                               (uint32_t)desc->format < PAWL_FORMAT_COUNT && (!desc->format || is_color(desc->format));
    return (pawl_texture){finish_creation(device, TYPE_TEXTURE, desc ? desc->label : NULL, could_resolve, t, status)};
}

static pawl_status create_public_view(const char *call, struct texture *of, const pawl_view_desc *desc,
                                      struct texture **out) {
    struct device *d = of->object.device;
    CHECK_ALIVE(call, NULL, d);
    CHECK_DESC(call, NULL, desc);
    CHECK(call, NULL, !of->of_surface, SURFACE_BORROWED, "a view of texture \"%s\" could outlive its frame.",
          label_of(of));
    pawl_view_desc view = *desc;
    TRY(check_view(call, of, &view));
    TRY(view_create(call, of, &view, out));
    return precompile_for_texture(call, d, view.kind, view.format);
}

pawl_texture pawl_texture_view(pawl_texture texture, const pawl_view_desc *desc) {
    LOCKED(pawl_texture, texture.id, pawl_texture_view(texture, desc));
    struct texture *of = asked_object(__func__, TYPE_TEXTURE, texture.id), *t = NULL;
    if (!of) return (pawl_texture){0};
    const pawl_device device = borrowed_device(of->object.device);
    const bool could_resolve = of->desc.usage & PAWL_TEXTURE_TARGET && is_color(of->desc.format);
    const pawl_status status = create_public_view(__func__, of, desc, &t);
    return (pawl_texture){finish_creation(device, TYPE_TEXTURE, desc ? desc->label : NULL, could_resolve, t, status)};
}
