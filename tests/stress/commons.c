/* The resources that threads have in common. Their contents are known, so a draw with any one of a line of replacements
 * gives the same bytes, and a draw with whatever took its memory does not. */
#include "stress/model.h"

#include <stdatomic.h>

/* The large ones are copied outside the device's lock. */
enum { SMALL_SIDE = 16, LARGE_SIDE = 256, LARGE_BYTES = 4 * LARGE_SIDE * LARGE_SIDE };

static uint32_t contents[LARGE_BYTES / 4];
/* Accesses are relaxed, which leaves it to the library to order what the handles stand for. */
static _Atomic uint64_t ids[COMMON_COUNT];

uint64_t common_id(enum common which) { return atomic_load_explicit(&ids[which], memory_order_relaxed); }
const uint8_t *common_bytes(void) { return (const uint8_t *)contents; }

static uint32_t side_of(enum common which) {
    return which == COMMON_LARGE_BUFFER || which == COMMON_LARGE_TEXTURE ? LARGE_SIDE : SMALL_SIDE;
}

static size_t size_of(enum common which) { return sizeof *contents * side_of(which) * side_of(which); }

static pawl_texture_desc texture_desc(enum common which) {
    return (pawl_texture_desc){.format = PAWL_FORMAT_RGBA8_UNORM,
                               .width = side_of(which),
                               .height = side_of(which),
                               .depth = 1,
                               .levels = 1,
                               .data = contents,
                               .data_size = size_of(which)};
}

static uint64_t create_common(enum common which) {
    const pawl_texture_desc texture = texture_desc(which);
    pawl_buffer_desc buffer = {.size = size_of(which),
                               .usage = PAWL_BUFFER_VERTEX | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE,
                               .data = contents};
    if (which == COMMON_HOST_BUFFER)
        buffer = (pawl_buffer_desc){.size = buffer.size, .usage = PAWL_BUFFER_MAP_WRITE, .host = contents};
    if (which == COMMON_RING)
        return pawl_ring_create(world.device, &(pawl_ring_desc){.size = COMMON_RESULT, .slots = 2}).id;
    if (which == COMMON_SAMPLER) return pawl_sampler_create(world.device, &(pawl_sampler_desc){.wrap_u = below(3)}).id;
    if (which < COMMON_TEXTURE) return pawl_buffer_create(world.device, &buffer).id;
    const pawl_texture root = pawl_texture_create(world.device, &texture);
    if (which != COMMON_VIEW) return root.id;
    const pawl_texture view = pawl_texture_view(root, &(pawl_view_desc){0});
    pawl_texture_destroy(root);
    return view.id;
}

void create_commons(void) {
    for (size_t i = 0; i < COUNT(contents); i++) contents[i] = (uint32_t)scramble(i + 1);
    for (enum common which = 0; which < COMMON_COUNT; which++) ids[which] = create_common(which);
}

/* It spoils the frames that copy from a host buffer. */
static void hear_of_spoiled_frame(const pawl_error *error, void *user) {
    (void)user;
    if (!starts_with(error->rule, "buffer.host-gone") && !comes_of_doom(error->rule)) fail("%s", error->message);
}

void replace_common(enum common which) {
    const uint64_t made = create_common(which);
    REQUIRE(made);
    const uint64_t old = atomic_exchange_explicit(&ids[which], made, memory_order_relaxed);
    pawl_set_error_handler((pawl_error_handler){hear_of_spoiled_frame, NULL});
    const pawl_status status = which == COMMON_RING      ? pawl_ring_destroy((pawl_ring){old})
                               : which == COMMON_SAMPLER ? pawl_sampler_destroy((pawl_sampler){old})
                               : which < COMMON_TEXTURE  ? pawl_buffer_destroy((pawl_buffer){old})
                                                         : pawl_texture_destroy((pawl_texture){old});
    if (status != PAWL_OK) fail("a destroy was refused: %s", pawl_last_error().message);
    listen_for_errors();
}

struct buffer *common_buffer(void) {
    const enum common which = ONE_OF(COMMON_BUFFER, COMMON_LARGE_BUFFER);
    struct buffer *b = keep(sizeof *b);
    *b = (struct buffer){{.id = common_id(which), .live = true}, (uint8_t *)contents, .size = size_of(which)};
    return b;
}

struct texture *common_texture(void) {
    const enum common which = ONE_OF(COMMON_TEXTURE, COMMON_LARGE_TEXTURE, COMMON_VIEW);
    struct texture *t = keep(sizeof *t);
    *t = (struct texture){{.id = common_id(which)}, texture_desc(which), t, .planes[0][0] = (uint8_t *)contents};
    return t;
}
