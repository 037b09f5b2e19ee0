#include "core/record/dynamic_state.h"

#include "core/record/commands.h"
#include "core/record/pass.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int32_t clamp_edge(int64_t edge, uint32_t size) { return (int32_t)MIN(MAX(edge, 0), (int64_t)size); }

pawl_status clamp_rect(const char *call, struct frame *f, pawl_rect *rect, uint32_t width, uint32_t height) {
    CHECK(call, f, rect->width >= 0 && rect->height >= 0, ARGUMENT_RANGE,
          "a rectangle is %" PRId32 " by %" PRId32 ", but its sides must be 0 or more.", rect->width, rect->height);
    const int32_t x = clamp_edge(rect->x, width), y = clamp_edge(rect->y, height);
    *rect = (pawl_rect){x, y, clamp_edge((int64_t)rect->x + rect->width, width) - x,
                        clamp_edge((int64_t)rect->y + rect->height, height) - y};
    return PAWL_OK;
}

void reset_dynamic_state(struct frame *f) {
    const struct targets *t = f->targets;
    f->scissor = (pawl_rect){0, 0, (int32_t)t->width, (int32_t)t->height};
    f->viewport = (pawl_viewport){0, 0, (float)t->width, (float)t->height, 0, 1};
    memset(f->blend_constant, 0, sizeof f->blend_constant);
    f->stencil_reference = 0;
}

pawl_status copy_dynamic_state(const char *call, struct frame *f, const struct frame *from) {
    CHECK_MEMORY(call, f, vec_reserve(heap_of(f), &f->memory.cmds, 4));
    f->viewport = next_cmd(f, CMD_SET_VIEWPORT, 0)->viewport = from->viewport;
    f->scissor = next_cmd(f, CMD_SET_SCISSOR, 0)->scissor = from->scissor;
    next_cmd(f, CMD_SET_STENCIL_REFERENCE, f->stencil_reference = from->stencil_reference);
    struct cmd *cmd = next_cmd(f, CMD_SET_BLEND_CONSTANT, 0);
    for (size_t i = 0; i < COUNT(f->blend_constant); i++)
        f->blend_constant[i] = cmd->blend_constant[i] = from->blend_constant[i];
    return PAWL_OK;
}

static ALWAYS_INLINE void send_scissor(struct frame *f, pawl_rect rect) {
    const pawl_rect *sent = &f->scissor;
    if (rect.x == sent->x && rect.y == sent->y && rect.width == sent->width && rect.height == sent->height) return;
    f->scissor = next_cmd(f, CMD_SET_SCISSOR, 0)->scissor = rect;
}

static NOINLINE pawl_status check_and_set_scissor(pawl_pass pass, pawl_rect rect) {
    static const char call[] = "pawl_set_scissor";
    struct frame *f = recording(pass, IN_RENDER);
    if (!f) return explain_pass(call, pass, IN_RENDER);
    TRY(clamp_rect(call, f, &rect, f->targets->width, f->targets->height));
    TRY(reserve_cmd(call, f));
    send_scissor(f, rect);
    return PAWL_OK;
}

/* A negative number becomes too large. */
static bool lies_within(int32_t start, int32_t size, uint32_t side) {
    return (uint64_t)(uint32_t)start + (uint32_t)size <= side;
}

pawl_status pawl_set_scissor(pawl_pass pass, pawl_rect rect) {
    struct frame *f = last_recording(pass);
    if (UNLIKELY(!f || f->takes != IN_RENDER || !has_cmd_room(f) ||
                 !lies_within(rect.x, rect.width, f->targets->width) ||
                 !lies_within(rect.y, rect.height, f->targets->height)))
        return check_and_set_scissor(pass, rect);
    send_scissor(f, rect);
    return PAWL_OK;
}

/* The bounds that every back end allows. */
static bool viewport_side_fits(float start, float size, float most) {
    return size > 0 && size <= most && start >= -2 * most && start + size <= 2 * most - 1;
}

pawl_status pawl_set_viewport(pawl_pass pass, pawl_viewport viewport) {
    RECORDING(f, pass, IN_RENDER);
    const float most = (float)limit_of(device_of(f), PAWL_LIMIT_MAX_TEXTURE_2D);
    CHECK(__func__, f,
          viewport_side_fits(viewport.x, viewport.width, most) && viewport_side_fits(viewport.y, viewport.height, most),
          ARGUMENT_RANGE,
          "the viewport is %g by %g at %g, %g, but its sides must be above 0 and at most %g, and its edges within "
          "twice that of 0.",
          (double)viewport.width, (double)viewport.height, (double)viewport.x, (double)viewport.y, (double)most);
    if (viewport.min_depth == 0 && viewport.max_depth == 0) viewport.max_depth = 1;
    viewport.min_depth = plain_zero(viewport.min_depth);
    viewport.max_depth = plain_zero(viewport.max_depth);
    CHECK(__func__, f, viewport.min_depth >= 0 && viewport.min_depth <= viewport.max_depth && viewport.max_depth <= 1,
          ARGUMENT_RANGE, "the viewport's depths are %g to %g, which must rise within 0 to 1.",
          (double)viewport.min_depth, (double)viewport.max_depth);
    TRY(reserve_cmd(__func__, f));
    f->viewport = next_cmd(f, CMD_SET_VIEWPORT, 0)->viewport = viewport;
    return PAWL_OK;
}

pawl_status pawl_set_stencil_reference(pawl_pass pass, uint8_t reference) {
    RECORDING(f, pass, IN_RENDER);
    TRY(reserve_cmd(__func__, f));
    next_cmd(f, CMD_SET_STENCIL_REFERENCE, f->stencil_reference = reference);
    return PAWL_OK;
}

pawl_status pawl_set_blend_constant(pawl_pass pass, pawl_color color) {
    RECORDING(f, pass, IN_RENDER);
    const double channels[] = {color.r, color.g, color.b, color.a};
    struct cmd cmd = {.kind = CMD_SET_BLEND_CONSTANT};
    for (size_t i = 0; i < COUNT(channels); i++) {
        CHECK(__func__, f, fabs(channels[i]) <= FLT_MAX, ARGUMENT_RANGE,
              "channel %c of the blend constant is %g, but must be a finite float.", "rgba"[i], channels[i]);
        f->blend_constant[i] = cmd.blend_constant[i] = (float)channels[i];
    }
    return emit(__func__, f, cmd);
}
