/* pawl/glsl.h. The compiler is the tool's, which command_line.c covers. */
#include "layouts.comp.h"
#include "support/folder.h"
#include "support/support.h"

#include <pawl/glsl.h>

static const char store[] = "#version 450\n"
                            "layout(binding = 0) buffer Out { uint word; };\n"
                            "void main() { word = VALUE; }\n";
static const char *const forty_two[] = {"VALUE=6 * 7"};

static uint32_t word_stored_by(pawl_device gpu, pawl_shader shader) {
    pawl_pipeline pipeline = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = shader});
    pawl_buffer out = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 4);
    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "store") {
        pawl_bind_pipeline(pass, pipeline);
        pawl_bind_buffer(pass, 0, out, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    assert_submits(frame);
    return read_word(out, 0);
}

TEST(string_becomes_a_shader_that_runs) {
    pawl_glsl_desc desc = {.source = store, .stage = PAWL_GLSL_COMPUTE, .defines = forty_two, .define_count = 1};
    assert_int_equal(word_stored_by(gpu, pawl_glsl_shader_create(gpu, &desc)), 42);
    desc.unoptimized = true;
    assert_int_equal(word_stored_by(gpu, pawl_glsl_shader_create(gpu, &desc)), 42);
}

PLAIN_TEST(file_gives_the_code_that_the_tool_embeds) {
    pawl_glsl_result result;
    assert_ok(pawl_glsl_compile(&(pawl_glsl_desc){.path = SHADERS "/layouts.comp"}, &result));
    assert_string_equal(result.messages, "");
    assert_string_equal(result.shader.label, layouts_comp.label);
    assert_int_equal(result.shader.spirv_size, layouts_comp.spirv_size);
    assert_memory_equal(result.shader.spirv, layouts_comp.spirv, layouts_comp.spirv_size);
    pawl_glsl_free(&result);
    assert_null(result.shader.spirv);
    pawl_glsl_free(&result);
    pawl_glsl_free(NULL);
}

PLAIN_TEST(mistake_is_reported_with_its_file_and_line) {
    pawl_glsl_result result;
    const pawl_glsl_desc desc = {.label = "store", .path = "unsaved/store.comp", .source = store};
    assert_refused(pawl_glsl_compile(&desc, &result), "glsl.source");
    assert_mentions("pawl_glsl_compile", "\"store\"", "\nunsaved/store.comp:3: error: 'VALUE'");
    assert_contains(result.messages, "unsaved/store.comp:3: error: 'VALUE'");
    assert_null(result.shader.spirv);
    pawl_glsl_free(&result);
}

TEST(each_cause_has_its_rule) {
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.path = "none.comp"}), "glsl.unreadable");
    assert_mentions("pawl_glsl_shader_create", "none.comp");
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = store}), "glsl.source");
    assert_mentions("stage");
    const char *ramp = "#version 450\nlayout(binding = 0, r32f) uniform image1D ramp;\n"
                       "void main() { imageStore(ramp, 0, vec4(1)); }\n";
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = ramp, .stage = PAWL_GLSL_COMPUTE}),
                "glsl.unsupported");
}

static pawl_shader from_string(pawl_device gpu, pawl_glsl_stage stage, const char *source) {
    return pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = source, .stage = stage});
}

FRESH_TEST(source_that_fails_is_not_taken_for_no_fragment_shader) {
    const pawl_shader fragment = from_string(gpu, PAWL_GLSL_FRAGMENT, "#version 450\nvoid main() { cutout; }");
    assert_none(fragment, "glsl.source");
    assert_made(from_string(gpu, PAWL_GLSL_FRAGMENT, "#version 450\nvoid main() {}"));
    const pawl_pipeline_desc desc = {
        .vertex = from_string(gpu, PAWL_GLSL_VERTEX, "#version 450\nvoid main() { gl_Position = vec4(1); }"),
        .fragment = fragment,
        .depth = {.format = PAWL_FORMAT_D32_FLOAT, .compare = PAWL_COMPARE_ALWAYS, .write = true}};
    assert_none(pawl_pipeline_create(gpu, &desc), "handle.none");
    assert_mentions("'cutout'", "glsl.source");
}

TEST(wrong_description_is_refused) {
    const char *const holed[] = {"here", NULL};
    assert_refused(pawl_glsl_compile(&(pawl_glsl_desc){.source = store}, NULL), "argument.null");
    assert_none(pawl_glsl_shader_create(gpu, NULL), "argument.null");
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){0}), "argument.null");
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = store, .define_count = 1}), "argument.null");
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = store, .includes = holed, .include_count = 2}),
                "argument.null");
    assert_mentions("includes[1]");
    assert_none(pawl_glsl_shader_create(gpu, &(pawl_glsl_desc){.source = store, .stage = (pawl_glsl_stage)4}),
                "argument.enum");
}

PLAIN_TEST(change_shows_after_a_success_or_a_failure) {
    assert_int_equal(folder_enter(NULL), 0);
    const pawl_glsl_desc desc = {.path = "a.comp", .includes = (const char *[]){"lib"}, .include_count = 1};
    pawl_glsl_result result = {0};
    assert_false(pawl_glsl_changed(&result));

    put("a.comp", "#version 450\n#include \"b.glsl\"\nvoid main() {}\n");
    assert_refused(pawl_glsl_compile(&desc, &result), "glsl.source");
    assert_false(pawl_glsl_changed(&result));
    put("lib/b.glsl", "// 1");
    assert_true(pawl_glsl_changed(&result));
    pawl_glsl_free(&result);

    assert_ok(pawl_glsl_compile(&desc, &result));
    put("lib/b.glsl", "// 2");
    assert_true(pawl_glsl_changed(&result));
    put("lib/b.glsl", "// 1");
    assert_false(pawl_glsl_changed(&result));
    put("b.glsl", "// this one is found first now");
    assert_true(pawl_glsl_changed(&result));
    pawl_glsl_free(&result);
    assert_int_equal(folder_leave(NULL), 0);
}

PLAIN_TEST(running_out_of_memory_anywhere_is_an_error_and_no_leak) {
    const pawl_glsl_desc desc = {.source = "#version 450\n#include \"members.glsl\"\nvoid main() {}\n",
                                 .path = SHADERS "/unsaved.comp",
                                 .unoptimized = true,
                                 .allocator = counted_heap()};
    const size_t live = heap_live_blocks();
    size_t failures = 0;
    for (pawl_status status = PAWL_ERROR_MEMORY; status != PAWL_OK;) {
        pawl_glsl_result result;
        heap_fail_after(failures);
        status = pawl_glsl_compile(&desc, &result);
        heap_fail_after(SIZE_MAX);
        pawl_glsl_free(&result);
        assert_int_equal(heap_live_blocks(), live);
        if (status == PAWL_OK) continue;
        assert_refused(status, "memory.exhausted");
        failures++;
    }
    assert_true(failures > 10);
}
