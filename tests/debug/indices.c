#include "scene.h"

#include "indices.comp.h"
#include "indices_plain.h"
#include "indices_stripped.h"

enum kind { RUN_TIME, INNER, OUTER, SHARED, COMPONENT, TRAILING };
enum { DATA_WORDS = 25, OLD_WORDS = 6 }; /* the first has five in its run-time array */

static pawl_pipeline make_indexer(pawl_device gpu, const pawl_shader_desc *shader) {
    const pawl_constant tile = {0, 9};
    return pawl_pipeline_create(
        gpu, &(pawl_pipeline_desc){
                 .label = "indexer", .compute = make_shader(gpu, shader), .constants = &tile, .constant_count = 1});
}

static pawl_buffer make_data(pawl_device gpu) {
    uint32_t words[2 * DATA_WORDS];
    for (uint32_t i = 0; i < LENGTH(words); i++) words[i] = 100 + i;
    return make_buffer(gpu, PAWL_BUFFER_STORAGE, words, sizeof words);
}

/* Invocation 2 uses the index. */
static void add_dispatch(pawl_frame frame, pawl_pipeline pipeline, pawl_buffer data, pawl_buffer old, enum kind kind,
                         int32_t index) {
    const int32_t job[] = {(int32_t)kind, index, 2};
    const pawl_pass pass = pawl_compute_begin(frame, NULL);
    pawl_bind_pipeline(pass, pipeline);
    pawl_bind_buffer(pass, 0, data, 0, DATA_WORDS * sizeof(uint32_t));
    pawl_bind_buffer(pass, 1, old, 0, OLD_WORDS * sizeof(uint32_t));
    pawl_set_uniforms(pass, PAWL_SLOT_PUSH, job, sizeof job);
    pawl_dispatch(pass, 1, 1, 1);
    assert_ok(pawl_pass_end(pass));
}

/* Returns the buffer of results. */
static pawl_buffer run(pawl_device gpu, pawl_pipeline pipeline, enum kind kind, int32_t index) {
    const pawl_buffer data = make_data(gpu);
    const pawl_frame frame = pawl_frame_begin(gpu);
    add_dispatch(frame, pipeline, data, make_data(gpu), kind, index);
    finish_loudly(frame);
    return data;
}

static const struct {
    int32_t length;
    const char *what, *line;
} kinds[] = {
    [RUN_TIME] = {5, "index 5 of \"data.rest\", whose length is 5.", "indices.comp:15 "},
    [INNER] = {3, "index 3 of \"data.lights[].cone\", whose length is 3.", "indices.comp:16 "},
    [OUTER] = {2, "index 2 of \"data.lights\", whose length is 2.", "indices.comp:17 "},
    [SHARED] = {9, "index 9 of \"tile\", whose length is 9.", "indices.comp:18 "},
    [COMPONENT] = {3, "index 3 of a variable with no name, whose length is 3.", "indices.comp:19 "},
    [TRAILING] = {OLD_WORDS, "index 6 of \"open\", whose length is 6.", "indices.comp:20 "},
};

PLAIN_TEST(index_at_the_length_is_reported_and_the_one_before_is_not) {
    gpu = debugging_device();
    const pawl_pipeline pipelines[] = {make_indexer(gpu, &indices_comp), make_indexer(gpu, &indices_plain)};
    for (size_t i = 0; i < LENGTH(pipelines); i++) {
        for (enum kind kind = 0; kind < LENGTH(kinds); kind++) {
            run(gpu, pipelines[i], kind, kinds[kind].length - 1);
            assert_ok(PAWL_OK);
            run(gpu, pipelines[i], kind, kinds[kind].length);
            assert_reported("debug.out-of-range");
            assert_mentions("pipeline \"indexer\"", "invocation (2, 0, 0)", kinds[kind].what,
                            i ? "\" used" : kinds[kind].line);
        }
    }
}

PLAIN_TEST(stripped_shader_is_reported_by_slot) {
    gpu = debugging_device();
    run(gpu, make_indexer(gpu, &indices_stripped), INNER, -4);
    assert_reported("debug.out-of-range");
    assert_mentions("index -4 of the variable at PAWL_SLOT(0, 0), whose length is 3.");
}

PLAIN_TEST(each_frame_reports_its_first_index) {
    gpu = debugging_device();
    const pawl_pipeline pipeline = make_indexer(gpu, &indices_comp);
    const pawl_buffer data = make_data(gpu), old = make_data(gpu);
    const pawl_frame first = pawl_frame_begin(gpu), second = pawl_frame_begin(gpu);
    add_dispatch(first, pipeline, data, old, INNER, 10);
    add_dispatch(first, pipeline, data, old, INNER, 20);
    add_dispatch(second, pipeline, data, old, INNER, 30);
    add_dispatch(second, pipeline, data, old, INNER, 40);
    assert_int_equal(finish_and_hear(second, "debug.out-of-range"), 1);
    assert_heard(0, "index 30 ");
    assert_int_equal(finish_and_hear(first, "debug.out-of-range"), 1);
    assert_heard(0, "index 10 ");
}

TEST(results_are_those_of_a_device_that_does_not_debug) {
    const pawl_device debugging = debugging_device();
    const pawl_pipeline plain = make_indexer(gpu, &indices_comp), watched = make_indexer(debugging, &indices_comp);
    for (enum kind kind = 0; kind < LENGTH(kinds); kind++) {
        uint32_t expected[2 * DATA_WORDS];
        read_buffer(run(gpu, plain, kind, 1000), 0, expected, sizeof expected);
        const pawl_buffer results = run(debugging, watched, kind, 1000);
        assert_reported("debug.out-of-range");
        assert_buffer(results, expected, sizeof expected);
    }
    assert_int_equal(pawl_pipeline_slot(watched, "unused"), 2);
}

PLAIN_TEST(fragment_shader_is_reported_with_its_pixel) {
    gpu = debugging_device();
    need_features(gpu, PAWL_FEATURE_FRAGMENT_WRITES);
    for (enum recording how = DIRECT; how <= SPLIT; how++) {
        const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4);
        assert_int_equal(finish_and_hear(draw_palette(gpu, target, how, 0, 2), "debug.print"), 2);
        assert_heard(1, "pixel (3, 1)");
        assert_heard(1, "palette.frag:8 printed \"at 3.5, 1.5\".");
        assert_reported("debug.out-of-range");
        assert_mentions("pipeline \"palette\"", "pixel (3, 1)",
                        "palette.frag:9 used index 2 of \"colors\", whose length is 2.");
        assert_int_equal(read_pixel(target, 3, 1), GREEN);
        assert_int_equal(read_pixel(target, 2, 1), RED);
    }
}

PLAIN_TEST(vertex_shader_is_reported_with_its_vertex_and_instance) {
    gpu = debugging_device();
    need_features(gpu, PAWL_FEATURE_VERTEX_WRITES);
    const pawl_texture target = make_target(gpu, PAWL_FORMAT_RGBA8_UNORM, 4, 4);
    assert_true(finish_and_hear(draw_palette(gpu, target, DIRECT, 7, 0), "debug.print") >= 1); /* it may run twice */
    assert_heard(0, "corners.vert:7 printed \"corner 7\".");
    assert_reported("debug.out-of-range");
    assert_mentions("vertex 2 of instance 1", "corners.vert:8 used index 7 of \"colors\", whose length is 2.");
}
