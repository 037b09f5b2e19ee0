/* Pick targets, and picks at a point. */
#include "kit/pick.h"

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

pawl_status pick_region(const char *call, pawl_frame frame, pawl_texture texture, pawl_rect rect, pawl_region *region) {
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
