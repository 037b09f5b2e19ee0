/* upload_small, upload_4k and upload_damage. */
#include "vulkan/shared.h"

struct scatter {
    uint32_t offsets[10240];
    uint8_t data[WRITES][WRITE_BYTES];
}; /* as in scatter.comp */

static void new_staging(VkBufferUsageFlags usage, size_t size) {
    for (int i = 0; i < IN_FLIGHT; i++)
        transfers[i] = new_buffer(usage, size, has(BAR) ? MAPPED_ON_DEVICE : FOR_UPLOAD);
}

static void small_setup(void) {
    new_kernel(SHADER(comp_scatter), sizeof(uint32_t), VK_NULL_HANDLE);
    new_staging(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, sizeof(struct scatter));
    buffers[0] = new_buffer(VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, WRITE_TARGET_BYTES, ON_DEVICE);
    fill(buffers[0].handle, 0, NULL, WRITE_TARGET_BYTES);
    storage_sets[0] = storage_set(&buffers[0]);
    for (int i = 0; i < IN_FLIGHT; i++) frame_sets[i] = storage_set(&transfers[i]);
}

static void regions_frame(uint32_t n) {
    static VkBufferCopy regions[WRITES];
    const struct buffer *staging = &transfers[n % IN_FLIGHT];
    for (uint32_t i = 0; i < bench.count; i++) {
        memcpy(staging->mapped + i * WRITE_BYTES, write_data(n, i), WRITE_BYTES);
        regions[i] = (VkBufferCopy){i * WRITE_BYTES, write_offset(n, i), WRITE_BYTES};
    }
    VkCommandBuffer commands = begin(n);
    barrier(commands, COPY, COPY);
    vkCmdCopyBuffer(commands, staging->handle, buffers[0].handle, bench.count, regions);
    submit(commands, n);
}

static void scatter_frame(uint32_t n) {
    struct scatter *staging = (struct scatter *)transfers[n % IN_FLIGHT].mapped;
    const uint32_t count = bench.count;
    for (uint32_t i = 0; i < count; i++) memcpy(staging->data[i], write_data(n, i), WRITE_BYTES);
    for (uint32_t i = 0; i < count; i++) staging->offsets[i] = write_offset(n, i);
    VkCommandBuffer commands = begin_compute(n);
    barrier(commands, COMPUTE, COMPUTE);
    vk.CmdPushConstants(commands, pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof count, &count);
    dispatch(commands, frame_sets[n % IN_FLIGHT], storage_sets[0], (count + 3) / 4);
    submit(commands, n);
}

static void small_result(void *out) { fetch(buffers[0].handle, 0, out, WRITE_TARGET_BYTES); }

static void upload_setup(void) {
    VkImageUsageFlags more = has(HOST_COPY) ? VK_IMAGE_USAGE_HOST_TRANSFER_BIT_EXT
                             : has(SCATTER) ? VK_IMAGE_USAGE_STORAGE_BIT
                                            : 0;
    new_images(&image, 1, VK_IMAGE_USAGE_SAMPLED_BIT | more, IMAGE_W, IMAGE_H);
    new_staging(0, IMAGE_BYTES);
    memcpy(transfers[0].mapped, bench.source[1], IMAGE_BYTES);
    VkCommandBuffer commands = begin(0);
    copy_to_image(commands, &transfers[0], 0, &image);
    finish(commands);
    for (int i = 0; i < 2 && has(IMPORT) && !has(EACH_FRAME); i++) buffers[i] = import_image(bench.source[i]);
}

static void upload_frame(uint32_t n) {
    struct buffer *from = has(IMPORT) && !has(EACH_FRAME) ? &buffers[n % 2] : &transfers[n % IN_FLIGHT];
    if (has(EACH_FRAME)) *from = import_image(bench.source[n % 2]);
    if (!has(IMPORT)) copy_image(from->mapped, bench.source[n % 2]);
    VkCommandBuffer commands = begin(n);
    barrier(commands, COPY, COPY);
    copy_to_image(commands, from, 0, &image);
    submit(commands, n);
}

static void release_import(uint32_t n) {
    vk.DestroyBuffer(device, transfers[n % IN_FLIGHT].handle, NULL);
    vkFreeMemory(device, transfers[n % IN_FLIGHT].memory, NULL);
}

static void damage_frame(uint32_t n) {
    const struct buffer *from = has(IMPORT) ? &buffers[n % 2] : &transfers[n % IN_FLIGHT];
    VkBufferImageCopy regions[RECTS];
    for (uint32_t i = 0; i < RECTS; i++) {
        struct point at = rect_origin(n, i);
        if (!has(IMPORT)) copy_rect(from->mapped + i * RECT_BYTES, RECT_PITCH, n, i);
        regions[i] = has(IMPORT) ? region(from->offset + image_offset(at), IMAGE_W, at, RECT_W, RECT_H)
                                 : region(i * RECT_BYTES, 0, at, RECT_W, RECT_H);
    }
    VkCommandBuffer commands = begin(n);
    barrier(commands, COPY, COPY);
    vkCmdCopyBufferToImage(commands, from->handle, image.handle, LAYOUT, RECTS, regions);
    submit(commands, n);
}

struct damage {
    uint32_t first_texel;
    uint8_t cells[RECTS][2];
}; /* as in damage.comp */

static void damage_scatter_setup(void) {
    upload_setup();
    VkDescriptorSetLayout image_layout =
        new_set_layout(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_SHADER_STAGE_COMPUTE_BIT, 1, 1, false);
    new_kernel(SHADER(comp_damage), sizeof(struct damage), image_layout);
    for (int i = 0; i < 2; i++) storage_sets[i] = storage_set(&buffers[i]);
    vkUpdateDescriptorSets(
        device, 1,
        &(VkWriteDescriptorSet){TYPE(WRITE_DESCRIPTOR_SET), .dstSet = storage_sets[2] = new_set(image_layout),
                                .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                .pImageInfo = &(VkDescriptorImageInfo){VK_NULL_HANDLE, image.view, LAYOUT}},
        0, NULL);
}

static void damage_scatter_frame(uint32_t n) {
    struct damage damage = {.first_texel = (uint32_t)buffers[n % 2].offset / 4};
    for (uint32_t i = 0; i < RECTS; i++) {
        damage.cells[i][0] = (uint8_t)(rect_origin(n, i).x / RECT_W);
        damage.cells[i][1] = (uint8_t)(rect_origin(n, i).y / RECT_H);
    }
    VkCommandBuffer commands = begin_compute(n);
    barrier(commands, COMPUTE, COMPUTE);
    vk.CmdPushConstants(commands, pipeline_layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof damage, &damage);
    vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_layout, 0, 2,
                             (VkDescriptorSet[]){storage_sets[n % 2], storage_sets[2]}, 0, NULL);
    vk.CmdDispatch(commands, 1, RECT_H, RECTS);
    submit(commands, n);
}

/* The CPU writes the image itself, so the submit is empty. */
static void host_copy_frame(uint32_t n) {
    bool whole = bench.workload == UPLOAD_4K;
    uint32_t count = whole ? 1 : RECTS;
    VkMemoryToImageCopyEXT regions[RECTS];
    for (uint32_t i = 0; i < count; i++) {
        struct point at = whole ? (struct point){0, 0} : rect_origin(n, i);
        regions[i] = (VkMemoryToImageCopyEXT){TYPE(MEMORY_TO_IMAGE_COPY_EXT),
                                              .pHostPointer = bench.source[n % 2] + image_offset(at),
                                              .memoryRowLength = IMAGE_W,
                                              .imageSubresource = LAYER,
                                              .imageOffset = {(int32_t)at.x, (int32_t)at.y, 0},
                                              .imageExtent = {whole ? IMAGE_W : RECT_W, whole ? IMAGE_H : RECT_H, 1}};
    }
    OK(vk.CopyMemoryToImageEXT(device, &(VkCopyMemoryToImageInfoEXT){TYPE(COPY_MEMORY_TO_IMAGE_INFO_EXT),
                                                                     .dstImage = image.handle, .dstImageLayout = LAYOUT,
                                                                     .regionCount = count, .pRegions = regions}));
    submit(begin(n), n);
}

const struct method uploads_methods[] = {
    {UPLOAD_SMALL, PLAIN, "staging", 0, small_setup, regions_frame, NULL, small_result},
    {UPLOAD_SMALL, TUNED, "scatter", 0, small_setup, scatter_frame, NULL, small_result},
    {UPLOAD_SMALL, ASIDE, "scatter_bar", BAR, small_setup, scatter_frame, NULL, small_result},
    {UPLOAD_4K, PLAIN, "staging", 0, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, TUNED, "import", IMPORT, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, ASIDE, "import_each", IMPORT | EACH_FRAME, upload_setup, upload_frame, release_import, image_result},
    {UPLOAD_4K, ASIDE, "threads", THREADS, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, ASIDE, "bar", BAR, upload_setup, upload_frame, NULL, image_result},
    {UPLOAD_4K, ASIDE, "host_copy", HOST_COPY, upload_setup, host_copy_frame, NULL, image_result},
    {UPLOAD_DAMAGE, PLAIN, "staging", 0, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, TUNED, "scatter", IMPORT | SCATTER, damage_scatter_setup, damage_scatter_frame, NULL, image_result},
    {UPLOAD_DAMAGE, ASIDE, "import", IMPORT, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, ASIDE, "bar", BAR, upload_setup, damage_frame, NULL, image_result},
    {UPLOAD_DAMAGE, ASIDE, "host_copy", HOST_COPY, upload_setup, host_copy_frame, NULL, image_result},
    {0},
};
