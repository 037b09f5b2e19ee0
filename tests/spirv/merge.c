#include "spirv/merge/merge.h"
#include "shaders.h"
#include "spirv/load/load.h"
#include "spirv/merge/unpack.h"

typedef bool merge_function(const pawl_allocator *heap, struct spirv_code code, const struct spirv_merging *how,
                            struct spirv_code *out, struct spirv_error *error);

static struct spirv_code merge(merge_function *function, struct spirv_code code, const struct spirv_merging *how) {
    struct spirv_code merged;
    if (!function(&heap, harden(code, NULL, false), how, &merged, &error)) fail_msg("%s", error.text);
    if (!spirv_validate(own(merged), &error)) fail_msg("%s", error.text);
    return merged;
}

static void assert_stays_apart(merge_function *function, struct spirv_code code, const struct spirv_merging *how,
                               const char *mention) {
    struct spirv_code merged;
    assert_refused(function(&heap, harden(code, NULL, false), how, &merged, &error), SPIRV_UNSUPPORTED, mention);
    assert_null(merged.words);
}

static const char vertex[] =
    "struct Part { vec3 shift; float weights[3]; };"
    "layout(binding = 0) uniform Camera { mat4 view; };"
    "layout(binding = 1) uniform Object { layout(row_major) mat4x3 model; Part parts[5]; } object;"
    "layout(push_constant) uniform Push { float gain; vec2 bias[2]; };"
    "layout(location = 0) in vec3 place; layout(location = 1) in vec4 color; layout(location = 2) in mat2 turn;"
    "layout(location = 4) in int bone; layout(location = 4, component = 1) in int other;"
    "layout(location = 0) out vec4 shade;"
    "float weigh(Part part) { return part.weights[other] * gain; }"
    "void main() { shade = color * weigh(object.parts[bone]); if (gl_InstanceIndex == 3) return;"
    "  gl_Position = view * vec4(object.model * vec4(place, 1) + object.model[bone], turn[bone][other] + "
    "bias[bone].y); }";

static const struct spirv_merged_buffer blocks[] = {{.binding = 1, .at = 0}, {.binding = 2, .at = 2}};
static const struct spirv_merged_input inputs[] = {
    {.location = 0, .at = 4, .stride = 40, .bytes = 12},
    {.location = 1, .at = 4, .offset = 12, .stride = 40, .bytes = 16},
    {.location = 2, .at = 7, .stride = 24, .bytes = 16, .per_instance = true},
    {.location = 3, .at = 7, .offset = 16, .bytes = 8},
    {.location = 4, .at = 4, .offset = 28, .stride = 40, .bytes = 8},
};
static const struct spirv_merging everything = {.record_words = 19,
                                                .passed_words = 5,
                                                .locations = 1 << 6 | 1 << 9,
                                                .indices_at = 10,
                                                .buffers = blocks,
                                                .buffer_count = COUNT(blocks),
                                                .inputs = inputs,
                                                .input_count = COUNT(inputs)};
static const struct spirv_merged_texture textures[] = {{.binding = 0, .at = 5}, {.binding = 1, .at = 6}};
static const struct spirv_merging two_textures = {.record_words = 7,
                                                  .passed_words = 2,
                                                  .locations = 1 << 6,
                                                  .textures = textures,
                                                  .texture_count = COUNT(textures),
                                                  .table_set = 1};
static const struct spirv_merging first_block = {
    .record_words = 2, .buffers = &(struct spirv_merged_buffer){0}, .buffer_count = 1};
static const struct spirv_merging first_array = {.record_words = 3,
                                                 .passed_words = 3,
                                                 .locations = 1 << 6,
                                                 .buffers =
                                                     &(struct spirv_merged_buffer){.array_offset = 64, .stride = 16},
                                                 .buffer_count = 1};

static void vertex_shader_reads_all_from_its_record(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code merged = merge(spirv_merge_vertex, glsl(SPIRV_VERTEX, v, vertex), &everything);
        assert_int_equal(count_lines(merged, " Binding "), 1);
        assert_int_equal(count_lines(merged, " Binding 0"), 1);
        assert_int_equal(count_lines(merged, " Location "), 3);
        assert_int_equal(count_lines(merged, " Location 6") + count_lines(merged, " Location 9"), 2);
        assert_int_equal(count_lines(merged, "BuiltIn "), 4 + 3); /* gl_PerVertex, and each index once */
        assert_int_equal(count_lines(merged, "Int64"), 0);
    }
}

static void inputs_stay_when_none_are_merged(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code merged = merge(spirv_merge_vertex, glsl(SPIRV_VERTEX, v, vertex), &first_block);
        assert_int_equal(count_lines(merged, " Location "), 6);
        assert_int_equal(count_lines(merged, " Binding "), 2);
        merged = merge(spirv_merge_vertex,
                       glsl(SPIRV_VERTEX, v,
                            "layout(binding = 0) uniform Object { mat4 model; vec4 tints[4]; };"
                            "layout(location = 0) in vec4 p;"
                            "void main() { gl_Position = model * p + tints[gl_VertexIndex]; }"),
                       &first_block);
        assert_int_equal(count_lines(merged, " Binding "), 0);
        assert_int_equal(count_lines(merged, "UMin"), 1);
    }
}

static void loads_claim_only_the_alignment_that_they_have(void **state) {
    (void)state;
    static const struct {
        const char *value, *alignment;
        size_t clamps;
    } cases[] = {
        {"whole", "Aligned 16", 0},
        {"pair.xyxy", "Aligned 8", 0},
        {"columns[gl_VertexIndex]", "Aligned 16", 1},
        {"pairs[gl_VertexIndex].xyxy", "Aligned 8", 1},
        {"rows[gl_VertexIndex]", NULL, 1},
        {"vec4(columns[gl_VertexIndex][gl_InstanceIndex])", NULL, 2},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char source[400];
        snprintf(source, sizeof source,
                 "layout(push_constant) uniform P { vec4 whole; vec2 pad; vec2 pair; mat4 columns;"
                 "  layout(row_major) mat4 rows; vec2 pairs[4]; }; void main() { gl_Position = %s; }",
                 cases[i].value);
        struct spirv_code merged = merge(spirv_merge_vertex, glsl(SPIRV_VERTEX, VULKAN_1_1, source), &first_block);
        size_t address_words = 2;
        assert_int_equal(count_lines(merged, "Aligned 4"), address_words + !cases[i].alignment);
        if (cases[i].alignment) assert_int_equal(count_lines(merged, cases[i].alignment), 1);
        assert_int_equal(count_lines(merged, "UMin"), cases[i].clamps);
    }
}

static void copies_of_memory_and_of_pointers_are_followed(void **state) {
    (void)state;
    struct spirv_code code = assemble(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %in %out %second "
        "OpDecorate %in Location 0 OpDecorate %out Location 0 OpDecorate %second Location 1 OpDecorate %block Block "
        "OpMemberDecorate %block 0 Offset 4 OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0" ASM_TYPES
        "%block = OpTypeStruct %uint %p = OpTypePointer Uniform %block %pu = OpTypePointer Uniform %uint "
        "%pi = OpTypePointer Input %uint %po = OpTypePointer Output %uint %buffer = OpVariable %p Uniform "
        "%in = OpVariable %pi Input %out = OpVariable %po Output %second = OpVariable %po Output" ASM_MAIN(
            "%whole = OpLoad %block %buffer %copy = OpCopyObject %p %buffer %at = OpAccessChain %pu %copy %u0 "
            "OpCopyMemory %out %at %alias = OpCopyObject %pi %in OpCopyMemory %second %alias"));
    struct spirv_merging how = first_block;
    how.inputs = inputs;
    how.input_count = 1;
    struct spirv_code merged = merge(spirv_merge_vertex, code, &how);
    assert_int_equal(count_lines(merged, "Aligned 16"), 1);
    assert_int_equal(count_lines(merged, "OpCopyMemory") + count_lines(merged, " Binding "), 0);
}

static void vertex_shaders_without_a_merged_form_stay_apart(void **state) {
    (void)state;
    static const struct {
        const char *source, *mention;
    } cases[] = {
        {"void main() { gl_Position = vec4(gl_DrawID); }", "DrawIndex"},
        {"layout(location = 9) in vec4 p; void main() { gl_Position = p; }", "location 9"},
        {"layout(location = 0) in vec4 p; void main() { gl_Position = p; }", "location 0"},
        {"layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) uniform B { vec4 b; } all[2];"
         "void main() { gl_Position = a + all[1].b; }",
         "binding 1"},
        {"layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) readonly buffer B { vec4 b[]; };"
         "void main() { gl_Position = a + b[1]; }",
         "another array"},
        {"layout(binding = 0) uniform A { vec4 a; }; layout(binding = 1) buffer B { vec4 b; };"
         "void main() { b = a; }",
         "Store"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_stays_apart(spirv_merge_vertex, glsl(SPIRV_VERTEX, VULKAN_1_1, cases[i].source), &everything,
                           cases[i].mention);
}

static void either_stage_bounds_a_run_time_array(void **state) {
    (void)state;
#define ITEMS "layout(binding = 0) readonly buffer B { layout(row_major) mat4 head; vec4 items[]; };"
    EACH_VARIANT(v) {
        const struct spirv_code merged[] = {
            merge(spirv_merge_vertex,
                  glsl(SPIRV_VERTEX, v,
                       ITEMS "void main() { gl_Position = head * items[gl_VertexIndex] * items.length(); }"),
                  &first_array),
            merge(spirv_merge_fragment,
                  glsl(SPIRV_FRAGMENT, v,
                       ITEMS "layout(location = 0) out vec4 o; void main() { o = head * items[3] * items.length(); }"),
                  &first_array)};
        for (size_t i = 0; i < COUNT(merged); i++) {
            assert_int_equal(count_lines(merged[i], " Binding ") + count_lines(merged[i], "OpArrayLength"), 0);
            assert_int_equal(count_lines(merged[i], "OpULessThan "), 2); /* the bound, and a borrow */
        }
    }
}

static bool unpack(const pawl_allocator *from, struct spirv_code code, struct spirv_code *out) {
    static const struct spirv_attribute attributes[] = {
        {.location = 0, .components = 2, .bits = 32, .scalar = SPIRV_FLOAT},
        {.location = 1, .components = 4, .bits = 10, .scalar = SPIRV_UINT, .is_normalized = true},
        {.location = 2, .components = 4, .bits = 16, .scalar = SPIRV_FLOAT},
        {.location = 3, .components = 1, .bits = 8, .scalar = SPIRV_SINT, .is_normalized = true},
        {.location = 4, .components = 2, .bits = 16, .scalar = SPIRV_SINT}};
    return spirv_unpack_attributes(from, code, attributes, COUNT(attributes), out, &error);
}

static void unpacking_leaves_one_input_for_each_attribute(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code unpacked;
        assert_true(unpack(&heap, harden(glsl(SPIRV_VERTEX, v, vertex), NULL, false), &unpacked));
        if (!spirv_validate(own(unpacked), &error)) fail_msg("%s", error.text);
        assert_int_equal(count_lines(unpacked, " Location "), 5 + 1);
        assert_int_equal(count_lines(unpacked, " Component "), 0);
    }
}

static const char fragment[] =
    "layout(binding = 0) uniform mediump sampler2D albedo; layout(binding = 1) uniform texture2DArray layers;"
    "layout(binding = 2) uniform sampler linear; layout(binding = 3) uniform sampler2D kept;"
    "layout(location = 0) out vec4 o;"
    "vec4 inner(mediump sampler2D t) { if (o.x > 0) return texelFetch(t, textureSize(t, 0) - 1, 0); return texture(t, "
    "o.xy); }"
    "vec4 outer(float gain, mediump sampler2D t) { return gain * inner(t); }"
    "vec4 layer(texture2DArray t, sampler s) { return texture(sampler2DArray(t, s), o.xyz); }"
    "void main() { o = texture(kept, vec2(0)); o += outer(2, albedo) + layer(layers, linear) + textureGather(albedo, "
    "o.xy); }";

/* Every read but those of `plain` textures must be marked, and no word may have a low precision. */
static void assert_reads_are_non_uniform(struct spirv_code code, size_t plain) {
    struct module *m = read_module(code);
    size_t unmarked = 0, marked = 0;
    EACH_INST(inst, m, SECTION_FUNCTIONS) {
        if (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImageQuerySamples)
            ++*(module_decoration(m, inst->args[0], NO_MEMBER, SpvDecorationNonUniform) ? &marked : &unmarked);
        if (scalar_kind(module_def(m, inst->type)) == SPIRV_UINT)
            assert_null(module_decoration(m, inst->id, NO_MEMBER, SpvDecorationRelaxedPrecision));
    }
    assert_int_equal(unmarked, plain);
    assert_true(marked > 0);
}

static void fragment_shader_takes_textures_from_tables(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code merged = merge(spirv_merge_fragment, glsl(SPIRV_FRAGMENT, v, fragment), &two_textures);
        assert_int_equal(count_lines(merged, "DescriptorSet 0"), 2);
        assert_int_equal(count_lines(merged, "DescriptorSet 1"), 3);
        assert_int_equal(count_lines(merged, " Binding 0"), 2);
        assert_int_equal(count_lines(merged, " Binding 1"), 1);
        assert_int_equal(count_lines(merged, " Flat"), 1);
        assert_reads_are_non_uniform(merged, 1);
    }
}

static void texture_and_sampler_at_one_slot_merge_whole(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code merged =
            merge(spirv_merge_fragment,
                  glsl(SPIRV_FRAGMENT, v,
                       "layout(binding = 0) uniform texture2D map; layout(binding = 0) uniform sampler linear;"
                       "layout(location = 0) out vec4 color; void main() { color = texture(sampler2D(map, linear), "
                       "gl_FragCoord.xy) + texelFetch(sampler2D(map, linear), ivec2(0), 0); }"),
                  &two_textures);
        assert_int_equal(count_lines(merged, "DescriptorSet 0"), 0);
        assert_int_equal(count_lines(merged, "DescriptorSet 1"), 2);
        assert_reads_are_non_uniform(merged, 0);
    }
}

static void fragment_shaders_without_a_merged_form_stay_apart(void **state) {
    (void)state;
    static const struct {
        const char *source, *mention;
    } cases[] = {
        {"layout(binding = 0) uniform sampler2D t[2]; void main() { texture(t[1], vec2(0)); }", "binding 0"},
        {"layout(binding = 0, r32f) uniform readonly image2D t; void main() { imageLoad(t, ivec2(0)); }", "binding 0"},
        {"layout(binding = 0) uniform sampler2D a; layout(binding = 1) uniform sampler2D b;"
         "layout(binding = 2) uniform sampler2D c; void f(sampler2D t) { texture(t, vec2(0)); }"
         "void main() { f(c); f(a); f(b); }",
         "parameter"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_stays_apart(spirv_merge_fragment, glsl(SPIRV_FRAGMENT, VULKAN_1_1, cases[i].source), &two_textures,
                           cases[i].mention);
}

static bool merge_either(const pawl_allocator *failing, struct spirv_code code) {
    struct spirv_code merged;
    const bool ok = reflect(code, NULL)->stage == SPIRV_VERTEX
                        ? spirv_merge_vertex(failing, code, &everything, &merged, &error)
                        : spirv_merge_fragment(failing, code, &two_textures, &merged, &error);
    mem_free(failing, merged.words);
    return ok;
}

static bool unpack_and_free(const pawl_allocator *failing, struct spirv_code code) {
    struct spirv_code unpacked;
    const bool ok = unpack(failing, code, &unpacked);
    mem_free(failing, unpacked.words);
    return ok;
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        fail_each_allocation(merge_either, harden(glsl(SPIRV_VERTEX, v, vertex), NULL, false));
        fail_each_allocation(unpack_and_free, harden(glsl(SPIRV_VERTEX, v, vertex), NULL, false));
        fail_each_allocation(merge_either, harden(glsl(SPIRV_FRAGMENT, v, fragment), NULL, false));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(vertex_shader_reads_all_from_its_record),
        SHADER_TEST(inputs_stay_when_none_are_merged),
        SHADER_TEST(loads_claim_only_the_alignment_that_they_have),
        SHADER_TEST(copies_of_memory_and_of_pointers_are_followed),
        SHADER_TEST(vertex_shaders_without_a_merged_form_stay_apart),
        SHADER_TEST(either_stage_bounds_a_run_time_array),
        SHADER_TEST(unpacking_leaves_one_input_for_each_attribute),
        SHADER_TEST(fragment_shader_takes_textures_from_tables),
        SHADER_TEST(texture_and_sampler_at_one_slot_merge_whole),
        SHADER_TEST(fragment_shaders_without_a_merged_form_stay_apart),
        SHADER_TEST(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
