/* startup, draw_uniform and draw_material. */
#include "vulkan/shared.h"

struct material {
    VkDeviceAddress mesh;
    uint32_t image, unused;
};

/* Where things are in a frame's mapped buffer; uniforms are at most 256 bytes apart. */
enum {
    MATERIALS_AT = DRAWS * 256,
    INDIRECT_AT = MATERIALS_AT + DRAWS * sizeof(struct material),
    DRAW_DATA_BYTES = INDIRECT_AT + DRAWS * sizeof(VkDrawIndirectCommand)
};

static VkPipeline pipelines[PIPELINES];
static VkBuffer meshes[MESHES];
static VkDeviceAddress mesh_addresses[MESHES];
static VkDescriptorImageInfo textures[TEXTURES];
static VkDescriptorSet texture_sets[TEXTURES];
static uint32_t uniform_stride;

static VkPipeline new_draw_pipeline(VkShaderModule vertex, VkShaderModule fragment) {
    return new_pipeline(
        (struct pipeline){.vertex = vertex, .fragment = fragment, .side = TARGET, .takes_vertices = !has(BINDLESS)});
}

static void new_meshes(uint32_t count) {
    VkBufferUsageFlags usage =
        has(BINDLESS) ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    for (uint32_t i = 0; i < count; i++) {
        struct buffer buffer = new_buffer(usage, sizeof(struct mesh), MAPPED_ON_DEVICE);
        *(struct mesh *)buffer.mapped = make_mesh(i);
        meshes[i] = buffer.handle;
        if (has(BINDLESS))
            mesh_addresses[i] = vkGetBufferDeviceAddress(
                device, &(VkBufferDeviceAddressInfo){TYPE(BUFFER_DEVICE_ADDRESS_INFO), .buffer = meshes[i]});
    }
}

static VkWriteDescriptorSet texture_write(VkDescriptorSet set, uint32_t first, uint32_t count) {
    return (VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .descriptorCount = count,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &textures[first]};
}

static void new_textures(VkDescriptorSetLayout layout) {
    static struct image images[TEXTURES];
    VkSampler sampler;
    OK(vkCreateSampler(device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO)}, NULL, &sampler));
    new_images(images, TEXTURES, VK_IMAGE_USAGE_SAMPLED_BIT, TEXTURE_SIDE, TEXTURE_SIDE);
    struct buffer staging = new_buffer(0, TEXTURES * TEXTURE_BYTES, FOR_UPLOAD);
    VkCommandBuffer commands = begin(0);
    for (uint32_t i = 0; i < TEXTURES; i++) {
        make_texture(i, (struct pixel *)(staging.mapped + i * TEXTURE_BYTES));
        copy_to_image(commands, &staging, i * TEXTURE_BYTES, &images[i]);
        textures[i] = (VkDescriptorImageInfo){sampler, images[i].view, LAYOUT};
    }
    finish(commands);
    uint32_t per_set = has(BINDLESS) ? TEXTURES : 1;
    for (uint32_t i = 0; i < TEXTURES && !has(PUSH_SET); i += per_set) {
        VkWriteDescriptorSet write = texture_write(texture_sets[i] = new_set(layout), i, per_set);
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
}

static void draw_setup(void) {
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                           dynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    bool material = bench.workload == DRAW_MATERIAL;
    new_images(&image, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, TARGET, TARGET);
    new_meshes(material ? MESHES : 1);
    VkDescriptorSetLayout layouts[] = {
        new_set_layout(storage, VK_SHADER_STAGE_VERTEX_BIT, has(BINDLESS) ? 2 : has(INDEXED), 1, false),
        new_set_layout(dynamic, VK_SHADER_STAGE_VERTEX_BIT, has(OFFSET), 1, false),
        new_set_layout(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_SHADER_STAGE_FRAGMENT_BIT, material,
                       has(BINDLESS) ? TEXTURES : 1, has(PUSH_SET))};
    new_pipeline_layout(layouts, COUNT(layouts), VK_SHADER_STAGE_VERTEX_BIT, has(PUSH) ? sizeof(struct uniform) : 0);

    uniform_stride = sizeof(struct uniform);
    if (has(OFFSET) && uniform_stride < properties.limits.minUniformBufferOffsetAlignment)
        uniform_stride = (uint32_t)properties.limits.minUniformBufferOffsetAlignment;
    for (int i = 0; i < IN_FLIGHT && !has(PUSH); i++) {
        transfers[i] = new_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                  DRAW_DATA_BYTES, MAPPED_ON_DEVICE);
        frame_sets[i] =
            has(OFFSET) ? set_buffer(new_set(layouts[1]), 0, dynamic, transfers[i].handle, 0, sizeof(struct uniform))
                        : set_buffer(new_set(layouts[0]), 0, storage, transfers[i].handle, 0, MATERIALS_AT);
        if (has(BINDLESS))
            set_buffer(frame_sets[i], 1, storage, transfers[i].handle, MATERIALS_AT, DRAWS * sizeof(struct material));
    }

    VkShaderModule vertex = has(BINDLESS)  ? SHADER(vert_bindless)
                            : has(INDEXED) ? SHADER(vert_indexed)
                            : has(PUSH)    ? SHADER(vert_push)
                                           : SHADER(vert_uniform);
    if (!material) {
        pipelines[0] = new_draw_pipeline(vertex, SHADER(frag_plain));
        return;
    }
    new_textures(layouts[2]);
    pipelines[0] = new_draw_pipeline(vertex, has(BINDLESS) ? SHADER(frag_bindless0) : SHADER(frag_material0));
    pipelines[1] = new_draw_pipeline(vertex, has(BINDLESS) ? SHADER(frag_bindless1) : SHADER(frag_material1));
}

/* Draws that share a pipeline, one Vulkan draw call each. */
static void draw_each(VkCommandBuffer commands, uint32_t n, uint32_t first, uint32_t end) {
    const bool rebind = bench.workload == DRAW_MATERIAL && !has(BINDLESS);
    const unsigned flags = bench.flags;
    const struct uniform *uniforms = bench.uniforms[n % 2];
    for (uint32_t i = first; i < end; i++) {
        if (rebind) {
            vk.CmdBindVertexBuffers(commands, 0, 1, &meshes[draw_mesh(i)], &(VkDeviceSize){0});
            if (flags & PUSH_SET) {
                VkWriteDescriptorSet write = texture_write(VK_NULL_HANDLE, draw_texture(i), 1);
                vk.CmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_layout, 2, 1, &write);
            } else {
                bind_set(commands, 2, texture_sets[draw_texture(i)], NULL);
            }
        }
        if (flags & PUSH)
            vk.CmdPushConstants(commands, pipeline_layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(struct uniform),
                                &uniforms[i]);
        if (flags & OFFSET) bind_set(commands, 1, frame_sets[n % IN_FLIGHT], &(uint32_t){i * uniform_stride});
        vk.CmdDraw(commands, 3, 1, 0, flags & INDEXED ? i : 0);
    }
}

static void write_draw_data(uint32_t n) {
    const uint32_t count = bench.count, stride = uniform_stride;
    const struct uniform *uniforms = bench.uniforms[n % 2];
    uint8_t *mapped = transfers[n % IN_FLIGHT].mapped;
    struct material *materials = (struct material *)(mapped + MATERIALS_AT);
    VkDrawIndirectCommand *indirect = (VkDrawIndirectCommand *)(mapped + INDIRECT_AT);
    for (uint32_t i = 0; i < count; i++) memcpy(mapped + i * stride, &uniforms[i], sizeof(struct uniform));
    if (has(BINDLESS))
        for (uint32_t i = 0; i < count; i++)
            materials[i] = (struct material){mesh_addresses[draw_mesh(i)], draw_texture(i), 0};
    if (has(INDIRECT))
        for (uint32_t i = 0; i < count; i++) indirect[i] = (VkDrawIndirectCommand){3, 1, 0, i};
}

static void draw_frame(uint32_t n) {
    if (!has(PUSH)) write_draw_data(n);
    VkCommandBuffer commands = begin(n);
    begin_pass(commands, n, COLOR);
    if (has(INDEXED)) bind_set(commands, 0, frame_sets[n % IN_FLIGHT], NULL);
    if (has(BINDLESS)) bind_set(commands, 2, texture_sets[0], NULL);
    else vk.CmdBindVertexBuffers(commands, 0, 1, &meshes[0], &(VkDeviceSize){0});
    uint32_t run = bench.workload == DRAW_MATERIAL ? PIPELINE_RUN : bench.count;
    for (uint32_t first = 0; first < bench.count; first += run) {
        uint32_t count = bench.count - first < run ? bench.count - first : run, size = sizeof(VkDrawIndirectCommand);
        vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[draw_pipeline(first)]);
        if (has(INSTANCED)) vk.CmdDraw(commands, 3, count, 0, first);
        else if (has(INDIRECT))
            vkCmdDrawIndirect(commands, transfers[n % IN_FLIGHT].handle, INDIRECT_AT + first * size, count, size);
        else draw_each(commands, n, first, first + count);
    }
    vkCmdEndRendering(commands);
    submit(commands, n);
}

const struct method draws_methods[] = {
    {STARTUP, PLAIN, "plain", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, PLAIN, "offset", OFFSET, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, TUNED, "indirect", INDEXED | INDIRECT, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, ASIDE, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_UNIFORM, ASIDE, "instanced", INDEXED | INSTANCED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, PLAIN, "push", PUSH, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, TUNED, "indirect", INDEXED | BINDLESS | INDIRECT, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, ASIDE, "bindless", INDEXED | BINDLESS, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, ASIDE, "push_set", PUSH | PUSH_SET, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, ASIDE, "indexed", INDEXED, draw_setup, draw_frame, NULL, image_result},
    {DRAW_MATERIAL, ASIDE, "instanced", INDEXED | BINDLESS | INSTANCED, draw_setup, draw_frame, NULL, image_result},
    {0},
};
