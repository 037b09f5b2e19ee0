/* A portable device is the same on every back end. */
#include "api/common.h"
#include "kernels.h"
#include "support/system.h"

#include <pawl/glsl.h>

static pawl_device make_portable(void) {
    const pawl_device device = new_device(.portable = true);
    assert_made(device);
    return device;
}

static pawl_shader compile(pawl_device gpu, pawl_glsl_stage stage, const char *source) {
    return pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.label = "awkward", .source = source, .stage = stage});
}

static void assert_same_abilities(pawl_device a, pawl_device b) {
    assert_int_equal(pawl_device_features(a), pawl_device_features(b));
    for (pawl_limit limit = 0; limit < PAWL_LIMIT_COUNT; limit++)
        assert_int_equal(pawl_device_limit(a, limit), pawl_device_limit(b, limit));
    for (pawl_format format = 0; format < PAWL_FORMAT_COUNT; format++) {
        const pawl_format_caps of_a = pawl_device_format(a, format), of_b = pawl_device_format(b, format);
        assert_int_equal(of_a.usage, of_b.usage);
        assert_int_equal(of_a.samples, of_b.samples);
        assert_int_equal(of_a.filters, of_b.filters);
        assert_int_equal(of_a.blends, of_b.blends);
    }
}

/* Narrowing gives a device nothing, so each back end really has all of this. */
TEST(portable_devices_are_alike) {
    need_software(gpu);
    const pawl_device own = make_portable();
    const pawl_device first = new_device(.portable = true, .backend = PAWL_BACKEND_VULKAN);
    if (first.id) assert_same_abilities(own, first);
    pawl_device_destroy(own);
    pawl_device_destroy(first);
    if (first.id) return;
    assert_reported("device.no-driver");
    skip();
}

PLAIN_TEST(portable_device_refuses_what_some_back_end_lacks) {
    gpu = make_portable();
    assert_int_equal(pawl_device_features(gpu) & (PAWL_FEATURE_TIMINGS | PAWL_FEATURE_SUBGROUPS | PAWL_FEATURE_BC), 0);
    assert_int_equal(pawl_device_limit(gpu, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT), 256);
    assert_none(new_texture(.format = RGBA8, .width = 8193, .height = 1), "device.limit");
    const pawl_format lacking[] = {PAWL_FORMAT_RGB9E5_UFLOAT, PAWL_FORMAT_R16_UNORM, PAWL_FORMAT_BC1_UNORM};
    for (size_t i = 0; i < LENGTH(lacking); i++)
        assert_none(new_texture(.format = lacking[i], .width = 4, .height = 4), "texture.format");
    assert_none(new_texture(.format = RGBA8, .width = 4, .height = 4, .usage = PAWL_TEXTURE_TARGET, .samples = 8),
                "texture.format");
    assert_false(pawl_device_format(gpu, PAWL_FORMAT_R32_FLOAT).filters);
    pawl_device_destroy(gpu);
}

PLAIN_TEST(portable_device_runs_only_portable_kernels) {
    gpu = make_portable();
    for (size_t i = 0; i < LENGTH(unportable_kernels); i++) {
        const pawl_shader shader = compile(gpu, PAWL_GLSL_COMPUTE, unportable_kernels[i].source);
        if (shader.id) assert_none(new_pipeline(.compute = shader), unportable_kernels[i].rule);
        else assert_reported(unportable_kernels[i].rule);
        assert_mentions(unportable_kernels[i].mention);
    }
    const pawl_pipeline pipeline = new_pipeline(.compute = compile(gpu, PAWL_GLSL_COMPUTE, portable_kernel));
    const pawl_buffer sum = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 8);
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, sum, 0, 8), pawl_dispatch(pass, 1, 1, 1));
    assert_int_equal(read_word(sum, 1), 512);
    pawl_device_destroy(gpu);
}

PLAIN_TEST(portable_device_checks_vertex_inputs) {
    gpu = make_portable();
    const pawl_shader vertex =
        compile(gpu, PAWL_GLSL_VERTEX,
                "#version 460\nlayout(location = 0) in vec4 v; void main() { gl_Position = v * gl_DrawID; }");
    pawl_pipeline_desc desc = {.vertex = vertex, .depth.format = D32, .attributes[0].format = PAWL_VERTEX_FLOAT4};
    assert_made(pawl_pipeline_create(gpu, &desc));
    desc.attributes[0].buffer = 6;
    assert_none(pawl_pipeline_create(gpu, &desc), "driver.unsupported");
    assert_mentions("WebGPU", "draw parameters");
    desc.attributes[0] = (pawl_attribute){.format = PAWL_VERTEX_UNORM10_10_10_2};
    assert_none(pawl_pipeline_create(gpu, &desc), "driver.unsupported");
    assert_mentions("UNORM10_10_10_2");
    pawl_device_destroy(gpu);
}

TEST(portable_device_has_what_it_requires_if_every_back_end_may) {
    need_features(gpu, PAWL_FEATURE_BC);
    need_limit(gpu, PAWL_LIMIT_MAX_TEXTURE_2D, 10000);
    const pawl_limit_request side = {PAWL_LIMIT_MAX_TEXTURE_2D, 10000}, samplers = {PAWL_LIMIT_MAX_SAMPLERS, 17};
    const pawl_device device =
        new_device(.portable = true, .features = PAWL_FEATURE_BC, .limits = &side, .limit_count = 1);
    assert_int_equal(pawl_device_limit(device, side.limit), side.value);
    assert_int_equal(pawl_device_format(device, PAWL_FORMAT_BC1_UNORM).usage, PAWL_TEXTURE_SAMPLED);
    assert_int_equal(pawl_device_format(device, PAWL_FORMAT_BC4_SNORM).usage, 0);
    pawl_device_destroy(device);
    assert_none(new_device(.portable = true, .features = PAWL_FEATURE_TIMINGS), "device.feature");
    assert_mentions("portable", "timings");
    assert_none(new_device(.portable = true, .limits = &samplers, .limit_count = 1), "device.limit");
}

PLAIN_TEST(variable_makes_a_device_portable) {
    set_variable("PAWL_PORTABLE", "1");
    const pawl_device by_variable = pawl_device_create(NULL);
    set_variable("PAWL_PORTABLE", "yes");
    const pawl_device refused = pawl_device_create(NULL);
    set_variable("PAWL_PORTABLE", NULL);
    assert_none(refused, "device.variable");
    const pawl_device by_field = make_portable();
    assert_same_abilities(by_variable, by_field);
    pawl_device_destroy(by_variable);
    pawl_device_destroy(by_field);
}
