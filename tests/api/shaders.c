/* Shaders: every version of SPIR-V, and modules that must be refused. */
#include "common.h"
#include "web/stamp.h"

#include "sets_1_0.h"
#include "sets_1_0_bare.h"
#include "sets_1_1.h"
#include "sets_1_1_bare.h"
#include "sets_1_2.h"
#include "sets_1_2_bare.h"
#include "sets_1_3.h"
#include "sets_1_3_bare.h"
#include "sets_1_4.h"
#include "sets_1_4_bare.h"
#include "sets_1_5.h"
#include "sets_1_5_bare.h"
#include "sets_1_6.h"
#include "sets_1_6_bare.h"
#include "step.comp.h"

/* step.comp, as the pawl-shader of 0.1.0 wrote it. These never change. */
#include "stored/plain.v1"
#include "stored/web.v1"

#define new_shader(...) pawl_shader_create(gpu, &(pawl_shader_desc){__VA_ARGS__})

TEST(sets_keep_their_numbers_in_every_version_with_or_without_names) {
    const pawl_shader_desc *shaders[][2] = {{&sets_1_0, &sets_1_0_bare}, {&sets_1_1, &sets_1_1_bare},
                                            {&sets_1_2, &sets_1_2_bare}, {&sets_1_3, &sets_1_3_bare},
                                            {&sets_1_4, &sets_1_4_bare}, {&sets_1_5, &sets_1_5_bare},
                                            {&sets_1_6, &sets_1_6_bare}};
    for (uint32_t i = 0; i < 2 * LENGTH(shaders); i++) {
        const pawl_shader_desc *desc = shaders[i / 2][i % 2];
        assert_int_equal(((const uint8_t *)desc->spirv)[5], i / 2);
        const pawl_pipeline pipeline = make_compute(gpu, desc);
        assert_int_equal(pawl_pipeline_slot(pipeline, "high"), i % 2 ? PAWL_SLOT_NONE : PAWL_SLOT(3, 5));
        assert_int_equal(pawl_pipeline_slot(pipeline, "Push"), i % 2 ? PAWL_SLOT_NONE : PAWL_SLOT_PUSH);
        const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 12);
        IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_set_uniforms(pass, 5, &i, 4),
                   pawl_set_uniforms(pass, PAWL_SLOT(3, 5), &(uint32_t){35}, 4),
                   pawl_set_uniforms(pass, PAWL_SLOT_PUSH, (uint32_t[]){100, 7}, 8),
                   pawl_bind_buffer(pass, pawl_slot(3, 0, 0), result, 0, PAWL_WHOLE), pawl_dispatch(pass, 1, 1, 1));
        assert_buffer(result, ((uint32_t[]){i, 35, 107}), 12);
    }
}

static void assert_steps(pawl_device gpu, const pawl_shader_desc *shader) {
    const pawl_buffer buffer = make_word(gpu, 2);
    IN_COMPUTE(run_on(pass, make_compute(gpu, shader), buffer, 1));
    assert_int_equal(read_word(buffer, 0), 7);
}

TEST(headers_of_the_first_format_still_run) {
    assert_steps(gpu, &stored_web);
#ifndef __EMSCRIPTEN__
    assert_steps(gpu, &stored_plain);
#endif
}

PLAIN_TEST(slot_function_agrees_with_the_macros) {
    assert_int_equal(pawl_slot(254, 255, 3), PAWL_ELEMENT(PAWL_SLOT(254, 255), 3));
    assert_int_equal(pawl_slot(255, 0, 0), PAWL_SLOT_NONE);
    assert_int_equal(pawl_slot(0, 256, 0), PAWL_SLOT_NONE);
    assert_int_equal(pawl_slot(0, 0, 1 << 16), PAWL_SLOT_NONE);
}

TEST(module_is_copied_from_any_address) {
    pawl_shader_desc desc = step_comp;
    uint8_t *odd = (uint8_t *)scratch(desc.spirv_size + 1) + 1;
    desc.spirv = memcpy(odd, desc.spirv, desc.spirv_size);
    const pawl_shader shader = make_shader(gpu, &desc);
    memset(odd, 0, desc.spirv_size);
    const pawl_buffer buffer = make_word(gpu, 2);
    IN_COMPUTE(run_on(pass, new_pipeline(.compute = shader), buffer, 1));
    assert_int_equal(read_word(buffer, 0), 7);
}

TEST(bytes_that_are_no_module_are_refused) {
    const char source[] = "#version 450\nvoid main() {}\n   ";
    assert_none(new_shader(.label = "source", .spirv = source, .spirv_size = sizeof source), "shader.invalid");
    assert_mentions("\"source\"");
    assert_none(new_shader(.spirv = step_comp.spirv, .spirv_size = step_comp.spirv_size - 1), "shader.invalid");
    assert_none(new_shader(.spirv = step_comp.spirv, .spirv_size = step_comp.spirv_size - 4), "shader.invalid");
    assert_none(new_shader(.spirv = step_comp.spirv, .spirv_size = 0), "shader.invalid");
    const size_t too_large = (16 << 20) + 4;
    void *padded = memcpy(scratch(too_large), step_comp.spirv, step_comp.spirv_size);
    assert_none(new_shader(.spirv = padded, .spirv_size = too_large), "shader.limit");
}

/* The shader compiler refuses what pawl does, so these modules are put together by hand. */
struct module {
    uint32_t words[512];
    size_t count;
};

enum { OP_MEMORY_MODEL = 14, OP_ENTRY_POINT, OP_EXECUTION_MODE, OP_CAPABILITY, OP_VOID = 19, OP_FLOAT = 22 };
enum { OP_STRUCT = 30, OP_FUNCTION_TYPE = 33, OP_FUNCTION = 54, OP_FUNCTION_END = 56, OP_LABEL = 248, OP_RETURN = 253 };
enum { CAPABILITY_SHADER = 1, CAPABILITY_TESSELLATION = 3, MODEL_COMPUTE = 5, MODE_LOCAL_SIZE = 17 };
enum { ID_MAIN = 1, ID_VOID, ID_SIGNATURE, ID_LABEL, ID_FLOAT };

static void add_words(struct module *module, const uint32_t *words, size_t count) {
    memcpy(module->words + module->count, words, count * sizeof *words);
    module->words[module->count] |= (uint32_t)count << 16;
    module->count += count;
}
#define ADD(...) add_words(&module, (uint32_t[]){__VA_ARGS__}, LENGTH(((uint32_t[]){__VA_ARGS__})))

/* An empty compute shader with entry points "a", "b" and so on, and with structs nested around a float. */
static pawl_shader assemble(pawl_device gpu, uint32_t capability, uint32_t entries, uint32_t nesting,
                            const char *entry) {
    struct module module = {{0x07230203, 0x10000, 0, ID_FLOAT + nesting + 1, 0}, 5};
    ADD(OP_CAPABILITY, capability);
    ADD(OP_MEMORY_MODEL, 0, 1);
    for (uint32_t i = 0; i < entries; i++) ADD(OP_ENTRY_POINT, MODEL_COMPUTE, ID_MAIN, 'a' + i);
    ADD(OP_EXECUTION_MODE, ID_MAIN, MODE_LOCAL_SIZE, 1, 1, 1);
    ADD(OP_VOID, ID_VOID);
    ADD(OP_FUNCTION_TYPE, ID_SIGNATURE, ID_VOID);
    ADD(OP_FLOAT, ID_FLOAT, 32);
    for (uint32_t i = 0; i < nesting; i++) ADD(OP_STRUCT, ID_FLOAT + i + 1, ID_FLOAT + i);
    ADD(OP_FUNCTION, ID_VOID, ID_MAIN, 0, ID_SIGNATURE);
    ADD(OP_LABEL, ID_LABEL);
    ADD(OP_RETURN);
    ADD(OP_FUNCTION_END);
    return new_shader(.label = "by hand", .spirv = module.words, .spirv_size = module.count * 4, .entry = entry,
                      .wgsl = stamped("@compute @workgroup_size(1) fn main() {}", module.words, module.count, "b"));
}

TEST(one_of_several_entry_points_must_be_named) {
    const pawl_pipeline pipeline = new_pipeline(.compute = assemble(gpu, CAPABILITY_SHADER, 2, 0, "b"));
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_dispatch(pass, 1, 1, 1));
    assert_none(assemble(gpu, CAPABILITY_SHADER, 2, 0, NULL), "shader.entry");
    assert_none(assemble(gpu, CAPABILITY_SHADER, 1, 0, "absent"), "shader.entry");
    assert_mentions("\"by hand\"", "absent");
}

TEST(types_nest_to_their_limit) {
    assert_true(assemble(gpu, CAPABILITY_SHADER, 1, 64, NULL).id);
    assert_none(assemble(gpu, CAPABILITY_SHADER, 1, 65, NULL), "shader.limit");
    assert_mentions("64");
}

TEST(capability_that_pawl_lacks_is_refused) {
    assert_none(assemble(gpu, CAPABILITY_TESSELLATION, 1, 0, NULL), "shader.unsupported");
}
