#include "webgpu/parameters.h"

#include "webgpu/copy.h"
#include "webgpu/formats.h"
#include "webgpu/scratch.h"

static void bind(struct replay *r, enum draw_parameter which, struct buffer_offset at) {
    wgpu.RenderPassEncoderSetVertexBuffer(r->render, r->pipeline->parameter_slot + which, at.buffer, at.offset,
                                          PARAMETER_SIZE);
}

void web_parameters_send(struct replay *r) {
    struct parameters *p = &r->parameters;
    if (p->count) wgpu.QueueWriteBuffer(r->d->queue, p->buffer, 0, p->values, p->count * sizeof *p->values);
    RELEASE(Buffer, p->buffer);
    p->count = 0;
}

static struct buffer_offset store(struct replay *r, uint32_t first, uint32_t second) {
    struct parameters *p = &r->parameters;
    if (!first && !second) return (struct buffer_offset){web_zeros(r->d), 0};
    if (p->count == COUNT(p->values)) web_parameters_send(r);
    const WGPUBufferDescriptor desc = {.label = web_text("pawl draw parameters"),
                                       .usage = WGPUBufferUsage_Vertex | WGPUBufferUsage_CopyDst,
                                       .size = sizeof p->values};
    if (!p->buffer) p->buffer = wgpu.DeviceCreateBuffer(r->d->handle, &desc);
    p->values[p->count][0] = first;
    p->values[p->count][1] = second;
    return (struct buffer_offset){p->buffer, p->count++ * sizeof *p->values};
}

static void bind_values(struct replay *r, enum draw_parameter which, uint32_t first, uint32_t second) {
    struct bound_parameter *bound = &r->parameters.bound[which];
    if (bound->is_known && bound->first == first && bound->second == second) return;
    *bound = (struct bound_parameter){true, first, second};
    bind(r, which, store(r, first, second));
}

void web_bind_parameters(struct replay *r, uint32_t base_vertex, uint32_t base_instance) {
    bind_values(r, PARAMETER_BASES, base_vertex, base_instance);
    bind_values(r, PARAMETER_DRAW_ID, 0, 0);
}

/* Both kinds of arguments end with the two bases, so the shader reads them where they lie. */
void web_draw_with_parameters(struct replay *r, const struct cmd *cmd) {
    const bool indexed = cmd->kind == CMD_DRAW_INDEXED_INDIRECT;
    const uint64_t stride = indexed ? sizeof(pawl_draw_indexed_args) : sizeof(pawl_draw_args);
    WGPUBuffer arguments = to_read(r, cmd->indirect.buffer)->handle;
    r->parameters.bound[PARAMETER_BASES].is_known = false;
    for (uint32_t i = 0; i < cmd->indirect.draws; i++) {
        const uint64_t offset = cmd->indirect.offset + i * stride;
        bind(r, PARAMETER_BASES, (struct buffer_offset){arguments, offset + stride - PARAMETER_SIZE});
        bind_values(r, PARAMETER_DRAW_ID, i, 0);
        runtime_draw_indirect(r->render, indexed, arguments, offset, 1);
    }
}
