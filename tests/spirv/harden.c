#include "spirv/harden/harden.h"
#include "shaders.h"
#include "spirv/load/load.h"

#include <spirv/unified1/GLSL.std.450.h>

static const char busy[] =
    "layout(local_size_x_id = 0) in; layout(constant_id = 1) const int n = 5;"
    "layout(set = 1, binding = 9) buffer Out { uint head[3]; uint words[]; } outs[2];"
    "layout(set = 0, binding = 4) uniform sampler2D idle;"
    "layout(set = 3, binding = 0) uniform sampler2D maps[4];"
    "layout(push_constant) uniform Push { int i; float gains[6]; };"
    "struct Cell { vec2 sums[n][3]; bool seen; }; shared Cell cells[7]; shared uint total;"
    "uint history[9];"
    "uint pick(uint values[9]) { if (i == 3) return 0; return values[i]; }"
    "void main() { vec3 v; if (i > 1) v = vec3(gains[i]); history[i] = 1; atomicAdd(total, 1);"
    "  cells[i].sums[i][i] = textureLod(maps[i], vec2(0), 0).xy; barrier();"
    "  outs[i].words[i] = outs[0].head[i] + pick(history) + uint(v[i] + cells[1].sums[1][1].x) + gl_WorkGroupSize.x; }";

static void bindings_move_and_push_constants_become_a_block(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code code = glsl(SPIRV_COMPUTE, v, busy);
        spirv_specialize(code, &(struct spirv_value){0, 48}, 1);
        struct spirv_code flat = harden(code, NULL, false);
        const struct spirv_interface *shader = reflect(flat, "main");
        assert_int_equal(shader->binding_count, 3);
        assert_true(binding_at(shader, 0)->resource == SPIRV_STORAGE_BUFFER && binding_at(shader, 0)->count == 2);
        assert_true(binding_at(shader, 1)->resource == SPIRV_TEXTURE_SAMPLER && binding_at(shader, 1)->count == 4);
        assert_true(binding_at(shader, 2)->resource == SPIRV_UNIFORM_BUFFER && binding_at(shader, 2)->size == 28);
        assert_int_equal(shader->workgroup_bytes, reflect(code, NULL)->workgroup_bytes);
        assert_int_equal(count_lines(flat, "PushConstant"), 0);
        assert_int_equal(count_lines(flat, "OpSpecConstant") + count_lines(flat, "SpecId"), 0);
        assert_int_equal(count_lines(flat, "LocalSize 48 1 1"), 1);
    }
}

/* Bit n is set when some index is clamped to at most n. */
static uint64_t clamps_of(struct spirv_code code) {
    struct module *m = read_module(code);
    uint64_t clamps = 0, last;
    EACH_INST(inst, m, SECTION_FUNCTIONS) {
        bool indexes = is_access_chain(inst->op) || inst->op == SpvOpVectorExtractDynamic;
        for (uint32_t i = 1; indexes && i < inst->count; i++) {
            const struct inst *index = module_def(m, inst->args[i]);
            if (index->op == SpvOpExtInst && index->args[1] == GLSLstd450UMin &&
                module_constant(m, index->args[3], &last))
                clamps |= bit((uint32_t)last);
        }
    }
    return clamps;
}

static void indices_are_clamped_to_fixed_lengths(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code code = glsl(SPIRV_COMPUTE, v, busy);
        spirv_specialize(code, &(struct spirv_value){1, 20}, 1);
        uint64_t outs = bit(1), v_and_sums = bit(2), maps = bit(3), cells = bit(6), history = bit(8), n = bit(19);
        uint64_t gains = bit(5);
        assert_int_equal(clamps_of(harden(code, NULL, false)), gains | outs | v_and_sums | maps | cells | history | n);
    }
}

static void constant_index_past_a_specialised_length_is_clamped(void **state) {
    (void)state;
    struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1,
                                  "layout(constant_id = 0) const int n = 8; uint a[n]; void main() { a[7] = 1; }");
    assert_int_equal(count_lines(harden(code, NULL, false), " %a %int_7"), 1);
    spirv_specialize(code, &(struct spirv_value){0, 7}, 1);
    assert_int_equal(count_lines(harden(code, NULL, false), " %a %int_6"), 1);
}

static void lone_binding_and_gathered_channel_get_constants(void **state) {
    (void)state;
    struct spirv_code code = assemble(
        "OpCapability Shader " ASM_HEAD
        "OpName %maps \"maps\" OpDecorate %maps DescriptorSet 0 OpDecorate %maps Binding 0 "
        "OpDecorate %channel SpecId 0" ASM_TYPES
        "%channel = OpSpecConstant %uint 2 %v4 = OpTypeVector %float 4 %uv = OpConstantNull %v4 "
        "%image = OpTypeImage %float 2D 0 0 0 1 Unknown %map = OpTypeSampledImage %image %one = OpTypeArray %map %u1 "
        "%p_one = OpTypePointer UniformConstant %one %p_map = OpTypePointer UniformConstant %map "
        "%maps = OpVariable %p_one UniformConstant" ASM_MAIN(
            "%i = OpISub %uint %u1 %u1 %at = OpAccessChain %p_map %maps %i "
            "%it = OpLoad %map %at %four = OpImageGather %v4 %it %uv %channel"));
    assert_int_equal(count_lines(harden(code, NULL, false), " %maps %uint_0"), 1);
    assert_int_equal(count_lines(harden(code, NULL, false), " %uint_2\n"), 1);
    spirv_specialize(code, &(struct spirv_value){0, 4}, 1);
    assert_int_equal(count_lines(harden(code, NULL, false), " %uint_3\n"), 1);
}

static size_t outputs_left(struct spirv_code code, uint32_t dropped) {
    struct spirv_code flat;
    assert_true(spirv_harden(&heap, code, &(struct spirv_hardening){.dropped_outputs = dropped}, &flat, &error));
    return count_lines(valid(own(flat)), " Location ");
}

static void output_is_dropped_only_with_all_its_locations(void **state) {
    (void)state;
    struct spirv_code code =
        glsl(SPIRV_FRAGMENT, VULKAN_1_1, "layout(location = 0) out vec4 o[2][2]; void main() { o[1][1].x = 1; }");
    assert_int_equal(outputs_left(code, 0x7), 1);
    assert_int_equal(outputs_left(code, 0xf), 0);
}

static void clamped_index_stays_non_uniform(void **state) {
    (void)state;
    struct spirv_code code = glsl(SPIRV_FRAGMENT, VULKAN_1_1,
                                  "#extension GL_EXT_nonuniform_qualifier : require\n"
                                  "layout(binding = 0) uniform sampler2D maps[4]; layout(location = 0) out vec4 o;"
                                  "void main() { o = texture(maps[nonuniformEXT(int(gl_FragCoord.x))], vec2(0)); }");
    assert_int_equal(count_lines(harden(code, NULL, false), " NonUniform"), count_lines(code, " NonUniform") + 1);
}

static void variables_start_as_zero(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code flat = harden(glsl(SPIRV_COMPUTE, v, busy), NULL, false);
        assert_int_equal(count_lines(flat, "OpUndef"), 0);
        assert_int_equal(count_lines(flat, " Function\n") + count_lines(flat, " Private\n"), 0);
        assert_int_equal(count_lines(flat, "OpControlBarrier"), 2);

        struct module *m = read_module(flat);
        uint64_t elements = 0, count;
        EACH_INST(inst, m, SECTION_FUNCTIONS) {
            if (inst->op == SpvOpULessThan && module_constant(m, inst->args[1], &count)) elements += count;
        }
        assert_int_equal(elements, 7 * 5 * 3 + 7 + 1);
    }
}

static void undefined_values_and_components_are_pinned_down(void **state) {
    (void)state;
    struct spirv_code code =
        assemble("OpCapability Shader " ASM_HEAD "OpDecorate %flag SpecId 3" ASM_TYPES
                 "%v3 = OpTypeVector %uint 3 %flag = OpSpecConstantFalse %bool" ASM_MAIN(
                     "%v = OpUndef %v3 %i = OpUndef %int %w = OpVectorShuffle %v3 %v %v 1 0xffffffff 2 "
                     "%x = OpVectorExtractDynamic %uint %w %i %y = OpVectorInsertDynamic %v3 %w %x %x"));
    spirv_specialize(code, &(struct spirv_value){3, 1}, 1);
    struct spirv_code flat = harden(code, NULL, false);
    assert_int_equal(count_lines(flat, "OpConstantTrue"), 1);
    assert_int_equal(count_lines(flat, "OpUndef") + count_lines(flat, "4294967295"), 0);
    assert_int_equal(count_lines(flat, "OpConstantNull"), 2);
    assert_int_equal(count_lines(flat, "UMin"), 2);
    assert_int_equal(clamps_of(flat), bit(2));
}

static void only_outputs_at_locations_start_as_zero(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code flat = harden(
            glsl(SPIRV_FRAGMENT, v, "layout(location = 0) out vec4 o; void main() { o.x = 1; gl_FragDepth = 1; }"),
            NULL, true);
        assert_int_equal(count_lines(flat, "= OpVariable %_ptr_Output_v4float Output %"), 1);
        assert_int_equal(count_lines(flat, "= OpVariable %_ptr_Output_float Output\n"), 1);
    }
}

static void point_size_is_written_on_request(void **state) {
    (void)state;
    static const char *const sources[] = {
        "void main() { if (gl_VertexIndex == 0) return; gl_Position = vec4(1); }",
        "out gl_PerVertex { vec4 gl_Position; }; void main() { gl_Position = vec4(1); }",
        "void main() {}",
    };
    EACH_VARIANT(v) {
        for (size_t i = 0; i < COUNT(sources); i++) {
            struct spirv_code code = glsl(SPIRV_VERTEX, v, sources[i]);
            assert_false(reflect(harden(code, NULL, false), NULL)->writes_point_size);
            struct spirv_code flat = harden(code, NULL, true);
            assert_true(reflect(flat, NULL)->writes_point_size);
            assert_int_equal(count_lines(flat, "BuiltIn PointSize"), 1);
        }
    }
}

/* A driver expands an initialiser into a store for each element. */
static void large_variables_are_cleared_by_loops(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_code flat =
            harden(glsl(SPIRV_COMPUTE, v,
                        "layout(binding = 0) buffer B { int n; }; struct S { int a[100][100]; vec3 b; }; S s[2];"
                        "void main() { int a[16384]; a[n] = s[n].a[n][n] = 1; n = a[n + 1] + s[1].a[n][2]; }"),
                   NULL, false);
        struct module *m = read_module(flat);
        EACH_INST(inst, m, SECTION_TYPES) {
            assert_false(inst->op == SpvOpConstantNull && module_def(m, inst->type)->op >= SpvOpTypeArray);
        }
        assert_int_equal(count_lines(flat, "OpLoopMerge"), 4);
        assert_true(count_lines(flat, "OpStore") < 50);
    }
}

static void trailing_arrays_stay_valid_however_they_are_used(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_code flat =
            harden(glsl(SPIRV_COMPUTE, v,
                        "struct T { vec2 x; mat3 m[1]; }; struct S { float f; T t; };"
                        "layout(binding = 0, row_major) volatile buffer B { int n; S s; } b[2];"
                        "layout(binding = 1) uniform U { S same; };"
                        "void main() { b[0].s = b[1].s; b[b[0].n].s.t.m[b[1].n][1] = same.t.m[0][2]; }"),
                   NULL, false);
        const struct spirv_binding *opened = binding_at(reflect(flat, NULL), 0);
        assert_true(opened->stride == 48 && opened->array_offset == 48 && opened->count == 2);
        assert_int_equal(count_lines(flat, "OpTypeRuntimeArray"), 1);
    }
}

/* The validator passes over a block that the code does not use, however wrong it is. */
static void point_size_is_not_written_into_an_unchecked_block(void **state) {
    (void)state;
    const struct spirv_code code =
        assemble("OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %out "
                 "OpDecorate %block Block OpMemberDecorate %block 0 BuiltIn PointSize OpMemberDecorate %block 1 "
                 "BuiltIn Position" ASM_TYPES "%block = OpTypeStruct %uint %float %pointer = OpTypePointer Output "
                 "%block %out = OpVariable %pointer Output" ASM_MAIN(""));
    assert_true(reflect(harden(code, NULL, true), NULL)->writes_point_size);
}

static void function_that_lacks_a_parameter_is_refused(void **state) {
    (void)state;
#define LACKING " %lacking = OpFunction %void None %takes_one %body = OpLabel OpReturn OpFunctionEnd"
    static const char text[] =
        "OpCapability Shader " ASM_HEAD ASM_TYPES
        "%takes_one = OpTypeFunction %void %uint" ASM_MAIN("%call = OpFunctionCall %void %lacking %u1") LACKING;
    assert_reflection_refused(assemble(text), NULL, SPIRV_INVALID, "fewer parameters");
}

static void narrow_and_wide_types_survive(void **state) {
    (void)state;
    for (int v = VULKAN_1_1; v < VARIANT_COUNT; v++) {
        struct spirv_code code =
            glsl(SPIRV_COMPUTE, v,
                 "#extension GL_EXT_shader_explicit_arithmetic_types : require\n#extension GL_EXT_null_initializer : "
                 "require\n"
                 "layout(push_constant) uniform P { float16_t h; int16_t i; int64_t wide; };"
                 "layout(binding = 0) buffer B { f16vec2 o; ivec2 pair; }; shared float16_t s[4] = {};"
                 "layout(constant_id = 0) const int16_t c = -3s; layout(constant_id = 1) const int n = 3;"
                 "const ivec2 twice = ivec2(n, 1) * 2;"
                 "void main() { float16_t a[3]; a[i] = h; o.x = a[uint(wide)] + s[i * c]; pair = twice; }");
        struct spirv_code flat = harden(code, NULL, false);
        assert_int_equal(reflect(flat, NULL)->needs, PAWL_FEATURE_FLOAT16 | PAWL_FEATURE_INT16 | PAWL_FEATURE_INT64);
        assert_int_equal(count_lines(flat, "PushConstant") + count_lines(flat, "OpSpecConstant"), 0);
        assert_int_equal(count_lines(flat, "OpConstant %short -3"), 1);
        assert_int_equal(count_lines(flat, "OpConstantComposite %v2int %int_6 %int_2"), 1);
        assert_int_equal(count_lines(flat, " Workgroup\n"), 1);
    }
}

static void one_entry_point_is_kept(void **state) {
    (void)state;
    struct spirv_code code = assemble(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"count_things\" "
        "OpEntryPoint Fragment %paint \"paint\" %color OpExecutionMode %main LocalSize 2 1 1 "
        "OpExecutionMode %paint OriginUpperLeft OpName %at \"at\" OpDecorate %color Location 0 OpDecorate %block "
        "BufferBlock "
        "OpMemberDecorate %block 0 Offset 0 OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 5" ASM_TYPES
        "%block = OpTypeStruct %uint %p = OpTypePointer Uniform %block %pu = OpTypePointer Uniform %uint "
        "%po = OpTypePointer Output %uint %buffer = OpVariable %p Uniform %color = OpVariable %po Output "
        "%paint = OpFunction %void None %fn %first = OpLabel OpStore %color %u1 OpReturn OpFunctionEnd" ASM_MAIN(
            "%at = OpAccessChain %pu %buffer %u0 OpStore %at %u1"));
    assert_reflection_refused(code, NULL, SPIRV_NO_ENTRY, "\"count_things\", \"paint\"");
    assert_reflection_refused(code, "main", SPIRV_NO_ENTRY, "\"main\"");
    assert_false(binding_at(reflect(code, "paint"), 5)->used);

    const struct spirv_interface *paint = reflect(harden(code, "paint", false), NULL);
    assert_string_equal(paint->entry, "main");
    assert_true(paint->stage == SPIRV_FRAGMENT && paint->binding_count == 0 && paint->outputs[0].components == 1);
    const struct spirv_interface *count = reflect(harden(code, "count_things", false), NULL);
    assert_true(count->stage == SPIRV_COMPUTE && binding_at(count, 0)->writes && count->outputs[0].components == 0);

    struct spirv_code flat;
    assert_refused(spirv_harden(&heap, code, &(struct spirv_hardening){.entry = "count_things"}, &flat, &error),
                   SPIRV_INVALID, "slot 5");
}

static void notes_for_tools_go_and_debug_information_stays(void **state) {
    (void)state;
    struct spirv_code code = assemble(
        "OpCapability Shader OpExtension \"SPV_KHR_non_semantic_info\" OpExtension \"SPV_GOOGLE_hlsl_functionality1\" "
        "%debug = OpExtInstImport \"NonSemantic.Test\" " ASM_HEAD
        "OpDecorateString %kept UserSemantic \"KEPT\"" ASM_TYPES
        "%p = OpTypePointer Private %uint %kept = OpVariable %p Private %idle = OpVariable %p Private "
        "%about_kept = OpExtInst %void %debug 1 %kept %about_idle = OpExtInst %void %debug 2 %idle" ASM_MAIN(
            "OpStore %kept %u1 %again = OpExtInst %void %debug 3 %about_idle"));
    struct spirv_code flat = harden(code, NULL, false);
    assert_int_equal(count_lines(flat, "GOOGLE") + count_lines(flat, "KEPT"), 0);
    assert_int_equal(count_lines(flat, "OpVariable"), 1);
    assert_int_equal(count_lines(flat, "OpExtInst "), 1);
}

static bool harden_busy(const pawl_allocator *failing, struct spirv_code code) {
    const struct spirv_move moves[] = {{0x109, 0, 0}, {0x300, 0, 1}, {SPIRV_SLOT_PUSH, 0, 2}};
    struct spirv_code flat;
    bool ok = spirv_harden(failing, code, &(struct spirv_hardening){.moves = moves, .move_count = COUNT(moves)}, &flat,
                           &error);
    mem_free(failing, flat.words);
    return ok;
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    EACH_VARIANT(v) fail_each_allocation(harden_busy, glsl(SPIRV_COMPUTE, v, busy));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(bindings_move_and_push_constants_become_a_block),
        SHADER_TEST(indices_are_clamped_to_fixed_lengths),
        SHADER_TEST(constant_index_past_a_specialised_length_is_clamped),
        SHADER_TEST(lone_binding_and_gathered_channel_get_constants),
        SHADER_TEST(output_is_dropped_only_with_all_its_locations),
        SHADER_TEST(clamped_index_stays_non_uniform),
        SHADER_TEST(variables_start_as_zero),
        SHADER_TEST(undefined_values_and_components_are_pinned_down),
        SHADER_TEST(only_outputs_at_locations_start_as_zero),
        SHADER_TEST(point_size_is_written_on_request),
        SHADER_TEST(large_variables_are_cleared_by_loops),
        SHADER_TEST(trailing_arrays_stay_valid_however_they_are_used),
        SHADER_TEST(point_size_is_not_written_into_an_unchecked_block),
        SHADER_TEST(function_that_lacks_a_parameter_is_refused),
        SHADER_TEST(narrow_and_wide_types_survive),
        SHADER_TEST(one_entry_point_is_kept),
        SHADER_TEST(notes_for_tools_go_and_debug_information_stays),
        SHADER_TEST(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
