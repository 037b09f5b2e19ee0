/* A render pipeline's shaders and fixed state. */
#include "sdl/pipeline.h"

#include "nothing.frag.h"

/* These two enums of pawl's are in SDL's order. */
_Static_assert((int)PAWL_POINTS == SDL_GPU_PRIMITIVETYPE_POINTLIST, "topologies");
_Static_assert(SDL_GPU_BLENDOP_ADD + (int)PAWL_BLEND_OP_MAX == SDL_GPU_BLENDOP_MAX, "blend operations");

struct vertex_input {
    SDL_GPUVertexBufferDescription buffers[PAWL_MAX_VERTEX_BUFFERS];
    SDL_GPUVertexAttribute attributes[PAWL_MAX_ATTRIBUTES];
};

static SDL_GPUVertexInputState describe_input(const struct pipeline_info *info, struct vertex_input *input) {
    const pawl_pipeline_desc *desc = &info->desc;
    SDL_GPUVertexInputState state = {.vertex_buffer_descriptions = input->buffers,
                                     .vertex_attributes = input->attributes};
    for (uint32_t rest = info->vertex_buffers; rest; rest &= rest - 1) {
        const pawl_vertex_buffer *buffer = &desc->buffers[lowest_bit(rest)];
        input->buffers[state.num_vertex_buffers++] = (SDL_GPUVertexBufferDescription){
            .slot = vertex_slot(info, lowest_bit(rest)),
            .pitch = buffer->stride,
            .input_rate = buffer->per_instance ? SDL_GPU_VERTEXINPUTRATE_INSTANCE : SDL_GPU_VERTEXINPUTRATE_VERTEX};
    }
    for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_attribute *a = &desc->attributes[location];
        if (a->format)
            input->attributes[state.num_vertex_attributes++] = (SDL_GPUVertexAttribute){
                location, vertex_slot(info, a->buffer), sdl_vertex_formats[a->format], a->offset};
    }
    return state;
}

static SDL_GPURasterizerState describe_rasterizer(const pawl_pipeline_desc *desc) {
    const bool triangles = desc->topology == PAWL_TRIANGLES || desc->topology == PAWL_TRIANGLE_STRIP;
    return (SDL_GPURasterizerState){
        .fill_mode = desc->wireframe ? SDL_GPU_FILLMODE_LINE : SDL_GPU_FILLMODE_FILL,
        .cull_mode = (SDL_GPUCullMode)vk_culls[desc->cull],
        .front_face = desc->clockwise ? SDL_GPU_FRONTFACE_CLOCKWISE : SDL_GPU_FRONTFACE_COUNTER_CLOCKWISE,
        .enable_depth_bias = triangles && (desc->depth.bias || desc->depth.bias_slope != 0),
        .depth_bias_constant_factor = (float)desc->depth.bias,
        .depth_bias_clamp = desc->depth.bias_clamp,
        .depth_bias_slope_factor = desc->depth.bias_slope,
        .enable_depth_clip = !desc->depth.clamp,
    };
}

static SDL_GPUStencilOp stencil_op(pawl_stencil_op op) {
    return (SDL_GPUStencilOp)(SDL_GPU_STENCILOP_KEEP + (int)vk_stencil_ops[op]);
}

static SDL_GPUStencilOpState describe_face(const pawl_stencil_face *face) {
    return (SDL_GPUStencilOpState){stencil_op(face->fail), stencil_op(face->pass), stencil_op(face->depth_fail),
                                   sdl_compare(face->compare)};
}

static SDL_GPUDepthStencilState describe_tests(const pawl_depth_state *depth) {
    return (SDL_GPUDepthStencilState){
        .enable_depth_test = depth->compare != PAWL_COMPARE_NONE,
        .enable_depth_write = depth->write,
        .compare_op = sdl_compare(depth->compare),
        .enable_stencil_test = uses_stencil(depth),
        .front_stencil_state = describe_face(&depth->front),
        .back_stencil_state = describe_face(&depth->back),
        .compare_mask = (Uint8)~depth->masked_read,
        .write_mask = (Uint8)~depth->masked_write,
    };
}

/* SDL's factors are in Vulkan's order, but it lacks the two of a constant alpha, which come before the last. */
static SDL_GPUBlendFactor blend_factor(pawl_factor factor) {
    if (factor == PAWL_FACTOR_SOURCE_ALPHA_SATURATED) return SDL_GPU_BLENDFACTOR_SRC_ALPHA_SATURATE;
    return (SDL_GPUBlendFactor)(SDL_GPU_BLENDFACTOR_ZERO + (int)vk_factors[factor]);
}

static SDL_GPUColorTargetDescription describe_color(const struct backend_device *d, const pawl_color_state *c) {
    if (!c->format) return (SDL_GPUColorTargetDescription){BLANK_FORMAT, {.enable_color_write_mask = true}};
    return (SDL_GPUColorTargetDescription){
        d->formats[c->format],
        {.enable_blend = c->blend != PAWL_BLEND_NONE,
         .src_color_blendfactor = blend_factor(c->color.source),
         .dst_color_blendfactor = blend_factor(c->color.target),
         .color_blend_op = (SDL_GPUBlendOp)(SDL_GPU_BLENDOP_ADD + (int)c->color.op),
         .src_alpha_blendfactor = blend_factor(c->alpha.source),
         .dst_alpha_blendfactor = blend_factor(c->alpha.target),
         .alpha_blend_op = (SDL_GPUBlendOp)(SDL_GPU_BLENDOP_ADD + (int)c->alpha.op),
         .enable_color_write_mask = true,
         .color_write_mask = (Uint8)(PAWL_CHANNEL_ALL & ~c->masked)},
    };
}

static SDL_GPUShader *create_shader(const struct backend_device *d, SDL_GPUShaderStage stage, struct spirv_code code,
                                    const struct slot_counts *counts) {
    const SDL_GPUShaderCreateInfo info = {
        .code_size = code.count * sizeof *code.words,
        .code = (const Uint8 *)code.words,
        .entrypoint = "main",
        .format = SDL_GPU_SHADERFORMAT_SPIRV,
        .stage = stage,
        .num_samplers = counts->samplers,
        .num_storage_buffers = counts->reads,
        .num_uniform_buffers = counts->uniforms,
    };
    return sdl3.CreateGPUShader(d->handle, &info);
}

SDL_GPUGraphicsPipeline *sdl_graphics_create(const struct backend_device *d, const struct pipeline_info *info,
                                             const struct spirv_code code[2], const struct stage_layout stages[2]) {
    const pawl_pipeline_desc *desc = &info->desc;
    SDL_GPUColorTargetDescription colors[PAWL_MAX_COLOR_TARGETS];
    uint32_t color_count = PAWL_MAX_COLOR_TARGETS;
    while (color_count && !desc->colors[color_count - 1].format) color_count--;
    for (uint32_t i = 0; i < color_count; i++) colors[i] = describe_color(d, &desc->colors[i]);
    struct vertex_input input;
    const struct spirv_code fragment = code[SPIRV_FRAGMENT].words ? code[SPIRV_FRAGMENT] : code_of(&nothing_frag);
    const SDL_GPUGraphicsPipelineCreateInfo create = {
        .vertex_shader = create_shader(d, SDL_GPU_SHADERSTAGE_VERTEX, code[SPIRV_VERTEX], &stages[SPIRV_VERTEX].counts),
        .fragment_shader = create_shader(d, SDL_GPU_SHADERSTAGE_FRAGMENT, fragment, &stages[SPIRV_FRAGMENT].counts),
        .vertex_input_state = describe_input(info, &input),
        .primitive_type = (SDL_GPUPrimitiveType)desc->topology,
        .rasterizer_state = describe_rasterizer(desc),
        .multisample_state = {sdl_samples(desc->samples), .enable_alpha_to_coverage = desc->alpha_to_coverage},
        .depth_stencil_state = describe_tests(&desc->depth),
        .target_info = {colors, color_count, d->formats[desc->depth.format],
                        .has_depth_stencil_target = desc->depth.format != PAWL_FORMAT_NONE},
        .props = sdl_name(d, SDL_PROP_GPU_GRAPHICSPIPELINE_CREATE_NAME_STRING, desc->label),
    };
    SDL_GPUGraphicsPipeline *handle =
        create.vertex_shader && create.fragment_shader ? sdl3.CreateGPUGraphicsPipeline(d->handle, &create) : NULL;
    sdl3.ReleaseGPUShader(d->handle, create.vertex_shader);
    sdl3.ReleaseGPUShader(d->handle, create.fragment_shader);
    sdl3.DestroyProperties(create.props);
    return handle;
}
