/* Shaders, descriptors and pipelines. */
#include "vulkan/shared.h"

VkPipelineLayout pipeline_layout;
VkDescriptorSet frame_sets[IN_FLIGHT], storage_sets[3];
static VkPipeline kernel;
static VkDescriptorSetLayout storage_layout;

VkShaderModule new_shader(const uint32_t *code, size_t size) {
    VkShaderModule shader;
    OK(vkCreateShaderModule(
        device, &(VkShaderModuleCreateInfo){TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = size, .pCode = code}, NULL,
        &shader));
    return shader;
}

static VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits which, VkShaderModule shader) {
    return (VkPipelineShaderStageCreateInfo){TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), .stage = which, .module = shader,
                                             .pName = "main"};
}

VkDescriptorSetLayout new_set_layout(VkDescriptorType type, VkShaderStageFlags stages, uint32_t bindings,
                                     uint32_t length, bool pushed) {
    VkDescriptorSetLayout layout;
    OK(vkCreateDescriptorSetLayout(
        device,
        &(VkDescriptorSetLayoutCreateInfo){
            TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
            .flags = pushed ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0, .bindingCount = bindings,
            .pBindings =
                (VkDescriptorSetLayoutBinding[]){{0, type, length, stages, NULL}, {1, type, length, stages, NULL}}},
        NULL, &layout));
    return layout;
}

VkDescriptorSet new_set(VkDescriptorSetLayout layout) {
    VkDescriptorSet set;
    OK(vkAllocateDescriptorSets(device,
                                &(VkDescriptorSetAllocateInfo){TYPE(DESCRIPTOR_SET_ALLOCATE_INFO),
                                                               .descriptorPool = descriptors, .descriptorSetCount = 1,
                                                               .pSetLayouts = &layout},
                                &set));
    return set;
}

VkDescriptorSet set_buffer(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, VkBuffer buffer, size_t offset,
                           size_t size) {
    vkUpdateDescriptorSets(device, 1,
                           &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding,
                                                   .descriptorCount = 1, .descriptorType = type,
                                                   .pBufferInfo = &(VkDescriptorBufferInfo){buffer, offset, size}},
                           0, NULL);
    return set;
}

void new_pipeline_layout(const VkDescriptorSetLayout *sets, uint32_t count, VkShaderStageFlags stages,
                         uint32_t push_bytes) {
    OK(vkCreatePipelineLayout(
        device,
        &(VkPipelineLayoutCreateInfo){TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = count, .pSetLayouts = sets,
                                      .pushConstantRangeCount = push_bytes > 0,
                                      .pPushConstantRanges = &(VkPushConstantRange){stages, 0, push_bytes}},
        NULL, &pipeline_layout));
}

void bind_set(VkCommandBuffer commands, uint32_t number, VkDescriptorSet set, const uint32_t *offset) {
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout, number, 1, &set,
                             offset != NULL, offset);
}

VkPipeline new_pipeline(struct pipeline p) {
    const VkFormat format = FORMAT;
    const VkPipelineRenderingCreateInfo targets = {TYPE(PIPELINE_RENDERING_CREATE_INFO), .colorAttachmentCount = 1,
                                                   .pColorAttachmentFormats = &format,
                                                   .depthAttachmentFormat = p.depth};
    const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, p.vertex),
                                                      stage(VK_SHADER_STAGE_FRAGMENT_BIT, p.fragment)};
    const VkPipelineVertexInputStateCreateInfo input = {
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = p.takes_vertices,
        .pVertexBindingDescriptions = &(VkVertexInputBindingDescription){.stride = sizeof(struct vertex)},
        .vertexAttributeDescriptionCount = p.takes_vertices,
        .pVertexAttributeDescriptions = &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT}};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
                                                             .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport y_up = {0, (float)p.side, (float)p.side, -(float)p.side, 0, 1};
    const VkPipelineViewportStateCreateInfo viewport = {TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .viewportCount = 1,
                                                        .pViewports = &y_up, .scissorCount = 1,
                                                        .pScissors = &(VkRect2D){.extent = {p.side, p.side}}};
    const VkPipelineRasterizationStateCreateInfo raster = {TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO),
                                                           .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples = {TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
                                                          .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth = {TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO),
                                                         .depthTestEnable = true, .depthWriteEnable = true,
                                                         .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendStateCreateInfo blend = {
        TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf}};
    const VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .pNext = &targets,
        .stageCount = COUNT(stages),         .pStages = stages,
        .pVertexInputState = &input,         .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,         .pRasterizationState = &raster,
        .pMultisampleState = &samples,       .pDepthStencilState = p.depth ? &depth : NULL,
        .pColorBlendState = &blend,          .layout = pipeline_layout};
    VkPipeline pipeline;
    OK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

void new_kernel(VkShaderModule shader, uint32_t push_bytes, VkDescriptorSetLayout written) {
    storage_layout = new_set_layout(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_SHADER_STAGE_COMPUTE_BIT, 1, 1, false);
    new_pipeline_layout((VkDescriptorSetLayout[]){storage_layout, written ? written : storage_layout}, 2,
                        VK_SHADER_STAGE_COMPUTE_BIT, push_bytes);
    OK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1,
                                &(VkComputePipelineCreateInfo){TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                                               .stage = stage(VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                                               .layout = pipeline_layout},
                                NULL, &kernel));
}

VkDescriptorSet storage_set(const struct buffer *buffer) {
    return set_buffer(new_set(storage_layout), 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, buffer->handle, 0, VK_WHOLE_SIZE);
}

VkCommandBuffer begin_compute(uint32_t n) {
    VkCommandBuffer commands = begin(n);
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel);
    return commands;
}

void dispatch(VkCommandBuffer commands, VkDescriptorSet in, VkDescriptorSet out, uint32_t groups) {
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_layout, 0, 2,
                             (VkDescriptorSet[]){in, out}, 0, NULL);
    vk.CmdDispatch(commands, groups, 1, 1);
}
