/* gpu_bound, with each image in the optimal layout for each of its uses. */
#include "vulkan/shared.h"

#include "harness/scenes.h"

#define DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

/* The uniform buffer holds the layers of even frames, those of odd frames, and the last pass's block. */
enum { UNIFORM_STRIDE = 256, POST_AT = 2 * LAYERS * UNIFORM_STRIDE };

struct state {
    struct use use;
    VkImageLayout layout;
};

static const struct use SAMPLE = {VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, VK_ACCESS_SHADER_READ_BIT};
static const struct use TEST = {VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                                VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                                    VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
static const VkImageSubresourceRange WHOLE_DEPTH = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1};
static const VkImageLayout FORGOTTEN = VK_IMAGE_LAYOUT_UNDEFINED,
                           FOR_SAMPLING = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL,
                           FOR_COLOR = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                           FOR_DEPTH = VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL;

static struct image noise, color, depth;
static VkBuffer vertices, indices;
static VkPipeline layer_pipeline, post_pipeline;
static VkDescriptorSet object_set, post_set, noise_set, color_set;

static void transition(VkCommandBuffer commands, const struct image *of, struct state before, struct state after) {
    VkImageMemoryBarrier change = {TYPE(IMAGE_MEMORY_BARRIER),
                                   .srcAccessMask = before.use.access,
                                   .dstAccessMask = after.use.access,
                                   .oldLayout = before.layout,
                                   .newLayout = after.layout,
                                   .image = of->handle,
                                   .subresourceRange = of == &depth ? WHOLE_DEPTH : WHOLE};
    vk.CmdPipelineBarrier(commands, before.use.stage, after.use.stage, 0, 0, NULL, 0, NULL, 1, &change);
}

/* An image with just this usage, in memory that is dedicated to it. */
static struct image new_image(VkFormat format, VkImageUsageFlags usage) {
    struct image made = {
        .handle = new_image_handle(format, usage, HEAVY_SIDE, HEAVY_SIDE), .w = HEAVY_SIDE, .h = HEAVY_SIDE};
    VkMemoryDedicatedAllocateInfo dedicated = {TYPE(MEMORY_DEDICATED_ALLOCATE_INFO), .image = made.handle};
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made.handle, &needs);
    OK(vkBindImageMemory(device, made.handle, new_memory(needs.size, needs.memoryTypeBits, ON_DEVICE, &dedicated), 0));
    made.view = new_view(made.handle, format, format == DEPTH_FORMAT ? WHOLE_DEPTH : WHOLE);
    return made;
}

static VkBuffer stage_bytes(const void *data, size_t size) {
    struct buffer staging = new_buffer(0, size, FOR_UPLOAD);
    memcpy(staging.mapped, data, size);
    return staging.handle;
}

static VkBuffer new_filled_buffer(VkBufferUsageFlags usage, const void *data, size_t size) {
    VkBuffer buffer = new_buffer(usage, size, ON_DEVICE).handle;
    VkCommandBuffer commands = begin(0);
    vkCmdCopyBuffer(commands, stage_bytes(data, size), buffer, 1, &(VkBufferCopy){.size = size});
    finish(commands);
    return buffer;
}

static VkBuffer new_uniforms(void) {
    static uint8_t bytes[POST_AT + UNIFORM_STRIDE];
    for (uint32_t n = 0; n < 2; n++)
        for (uint32_t i = 0; i < bench.count; i++)
            memcpy(bytes + (n * LAYERS + i) * UNIFORM_STRIDE, &scenes.seen[n][i], sizeof(struct object));
    struct post post = post_step(0);
    memcpy(bytes + POST_AT, &post, sizeof post);
    return new_filled_buffer(VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, bytes, sizeof bytes);
}

static void new_targets_and_noise(void) {
    image = new_image(FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    color = new_image(FORMAT, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    depth = new_image(DEPTH_FORMAT, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    noise = new_image(FORMAT, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = begin(0);
    transition(commands, &noise, (struct state){ANY, FORGOTTEN}, (struct state){COPY, LAYOUT});
    copy_to_image(commands, &(struct buffer){.handle = stage_bytes(bench.source[0], HEAVY_BYTES)}, 0, &noise);
    transition(commands, &noise, (struct state){COPY, LAYOUT}, (struct state){SAMPLE, FOR_SAMPLING});
    finish(commands);
}

static VkDescriptorSet new_texture_set(VkDescriptorSetLayout layout, VkImageView view) {
    VkDescriptorImageInfo info = {.imageView = view, .imageLayout = FOR_SAMPLING};
    OK(vkCreateSampler(device, &(VkSamplerCreateInfo){TYPE(SAMPLER_CREATE_INFO)}, NULL, &info.sampler));
    VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = new_set(layout), .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &info};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return write.dstSet;
}

static void layers_setup(void) {
    const VkDescriptorType dynamic = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const struct grid *grid = &scenes.grids[0];
    new_targets_and_noise();
    vertices = new_filled_buffer(VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, grid->vertices, grid->vertex_bytes);
    indices = new_filled_buffer(VK_BUFFER_USAGE_INDEX_BUFFER_BIT, grid->indices, grid->index_bytes);
    VkDescriptorSetLayout layouts[] = {
        new_set_layout(dynamic, 0, 0, 1, false),
        new_set_layout(dynamic, VK_SHADER_STAGE_VERTEX_BIT, 1, 1, false),
        new_set_layout(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_SHADER_STAGE_FRAGMENT_BIT, 1, 1, false),
        new_set_layout(dynamic, VK_SHADER_STAGE_FRAGMENT_BIT, 1, 1, false),
    };
    new_pipeline_layout(layouts, COUNT(layouts), 0, 0);
    VkBuffer uniforms = new_uniforms();
    object_set = set_buffer(new_set(layouts[1]), 0, dynamic, uniforms, 0, sizeof(struct object));
    post_set = set_buffer(new_set(layouts[3]), 0, dynamic, uniforms, 0, sizeof(struct post));
    noise_set = new_texture_set(layouts[2], noise.view);
    color_set = new_texture_set(layouts[2], color.view);
    layer_pipeline = new_pipeline((struct pipeline){.vertex = SHADER(vert_object),
                                                    .fragment = SHADER(frag_heavy),
                                                    .side = HEAVY_SIDE,
                                                    .takes_vertices = true,
                                                    .depth = DEPTH_FORMAT});
    post_pipeline =
        new_pipeline((struct pipeline){.vertex = SHADER(vert_post), .fragment = SHADER(frag_post), .side = HEAVY_SIDE});
}

static void draw_layers(VkCommandBuffer commands, uint32_t n) {
    const VkRenderingAttachmentInfo far = {TYPE(RENDERING_ATTACHMENT_INFO),
                                           .imageView = depth.view,
                                           .imageLayout = FOR_DEPTH,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                           .clearValue.depthStencil.depth = 1};
    transition(commands, &color, (struct state){SAMPLE, FORGOTTEN}, (struct state){COLOR, FOR_COLOR});
    transition(commands, &depth, (struct state){TEST, FORGOTTEN}, (struct state){TEST, FOR_DEPTH});
    begin_rendering(commands, cleared(color.view, FOR_COLOR, n), &far);
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layer_pipeline);
    vk.CmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, indices, 0, VK_INDEX_TYPE_UINT16);
    bind_set(commands, 2, noise_set, NULL);
    for (uint32_t i = 0; i < bench.count; i++) {
        bind_set(commands, 1, object_set, &(uint32_t){(n % 2 * LAYERS + i) * UNIFORM_STRIDE});
        vkCmdDrawIndexed(commands, scenes.grids[0].index_count, 1, 0, 0, 0);
    }
    vkCmdEndRendering(commands);
}

static void post_process(VkCommandBuffer commands) {
    transition(commands, &color, (struct state){COLOR, FOR_COLOR}, (struct state){SAMPLE, FOR_SAMPLING});
    transition(commands, &image, (struct state){COLOR, FORGOTTEN}, (struct state){COLOR, FOR_COLOR});
    begin_rendering(commands, cleared(image.view, FOR_COLOR, 0), NULL);
    vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, post_pipeline);
    bind_set(commands, 2, color_set, NULL);
    bind_set(commands, 3, post_set, &(uint32_t){POST_AT});
    vk.CmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRendering(commands);
}

static void layers_frame(uint32_t n) {
    VkCommandBuffer commands = begin(n);
    draw_layers(commands, n);
    post_process(commands);
    submit(commands, n);
}

static void layers_result(void *out) {
    VkCommandBuffer commands = begin(0);
    transition(commands, &image, (struct state){COLOR, FOR_COLOR}, (struct state){COPY, LAYOUT});
    finish(commands);
    image_result(out);
}

const struct method scenes_methods[] = {
    {GPU_BOUND, PLAIN, "optimal", 0, layers_setup, layers_frame, NULL, layers_result},
    {0},
};
