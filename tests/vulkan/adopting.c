/* pawl on the program's device and over its resources: what it may use, and who frees what. */
#include "modes.h"
#include "own.h"

#include "next.comp.h"
#include "word.vert.h"

/* Sixteen draws that could merge, each with a block and a vertex of its own. */
static pawl_stats draw_columns(pawl_device gpu, pawl_buffer blocks) {
    pawl_texture target = words_target(gpu);
    pawl_frame frame = pawl_frame_begin(gpu);
    uint32_t expected[16];
    pawl_pass pass = pawl_copy_begin(frame, NULL);
    for (uint32_t i = 0; i < 16; i++) {
        expected[i] = 100 + i;
        pawl_write_buffer(pass, blocks, 256 * (uint64_t)i, (uint32_t[]){i, expected[i]}, 8);
    }
    pawl_pass_end(pass);
    pass = begin_drawing(frame, target);
    pawl_bind_pipeline(pass, words_pipeline(gpu, &word_vert));
    for (uint64_t i = 0; i < 16; i++) {
        pawl_bind_buffer(pass, 0, blocks, 256 * i, 16);
        pawl_bind_vertices(pass, 0, blocks, 256 * i + 4);
        pawl_draw(pass, 1, 1, 0, 0);
    }
    pawl_pass_end(pass);
    const pawl_stats stats = finish_counted(gpu, frame);
    assert_region(pawl_whole(target, 0), expected, sizeof expected);
    return stats;
}

static pawl_buffer make_blocks(pawl_device gpu) {
    return make_buffer(gpu, PAWL_BUFFER_UNIFORM | PAWL_BUFFER_VERTEX, NULL, 4096);
}

static void assert_computes(pawl_device gpu) {
    pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4);
    pawl_frame frame = pawl_frame_begin(gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(gpu, &next_comp));
    pawl_bind_buffer(pass, 0, make_buffer(gpu, PAWL_BUFFER_STORAGE, &(uint32_t){41}, 4), 0, PAWL_WHOLE);
    pawl_bind_buffer(pass, 1, result, 0, PAWL_WHOLE);
    pawl_dispatch_indirect(pass, make_buffer(gpu, PAWL_BUFFER_INDIRECT, (uint32_t[]){1, 1, 1}, 12), 0);
    pawl_pass_end(pass);
    assert_submits(frame);
    assert_int_equal(read_word(result, 0), 42);
}

PLAIN_TEST(a_device_with_all_that_pawl_wants_lacks_nothing) {
    struct own *own = own_adopt();
    const pawl_device made = device_in(PAWL_FAST_PATHS_FORCED);
    assert_int_equal(pawl_device_features(own->gpu), pawl_device_features(made));
    assert_int_equal(draw_columns(own->gpu, make_blocks(own->gpu)).draw_calls, 1);
    const pawl_vulkan_handles handles = pawl_vulkan_device(own->gpu);
    assert_ptr_equal(handles.device, own->device);
    assert_ptr_equal(handles.queue, own->desc.handles.queue);
    assert_non_null(pawl_vulkan_device(made).device);
    assert_ptr_not_equal(pawl_vulkan_device(made).device, own->device);
    own_close(own);
}

PLAIN_TEST(a_device_with_only_what_pawl_needs_takes_the_plain_paths) {
    struct own *own = own_begin(pawl_vulkan_needs);
    assert_int_equal(own->features.extension_count, 0);
    own_open(own);
    assert_none(pawl_vulkan_adopt(&own->desc, &(pawl_device_desc){.features = PAWL_FEATURE_BC}), "device.feature");
    own->gpu = pawl_vulkan_adopt(&own->desc, &(pawl_device_desc){.fast_paths = PAWL_FAST_PATHS_FORCED});
    assert_false(pawl_device_features(own->gpu) &
                 (PAWL_FEATURE_BC | PAWL_FEATURE_HOST_IMPORT | PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_FLOAT64));
    assert_int_equal(pawl_device_limit(own->gpu, PAWL_LIMIT_MAX_INDIRECT_DRAWS), 1);
    assert_int_equal(draw_columns(own->gpu, make_blocks(own->gpu)).draw_calls, 16);
    assert_computes(own->gpu);
    own_close(own);
}

PLAIN_TEST(features_may_come_in_the_structs_of_older_extensions) {
    struct own *own = own_begin(pawl_vulkan_needs);
    VkPhysicalDeviceTimelineSemaphoreFeatures timeline = {TYPE(PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES),
                                                          &own->features.v13, VK_TRUE};
    VkPhysicalDeviceUniformBufferStandardLayoutFeatures layout = {
        TYPE(PHYSICAL_DEVICE_UNIFORM_BUFFER_STANDARD_LAYOUT_FEATURES), &timeline, VK_TRUE};
    own->features.v13.pNext = NULL;
    own->features.v10.features.depthClamp = VK_TRUE;
    own->device_info.pNext = &layout;
    own->device_info.pEnabledFeatures = &own->features.v10.features;
    own_open(own);
    own->gpu = pawl_vulkan_adopt(&own->desc, NULL);
    assert_true(has_features(own->gpu, PAWL_FEATURE_DEPTH_CLAMP));
    assert_computes(own->gpu);
    own_close(own);
}

static void count_call(void *calls) { ++*(int *)calls; }

PLAIN_TEST(an_unfit_device_is_refused_by_name) {
    struct own *own = own_begin(pawl_vulkan_needs);
    own->features.v10.features.robustBufferAccess = own->features.v13.dynamicRendering = VK_FALSE;
    own_open(own);
    assert_none(pawl_vulkan_adopt(&own->desc, NULL), "vulkan.device");
    assert_mentions("without robustBufferAccess, dynamicRendering.");
    own->desc.handles.queue_family = 99;
    assert_none(pawl_vulkan_adopt(&own->desc, NULL), "vulkan.device");
    assert_mentions("family 99");
    own->application.apiVersion = VK_API_VERSION_1_2;
    assert_none(pawl_vulkan_adopt(&own->desc, NULL), "vulkan.device");
    assert_mentions("apiVersion");
    own->desc.lock_queue = count_call;
    assert_none(pawl_vulkan_adopt(&own->desc, NULL), "argument.null");
    own->desc.device_info = NULL;
    assert_none(pawl_vulkan_adopt(&own->desc, NULL), "argument.null");
    assert_mentions("device_info");
    assert_none(pawl_vulkan_adopt(NULL, NULL), "argument.null");
    assert_refused(pawl_vulkan_wants(VK_NULL_HANDLE, &own->features), "argument.null");
    own_close(own);
}

struct lock {
    int depth, turns;
};

static void take_lock(void *lock) { ((struct lock *)lock)->turns += ++((struct lock *)lock)->depth; }
static void give_lock(void *lock) { ((struct lock *)lock)->depth--; }

PLAIN_TEST(each_submit_holds_the_queues_lock) {
    struct own *own = own_begin(pawl_vulkan_needs);
    struct lock lock = {0};
    own_open(own);
    own->desc.lock_queue = take_lock;
    own->desc.unlock_queue = give_lock;
    own->desc.user = &lock;
    own->gpu = pawl_vulkan_adopt(&own->desc, NULL);
    for (int i = 1; i <= 3; i++) {
        finish(pawl_frame_begin(own->gpu));
        assert_int_equal(lock.turns, i);
        assert_int_equal(lock.depth, 0);
    }
    own_close(own);
}

PLAIN_TEST(a_wrapped_buffer_takes_the_fast_paths_only_with_an_address) {
    struct own *own = own_adopt();
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    for (int addressed = 0; addressed < 2; addressed++) {
        pawl_vulkan_buffer_desc desc =
            own_buffer(own, addressed ? usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : usage, 4096, NULL);
        desc.ownership.owned = true;
        const pawl_buffer blocks = pawl_vulkan_wrap_buffer(own->gpu, &desc);
        assert_int_equal(draw_columns(own->gpu, blocks).draw_calls, addressed ? 1 : 16);

        pawl_texture texture = make_texture(own->gpu, PAWL_FORMAT_R32_UINT, 2, 1, NULL);
        pawl_frame frame = pawl_frame_begin(own->gpu);
        pawl_pass pass = pawl_copy_begin(frame, NULL);
        pawl_copy_to_texture(pass, pawl_whole(texture, 0), (pawl_buffer_pixels){.buffer = blocks, .offset = 256});
        pawl_pass_end(pass);
        assert_submits(frame);
        assert_region(pawl_whole(texture, 0), ((uint32_t[]){1, 101}), 8);
    }
    own_close(own);
}

PLAIN_TEST(pawl_frees_what_it_owns_once_its_frames_are_done) {
    struct own *own = own_adopt();
    for (int owned = 0; owned < 2; owned++) {
        int finished = 0;
        pawl_vulkan_texture_desc image = own_image(own);
        pawl_vulkan_buffer_desc bytes = own_buffer(own, 0, 4, NULL);
        image.ownership = bytes.ownership = (pawl_ownership){owned, count_call, &finished};
        const pawl_texture texture = pawl_vulkan_wrap_texture(own->gpu, &image);
        const pawl_buffer buffer = pawl_vulkan_wrap_buffer(own->gpu, &bytes);
        assert_ptr_equal(pawl_vulkan_texture(texture).image, image.image);
        assert_ptr_equal(pawl_vulkan_buffer(buffer).buffer, bytes.buffer);

        pawl_frame frame = pawl_frame_begin(own->gpu);
        pawl_pass_end(begin_drawing(frame, texture));
        pawl_pass pass = pawl_copy_begin(frame, NULL);
        pawl_fill_buffer(pass, buffer, 0, 4, 7);
        pawl_pass_end(pass);
        pawl_texture_destroy(texture);
        pawl_buffer_destroy(buffer);
        assert_int_equal(finished, 0);
        finish(frame);
        assert_int_equal(finished, 2);
        if (owned) continue;
        own_free_image(own, &image);
        own_free_buffer(own, &bytes);
    }
    own_close(own);
}

PLAIN_TEST(destroying_the_device_ends_its_loans) {
    struct own *own = own_adopt();
    int finished = 0;
    pawl_vulkan_texture_desc lent = own_image(own), given = own_image(own);
    lent.ownership = (pawl_ownership){false, count_call, &finished};
    given.ownership = (pawl_ownership){true, count_call, &finished};
    pawl_vulkan_wrap_texture(own->gpu, &lent);
    pawl_vulkan_wrap_texture(own->gpu, &given);
    assert_ok(pawl_device_destroy(own->gpu));
    assert_int_equal(finished, 2);
    own_free_image(own, &lent);
    own_close(own);
}

/* Wraps a copy of `good` with one change. */
#define assert_unwrapped(kind, change, rule)                         \
    do {                                                             \
        pawl_vulkan_##kind##_desc desc = good;                       \
        desc.change;                                                 \
        assert_none(pawl_vulkan_wrap_##kind(own->gpu, &desc), rule); \
    } while (0)

PLAIN_TEST(an_unfit_image_is_refused_and_stays_the_programs) {
    struct own *own = own_adopt();
    int finished = 0;
    pawl_vulkan_texture_desc good = own_image(own);
    good.ownership = (pawl_ownership){true, count_call, &finished};
    assert_unwrapped(texture, image = VK_NULL_HANDLE, "argument.null");
    assert_unwrapped(texture, info.imageType = VK_IMAGE_TYPE_1D, "vulkan.resource");
    assert_unwrapped(texture, info.tiling = VK_IMAGE_TILING_LINEAR, "vulkan.resource");
    assert_unwrapped(texture, info.flags = VK_IMAGE_CREATE_PROTECTED_BIT, "vulkan.resource");
    assert_unwrapped(texture, info.usage = VK_IMAGE_USAGE_SAMPLED_BIT, "vulkan.resource");
    assert_mentions("\"theirs\"", "TRANSFER_SRC");
    assert_unwrapped(texture, info.usage &= VK_IMAGE_USAGE_SAMPLED_BIT - 1, "texture.usage");
    assert_unwrapped(texture, info.format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, "texture.format");
    assert_unwrapped(texture, info.mipLevels = 0, "texture.size");
    assert_unwrapped(texture, state.layout = VK_IMAGE_LAYOUT_PREINITIALIZED, "vulkan.state");
    assert_unwrapped(texture, state.layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL, "vulkan.state");
    assert_unwrapped(texture, state.queue_family = 1, "vulkan.state");
    good.state.transfers = true;
    assert_unwrapped(texture, state.queue_family = 99, "vulkan.state");
    assert_unwrapped(texture, info.sharingMode = VK_SHARING_MODE_CONCURRENT, "vulkan.state");
    assert_int_equal(finished, 0);

    const pawl_texture texture = pawl_vulkan_wrap_texture(own->gpu, &good);
    assert_none(pawl_texture_view(texture, &(pawl_view_desc){.format = PAWL_FORMAT_RGBA8_SRGB}), "driver.unsupported");
    assert_mentions("MUTABLE_FORMAT");
    own_close(own);
}

PLAIN_TEST(an_unfit_buffer_is_refused_and_stays_the_programs) {
    struct own *own = own_adopt();
    pawl_vulkan_buffer_desc good = own_buffer(own, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, 16, NULL);
    good.ownership.owned = true;
    assert_unwrapped(buffer, buffer = VK_NULL_HANDLE, "argument.null");
    assert_unwrapped(buffer, info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT, "vulkan.resource");
    assert_unwrapped(buffer, info.flags = VK_BUFFER_CREATE_SPARSE_BINDING_BIT, "vulkan.resource");
    assert_unwrapped(buffer, info.size = 15, "vulkan.resource");
    assert_unwrapped(buffer, state.undefined = true, "vulkan.state");

    pawl_frame frame = pawl_frame_begin(own->gpu);
    pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, make_compute(own->gpu, &next_comp));
    for (uint32_t slot = 0; slot < 2; slot++)
        pawl_bind_buffer(pass, slot, make_buffer(own->gpu, PAWL_BUFFER_STORAGE, NULL, 4), 0, PAWL_WHOLE);
    assert_refused(pawl_dispatch_indirect(pass, pawl_vulkan_wrap_buffer(own->gpu, &good), 0), "buffer.usage");
    own_close(own);
}
