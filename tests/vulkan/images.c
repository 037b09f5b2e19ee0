/* The layouts, usages and memory that images get. That each use finds the layout it names, the validation layer sees
 * to.
 */
#include "modes.h"
#include "own.h"

#include "cover.vert.h"
#include "fetch.frag.h"

static const pawl_color green = {0, 1, 0, 1};

static void clear_to_green(pawl_frame frame, pawl_texture target) {
    pawl_pass_end(pawl_render_begin(frame, &(pawl_render_desc){.colors[0] = {.texture = target, .clear = green}}));
}

static void draw_from(pawl_frame frame, pawl_pipeline fetch, pawl_texture to, pawl_texture from) {
    const pawl_pass pass = begin_drawing(frame, to);
    pawl_bind_pipeline(pass, fetch);
    pawl_bind_texture(pass, 0, from, (pawl_sampler){0});
    pawl_draw(pass, 3, 1, 0, 0);
    pawl_pass_end(pass);
}

static pawl_texture small_target(pawl_device gpu) { return make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, SIDE, SIDE); }

/* ---- What transitions cost ---- */

TEST_IN_EACH_MODE(a_texture_that_keeps_its_use_takes_no_transition) {
    const pawl_pipeline fetch = make_pipeline(gpu, &cover_vert, &fetch_frag, NULL);
    const pawl_texture from = make_texture(gpu, PAWL_FORMAT_RGBA8_UNORM, 1, 1, &(uint32_t){BLUE}),
                       to = small_target(gpu);
    for (int turn = 0; turn < 2; turn++) {
        const pawl_frame frame = pawl_frame_begin(gpu);
        draw_from(frame, fetch, to, from);
        const uint64_t barriers = finish_counted(gpu, frame).barriers;
        if (turn) assert_int_equal(barriers, 0);
    }
    assert_texture_is(to, BLUE);
}

/* Each pass draws one level and layer from the one before. */
TEST_IN_EACH_MODE(the_transitions_of_a_pass_share_its_barrier) {
    enum { LAYERS = 3, LEVELS = 2, IMAGES = LAYERS * LEVELS };
    const pawl_pipeline fetch = make_pipeline(gpu, &cover_vert, &fetch_frag, NULL);
    const pawl_texture texture =
        pawl_texture_create(gpu, &(pawl_texture_desc){.kind = PAWL_TEXTURE_2D_ARRAY,
                                                      .width = SIDE,
                                                      .height = SIDE,
                                                      .depth = LAYERS,
                                                      .levels = LEVELS,
                                                      .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET});
    pawl_texture images[IMAGES];
    for (uint32_t i = 0; i < IMAGES; i++)
        images[i] =
            pawl_texture_view(texture, &(pawl_view_desc){.level = i % LEVELS, .levels = 1, .layer = i / LEVELS});
    pawl_frame frame = pawl_frame_begin(gpu);
    clear_to_green(frame, images[0]);
    finish(frame);
    for (int turn = 0; turn < 2; turn++) {
        frame = pawl_frame_begin(gpu);
        for (uint32_t i = 1; i < IMAGES; i++) draw_from(frame, fetch, images[i], images[i - 1]);
        assert_int_in_range(finish_counted(gpu, frame).barriers, IMAGES - 2, IMAGES - 1);
    }
    for (uint32_t level = 0; level < LEVELS; level++) assert_region_is(pawl_whole(texture, level), GREEN);
}

TEST_IN_EACH_MODE(writes_to_many_textures_share_one_transition) {
    const pawl_pipeline fetch = make_pipeline(gpu, &cover_vert, &fetch_frag, NULL);
    const pawl_texture to = small_target(gpu);
    pawl_texture textures[20];
    pawl_frame frame = pawl_frame_begin(gpu);
    for (size_t i = 0; i < LENGTH(textures); i++) draw_from(frame, fetch, to, textures[i] = small_target(gpu));
    finish(frame);
    frame = pawl_frame_begin(gpu);
    PAWL_COPY(pass, frame, NULL) {
        for (size_t i = 0; i < LENGTH(textures); i++)
            pawl_write_texture(pass, (pawl_region){.texture = textures[i], .width = 1, .height = 1},
                               (pawl_pixels){.data = &(uint32_t){RED}, .size = 4});
    }
    assert_int_in_range(finish_counted(gpu, frame).barriers, 0, 1);
    assert_int_equal(read_pixel(textures[LENGTH(textures) - 1], 0, 0), RED);
}

PLAIN_TEST(an_image_that_the_program_has_ends_each_frame_in_the_general_layout) {
    struct own *own = own_adopt();
    const pawl_pipeline fetch = make_pipeline(own->gpu, &cover_vert, &fetch_frag, NULL);
    const pawl_texture picture = small_target(own->gpu), copy = small_target(own->gpu);
    pawl_frame frame = pawl_frame_begin(own->gpu);
    draw_from(frame, fetch, copy, picture);
    assert_submits(frame);
    VkImage image = pawl_vulkan_texture(picture).image;
    for (uint32_t turn = 0; turn < 2; turn++) {
        VkCommandBuffer commands = own_commands(own);
        clear_image(commands, image, VK_IMAGE_LAYOUT_GENERAL, RED + (turn << 8));
        own_submit(own, commands, 0, turn + 1);
        frame = pawl_frame_begin(own->gpu);
        draw_from(frame, fetch, copy, picture);
        assert_submits(frame);
        assert_texture_is(copy, RED + (turn << 8));
    }
    own_close(own);
}

/* ---- What the driver is asked, on a tiler ---- */

/* A spy between pawl and the loader, which adds a type of lazily allocated memory. The first type stands behind it. */
static struct {
    uint32_t lazy_type;
    VkImageUsageFlags usage;             /* of the latest image */
    bool took_lazy_memory;               /* for it */
    VkImageLayout color, resolve, depth; /* of the latest render pass */
} seen;

static VKAPI_ATTR void VKAPI_CALL spy_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice physical,
                                                                          VkPhysicalDeviceMemoryProperties *has) {
    vkGetPhysicalDeviceMemoryProperties(physical, has);
    seen.lazy_type = has->memoryTypeCount++;
    has->memoryTypes[seen.lazy_type] = (VkMemoryType){
        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_LAZILY_ALLOCATED_BIT, has->memoryTypes[0].heapIndex};
}

static VKAPI_ATTR VkResult VKAPI_CALL spy_vkCreateImage(VkDevice device, const VkImageCreateInfo *info,
                                                        const VkAllocationCallbacks *allocator, VkImage *image) {
    seen.usage = info->usage;
    seen.took_lazy_memory = false;
    return vkCreateImage(device, info, allocator, image);
}

static VKAPI_ATTR void VKAPI_CALL spy_vkGetImageMemoryRequirements2(VkDevice device,
                                                                    const VkImageMemoryRequirementsInfo2 *info,
                                                                    VkMemoryRequirements2 *needs) {
    vkGetImageMemoryRequirements2(device, info, needs);
    if (seen.usage & VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT)
        needs->memoryRequirements.memoryTypeBits |= 1u << seen.lazy_type;
}

static VKAPI_ATTR VkResult VKAPI_CALL spy_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                                           const VkAllocationCallbacks *allocator,
                                                           VkDeviceMemory *memory) {
    VkMemoryAllocateInfo real = *info;
    if (info->memoryTypeIndex == seen.lazy_type) {
        seen.took_lazy_memory = true;
        real.memoryTypeIndex = 0;
    }
    return vkAllocateMemory(device, &real, allocator, memory);
}

static VKAPI_ATTR void VKAPI_CALL spy_vkCmdBeginRendering(VkCommandBuffer commands, const VkRenderingInfo *info) {
    if (info->colorAttachmentCount) {
        seen.color = info->pColorAttachments->imageLayout;
        seen.resolve = info->pColorAttachments->resolveImageLayout;
    }
    if (info->pDepthAttachment) seen.depth = info->pDepthAttachment->imageLayout;
    vkCmdBeginRendering(commands, info);
}

#define SPY_ON(function) \
    if (!strcmp(name, #function)) return (PFN_vkVoidFunction)spy_##function

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_vkGetDeviceProcAddr(VkDevice device, const char *name) {
    SPY_ON(vkCreateImage);
    SPY_ON(vkGetImageMemoryRequirements2);
    SPY_ON(vkAllocateMemory);
    SPY_ON(vkCmdBeginRendering);
    return vkGetDeviceProcAddr(device, name);
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL spy_vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    SPY_ON(vkGetDeviceProcAddr);
    SPY_ON(vkGetPhysicalDeviceMemoryProperties);
    return vkGetInstanceProcAddr(instance, name);
}

static struct own *adopt_tiler(pawl_fast_paths mode) {
    struct own *own = own_begin(pawl_vulkan_wants);
    own_open(own);
    own->desc.get_instance_proc_addr = spy_vkGetInstanceProcAddr;
    own->gpu = pawl_vulkan_adopt(&own->desc, &(pawl_device_desc){.fast_paths = mode});
    assert_made(own->gpu);
    return own;
}

static pawl_texture multisampled(pawl_device gpu, pawl_format format, pawl_texture_usage usage) {
    const pawl_texture texture = pawl_texture_create(
        gpu, &(pawl_texture_desc){.format = format, .width = SIDE, .height = SIDE, .samples = 4, .usage = usage});
    assert_made(texture);
    return texture;
}

PLAIN_TEST(targets_are_drawn_in_their_optimal_layouts_unless_fast_paths_are_off) {
    for (int is_on = 0; is_on < 2; is_on++) {
        struct own *own = adopt_tiler(is_on ? PAWL_FAST_PATHS_FORCED : PAWL_FAST_PATHS_OFF);
        pawl_render_desc desc = {
            .colors[0] = {.texture = multisampled(own->gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_TEXTURE_TARGET),
                          .resolve = small_target(own->gpu)},
            .depth = {.texture = multisampled(own->gpu, PAWL_FORMAT_D16_UNORM, PAWL_TEXTURE_TARGET), .clear = 1}};
        for (int turn = 0; turn < 2; turn++) {
            desc.depth.read_only = turn;
            const pawl_frame frame = pawl_frame_begin(own->gpu);
            pawl_pass_end(pawl_render_begin(frame, &desc));
            finish(frame);
            const VkImageLayout depth = turn ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL
                                             : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
            assert_int_equal(seen.depth, is_on ? depth : VK_IMAGE_LAYOUT_GENERAL);
            assert_int_equal(seen.color, is_on ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL : VK_IMAGE_LAYOUT_GENERAL);
            assert_int_equal(seen.resolve, seen.color);
        }
        own_close(own);
    }
}

PLAIN_TEST(a_memoryless_target_takes_lazy_memory) {
    struct own *own = adopt_tiler(PAWL_FAST_PATHS_AUTO);
    pawl_texture_desc desc = {
        .format = PAWL_FORMAT_D16_UNORM, .width = SIDE, .height = SIDE, .usage = PAWL_TEXTURE_TARGET};
    assert_made(pawl_texture_create(own->gpu, &desc));
    assert_false(seen.took_lazy_memory);
    desc.usage |= PAWL_TEXTURE_MEMORYLESS;
    assert_made(pawl_texture_create(own->gpu, &desc));
    assert_true(seen.took_lazy_memory);
    own_close(own);
}

PLAIN_TEST(samples_that_only_passes_reach_take_lazy_memory_and_can_still_be_kept) {
    struct own *own = adopt_tiler(PAWL_FAST_PATHS_AUTO);
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(own->desc.handles.physical, &properties);
    /* An old lavapipe needs its resolves done by copies. */
    const bool is_copied = pawl_device_adapter(own->gpu).kind == PAWL_ADAPTER_SOFTWARE &&
                           properties.apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
    const pawl_texture resolved = small_target(own->gpu);
    assert_false(seen.took_lazy_memory);
    multisampled(own->gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_TEXTURE_TARGET | PAWL_TEXTURE_SAMPLED);
    assert_false(seen.took_lazy_memory);
    assert_int_equal((seen.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0, is_copied);
    multisampled(own->gpu, PAWL_FORMAT_D16_UNORM, PAWL_TEXTURE_TARGET);
    assert_int_equal(seen.took_lazy_memory, !is_copied);
    const pawl_texture samples = multisampled(own->gpu, PAWL_FORMAT_RGBA8_UNORM, PAWL_TEXTURE_TARGET);
    assert_int_equal(seen.took_lazy_memory, !is_copied);

    const pawl_frame frame = pawl_frame_begin(own->gpu);
    clear_to_green(frame, samples);
    pawl_pass_end(pawl_render_begin(
        frame, &(pawl_render_desc){.colors[0] = {.texture = samples, .resolve = resolved, .load = PAWL_LOAD_KEEP}}));
    finish(frame);
    assert_texture_is(resolved, GREEN);
    own_close(own);
}
