#include "vulkan/pipeline/graphics.h"

#include "vulkan/device/convert.h"
#include "vulkan/pipeline/attributes.h"

struct vertex_input {
    VkPipelineVertexInputStateCreateInfo info;
    VkVertexInputBindingDescription buffers[PAWL_MAX_VERTEX_BUFFERS];
    VkVertexInputAttributeDescription attributes[PAWL_MAX_ATTRIBUTES];
};

static void describe_input(const struct backend_device *d, const pawl_pipeline_desc *desc, uint32_t vertex_buffers,
                           struct vertex_input *input) {
    VkPipelineVertexInputStateCreateInfo *info = &input->info;
    *info = (VkPipelineVertexInputStateCreateInfo){TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO),
                                                   .pVertexBindingDescriptions = input->buffers,
                                                   .pVertexAttributeDescriptions = input->attributes};
    for (uint32_t left = vertex_buffers; left; left &= left - 1) {
        const pawl_vertex_buffer *buffer = &desc->buffers[lowest_bit(left)];
        input->buffers[info->vertexBindingDescriptionCount++] = (VkVertexInputBindingDescription){
            lowest_bit(left), buffer->stride,
            buffer->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
    }
    for (uint32_t location = 0; location < PAWL_MAX_ATTRIBUTES; location++) {
        const pawl_attribute *a = &desc->attributes[location];
        if (a->format && (vertex_buffers & bit(a->buffer)))
            input->attributes[info->vertexAttributeDescriptionCount++] = (VkVertexInputAttributeDescription){
                location, a->buffer, vk_vertex_format(vk_fetched_format(d, a->format)), a->offset};
    }
}

/* With y up through the viewport, Vulkan's winding is the one that the viewer sees. */
static VkPipelineRasterizationStateCreateInfo describe_rasterizer(const pawl_pipeline_desc *desc) {
    static const VkPipelineRasterizationConservativeStateCreateInfoEXT conservative = {
        TYPE(PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT),
        .conservativeRasterizationMode = VK_CONSERVATIVE_RASTERIZATION_MODE_OVERESTIMATE_EXT};
    const pawl_depth_state *depth = &desc->depth;
    return (VkPipelineRasterizationStateCreateInfo){
        TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
        .pNext = desc->conservative ? &conservative : NULL,
        .polygonMode = desc->wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
        .depthClampEnable = depth->clamp,
        .cullMode = vk_culls[desc->cull],
        .frontFace = desc->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = depth->bias || depth->bias_slope != 0,
        .depthBiasConstantFactor = (float)depth->bias,
        .depthBiasClamp = depth->bias_clamp,
        .depthBiasSlopeFactor = depth->bias_slope,
        .lineWidth = 1,
    };
}

static VkStencilOpState describe_face(const pawl_depth_state *depth, const pawl_stencil_face *face) {
    return (VkStencilOpState){.failOp = vk_stencil_ops[face->fail],
                              .passOp = vk_stencil_ops[face->pass],
                              .depthFailOp = vk_stencil_ops[face->depth_fail],
                              .compareOp = vk_compares[face->compare],
                              .compareMask = (uint8_t)~depth->masked_read,
                              .writeMask = changes_stencil(face) ? (uint8_t)~depth->masked_write : 0};
}

static VkPipelineDepthStencilStateCreateInfo describe_tests(const pawl_depth_state *depth) {
    return (VkPipelineDepthStencilStateCreateInfo){
        TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
        .depthTestEnable = depth->compare != PAWL_COMPARE_NONE,
        .depthWriteEnable = depth->write,
        .depthCompareOp = vk_compares[depth->compare],
        .stencilTestEnable = uses_stencil(depth),
        .front = describe_face(depth, &depth->front),
        .back = describe_face(depth, &depth->back),
    };
}

static VkPipelineColorBlendAttachmentState describe_blend(const pawl_color_state *c) {
    const VkColorComponentFlags written = c->format ? PAWL_CHANNEL_ALL & ~c->masked : 0;
    if (!c->format || !c->blend) return (VkPipelineColorBlendAttachmentState){.colorWriteMask = written};
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = true,
        .srcColorBlendFactor = vk_factors[c->color.source],
        .dstColorBlendFactor = vk_factors[c->color.target],
        .colorBlendOp = (VkBlendOp)c->color.op,
        .srcAlphaBlendFactor = vk_factors[c->alpha.source],
        .dstAlphaBlendFactor = vk_factors[c->alpha.target],
        .alphaBlendOp = (VkBlendOp)c->alpha.op,
        .colorWriteMask = written,
    };
}

VkResult vk_graphics_create(struct backend_device *d, const pawl_pipeline_desc *desc, uint32_t vertex_buffers,
                            VkGraphicsPipelineCreateInfo info, VkPipeline *handle) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_STENCIL_REFERENCE, VK_DYNAMIC_STATE_BLEND_CONSTANTS};
    VkFormat colors[PAWL_MAX_COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[PAWL_MAX_COLOR_TARGETS];
    uint32_t color_count = 0;
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++) {
        colors[i] = d->formats[desc->colors[i].format];
        blends[i] = describe_blend(&desc->colors[i]);
        if (colors[i]) color_count = i + 1;
    }
    struct vertex_input input;
    describe_input(d, desc, vertex_buffers, &input);
    const VkPipelineRasterizationStateCreateInfo rasterizer = describe_rasterizer(desc);
    const VkPipelineDepthStencilStateCreateInfo tests = describe_tests(&desc->depth);

    info.pNext = &(VkPipelineRenderingCreateInfo){
        TYPE(PIPELINE_RENDERING_CREATE_INFO),
        .viewMask = vk_view_mask(desc->views),
        .colorAttachmentCount = color_count,
        .pColorAttachmentFormats = colors,
        .depthAttachmentFormat = vk_attachment_format(d, desc->depth.format, ASPECT_DEPTH),
        .stencilAttachmentFormat = vk_attachment_format(d, desc->depth.format, ASPECT_STENCIL)};
    info.pVertexInputState = &input.info;
    info.pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
        TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO), .topology = vk_topologies[desc->topology],
        .primitiveRestartEnable = is_strip(desc->topology)};
    info.pViewportState = &(VkPipelineViewportStateCreateInfo){TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO),
                                                               .viewportCount = 1, .scissorCount = 1};
    info.pRasterizationState = &rasterizer;
    info.pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
        TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO), .rasterizationSamples = (VkSampleCountFlagBits)desc->samples,
        .alphaToCoverageEnable = desc->alpha_to_coverage};
    info.pDepthStencilState = &tests;
    info.pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
        TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = color_count, .pAttachments = blends};
    info.pDynamicState = &(VkPipelineDynamicStateCreateInfo){
        TYPE(PIPELINE_DYNAMIC_STATE_CREATE_INFO), .dynamicStateCount = COUNT(dynamic), .pDynamicStates = dynamic};
    return d->vk.CreateGraphicsPipelines(d->handle, d->cache, 1, &info, NULL, handle);
}
