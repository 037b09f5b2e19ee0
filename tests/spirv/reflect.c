#include "shaders.h"
#include "spirv/load/load.h"

#include <spirv-tools/libspirv.h>

static const char buffers[] =
    "layout(local_size_x = 8, local_size_y = 4) in;"
    "struct Light { vec3 place; float power[2]; };"
    "layout(set = 2, binding = 7) uniform Scene { layout(row_major) mat2x3 turn; Light lights[3]; vec3 tail; } scene;"
    "layout(binding = 1) buffer Source { uint count; vec4 items[]; };"
    "layout(binding = 2) buffer Target { float sums[]; } target;"
    "layout(binding = 3) buffer Counter { uint counter; };"
    "layout(binding = 4) buffer Whole { float whole; };"
    "layout(push_constant) uniform Push { layout(offset = 16) float gain[3]; };"
    "shared vec3 tile[10]; shared float extra;"
    "void add(float x) { target.sums[gl_LocalInvocationIndex] = x; }"
    "void main() { tile[count] = scene.tail; extra = gain[1]; barrier();"
    "  add(items[items.length() - 1].x + tile[1].x + extra + modf(gain[0], whole)); atomicAdd(counter, 1); }";

static void buffers_have_their_sizes_and_access(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_interface *shader = reflect(glsl(SPIRV_COMPUTE, v, buffers), NULL);
        static const struct spirv_binding expected[] = {
            {.slot = 1, .resource = SPIRV_STORAGE_BUFFER, .size = 4, .stride = 16, .array_offset = 16},
            {.slot = 2, .resource = SPIRV_STORAGE_BUFFER, .writes = true, .stride = 4},
            {.slot = 3, .resource = SPIRV_STORAGE_BUFFER, .writes = true, .size = 4},
            {.slot = 4, .resource = SPIRV_STORAGE_BUFFER, .writes = true, .size = 4},
            {.slot = 0x207, .resource = SPIRV_UNIFORM_BUFFER, .size = 48 + 3 * 48 + 12},
            {.slot = SPIRV_SLOT_PUSH, .resource = SPIRV_UNIFORM_BUFFER, .size = 28}};
        assert_int_equal(shader->binding_count, COUNT(expected));
        for (size_t i = 0; i < COUNT(expected); i++) {
            const struct spirv_binding *got = &shader->bindings[i];
            assert_true(got->used);
            assert_int_equal(got->slot, expected[i].slot);
            assert_int_equal(got->resource, expected[i].resource);
            assert_int_equal(got->writes, expected[i].writes);
            assert_int_equal(got->size, expected[i].size);
            assert_int_equal(got->stride, expected[i].stride);
            assert_int_equal(got->array_offset, expected[i].array_offset);
        }
        assert_memory_equal(shader->workgroup, ((uint32_t[]){8, 4, 1}), sizeof shader->workgroup);
        assert_int_equal(shader->workgroup_bytes, 164);
        assert_int_equal(shader->needs, 0);
        bool named = variant_at(v).style != OPTIMISED;
        assert_string_equal(binding_at(shader, 1)->name, named ? "Source" : "");
        assert_string_equal(binding_at(shader, 2)->name, named ? "target" : "");
        assert_string_equal(binding_at(shader, 2)->block_name, named ? "Target" : "");
    }
}

static const char textures[] =
    "#extension GL_EXT_samplerless_texture_functions : require\n"
    "layout(binding = 0) uniform texture2DArray layers; layout(binding = 1) uniform sampler linear;"
    "layout(binding = 2) uniform texture2D depth; layout(binding = 3) uniform samplerShadow closer;"
    "layout(binding = 4) uniform isampler2DMS ids; layout(binding = 5) uniform samplerCube skies[3];"
    "layout(binding = 6, r32ui) uniform uimage3D counts; layout(binding = 7, rgba8) uniform image2D canvas;"
    "layout(binding = 8) uniform texture2D table;"
    "layout(location = 0) out vec4 color;"
    "vec4 inner(texture2DArray t, sampler s) { return texture(sampler2DArray(t, s), vec3(0)); }"
    "vec4 outer(texture2DArray t) { return inner(t, linear); }"
    "vec4 sky(samplerCube all[3]) { return texture(all[1], vec3(1)); }"
    "void main() { color = outer(layers) + texture(sampler2DShadow(depth, closer), vec3(0)) + sky(skies)"
    "  + vec4(texelFetch(ids, ivec2(0), 1)) + texelFetch(table, ivec2(0), 0);"
    "  imageAtomicAdd(counts, ivec3(0), 1u); imageStore(canvas, ivec2(0), color); gl_FragDepth = 0.5; }";

static void textures_are_followed_into_functions(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_interface *shader = reflect(glsl(SPIRV_FRAGMENT, v, textures), "main");
        const struct spirv_binding *b = shader->bindings;
        assert_int_equal(shader->binding_count, 9);
        assert_true(b[0].resource == SPIRV_TEXTURE && b[0].shape == SPIRV_2D_ARRAY && b[0].sampled && !b[0].compares);
        assert_int_equal(b[0].samplers, bit(1));
        assert_true(b[1].resource == SPIRV_SAMPLER && b[1].used && !b[1].compares);
        assert_true(b[2].compares && b[3].compares);
        assert_int_equal(b[2].samplers, bit(3));
        assert_true(b[4].resource == SPIRV_TEXTURE_SAMPLER && b[4].multisampled && b[4].scalar == SPIRV_SINT &&
                    !b[4].sampled);
        assert_true(b[5].shape == SPIRV_CUBE && b[5].count == 3 && b[5].sampled);
        assert_true(b[6].resource == SPIRV_STORAGE_TEXTURE && b[6].shape == SPIRV_3D && b[6].scalar == SPIRV_UINT);
        assert_true(b[6].atomics && b[6].reads && b[6].writes && b[6].format == SpvImageFormatR32ui);
        assert_true(b[7].writes && !b[7].reads && !b[7].atomics && b[7].format == SpvImageFormatRgba8);
        assert_true(b[8].used && !b[8].sampled && !b[8].samplers);
        assert_true(shader->writes_depth);
        assert_int_equal(shader->needs, PAWL_FEATURE_BINDING_ARRAYS);
    }
}

static void locations_cover_matrices_arrays_and_blocks(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_interface *shader = reflect(
            glsl(SPIRV_VERTEX, v,
                 "layout(location = 1) in mat2x3 turn; layout(location = 4) in uvec2 ids[2];"
                 "layout(location = 7) in float low; layout(location = 7, component = 2) in float high;"
                 "layout(location = 2) out Block { vec2 uv; layout(location = 9) flat int id; flat vec4 after; } o;"
                 "void main() { gl_Position = vec4(turn[1], low + high); o.id = int(ids[1].x); }"),
            NULL);
        static const uint32_t inputs[SPIRV_MAX_LOCATIONS] = {[1] = 3, 3, [4] = 2, 2, [7] = 3};
        static const uint32_t outputs[SPIRV_MAX_LOCATIONS] = {[2] = 2, [9] = 1, 4};
        for (size_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
            assert_int_equal(shader->inputs[i].components, inputs[i]);
            assert_int_equal(shader->outputs[i].components, outputs[i]);
        }
        assert_int_equal(shader->inputs[5].scalar, SPIRV_UINT);
        assert_int_equal(shader->outputs[9].scalar, SPIRV_SINT);
        assert_string_equal(shader->outputs[9].name, variant_at(v).style == OPTIMISED ? "" : "id");
        assert_string_equal(shader->inputs[0].name, "");
        assert_false(shader->writes_point_size);
    }
    assert_true(reflect(glsl(SPIRV_VERTEX, VULKAN_1_1, "void main() { gl_PointSize = 2; }"), NULL)->writes_point_size);
}

static void texture_and_sampler_at_one_slot_are_one_binding(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        const struct spirv_interface *shader =
            reflect(glsl(SPIRV_FRAGMENT, v,
                         "layout(binding = 1) uniform sampler linear; layout(binding = 1) uniform texture2D albedo;"
                         "layout(binding = 2) uniform Material { vec4 tint; float gain; };"
                         "layout(binding = 3) buffer Colors { vec4 colors[]; }; layout(location = 0) out vec4 color;"
                         "void main() { color = texture(sampler2D(albedo, linear), vec2(0)) * tint + colors[1]; }"),
                    NULL);
        assert_int_equal(shader->binding_count, 3);
        const struct spirv_binding *albedo = binding_at(shader, 1);
        assert_true(albedo->resource == SPIRV_TEXTURE_SAMPLER && albedo->sampled && !albedo->samplers);
        assert_string_equal(albedo->name, variant_at(v).style == OPTIMISED ? "" : "albedo");
        assert_int_equal(binding_at(shader, 2)->size, 20);
        assert_true(binding_at(shader, 3)->resource == SPIRV_STORAGE_BUFFER && !binding_at(shader, 3)->writes);
    }
}

static void unused_bindings_give_way(void **state) {
    (void)state;
    const struct spirv_interface *shader =
        reflect(glsl(SPIRV_COMPUTE, VULKAN_1_1,
                     "layout(binding = 0) uniform sampler2D shadowed; layout(binding = 0) buffer B { uint word; };"
                     "layout(binding = 1) uniform sampler2D idle; layout(binding = 900) uniform sampler2D far;"
                     "void main() { word = 1; }"),
                NULL);
    assert_int_equal(shader->binding_count, 2);
    assert_true(shader->bindings[0].resource == SPIRV_STORAGE_BUFFER && shader->bindings[0].used);
    assert_string_equal(shader->bindings[1].name, "idle");
    assert_false(shader->bindings[1].used);
}

static void specialisation_changes_sizes(void **state) {
    (void)state;
    EACH_VARIANT(v) {
        struct spirv_code code =
            glsl(SPIRV_COMPUTE, v,
                 "layout(local_size_x_id = 0, local_size_y = 2) in; layout(constant_id = 5) const int extra = 1;"
                 "layout(constant_id = 6) const bool twice = false; layout(constant_id = 7) const double scale = 1;"
                 "layout(binding = 0) buffer B { float head; float values[extra * 3 - 1]; };"
                 "shared uint tile[(twice ? 2 : 1) * (extra + 1)];"
                 "void main() { tile[1] = 1; barrier(); values[tile[0]] = float(scale); }");
        const struct spirv_interface *before = reflect(code, NULL);
        assert_int_equal(before->constant_count, 4);
        for (uint32_t i = 0; i < before->constant_count; i++) {
            const struct spirv_constant *c = &before->constants[i];
            assert_int_equal(c->bits, c->id == 7 ? 64 : 32);
            assert_int_equal(c->scalar, c->id == 0   ? SPIRV_UINT
                                        : c->id == 5 ? SPIRV_SINT
                                        : c->id == 6 ? SPIRV_BOOL
                                                     : SPIRV_FLOAT);
        }
        assert_true(before->workgroup[0] == 1 && before->workgroup_bytes == 8 && binding_at(before, 0)->size == 12);

        spirv_specialize(code, (struct spirv_value[]){{0, 32}, {5, 4}, {6, 1}, {7, 0x4004000000000000}, {99, 1}}, 5);
        const struct spirv_interface *after = reflect(valid(code), NULL);
        assert_memory_equal(after->workgroup, ((uint32_t[]){32, 2, 1}), sizeof after->workgroup);
        assert_int_equal(after->workgroup_bytes, 40);
        assert_int_equal(binding_at(after, 0)->size, 48);
        assert_int_equal(after->needs, PAWL_FEATURE_FLOAT64);
        assert_int_equal(count_lines(code, "OpSpecConstant %double 2.5"), 1);

        spirv_specialize(code, &(struct spirv_value){5, (uint32_t)-3}, 1);
        assert_reflection_refused(code, NULL, SPIRV_INVALID, "length");
        spirv_specialize(code, (struct spirv_value[]){{5, 1}, {0, 0}}, 2);
        assert_reflection_refused(code, NULL, SPIRV_INVALID, "workgroup");
    }
}

static void specialised_array_may_not_overlap(void **state) {
    (void)state;
    static const char *const members[] = {"float a[n]; float b;", "S s[2];", "S s; float b;", "S s[];"};
    for (size_t i = 0; i < COUNT(members); i++) {
        char source[300];
        snprintf(source, sizeof source,
                 "layout(constant_id = 0) const int n = 2; struct S { float a[n]; };"
                 "layout(binding = 0) buffer B { uint word; %s }; void main() { word = 1; }",
                 members[i]);
        struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1, source);
        assert_true(binding_at(reflect(code, NULL), 0)->writes);
        spirv_specialize(code, &(struct spirv_value){0, 3}, 1);
        assert_reflection_refused(code, NULL, SPIRV_INVALID, "overlaps");
    }
}

/* SPIRV-Tools passes each of these modules as it stands. */
static void specialised_length_hides_no_fault(void **state) {
    (void)state;
#define HEAD "OpCapability Shader " ASM_HEAD "OpDecorate %n SpecId 0 "
#define ARRAY ASM_TYPES "%n = OpSpecConstant %uint 2 %array = OpTypeArray %uint %n "
    static const char no_stride[] =
        HEAD "OpDecorate %array ArrayStride 4 OpMemberDecorate %item 0 Offset 0 OpDecorate %block Block "
             "OpMemberDecorate %block 0 Offset 0 OpMemberDecorate %block 1 Offset 4 OpDecorate %v DescriptorSet 0 "
             "OpDecorate %v Binding 0" ARRAY
             "%item = OpTypeStruct %array %items = OpTypeRuntimeArray %item %block = OpTypeStruct %uint %items "
             "%p = OpTypePointer StorageBuffer %block %v = OpVariable %p StorageBuffer" ASM_MAIN(
                 "%x = OpArrayLength %uint %v 1");
    assert_reflection_refused(assemble(no_stride), NULL, SPIRV_INVALID, "stride");

    struct spirv_code second =
        assemble(HEAD ARRAY "%zeros = OpConstantNull %array" ASM_MAIN("%x = OpCompositeExtract %uint %zeros 1"));
    reflect(second, NULL);
    spirv_specialize(second, &(struct spirv_value){0, 1}, 1);
    assert_reflection_refused(valid(second), NULL, SPIRV_INVALID, "out of bounds");

    struct spirv_code outputs = glsl(SPIRV_VERTEX, VULKAN_1_1,
                                     "layout(constant_id = 0) const int n = 2; layout(location = 0) out vec4 a[n];"
                                     "layout(location = 2) out vec4 b; void main() { a[0] = b = vec4(1); }");
    reflect(outputs, NULL);
    spirv_specialize(outputs, &(struct spirv_value){0, 3}, 1);
    assert_reflection_refused(valid(outputs), NULL, SPIRV_INVALID, "location 2");
}

static void undefined_value_needs_a_size(void **state) {
    (void)state;
#define UNSIZED                                                         \
    "OpCapability Shader " ASM_HEAD "OpDecorate %block Block" ASM_TYPES \
    "%all = OpTypeRuntimeArray %uint %block = OpTypeStruct %all "
    assert_reflection_refused(assemble(UNSIZED "%x = OpUndef %all" ASM_MAIN("")), NULL, SPIRV_INVALID, "undefined");
    assert_reflection_refused(assemble(UNSIZED ASM_MAIN("%x = OpUndef %block")), NULL, SPIRV_INVALID, "undefined");
}

static void constant_expressions_are_worked_out(void **state) {
    (void)state;
    enum { UNKNOWN = 12345 };
    static const struct {
        const char *expression;
        int32_t value;
    } cases[] = {
        {"%int SNegate %a", 7},
        {"%int Not %a", 6},
        {"%int SDiv %a %b", -3},
        {"%int SRem %a %b", -1},
        {"%int SMod %a %b", 1},
        {"%int UDiv %a %b", INT32_MAX - 3},
        {"%int UMod %a %b", 1},
        {"%int SDiv %a %u0", UNKNOWN},
        {"%int ShiftRightArithmetic %a %b", -2},
        {"%int ShiftRightLogical %a %b", 0x3ffffffe},
        {"%int ShiftLeftLogical %a %b", -28},
        {"%int ShiftLeftLogical %b %a", UNKNOWN},
        {"%int BitwiseOr %a %b", -5},
        {"%int BitwiseAnd %a %u1", 1},
        {"%int BitwiseXor %a %u1", -8},
        {"%int SConvert %short_a", -9},
        {"%int UConvert %short_a", 0xfff7},
        {"%bool SLessThan %a %b", 1},
        {"%bool SLessThanEqual %b %a", 0},
        {"%bool SGreaterThan %a %b", 0},
        {"%bool SGreaterThanEqual %a %a", 1},
        {"%bool ULessThan %a %b", 0},
        {"%bool ULessThanEqual %b %a", 1},
        {"%bool UGreaterThan %a %b", 1},
        {"%bool UGreaterThanEqual %b %a", 0},
        {"%bool IEqual %a %b", 0},
        {"%bool INotEqual %a %b", 1},
        {"%bool LogicalNot %yes", 0},
        {"%int Select %yes %a %b", -7},
        {"%int CompositeExtract %pair 1", 2},
        {"%int CompositeExtract %nested 0 0", -7},
        {"%v2 VectorShuffle %pair %pair 3 0 %y = OpSpecConstantOp %int CompositeExtract %x 0", 2},
        {"%v2 CompositeInsert %a %pair 1 %y = OpSpecConstantOp %int CompositeExtract %x 1", -7},
        {"%v2 IMul %pair %pair %y = OpSpecConstantOp %int CompositeExtract %x 1", 4},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[1200];
        snprintf(text, sizeof text, "%s %%x = OpSpecConstantOp %s",
                 "OpCapability Shader OpCapability Int16 " ASM_HEAD "OpDecorate %short_a SpecId 0" ASM_TYPES
                 "%short = OpTypeInt 16 1 %v2 = OpTypeVector %int 2 %struct = OpTypeStruct %v2 "
                 "%a = OpSpecConstant %int -7 %b = OpSpecConstant %int 2 %short_a = OpSpecConstant %short 1 "
                 "%yes = OpSpecConstantTrue %bool %pair = OpSpecConstantComposite %v2 %a %b "
                 "%nested = OpSpecConstantComposite %struct %pair",
                 cases[i].expression);
        struct spirv_code code = assemble_unchecked(text);
        spirv_specialize(code, &(struct spirv_value){0, 0xfff7}, 1);
        assert_int_equal(count_lines(code, "OpSpecConstant %short -9"), 1);
        struct module *m = read_module(code);
        uint64_t value;
        bool known = module_constant(m, m->sections[SECTION_TYPES].previous->id, &value);
        if ((known ? (int32_t)value : UNKNOWN) != cases[i].value)
            fail_msg("%s gives %" PRIu64, cases[i].expression, value);
    }
}

static void copies_into_what_is_read_only_are_refused(void **state) {
    (void)state;
#define COPYING(code)                                                                                         \
    "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" %in "               \
    "OpDecorate %in Location 0 OpDecorate %block Block OpMemberDecorate %block 0 Offset 0 "                   \
    "OpDecorate %uniforms DescriptorSet 0 OpDecorate %uniforms Binding 0" ASM_TYPES                           \
    "%block = OpTypeStruct %uint %pb = OpTypePointer Uniform %block %pu = OpTypePointer Uniform %uint "       \
    "%pi = OpTypePointer Input %uint %uniforms = OpVariable %pb Uniform %in = OpVariable %pi Input" ASM_MAIN( \
        "%word = OpAccessChain %pu %uniforms %u0 " code)
    assert_reflection_refused(assemble(COPYING("OpCopyMemory %in %word")), NULL, SPIRV_INVALID, "writes to");
    assert_reflection_refused(assemble(COPYING("OpCopyMemory %word %in")), NULL, SPIRV_INVALID, "writes to");
#undef COPYING
}

static void what_no_back_end_runs_is_refused_by_name(void **state) {
    (void)state;
    static const struct {
        const char *source, *mention;
        int kind;
    } cases[] = {
        {"layout(binding = 0) uniform sampler1D t; void main() { o = texture(t, 0); }", "Sampled1D", SPIRV_UNSUPPORTED},
        {"layout(binding = 0) uniform samplerBuffer t[2]; void main() { o = texelFetch(t[1], 0); }", "texel buffers",
         SPIRV_UNSUPPORTED},
        {"layout(binding = 0) uniform samplerBuffer t; vec4 f(samplerBuffer b) { return texelFetch(b, 0); }"
         "void main() { o = f(t); }",
         "texel buffers", SPIRV_UNSUPPORTED},
        {"layout(binding = 0) uniform A { vec4 a; }; layout(binding = 0) buffer B { vec4 b; };"
         "void main() { o = a + b; }",
         "\"A\" and \"B\"", SPIRV_UNSUPPORTED},
        {"\n#extension GL_EXT_shader_atomic_float : require\n"
         "layout(binding = 0, r32f) uniform image2D t; void main() { o.x = imageAtomicAdd(t, ivec2(0), 1); }",
         "float atomics", SPIRV_UNSUPPORTED},
        {"layout(binding = 0) buffer B { vec4 v; } t[]; void main() { t[int(o.x)].v = o; }", "tables that are written",
         SPIRV_UNSUPPORTED},
        {"layout(binding = 0) uniform sampler2D a; layout(binding = 0) uniform sampler2D b;"
         "void main() { o = texture(a, vec2(0)) + texture(b, vec2(0)); }",
         "\"a\" and \"b\"", SPIRV_UNSUPPORTED},
        {"layout(binding = 256) uniform sampler2D t; void main() { o = texture(t, vec2(0)); }", "binding 256",
         SPIRV_PAST_LIMIT},
        {"layout(binding = 0) uniform sampler2D t[70000]; void main() { o = texture(t[0], vec2(0)); }", "elements",
         SPIRV_PAST_LIMIT},
        {"layout(binding = 0) buffer B { vec4 big[0x10000000]; }; void main() { o = big[0]; }", "4 GiB",
         SPIRV_PAST_LIMIT},
        {"vec4 a[0x4000]; void main() { vec4 b[0x4001]; o = a[int(o.x)] + b[int(o.y)]; }", "variables",
         SPIRV_PAST_LIMIT},
        {"layout(location = 30) in mat3 wide; void main() { o.xyz = wide[0]; }", "\"wide\"", SPIRV_PAST_LIMIT},
        {"layout(location = 0) flat in double d; void main() { o.x = float(d); }", "64 bits", SPIRV_UNSUPPORTED},
        {"layout(location = 0, index = 1) out vec2 second; void main() { second = o.xy; }", "\"second\"",
         SPIRV_UNSUPPORTED},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char source[400];
        snprintf(source, sizeof source,
                 "#extension GL_EXT_nonuniform_qualifier : require\nlayout(location = 0) out vec4 o; %s",
                 cases[i].source);
        assert_reflection_refused(glsl(SPIRV_FRAGMENT, VULKAN_1_1, source), NULL, cases[i].kind, cases[i].mention);
    }
    assert_reflection_refused(
        assemble("OpCapability Shader OpExtension \"SPV_KHR_device_group\" " ASM_HEAD ASM_TYPES ASM_MAIN("")), NULL,
        SPIRV_UNSUPPORTED, "SPV_KHR_device_group");
    assert_reflection_refused(
        assemble("OpCapability Shader " ASM_HEAD ASM_TYPES "%s = OpTypeSampler" ASM_MAIN("%x = OpUndef %s")), NULL,
        SPIRV_UNSUPPORTED, "OpUndef");
}

static void odd_bindings_are_refused_without_a_capability_to_show_them(void **state) {
    (void)state;
    static const struct {
        const char *type, *mention;
    } cases[] = {
        {"%t = OpTypeImage %float 3D 0 1 0 1 Unknown", "not a 2D, cube or 3D"},
        {"%t = OpTypeImage %float Cube 0 0 1 1 Unknown", "multisampled"},
        {"%s = OpTypeSampler %a = OpTypeArray %s %u1 %t = OpTypeArray %a %u1", "arrays"},
        {"%s = OpTypeImage %float 2D 0 0 0 2 R32f %t = OpTypeRuntimeArray %s", "without a size"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[1000];
        snprintf(text, sizeof text, "%s %s %s",
                 "OpCapability Shader " ASM_HEAD "OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0" ASM_TYPES,
                 cases[i].type,
                 "%p = OpTypePointer UniformConstant %t %v = OpVariable %p UniformConstant" ASM_MAIN(
                     "%x = OpCopyObject %p %v"));
        assert_reflection_refused(assemble_unchecked(text), NULL, SPIRV_UNSUPPORTED, cases[i].mention);
    }
}

#define WITH_BLOCK(types)                                                                                              \
    "OpCapability Shader " ASM_HEAD "OpDecorate %v DescriptorSet 0 OpDecorate %v Binding 0 OpDecorate %t Block " types \
    " %p = OpTypePointer Uniform %t %v = OpVariable %p Uniform" ASM_MAIN("%x = OpLoad %t %v")

/* GLSL has no empty struct, but other languages do. */
static void empty_block_is_refused(void **state) {
    (void)state;
    assert_reflection_refused(assemble(WITH_BLOCK(ASM_TYPES "%t = OpTypeStruct")), NULL, SPIRV_UNSUPPORTED, "no bytes");
}

static bool load_and_reflect(const pawl_allocator *failing, struct spirv_code code) {
    struct spirv_code loaded;
    struct spirv_interface interface = {0};
    bool ok = spirv_load(failing, code.words, code.count * sizeof *code.words, &loaded, &error) &&
              spirv_reflect(failing, loaded, NULL, &interface, &error);
    spirv_interface_free(failing, &interface);
    mem_free(failing, loaded.words);
    return ok;
}

static bool is_valid_without_scalar_layout(struct spirv_code code) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetUniformBufferStandardLayout(options, true);
    const bool is_valid =
        spvValidateWithOptions(context, options, &(spv_const_binary_t){code.words, code.count}, NULL) == SPV_SUCCESS;
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return is_valid;
}

static void scalar_layout_is_needed_just_where_the_standard_rules_are_broken(void **state) {
    (void)state;
    static const char *const members[] = {"float",   "vec2",    "vec3",     "vec4",   "double",
                                          "vec2[2]", "vec3[2]", "float[3]", "mat2",   "mat3",
                                          "mat2x4",  "Pair",    "Pair[2]",  "Padded", "Padded[2]"};
    size_t needed = 0;
    for (size_t i = 0; i < COUNT(members) * COUNT(members); i += 2) {
        char text[400];
        snprintf(text, sizeof text,
                 "#extension GL_EXT_scalar_block_layout : require\n"
                 "struct Pair { float a; vec2 b; }; struct Padded { double a; float b; };"
                 "layout(binding = 0, scalar) buffer B { %s a; %s b; float c; }; void main() { c = 1; }",
                 members[i / COUNT(members)], members[i % COUNT(members)]);
        const struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1, text);
        const bool needs = reflect(code, NULL)->needs & PAWL_FEATURE_SCALAR_LAYOUT;
        if (needs == is_valid_without_scalar_layout(code)) fail_msg("%s", text);
        needed += needs;
        release_shaders(NULL);
    }
    assert_true(needed > 20 && needed < 100);
}

static void input_for_each_vertex_takes_the_locations_of_one(void **state) {
    (void)state;
    const struct spirv_interface *is =
        reflect(glsl(SPIRV_FRAGMENT, VULKAN_1_1,
                     "#extension GL_EXT_fragment_shader_barycentric : require\n"
                     "layout(location = 0) pervertexEXT in vec2 v[]; layout(location = 0) out vec2 o;"
                     "void main() { o = v[2] * gl_BaryCoordEXT.z; }"),
                NULL);
    assert_true(is->needs == PAWL_FEATURE_BARYCENTRICS && is->inputs[0].components == 2 && !is->inputs[1].components);
}

static void heap_may_have_a_stride_that_fits_every_descriptor(void **state) {
    (void)state;
    const struct spirv_code code = assemble(
        "OpCapability Shader OpCapability UntypedPointersKHR OpCapability DescriptorHeapEXT "
        "OpExtension \"SPV_KHR_untyped_pointers\" OpExtension \"SPV_EXT_descriptor_heap\" " ASM_HEAD
        "OpDecorate %heap BuiltIn ResourceHeapEXT OpDecorateId %images ArrayStrideIdEXT %stride" ASM_TYPES
        "%pointer = OpTypeUntypedPointerKHR UniformConstant %heap = OpUntypedVariableKHR %pointer UniformConstant "
        "%image = OpTypeImage %float 2D 0 0 0 1 Unknown %buffer = OpTypeBufferEXT StorageBuffer "
        "%a = OpConstantSizeOfEXT %uint %image %b = OpConstantSizeOfEXT %uint %buffer "
        "%more = OpSpecConstantOp %bool UGreaterThan %a %b %stride = OpSpecConstantOp %uint Select %more %a %b "
        "%images = OpTypeRuntimeArray %image" ASM_MAIN(
            "%at = OpUntypedAccessChainKHR %pointer %images %heap %u1 %texture = OpLoad %image %at"));
    assert_true(reflect(code, NULL)->bindings[0].is_table);
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    fail_each_allocation(load_and_reflect, glsl(SPIRV_FRAGMENT, VULKAN_1_1, textures));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(buffers_have_their_sizes_and_access),
        SHADER_TEST(textures_are_followed_into_functions),
        SHADER_TEST(locations_cover_matrices_arrays_and_blocks),
        SHADER_TEST(texture_and_sampler_at_one_slot_are_one_binding),
        SHADER_TEST(unused_bindings_give_way),
        SHADER_TEST(specialisation_changes_sizes),
        SHADER_TEST(specialised_array_may_not_overlap),
        SHADER_TEST(specialised_length_hides_no_fault),
        SHADER_TEST(undefined_value_needs_a_size),
        SHADER_TEST(empty_block_is_refused),
        SHADER_TEST(constant_expressions_are_worked_out),
        SHADER_TEST(copies_into_what_is_read_only_are_refused),
        SHADER_TEST(what_no_back_end_runs_is_refused_by_name),
        SHADER_TEST(odd_bindings_are_refused_without_a_capability_to_show_them),
        SHADER_TEST(scalar_layout_is_needed_just_where_the_standard_rules_are_broken),
        SHADER_TEST(input_for_each_vertex_takes_the_locations_of_one),
        SHADER_TEST(heap_may_have_a_stride_that_fits_every_descriptor),
        SHADER_TEST(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
