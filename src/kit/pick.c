/* Pick targets, and picks at a point or in a rectangle. */
#include "kit/kit.h"

#include "distinct.comp.h"

#include <string.h>

static const pawl_pick nothing = {-1, -1};
static const pawl_color cleared = {.r = -1, .g = -1};

pawl_texture_desc pawl_pick_texture_desc(uint32_t width, uint32_t height) {
    return (pawl_texture_desc){.label = "picks",
                               .format = PAWL_FORMAT_RG32_SINT,
                               .width = width,
                               .height = height,
                               .usage = PAWL_TEXTURE_TARGET};
}

pawl_color_target pawl_pick_target(pawl_texture texture) {
    return (pawl_color_target){.texture = texture, .clear = cleared};
}

pawl_node_color pawl_pick_node_target(pawl_resource texture) {
    return (pawl_node_color){.texture = texture, .clear = cleared};
}

static uint32_t clamp_edge(int64_t edge, uint32_t size) { return (uint32_t)MIN(MAX(edge, 0), (int64_t)size); }

/* Checks a pick texture, and gives the part of `rect` that lies in it: perhaps an empty region. */
static pawl_status pick_region(const char *call, pawl_frame frame, pawl_texture texture, pawl_rect rect,
                               pawl_region *region) {
    PASS_ON(kit_check_handle(call, frame, texture.id, "pick texture"));
    pawl_texture_desc desc = pawl_texture_describe(texture);
    REQUIRE(call, frame, desc.width, "handle.invalid", "the pick texture is no texture.");
    REQUIRE(call, frame, desc.format == PAWL_FORMAT_RG32_SINT && desc.samples == 1, "pick.format",
            "texture \"%s\" is %s with %" PRIu32 " samples, not RG32_SINT with one.", desc.label,
            formats[desc.format].name, desc.samples);
    REQUIRE(call, frame, rect.width >= 0 && rect.height >= 0, "argument.range",
            "the rectangle is %" PRId32 " by %" PRId32 ", and its sides must be 0 or more.", rect.width, rect.height);
    *region =
        (pawl_region){.texture = texture, .x = clamp_edge(rect.x, desc.width), .y = clamp_edge(rect.y, desc.height)};
    region->width = clamp_edge((int64_t)rect.x + rect.width, desc.width) - region->x;
    region->height = clamp_edge((int64_t)rect.y + rect.height, desc.height) - region->y;
    if (!region->width || !region->height) region->width = region->height = 0;
    return PAWL_OK;
}

static pawl_status copy_point(pawl_pass pass, pawl_buffer to, uint64_t offset, pawl_region point) {
    if (!point.width) return pawl_write_buffer(pass, to, offset, &nothing, sizeof nothing);
    return pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = to, .offset = offset}, point);
}

pawl_status pawl_pick_copy(pawl_pass pass, pawl_buffer to, uint64_t offset, pawl_texture texture, int32_t x,
                           int32_t y) {
    pawl_frame frame = pawl_pass_frame(pass);
    PASS_ON(kit_made(frame.id));
    PASS_ON(pawl_frame_status(frame));
    pawl_region point = {0};
    PASS_ON(pick_region(__func__, frame, texture, (pawl_rect){x, y, 1, 1}, &point));
    /* Checked here, or a wrong offset would pass while the point is outside. */
    REQUIRE(__func__, frame, offset % sizeof(pawl_pick) == 0, "buffer.alignment",
            "the offset, %" PRIu64 ", is no multiple of 8.", offset);
    return copy_point(pass, to, offset, point);
}

pawl_status pawl_pick_point(pawl_ticket ticket, pawl_frame frame, pawl_texture texture, int32_t x, int32_t y) {
    PASS_ON(kit_check_frame(__func__, frame));
    PASS_ON(kit_check_handle(__func__, frame, ticket.id, "ticket"));
    pawl_region point = {0};
    PASS_ON(pick_region(__func__, frame, texture, (pawl_rect){x, y, 1, 1}, &point));
    if (point.width) return pawl_ticket_copy_texture(ticket, frame, point);
    pawl_pass pass = pawl_copy_begin(frame, "pick nothing");
    if (!pass.id) return pawl_frame_status(frame);
    copy_point(pass, pawl_ticket_buffer(ticket), 0, point);
    PASS_ON(pawl_pass_end(pass));
    return pawl_ticket_mark_encoded(ticket, frame, sizeof nothing);
}

bool pawl_pick_decode(const void *bytes, size_t size, pawl_pick *pick) {
    pawl_pick found = nothing;
    if (size && !bytes) kit_fail(__func__, NO_FRAME, "argument.null", "`bytes` is NULL.");
    else if (size == sizeof found) memcpy(&found, bytes, sizeof found);
    else if (size) kit_fail(__func__, NO_FRAME, "pick.bytes", "there are %zu bytes, not 8.", size);
    if (pick) *pick = found.object >= 0 ? found : nothing;
    return found.object >= 0;
}

/* ---- Rectangles ---- */

/* A rectangle is reduced a band of rows at a time, so that any size takes the same memory; the picks
 * found so far go in front of each band's texels, as more candidates. */
enum { DEFAULT_CAPACITY = 1024, BAND_TEXELS = 1 << 19 };

/* A result is this, and then `capacity` picks. */
struct tally {
    uint32_t count;
    uint32_t overflowed;
};

struct picker {
    uint32_t capacity;
    uint32_t cell_count; /* a power of two */
    pawl_pipeline distinct;
    pawl_buffer candidates, cells, tally, picks;
    pawl_buffer result; /* the tally and the picks together, which not every back end could bind as two ranges */
    char label[PAWL_MAX_LABEL + 1];
};

static void finish(void *state) {
    const struct picker *p = state;
    const pawl_buffer buffers[] = {p->candidates, p->cells, p->tally, p->picks, p->result};
    for (size_t i = 0; i < COUNT(buffers); i++) pawl_buffer_destroy(buffers[i]);
    pawl_pipeline_destroy(p->distinct);
}

static const pawl_class picker_class = {"picker", sizeof(struct picker), finish};

static size_t picks_size(const struct picker *p) { return p->capacity * sizeof(pawl_pick); }
static size_t result_size(const struct picker *p) { return sizeof(struct tally) + picks_size(p); }

static pawl_status make_buffer(const struct picker *p, pawl_device device, uint64_t size, pawl_buffer *buffer) {
    *buffer =
        pawl_buffer_create(device, &(pawl_buffer_desc){.label = p->label, .size = size, .usage = PAWL_BUFFER_STORAGE});
    return kit_made(buffer->id);
}

static pawl_status set_up(const char *call, struct picker *p, pawl_device device, const pawl_picker_desc *desc) {
    REQUIRE_DESC(call, NO_FRAME, desc);
    kit_label(p->label, desc->label, "picker");
    REQUIRE(call, NO_FRAME, desc->capacity <= PAWL_MAX_PICKS, "limit.passed",
            "picker \"%s\" has a capacity of %" PRIu32 ", and PAWL_MAX_PICKS is %d.", p->label, desc->capacity,
            PAWL_MAX_PICKS);
    p->capacity = desc->capacity ? desc->capacity : DEFAULT_CAPACITY;
    p->cell_count = UINT32_C(4) << highest_bit(p->capacity);
    PASS_ON(make_buffer(p, device, picks_size(p) + BAND_TEXELS * sizeof(pawl_pick), &p->candidates));
    PASS_ON(make_buffer(p, device, p->cell_count * sizeof(uint32_t), &p->cells));
    PASS_ON(make_buffer(p, device, sizeof(struct tally), &p->tally));
    PASS_ON(make_buffer(p, device, picks_size(p), &p->picks));
    PASS_ON(make_buffer(p, device, result_size(p), &p->result));
    pawl_shader shader = pawl_shader_create(device, &distinct_comp);
    PASS_ON(kit_made(shader.id));
    p->distinct = pawl_pipeline_create(device, &(pawl_pipeline_desc){.label = p->label, .compute = shader});
    pawl_shader_destroy(shader);
    return kit_made(p->distinct.id);
}

pawl_picker pawl_picker_create(pawl_device device, const pawl_picker_desc *desc) {
    uint64_t id = 0;
    struct picker *p = kit_create(__func__, device, &picker_class, &id);
    if (!p) return (pawl_picker){0};
    const pawl_status status = set_up(__func__, p, device, desc ? desc : &(pawl_picker_desc){0});
    return (pawl_picker){kit_finish_creation(device, &picker_class, id, status)};
}

pawl_status pawl_picker_destroy(pawl_picker picker) { return pawl_object_destroy(__func__, &picker_class, picker.id); }

size_t pawl_picker_size(pawl_picker picker) {
    const struct picker *p = kit_enter(__func__, &picker_class, picker.id);
    if (!p) return 0;
    const size_t size = result_size(p);
    pawl_object_leave(picker.id);
    return size;
}

static void reduce_band(const struct picker *p, pawl_frame frame, pawl_region band) {
    PAWL_COPY(pass, frame, p->label) {
        pawl_copy_buffer(pass, p->candidates, 0, p->picks, 0, picks_size(p));
        pawl_copy_to_buffer(pass, (pawl_buffer_pixels){.buffer = p->candidates, .offset = picks_size(p)}, band);
        pawl_fill_buffer(pass, p->cells, 0, PAWL_WHOLE, 0);
        pawl_fill_buffer(pass, p->tally, offsetof(struct tally, count), sizeof(uint32_t), 0);
    }
    const struct distinct_comp_job job = {.total = p->capacity + band.width * band.height,
                                          .width = band.width,
                                          .capacity = p->capacity,
                                          .mask = p->cell_count - 1};
    PAWL_COMPUTE(pass, frame, p->label) {
        pawl_bind_pipeline(pass, p->distinct);
        pawl_set_uniforms(pass, DISTINCT_COMP_SLOT_JOB, &job, sizeof job);
        pawl_bind_buffer(pass, DISTINCT_COMP_SLOT_CANDIDATES, p->candidates, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, DISTINCT_COMP_SLOT_CELLS, p->cells, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, DISTINCT_COMP_SLOT_TALLY, p->tally, 0, PAWL_WHOLE);
        pawl_bind_buffer(pass, DISTINCT_COMP_SLOT_PICKS, p->picks, 0, PAWL_WHOLE);
        pawl_dispatch(pass, divide_up(job.total, DISTINCT_COMP_WORKGROUP_X), 1, 1);
    }
}

static pawl_status pick_rect(const char *call, const struct picker *p, pawl_ticket ticket, pawl_frame frame,
                             pawl_texture texture, pawl_rect rect) {
    pawl_region region = {0};
    PASS_ON(pick_region(call, frame, texture, rect, &region));

    PAWL_COPY(pass, frame, p->label) {
        pawl_fill_buffer(pass, p->tally, 0, PAWL_WHOLE, 0);
        pawl_fill_buffer(pass, p->picks, 0, PAWL_WHOLE, UINT32_MAX);
    }
    pawl_region band = region;
    for (uint32_t row = 0; row < region.height; row += band.height) {
        band.y = region.y + row;
        band.height = MIN(region.height - row, MAX(BAND_TEXELS / region.width, 1));
        reduce_band(p, frame, band);
    }
    PAWL_COPY(pass, frame, p->label) {
        pawl_copy_buffer(pass, p->result, 0, p->tally, 0, PAWL_WHOLE);
        pawl_copy_buffer(pass, p->result, sizeof(struct tally), p->picks, 0, PAWL_WHOLE);
    }
    return pawl_ticket_copy_buffer(ticket, frame, p->result, 0, result_size(p));
}

pawl_status pawl_pick_rect(pawl_ticket ticket, pawl_frame frame, pawl_picker picker, pawl_texture texture,
                           pawl_rect rect) {
    void *state = NULL;
    PASS_ON(kit_check_frame(__func__, frame));
    PASS_ON(pawl_object_enter(__func__, frame, &picker_class, picker.id, &state));
    return kit_leave(picker.id, pick_rect(__func__, state, ticket, frame, texture, rect));
}

static pawl_status decode(const char *call, const void *bytes, size_t size, pawl_selection *selection) {
    struct tally tally;
    REQUIRE(call, NO_FRAME, bytes, "argument.null", "`bytes` is NULL.");
    REQUIRE(call, NO_FRAME, (uintptr_t)bytes % _Alignof(pawl_pick) == 0, "pick.bytes", "they are not aligned to 4.");
    REQUIRE(call, NO_FRAME, size > sizeof tally, "pick.bytes", "%zu bytes are too few for a selection.", size);
    memcpy(&tally, bytes, sizeof tally);
    REQUIRE(call, NO_FRAME, tally.count <= (size - sizeof tally) / sizeof(pawl_pick), "pick.bytes",
            "%zu bytes are too few for the %" PRIu32 " objects that they count.", size, tally.count);
    *selection = (pawl_selection){.picks = (const pawl_pick *)((const struct tally *)bytes + 1),
                                  .count = tally.count,
                                  .overflowed = tally.overflowed != 0};
    return PAWL_OK;
}

pawl_selection pawl_pick_decode_rect(const void *bytes, size_t size) {
    pawl_selection selection = {0};
    if (size) decode(__func__, bytes, size, &selection);
    return selection;
}
