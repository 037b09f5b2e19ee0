#include "webgpu/graphics.h"

#include "webgpu/formats.h"

/* ---- Vertices ---- */

struct vertex_layout {
    WGPUVertexBufferLayout buffers[PAWL_MAX_VERTEX_BUFFERS + DRAW_PARAMETERS];
    WGPUVertexAttribute attributes[PAWL_MAX_ATTRIBUTES + DRAW_PARAMETERS];
};

static WGPUVertexState vertex_state(const struct backend_pipeline *p, struct vertex_layout *out) {
    const pawl_pipeline_desc *desc = &p->info->desc;
    WGPUVertexAttribute *next = out->attributes;
    size_t count = 0;
    for (uint32_t rest = p->info->vertex_buffers; rest; rest &= rest - 1) {
        const uint32_t index = lowest_bit(rest);
        while (count < p->vertex_slots[index])
            out->buffers[count++] = (WGPUVertexBufferLayout){.stepMode = VERTEX_SLOT_UNUSED};
        WGPUVertexBufferLayout *buffer = &out->buffers[count++];
        *buffer = (WGPUVertexBufferLayout){.stepMode = desc->buffers[index].per_instance ? WGPUVertexStepMode_Instance
                                                                                         : WGPUVertexStepMode_Vertex,
                                           .arrayStride = desc->buffers[index].stride,
                                           .attributes = next};
        for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
            const pawl_attribute *a = &desc->attributes[location];
            if (!a->format || a->buffer != index) continue;
            *next++ = (WGPUVertexAttribute){
                .format = web_vertex_format(p->swapped & bit(location) ? PAWL_VERTEX_UNORM8X4 : a->format),
                .offset = a->offset,
                .shaderLocation = location};
            buffer->attributeCount++;
        }
    }
    for (enum draw_parameter which = 0; p->has_parameters && which < DRAW_PARAMETERS; which++) {
        out->buffers[count++] =
            (WGPUVertexBufferLayout){.stepMode = WGPUVertexStepMode_Vertex, .attributeCount = 1, .attributes = next};
        *next++ = (WGPUVertexAttribute){.format = WGPUVertexFormat_Uint32x2,
                                        .shaderLocation =
                                            webgpu_parameter_location(p->info->stages[SPIRV_VERTEX].interface, which)};
    }
    return (WGPUVertexState){.module = p->modules[SPIRV_VERTEX],
                             .entryPoint = web_text("main"),
                             .bufferCount = count,
                             .buffers = out->buffers};
}

static WGPUPrimitiveState primitive_state(const struct backend_pipeline *p, pawl_index_type index_type) {
    static const WGPUPrimitiveTopology topologies[] = {[PAWL_TRIANGLES] = WGPUPrimitiveTopology_TriangleList,
                                                       [PAWL_TRIANGLE_STRIP] = WGPUPrimitiveTopology_TriangleStrip,
                                                       [PAWL_LINES] = WGPUPrimitiveTopology_LineList,
                                                       [PAWL_LINE_STRIP] = WGPUPrimitiveTopology_LineStrip,
                                                       [PAWL_POINTS] = WGPUPrimitiveTopology_PointList};
    static const WGPUCullMode culls[] = {[PAWL_CULL_NONE] = WGPUCullMode_None,
                                         [PAWL_CULL_BACK] = WGPUCullMode_Back,
                                         [PAWL_CULL_FRONT] = WGPUCullMode_Front};
    const pawl_pipeline_desc *desc = &p->info->desc;
    const WGPUIndexFormat indices = index_type == PAWL_INDEX_16 ? WGPUIndexFormat_Uint16 : WGPUIndexFormat_Uint32;
    return (WGPUPrimitiveState){.topology = topologies[desc->topology],
                                .stripIndexFormat = p->strip ? indices : WGPUIndexFormat_Undefined,
                                .frontFace = desc->clockwise ? WGPUFrontFace_CW : WGPUFrontFace_CCW,
                                .cullMode = culls[desc->cull],
                                .unclippedDepth = desc->depth.clamp};
}

/* ---- Targets ---- */

/* These three enums of pawl's are in WebGPU's order. */
_Static_assert(WGPUBlendFactor_Zero + (int)PAWL_FACTOR_ONE_MINUS_CONSTANT == WGPUBlendFactor_OneMinusConstant,
               "factors");
_Static_assert(WGPUBlendOperation_Add + (int)PAWL_BLEND_OP_MAX == WGPUBlendOperation_Max, "blend operations");
_Static_assert(WGPUStencilOperation_Keep + (int)PAWL_STENCIL_DECREMENT_WRAP == WGPUStencilOperation_DecrementWrap,
               "stencil operations");

static WGPUBlendComponent blend_component(pawl_blend_equation e) {
    return (WGPUBlendComponent){.operation = (WGPUBlendOperation)(WGPUBlendOperation_Add + (int)e.op),
                                .srcFactor = (WGPUBlendFactor)(WGPUBlendFactor_Zero + (int)e.source),
                                .dstFactor = (WGPUBlendFactor)(WGPUBlendFactor_Zero + (int)e.target)};
}

static bool passes_equals(pawl_compare compare) {
    return compare != PAWL_COMPARE_NEVER && compare != PAWL_COMPARE_LESS && compare != PAWL_COMPARE_GREATER &&
           compare != PAWL_COMPARE_NOT_EQUAL;
}

/* wgpu skips the test if both masks are 0, so a comparison of no bits is decided here. And it gives Vulkan the
 * reference that a test must have only if that seems to be used, so an outcome that cannot happen is made to use it. */
static WGPUStencilFaceState stencil_face(pawl_stencil_face face, bool reads) {
    if (!reads || !face.compare) face.compare = passes_equals(face.compare) ? PAWL_COMPARE_ALWAYS : PAWL_COMPARE_NEVER;
    if (face.compare == PAWL_COMPARE_NEVER) face.pass = PAWL_STENCIL_REPLACE;
    if (face.compare == PAWL_COMPARE_ALWAYS && changes_stencil(&face)) face.fail = PAWL_STENCIL_REPLACE;
    return (WGPUStencilFaceState){.compare = web_compare(face.compare),
                                  .failOp = (WGPUStencilOperation)(WGPUStencilOperation_Keep + (int)face.fail),
                                  .depthFailOp =
                                      (WGPUStencilOperation)(WGPUStencilOperation_Keep + (int)face.depth_fail),
                                  .passOp = (WGPUStencilOperation)(WGPUStencilOperation_Keep + (int)face.pass)};
}

static WGPUDepthStencilState depth_state(const pawl_depth_state *depth) {
    const bool reads = depth->masked_read != UINT8_MAX;
    const bool writes = changes_stencil(&depth->front) || changes_stencil(&depth->back);
    return (WGPUDepthStencilState){.format = web_format(depth->format),
                                   .depthWriteEnabled = depth->write ? WGPUOptionalBool_True : WGPUOptionalBool_False,
                                   .depthCompare = web_compare(depth->compare),
                                   .stencilFront = stencil_face(depth->front, reads),
                                   .stencilBack = stencil_face(depth->back, reads),
                                   .stencilReadMask = reads ? (uint8_t)~depth->masked_read : UINT8_MAX,
                                   .stencilWriteMask = writes ? (uint8_t)~depth->masked_write : 0,
                                   .depthBias = depth->bias,
                                   .depthBiasSlopeScale = depth->bias_slope,
                                   .depthBiasClamp = depth->bias_clamp};
}

struct color_layout {
    WGPUColorTargetState targets[PAWL_MAX_COLOR_TARGETS];
    WGPUBlendState blends[PAWL_MAX_COLOR_TARGETS];
};

/* An empty slot is a target whose format is undefined. */
static WGPUFragmentState fragment_state(const struct backend_pipeline *p, struct color_layout *out) {
    const struct spirv_interface *shader = p->info->stages[SPIRV_FRAGMENT].interface;
    size_t count = 0;
    for (size_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        const pawl_color_state *color = &p->info->desc.colors[i];
        const bool written = color->format && shader && shader->outputs[i].components;
        out->blends[i] = (WGPUBlendState){blend_component(color->color), blend_component(color->alpha)};
        out->targets[i] = (WGPUColorTargetState){.format = web_format(color->format),
                                                 .blend = written && color->blend ? &out->blends[i] : NULL,
                                                 .writeMask = written ? PAWL_CHANNEL_ALL & ~color->masked : 0};
        if (color->format) count = i + 1;
    }
    return (WGPUFragmentState){.module = p->modules[SPIRV_FRAGMENT],
                               .entryPoint = web_text("main"),
                               .targetCount = count,
                               .targets = out->targets};
}

/* ---- The pipeline ---- */

WGPURenderPipeline web_render_pipeline(struct backend_device *d, const struct backend_pipeline *p,
                                       WGPUPipelineLayout layout, pawl_index_type index_type) {
    const pawl_pipeline_desc *desc = &p->info->desc;
    struct vertex_layout vertices;
    struct color_layout colors;
    const WGPUFragmentState fragment = fragment_state(p, &colors);
    const WGPUDepthStencilState depth = depth_state(&desc->depth);
    WGPUPrimitiveState primitive = primitive_state(p, index_type);
#ifndef __EMSCRIPTEN__
    const WGPUPrimitiveStateExtras extras = {.chain.sType = (WGPUSType)WGPUSType_PrimitiveStateExtras,
                                             .polygonMode =
                                                 desc->wireframe ? WGPUPolygonMode_Line : WGPUPolygonMode_Fill,
                                             .conservative = desc->conservative};
    primitive.nextInChain = &extras.chain;
#endif
    return wgpu.DeviceCreateRenderPipeline(
        d->handle, &(WGPURenderPipelineDescriptor){.label = web_text(desc->label),
                                                   .layout = layout,
                                                   .vertex = vertex_state(p, &vertices),
                                                   .primitive = primitive,
                                                   .depthStencil = desc->depth.format ? &depth : NULL,
                                                   .multisample = {.count = desc->samples,
                                                                   .mask = UINT32_MAX,
                                                                   .alphaToCoverageEnabled = desc->alpha_to_coverage},
                                                   .fragment = fragment.module ? &fragment : NULL});
}
