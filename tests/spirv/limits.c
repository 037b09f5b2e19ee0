#include "shaders.h"
#include "spirv/harden/harden.h"
#include "spirv/load/load.h"
#include "spirv/sdl/ranges.h"

static const char empty[] = "OpCapability Shader " ASM_HEAD ASM_TYPES ASM_MAIN("");

static bool loads(struct spirv_code code) {
    struct spirv_code loaded;
    bool ok = spirv_load(&heap, code.words, code.count * sizeof *code.words, &loaded, &error);
    own(loaded);
    return ok;
}

static bool loads_with(size_t word, uint32_t value) {
    struct spirv_code code = assemble(empty);
    code.words[word] = value;
    return loads(code);
}

static void bytes_that_are_not_spirv_are_refused(void **state) {
    (void)state;
    struct spirv_code code = assemble(empty), out;
    assert_refused(spirv_load(&heap, NULL, 100, &out, &error), SPIRV_INVALID, "too few");
    assert_refused(spirv_load(&heap, code.words, 19, &out, &error), SPIRV_INVALID, "too few");
    assert_refused(spirv_load(&heap, code.words, 21, &out, &error), SPIRV_INVALID, "multiple of 4");
    assert_refused(spirv_load(&heap, code.words, 24, &out, &error), SPIRV_INVALID, "cut short");
    assert_refused(spirv_load(&heap, code.words, SPIRV_MAX_BYTES + 4, &out, &error), SPIRV_PAST_LIMIT, "bytes");
    assert_null(out.words);
    assert_refused(loads_with(0, 0x72657623), SPIRV_INVALID, "not SPIR-V");
    assert_refused(loads_with(0, 0x03022307), SPIRV_INVALID, "byte order");
    assert_refused(loads_with(1, 0x10700), SPIRV_UNSUPPORTED, "1.7");
    assert_refused(loads_with(3, 0), SPIRV_INVALID, "ids");
    assert_refused(loads_with(3, 4000000), SPIRV_PAST_LIMIT, "ids");
    assert_refused(loads_with(5, 0), SPIRV_INVALID, "cut short");
}

/* Validation would let this one give a type a constant's id. */
static void decoration_groups_are_refused(void **state) {
    (void)state;
    static const char text[] = "OpCapability Shader " ASM_HEAD "OpDecorate %group SpecId 3 %group = OpDecorationGroup "
                               "OpGroupDecorate %group %float" ASM_TYPES ASM_MAIN("");
    assert_refused(loads(assemble_unchecked(text)), SPIRV_UNSUPPORTED, "decoration groups");
}

static void bytes_may_be_at_any_address(void **state) {
    (void)state;
    struct spirv_code code = assemble(empty), out;
    size_t size = code.count * sizeof *code.words;
    _Alignas(4) char bytes[512];
    memcpy(bytes + 1, code.words, size);
    assert_true(spirv_load(&heap, bytes + 1, size, &out, &error));
    assert_memory_equal(own(out).words, code.words, size);
}

static void invalid_module_gets_one_clause(void **state) {
    (void)state;
    struct spirv_code code =
        assemble_unchecked("OpCapability Shader " ASM_HEAD ASM_TYPES ASM_MAIN("%x = OpFAdd %float %u0 %u1"));
    assert_true(loads(code));
    assert_refused(spirv_validate(code, &error), SPIRV_INVALID, "OpFAdd");
    assert_null(strchr(error.text, '\n'));
}

static void physical_pointers_and_other_types_are_refused(void **state) {
    (void)state;
    assert_refused(loads(assemble_unchecked("OpTypeForwardPointer %p StorageBuffer %s = OpTypeStruct %p")),
                   SPIRV_UNSUPPORTED, "pointers");
    assert_refused(
        loads(assemble_unchecked(
            "OpCapability Shader %t = OpTypeAccelerationStructureKHR %p = OpTypePointer UniformConstant %t")),
        SPIRV_UNSUPPORTED, "OpTypeAccelerationStructure");
}

/* Assembly in which `middle` is repeated counting up from 1, and `closing` counting down. @ stands for the number, and
 * ^ for the one before it; in the other parts they stand for the count. */
struct repetition {
    const char *head, *middle, *between, *closing, *tail;
};

static char *append(char *to, const char *pattern, int number) {
    for (; pattern && *pattern; pattern++) {
        if (*pattern == '@' || *pattern == '^') to += sprintf(to, "%d", number - (*pattern == '^'));
        else *to++ = *pattern;
    }
    *to++ = ' ';
    *to = '\0';
    return to;
}

static struct spirv_code repeat(struct repetition parts, int count) {
    static char text[1 << 20];
    char *end = append(text, parts.head, count);
    for (int i = 1; i <= count; i++) end = append(end, parts.middle, i);
    end = append(end, parts.between, count);
    for (int i = count; i > 0; i--) end = append(end, parts.closing, i);
    append(end, parts.tail, count);
    return assemble_unchecked(text);
}

#define PREAMBLE "OpCapability Shader " ASM_HEAD ASM_TYPES "%yes = OpConstantTrue %bool "
#define OPEN_MAIN "%main = OpFunction %void None %fn %start = OpLabel"

static void limit_is_exact(struct repetition parts, int limit, const char *mention) {
    harden(valid(repeat(parts, limit)), NULL, false);
    assert_refused(loads(repeat(parts, limit + 1)), SPIRV_PAST_LIMIT, mention);
}

static void types_nest_to_a_limit(void **state) {
    (void)state;
    struct repetition nested = {
        .head = PREAMBLE "%t0 = OpTypeStruct",
        .middle = "%t@ = OpTypeStruct %t^ %uint",
        .tail = "%p = OpTypePointer Workgroup %t@ %v = OpVariable %p Workgroup" ASM_MAIN("%x = OpLoad %t@ %v")};
    limit_is_exact(nested, SPIRV_MAX_NESTING, "nested types");
    nested.middle = "%t@ = OpTypeStruct %t^ %t^";
    assert_refused(loads(repeat(nested, 40)), SPIRV_PAST_LIMIT, "parts");
}

static void control_flow_nests_to_a_limit(void **state) {
    (void)state;
    limit_is_exact(
        (struct repetition){.head = PREAMBLE OPEN_MAIN,
                            .middle =
                                "OpSelectionMerge %end@ None OpBranchConditional %yes %then@ %end@ %then@ = OpLabel",
                            .closing = "OpBranch %end@ %end@ = OpLabel",
                            .tail = "OpReturn OpFunctionEnd"},
        SPIRV_MAX_NESTING, "control flow");
}

static void blocks_and_functions_are_limited(void **state) {
    (void)state;
    struct repetition blocks = {
        .head = PREAMBLE OPEN_MAIN, .middle = "OpBranch %b@ %b@ = OpLabel", .tail = "OpReturn OpFunctionEnd"};
    assert_true(loads(repeat(blocks, SPIRV_MAX_BLOCKS - 1)));
    assert_refused(loads(repeat(blocks, SPIRV_MAX_BLOCKS)), SPIRV_PAST_LIMIT, "blocks");
    limit_is_exact(
        (struct repetition){.head = PREAMBLE ASM_MAIN(""),
                            .middle = "%f@ = OpFunction %void None %fn %l@ = OpLabel OpReturn OpFunctionEnd"},
        SPIRV_MAX_FUNCTIONS - 1, "functions");
}

static void bindings_and_constants_are_limited(void **state) {
    (void)state;
    for (int count = SPIRV_MAX_BINDINGS; count <= SPIRV_MAX_BINDINGS + 1; count++) {
        char source[8192], *end = append(source, "layout(location = 0) out vec4 o;", 0);
        for (int i = 1; i <= count; i++) end = append(end, "layout(binding = @) uniform sampler2D t@;", i);
        end = append(end, "layout(binding = 0) uniform sampler2D idle; void main() {", 0);
        for (int i = 1; i <= count; i++) end = append(end, "o += texture(t@, o.xy);", i);
        append(end, "}", 0);
        struct spirv_code code = glsl(SPIRV_FRAGMENT, VULKAN_1_1, source);
        if (count > SPIRV_MAX_BINDINGS) assert_reflection_refused(code, NULL, SPIRV_PAST_LIMIT, "64 bindings");
        else assert_true(binding_at(reflect(code, NULL), SPIRV_MAX_BINDINGS)->sampled);
    }
    struct repetition constants = {.head = "OpCapability Shader " ASM_HEAD,
                                   .middle = "OpDecorate %c@ SpecId @",
                                   .between = ASM_TYPES,
                                   .closing = "%c@ = OpSpecConstant %uint 1",
                                   .tail = ASM_MAIN("")};
    assert_int_equal(reflect(valid(repeat(constants, SPIRV_MAX_CONSTANTS)), NULL)->constant_count, SPIRV_MAX_CONSTANTS);
    assert_reflection_refused(repeat(constants, SPIRV_MAX_CONSTANTS + 1), NULL, SPIRV_PAST_LIMIT, "constants");
}

static void distances_are_limited(void **state) {
    (void)state;
    struct repetition distances = {
        .head = "OpCapability Shader OpCapability ClipDistance OpMemoryModel Logical GLSL450 "
                "OpEntryPoint Vertex %main \"main\" %v OpDecorate %v BuiltIn ClipDistance" ASM_TYPES
                "%n = OpConstant %uint @ %t = OpTypeArray %float %n %p = OpTypePointer Output %t "
                "%v = OpVariable %p Output" ASM_MAIN("")};
    assert_int_equal(reflect(valid(repeat(distances, SPIRV_MAX_DISTANCES)), NULL)->needs, PAWL_FEATURE_CLIP_DISTANCES);
    assert_reflection_refused(valid(repeat(distances, SPIRV_MAX_DISTANCES + 1)), NULL, SPIRV_PAST_LIMIT, "distances");
    reflect(glsl(SPIRV_VERTEX, VULKAN_1_1, "void main() { gl_ClipDistance[7] = 1; }"), NULL);
    assert_reflection_refused(
        glsl(SPIRV_VERTEX, VULKAN_1_1, "void main() { gl_ClipDistance[4] = 1; gl_CullDistance[3] = 1; }"), NULL,
        SPIRV_PAST_LIMIT, "distances");
}

static void inputs_and_outputs_are_limited_before_validation(void **state) {
    (void)state;
#define WITH_INPUT(types)                                                                        \
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main \"main\" %v " \
    "OpExecutionMode %main OriginUpperLeft OpDecorate %v Location 0" ASM_TYPES types             \
    " %p = OpTypePointer Input %t %v = OpVariable %p Input" ASM_MAIN("")
    const struct repetition member = {
        .head = WITH_INPUT("%n = OpConstant %uint @ %a = OpTypeArray %float %n %t = OpTypeStruct %float %a")};
    assert_reflection_refused(valid(repeat(member, SPIRV_MAX_IO_VECTORS - 1)), NULL, SPIRV_PAST_LIMIT, "past location");
    assert_refused(loads(repeat(member, SPIRV_MAX_IO_VECTORS)), SPIRV_PAST_LIMIT, "one input or output");
    const struct repetition nested = {
        .head = WITH_INPUT("%n = OpConstant %uint @ %a = OpTypeArray %float %n %t = OpTypeArray %a %n")};
    assert_refused(loads(repeat(nested, 65536)), SPIRV_PAST_LIMIT, "one input or output");
    assert_reflection_refused(
        assemble(WITH_INPUT("%n = OpSpecConstant %uint 4000000000 %e = OpTypeStruct %t = OpTypeArray %e %n")), NULL,
        SPIRV_UNSUPPORTED, "no locations");
}

#define LOAD_OF_100000(element)                                                                                \
    "OpCapability Shader " ASM_HEAD "OpDecorate %a ArrayStride 4 OpDecorate %block Block "                     \
    "OpMemberDecorate %block 0 Offset 0 OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0" ASM_TYPES       \
    "%n = OpConstant %uint 100000 %e = OpTypeStruct %a = OpTypeArray " element " %n %block = OpTypeStruct %a " \
    "%p = OpTypePointer StorageBuffer %block %v = OpVariable %p StorageBuffer" ASM_MAIN("%x = OpLoad %block %v")

static bool takes_ranges(const char *text) {
    const struct spirv_ranging how = {.blocks = &(struct spirv_ranged_block){0}, .block_count = 1, .table_set = 1};
    return spirv_add_ranges(&heap, harden(assemble(text), NULL, false), &how, &(struct spirv_code){0}, &error);
}

static void load_word_by_word_has_a_limit_even_for_empty_structs(void **state) {
    (void)state;
    assert_refused(takes_ranges(LOAD_OF_100000("%uint")), SPIRV_PAST_LIMIT, "64 KiB");
    assert_refused(takes_ranges(LOAD_OF_100000("%e")), SPIRV_UNSUPPORTED, "too large");
}

static void workgroup_size_does_not_wrap(void **state) {
    (void)state;
    struct spirv_code code =
        glsl(SPIRV_COMPUTE, VULKAN_1_1,
             "layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in; void main() {}");
    spirv_specialize(code, (struct spirv_value[]){{0, 1 << 22}, {1, 1 << 22}, {2, 1 << 22}}, 3);
    assert_reflection_refused(valid(code), NULL, SPIRV_PAST_LIMIT, "invocations");
}

static void vertex_shaders_have_no_subgroups(void **state) {
    (void)state;
    assert_reflection_refused(glsl(SPIRV_VERTEX, VULKAN_1_1,
                                   "#extension GL_KHR_shader_subgroup_basic : require\n"
                                   "void main() { gl_Position = vec4(subgroupElect()); }"),
                              NULL, SPIRV_UNSUPPORTED, "subgroup");
}

static void sizes_saturate(void **state) {
    (void)state;
    struct spirv_code code = valid(
        repeat((struct repetition){.head = PREAMBLE "%many = OpConstant %uint 65536 %t0 = OpTypeVector %uint 4",
                                   .middle = "%t@ = OpTypeArray %t^ %many",
                                   .tail = "%p = OpTypePointer Workgroup %t@ %v = OpVariable %p Workgroup" ASM_MAIN(
                                       "%x = OpLoad %t@ %v")},
               4));
    assert_true(reflect(code, NULL)->workgroup_bytes >= UINT64_MAX - 16);
    struct spirv_code flat;
    assert_refused(spirv_harden(&heap, code, &(struct spirv_hardening){0}, &flat, &error), SPIRV_PAST_LIMIT,
                   "workgroup");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(bytes_that_are_not_spirv_are_refused),
        SHADER_TEST(decoration_groups_are_refused),
        SHADER_TEST(bytes_may_be_at_any_address),
        SHADER_TEST(invalid_module_gets_one_clause),
        SHADER_TEST(physical_pointers_and_other_types_are_refused),
        SHADER_TEST(types_nest_to_a_limit),
        SHADER_TEST(control_flow_nests_to_a_limit),
        SHADER_TEST(blocks_and_functions_are_limited),
        SHADER_TEST(bindings_and_constants_are_limited),
        SHADER_TEST(distances_are_limited),
        SHADER_TEST(inputs_and_outputs_are_limited_before_validation),
        SHADER_TEST(load_word_by_word_has_a_limit_even_for_empty_structs),
        SHADER_TEST(workgroup_size_does_not_wrap),
        SHADER_TEST(vertex_shaders_have_no_subgroups),
        SHADER_TEST(sizes_saturate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
