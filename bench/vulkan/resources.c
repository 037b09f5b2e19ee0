/* Memory, buffers and images. */
#include "vulkan/shared.h"

#include <unistd.h>

struct buffer transfers[IN_FLIGHT], buffers[2];
struct image image;

static uint32_t memory_type(uint32_t allowed, enum place place) {
    enum {
        LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
    };
    static const VkMemoryPropertyFlags choices[][2] = {[ON_DEVICE] = {LOCAL, 0},
                                                       [FOR_UPLOAD] = {MAPPED, MAPPED},
                                                       [FOR_DOWNLOAD] = {MAPPED | CACHED, MAPPED},
                                                       [MAPPED_ON_DEVICE] = {MAPPED | LOCAL, MAPPED}};
    for (int choice = 0; choice < 2; choice++)
        for (uint32_t i = 0; i < memories.memoryTypeCount; i++)
            if (allowed >> i & 1 && !(choices[place][choice] & ~memories.memoryTypes[i].propertyFlags)) return i;
    fail("no suitable memory type");
}

VkDeviceMemory new_memory(size_t size, uint32_t allowed, enum place place, const void *next) {
    VkDeviceMemory memory;
    OK(vkAllocateMemory(device,
                        &(VkMemoryAllocateInfo){TYPE(MEMORY_ALLOCATE_INFO), .pNext = next, .allocationSize = size,
                                                .memoryTypeIndex = memory_type(allowed, place)},
                        NULL, &memory));
    return memory;
}

VkBuffer new_handle(VkBufferUsageFlags usage, size_t size, const void *next) {
    VkBuffer handle;
    OK(vk.CreateBuffer(
        device,
        &(VkBufferCreateInfo){TYPE(BUFFER_CREATE_INFO), .pNext = next, .size = size,
                              .usage = usage | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT},
        NULL, &handle));
    return handle;
}

struct buffer new_buffer(VkBufferUsageFlags usage, size_t size, enum place place) {
    struct buffer b = {.handle = new_handle(usage, size, NULL)};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, b.handle, &needs);
    VkMemoryAllocateFlagsInfo addressable = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    b.memory = new_memory(needs.size, needs.memoryTypeBits, place,
                          usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressable : NULL);
    OK(vk.BindBufferMemory(device, b.handle, b.memory, 0));
    if (place != ON_DEVICE) OK(vkMapMemory(device, b.memory, 0, VK_WHOLE_SIZE, 0, (void **)&b.mapped));
    return b;
}

struct buffer import_image(uint8_t *pixels) {
    const VkExternalMemoryHandleTypeFlagBits kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), offset = (uintptr_t)pixels % page,
           size = (offset + IMAGE_BYTES + page - 1) / page * page;
    struct buffer b = {.mapped = pixels,
                       .offset = offset,
                       .handle = new_handle(has(SCATTER) ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : 0, size,
                                            &(VkExternalMemoryBufferCreateInfo){
                                                TYPE(EXTERNAL_MEMORY_BUFFER_CREATE_INFO), .handleTypes = kind})};
    VkMemoryHostPointerPropertiesEXT host = {TYPE(MEMORY_HOST_POINTER_PROPERTIES_EXT)};
    OK(vk.GetMemoryHostPointerPropertiesEXT(device, kind, pixels - offset, &host));
    b.memory = new_memory(size, host.memoryTypeBits, FOR_DOWNLOAD,
                          &(VkImportMemoryHostPointerInfoEXT){TYPE(IMPORT_MEMORY_HOST_POINTER_INFO_EXT),
                                                              .handleType = kind, .pHostPointer = pixels - offset});
    OK(vk.BindBufferMemory(device, b.handle, b.memory, 0));
    return b;
}

VkImage new_image_handle(VkFormat format, VkImageUsageFlags usage, uint32_t w, uint32_t h) {
    VkImage handle;
    OK(vkCreateImage(device,
                     &(VkImageCreateInfo){TYPE(IMAGE_CREATE_INFO), .imageType = VK_IMAGE_TYPE_2D, .format = format,
                                          .extent = {w, h, 1}, .mipLevels = 1, .arrayLayers = 1,
                                          .samples = VK_SAMPLE_COUNT_1_BIT, .usage = usage},
                     NULL, &handle));
    return handle;
}

VkImageView new_view(VkImage handle, VkFormat format, VkImageSubresourceRange range) {
    VkImageView view;
    OK(vkCreateImageView(device,
                         &(VkImageViewCreateInfo){TYPE(IMAGE_VIEW_CREATE_INFO), .image = handle,
                                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                                  .subresourceRange = range},
                         NULL, &view));
    return view;
}

void new_images(struct image *images, uint32_t count, VkImageUsageFlags usage, uint32_t w, uint32_t h) {
    VkCommandBuffer commands = begin(0);
    VkDeviceMemory memory = VK_NULL_HANDLE;
    for (uint32_t i = 0; i < count; i++) {
        struct image *m = &images[i];
        *m = (struct image){.w = w, .h = h};
        m->handle =
            new_image_handle(FORMAT, usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, w, h);
        VkMemoryRequirements needs;
        vkGetImageMemoryRequirements(device, m->handle, &needs);
        size_t stride = (needs.size + needs.alignment - 1) / needs.alignment * needs.alignment;
        if (!memory) memory = new_memory(stride * count, needs.memoryTypeBits, ON_DEVICE, NULL);
        OK(vkBindImageMemory(device, m->handle, memory, i * stride));
        m->view = new_view(m->handle, FORMAT, WHOLE);
        vk.CmdPipelineBarrier(commands, ANY.stage, ANY.stage, 0, 0, NULL, 0, NULL, 1,
                              &(VkImageMemoryBarrier){TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = ANY.access,
                                                      .newLayout = LAYOUT, .image = m->handle,
                                                      .subresourceRange = WHOLE});
    }
    finish(commands);
}

VkBufferImageCopy region(size_t offset, uint32_t row_pixels, struct point at, uint32_t w, uint32_t h) {
    return (VkBufferImageCopy){offset, row_pixels, 0, LAYER, {(int32_t)at.x, (int32_t)at.y, 0}, {w, h, 1}};
}

void copy_to_image(VkCommandBuffer commands, const struct buffer *from, size_t offset, const struct image *to) {
    VkBufferImageCopy all = region(from->offset + offset, 0, (struct point){0, 0}, to->w, to->h);
    vkCmdCopyBufferToImage(commands, from->handle, to->handle, LAYOUT, 1, &all);
}

void copy_from_image(VkCommandBuffer commands, const struct buffer *to) {
    VkBufferImageCopy all = region(to->offset, 0, (struct point){0, 0}, image.w, image.h);
    vkCmdCopyImageToBuffer(commands, image.handle, LAYOUT, to->handle, 1, &all);
}

void fill(VkBuffer buffer, size_t offset, const void *data, size_t size) {
    VkCommandBuffer commands = begin(0);
    if (data) vkCmdUpdateBuffer(commands, buffer, offset, size, data);
    else vkCmdFillBuffer(commands, buffer, offset, size, 0);
    finish(commands);
}

void fetch(VkBuffer buffer, size_t offset, void *out, size_t size) {
    struct buffer download = new_buffer(0, size, FOR_DOWNLOAD);
    VkCommandBuffer commands = begin(0);
    barrier(commands, ANY, COPY);
    if (buffer) vkCmdCopyBuffer(commands, buffer, download.handle, 1, &(VkBufferCopy){offset, 0, size});
    else copy_from_image(commands, &download);
    finish(commands);
    memcpy(out, download.mapped, size);
}

void image_result(void *out) { fetch(VK_NULL_HANDLE, 0, out, image.w * image.h * 4); }

VkRenderingAttachmentInfo cleared(VkImageView view, VkImageLayout layout, uint32_t n) {
    struct pixel c = clear_color(n);
    return (VkRenderingAttachmentInfo){TYPE(RENDERING_ATTACHMENT_INFO),
                                       .imageView = view,
                                       .imageLayout = layout,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                       .clearValue.color.float32 = {unorm(c.r), unorm(c.g), unorm(c.b), unorm(c.a)}};
}

void begin_rendering(VkCommandBuffer commands, VkRenderingAttachmentInfo color,
                     const VkRenderingAttachmentInfo *depth) {
    vkCmdBeginRendering(commands, &(VkRenderingInfo){TYPE(RENDERING_INFO), .renderArea.extent = {image.w, image.h},
                                                     .layerCount = 1, .colorAttachmentCount = 1,
                                                     .pColorAttachments = &color, .pDepthAttachment = depth});
}

void begin_pass(VkCommandBuffer commands, uint32_t n, struct use before) {
    barrier(commands, before, COLOR);
    begin_rendering(commands, cleared(image.view, LAYOUT, n), NULL);
}
