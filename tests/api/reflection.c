/* What a shader says of itself at run time. */
#include "common.h"

#include "constants.comp.h"
#include "matrix.comp.h"
#include "mesh.vert.h"
#include "probe_shadow.h"
#include "sets_1_3.h"
#include "sets_1_3_bare.h"
#include "step.comp.h"
#include "store.comp.h"

static const pawl_shader_info *describe(pawl_device gpu, const pawl_shader_desc *desc) {
    const pawl_shader_info *info = pawl_shader_describe(make_shader(gpu, desc));
    assert_non_null(info);
    return info;
}

static const pawl_slot_info *slot_of_kind(const pawl_shader_info *info, pawl_binding_kind kind) {
    for (uint32_t i = 0; i < info->slot_count; i++)
        if (info->slots[i].kind == kind) return &info->slots[i];
    fail_msg("There is no slot of kind %d.", (int)kind);
    return NULL;
}

TEST(slots_are_described_in_order_with_or_without_names) {
    const uint32_t slots[] = {5, 9, PAWL_SLOT(3, 0), PAWL_SLOT(3, 5), PAWL_SLOT_PUSH};
    const char *const names[] = {"low", "idle", "result", "high", "push"};
    const pawl_shader_info *named = describe(gpu, &sets_1_3), *bare = describe(gpu, &sets_1_3_bare);
    assert_int_equal(named->stage, PAWL_STAGE_COMPUTE);
    assert_string_equal(named->entry, "main");
    assert_int_equal(named->slot_count, LENGTH(slots));
    for (uint32_t i = 0; i < LENGTH(slots); i++) {
        assert_int_equal(named->slots[i].slot, slots[i]);
        assert_string_equal(named->slots[i].name, names[i]);
        assert_int_equal(named->slots[i].kind, i == 2 ? PAWL_BINDING_STORAGE_BUFFER : PAWL_BINDING_UNIFORMS);
        assert_int_equal(named->slots[i].used, i != 1);
        assert_int_equal(named->slots[i].writes, i == 2);
        assert_int_equal(bare->slots[i].slot, slots[i]);
        assert_string_equal(bare->slots[i].name, "");
        assert_string_equal(bare->slots[i].block->members[0].name, "");
    }
    const pawl_type_info *push = named->slots[4].block;
    assert_string_equal(push->name, "Push");
    assert_int_equal(push->member_count, 2);
    assert_string_equal(push->members[1].name, "value");
    assert_int_equal(push->members[1].offset, 4);
    assert_int_equal(push->members[1].type->scalar, PAWL_SCALAR_UINT);
}

TEST(block_packed_from_its_description_reaches_the_shader) {
    const pawl_shader shader = make_shader(gpu, &matrix_comp);
    const pawl_slot_info *slot = slot_of_kind(pawl_shader_describe(shader), PAWL_BINDING_UNIFORMS);
    const pawl_member_info *turn = &slot->block->members[0];
    assert_int_equal(turn->type->kind, PAWL_TYPE_MATRIX);
    assert_false(turn->type->row_major);
    char *bytes = memset(scratch(slot->size), 0, slot->size);
    for (uint32_t column = 0; column < turn->type->count; column++)
        for (uint32_t row = 0; row < turn->type->element->count; row++)
            memcpy(bytes + turn->offset + column * turn->type->stride + row * turn->type->element->stride,
                   &(float){(float)(3 * column + row)}, sizeof(float));
    const pawl_buffer result = make_buffer(gpu, PAWL_BUFFER_STORAGE, NULL, 16);
    const pawl_pipeline pipeline = new_pipeline(.compute = shader);
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_set_uniforms(pass, slot->slot, bytes, slot->size),
               pawl_bind_buffer(pass, 0, result, 0, PAWL_WHOLE), pawl_dispatch(pass, 1, 1, 1));
    assert_buffer(result, ((float[]){630, 741, 852, 0}), 16);
}

TEST(array_without_a_length_has_a_stride_and_no_count) {
    const pawl_type_info *block = slot_of_kind(describe(gpu, &step_comp), PAWL_BINDING_STORAGE_BUFFER)->block;
    const pawl_type_info *array = block->members[block->member_count - 1].type;
    assert_int_equal(array->kind, PAWL_TYPE_ARRAY);
    assert_int_equal(array->count, 0);
    assert_int_equal(array->stride, 4);
}

TEST(inputs_outputs_constants_and_textures_are_described) {
    const pawl_shader_info *mesh = describe(gpu, &mesh_vert);
    assert_int_equal(mesh->stage, PAWL_STAGE_VERTEX);
    assert_int_equal(mesh->input_count, 2);
    assert_string_equal(mesh->inputs[1].name, "tint");
    assert_int_equal(mesh->inputs[1].location, 1);
    assert_int_equal(mesh->inputs[0].components, 3);
    assert_int_equal(mesh->output_count, 1);

    const pawl_shader_info *tuned = describe(gpu, &constants_comp);
    assert_int_equal(tuned->constant_count, 4);
    for (uint32_t i = 0; i < tuned->constant_count; i++) {
        const pawl_constant_info *constant = &tuned->constants[i];
        assert_int_equal(constant->scalar == PAWL_SCALAR_BOOL, constant->id == 900);
        assert_int_equal(strcmp(constant->name, "SCALE") == 0, constant->scalar == PAWL_SCALAR_FLOAT);
    }

    const pawl_slot_info *picture = slot_of_kind(describe(gpu, &store_comp), PAWL_BINDING_STORAGE_TEXTURE);
    assert_true(picture->writes);
    assert_null(picture->block);
    assert_true(slot_of_kind(describe(gpu, &probe_shadow), PAWL_BINDING_TEXTURE_SAMPLER)->compares);
}

TEST(description_lasts_as_long_as_its_shader) {
    const pawl_shader shader = make_shader(gpu, &step_comp);
    assert_ptr_equal(pawl_shader_describe(shader), pawl_shader_describe(shader));
    pawl_shader_destroy(shader);
    assert_null(pawl_shader_describe(shader));
    assert_reported("handle.ended");
}
