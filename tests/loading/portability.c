/* A portability driver with a subset of Vulkan: see support/subset.c. The validation layer knows the subset's rules. */
#include "interpolates.frag.h"
#include "point.vert.h"
#include "support/system.h"
#include "vulkan/own.h"

static pawl_device device;

static void open_device(bool has_all, const char *stride, pawl_fast_paths fast_paths) {
    pawl_device_destroy(device);
    set_variable("PAWL_SUBSET_HAS_ALL", has_all ? "1" : NULL);
    set_variable("PAWL_SUBSET_STRIDE", stride);
    assert_made(device = pawl_device_create(&(pawl_device_desc){.fast_paths = fast_paths}));
}

static void close_device(void) {
    assert_ok(pawl_device_destroy(device));
    device = (pawl_device){0};
}

static pawl_sampler new_comparison_sampler(pawl_device on) {
    return pawl_sampler_create(on, &(pawl_sampler_desc){.compare = PAWL_COMPARE_LESS});
}

static pawl_pipeline new_pipeline(uint32_t stride) {
    return pawl_pipeline_create(device, &(pawl_pipeline_desc){.vertex = make_shader(device, &point_vert),
                                                              .attributes = {{.format = PAWL_VERTEX_FLOAT3}},
                                                              .buffers = {{.stride = stride}},
                                                              .depth.format = PAWL_FORMAT_D32_FLOAT});
}

PLAIN_TEST(what_the_subset_has_is_turned_on_in_every_mode) {
    for (pawl_fast_paths mode = PAWL_FAST_PATHS_AUTO; mode <= PAWL_FAST_PATHS_FORCED; mode++) {
        open_device(true, NULL, mode);
        assert_made(new_comparison_sampler(device));
        make_pipeline(device, &point_vert, &interpolates_frag, NULL);
        close_device();
    }
}

PLAIN_TEST(comparison_samplers_are_refused_where_they_must_be_immutable) {
    open_device(false, NULL, PAWL_FAST_PATHS_AUTO);
    assert_none(new_comparison_sampler(device), "driver.unsupported");
    assert_made(pawl_sampler_create(device, NULL));
    close_device();
}

PLAIN_TEST(sample_shading_needs_the_interpolation_functions) {
    open_device(false, NULL, PAWL_FAST_PATHS_AUTO);
    assert_false(has_features(device, PAWL_FEATURE_SAMPLE_SHADING));
    close_device();
}

PLAIN_TEST(strides_keep_to_the_drivers_alignment) {
    open_device(false, "16", PAWL_FAST_PATHS_AUTO);
    assert_none(new_pipeline(12), "driver.unsupported");
    assert_mentions("12", "16");
    assert_none(new_pipeline(0), "driver.unsupported");
    assert_made(new_pipeline(32));
    close_device();
}

/* The fast path would write them through a view of another format. */
PLAIN_TEST(small_uploads_reinterpret_no_format) {
    open_device(false, NULL, PAWL_FAST_PATHS_FORCED);
    const pawl_texture texture = make_texture(device, PAWL_FORMAT_RGBA8_UNORM, 16, 1, NULL);
    const pawl_frame frame = pawl_frame_begin(device);
    PAWL_COPY(pass, frame, NULL) {
        for (uint32_t x = 0; x < 16; x++)
            pawl_write_texture(pass, (pawl_region){texture, .x = x, .width = 1, .height = 1},
                               (pawl_pixels){.data = &(uint32_t){BLUE}, .size = 4});
    }
    finish(frame);
    assert_texture_is(texture, BLUE);
    close_device();
}

PLAIN_TEST(an_adopted_device_has_what_it_turned_on_of_the_subset) {
    set_variable("PAWL_SUBSET_HAS_ALL", "1");
    struct own *own = own_begin(pawl_vulkan_needs);
    own_open(own);
    own->gpu = pawl_vulkan_adopt(&own->desc, NULL);
    assert_none(new_comparison_sampler(own->gpu), "driver.unsupported");
    own_close(own);
    own = own_adopt();
    assert_made(new_comparison_sampler(own->gpu));
    own_close(own);
}
