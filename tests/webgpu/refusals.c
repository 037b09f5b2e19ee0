/* Shaders that WebGPU cannot run, and some that only another language than GLSL can write. */
#include "common.h"

#include <pawl/glsl.h>
#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

static pawl_shader compile(pawl_device gpu, pawl_glsl_stage stage, const char *body, bool unoptimized) {
    char source[1024];
    (void)snprintf(source, sizeof source, "#version 450\n%s\n", body);
    const pawl_shader shader = pawl_glsl_shader_create(
        gpu, &(pawl_glsl_desc){.label = "awkward", .source = source, .stage = stage, .unoptimized = unoptimized});
    assert_made(shader);
    return shader;
}

static pawl_shader assemble(pawl_device gpu, const char *text) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    spv_binary binary = NULL;
    assert_int_equal(spvTextToBinary(context, text, strlen(text), &binary, NULL), SPV_SUCCESS);
    const pawl_shader shader = make_shader(
        gpu, &(pawl_shader_desc){.spirv = binary->code, .spirv_size = binary->wordCount * sizeof(uint32_t)});
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return shader;
}

#define KERNEL(declarations, code) \
    PAWL_GLSL_COMPUTE, declarations " layout(binding = 0) buffer B { float x; uint n; }; void main() { " code "; }"
#define FRAGMENT(declarations, value) \
    PAWL_GLSL_FRAGMENT, declarations  \
        " layout(location = 0) in vec2 at; layout(location = 0) out vec4 c; void main() { c = vec4(" value "); }"
#define TEXTURE(type) "layout(binding = 1) uniform " type " t;"

static const struct {
    pawl_glsl_stage stage;
    const char *source, *mention;
} refused[] = {
    {KERNEL(TEXTURE("sampler2DShadow"), "x = textureLod(t, vec3(0.5), 1.0)"), "shadow texture"},
    {KERNEL(TEXTURE("sampler2DShadow"), "x = textureGrad(t, vec3(0.5), vec2(0), vec2(x))"), "shadow texture"},
    {FRAGMENT(TEXTURE("sampler2DShadow"), "texture(t, at.xyx, 1.0)"), "shadow texture"},
    {FRAGMENT(
         TEXTURE("texture2D") "layout(binding = 2) uniform sampler a; layout(binding = 3) uniform samplerShadow b;",
         "texture(sampler2D(t, a), at, 1.0) + texture(sampler2DShadow(t, b), at.xyx)"),
     "two slots"},
    {KERNEL(TEXTURE("sampler2DMSArray"), "x = texelFetch(t, ivec3(0), 0).x"), "sampler2DMSArray"},
    {KERNEL("layout(binding = 1, r32ui) uniform uimage2D t;", "n = imageAtomicAdd(t, ivec2(0), 1u)"), "\"t\""},
    {KERNEL("shared uint word;", "n = atomicCompSwap(word, 0u, 1u)"), "atomicCompSwap"},
    {KERNEL("layout(binding = 1, std140) buffer P { int a[2]; };", "n = atomicCompSwap(a[1], 0, 1)"), "atomicCompSwap"},
    {KERNEL("layout(binding = 1, std140) buffer P { int a[2]; uint b; };", "atomicMin(a[1], 1); atomicMax(b, 1u)"),
     "atomicMin"},
    {KERNEL("layout(binding = 1) buffer V { float values[1 << 28], more; };", "x = more"), "1 GiB"},
    {FRAGMENT(TEXTURE("sampler2D"), "textureQueryLod(t, at).x"), "textureQueryLod"},
    {FRAGMENT("", "interpolateAtCentroid(at).x"), "interpolateAtCentroid"},
    {FRAGMENT("", "interpolateAtSample(at, 1).x"), "interpolateAtSample"},
    {FRAGMENT("", "interpolateAtOffset(at, vec2(0.25)).x"), "interpolateAtOffset"},
    {FRAGMENT("", "gl_HelperInvocation"), "gl_HelperInvocation"},
    {FRAGMENT("#extension GL_EXT_demote_to_helper_invocation : require\n", "helperInvocationEXT()"),
     "helperInvocationEXT"},
    {FRAGMENT("", "gl_SamplePosition.x"), "gl_SamplePosition"},
};

TEST(shader_with_no_exact_rewrite_is_refused_in_its_own_terms) {
    const pawl_shader vertex =
        compile(gpu, PAWL_GLSL_VERTEX,
                "layout(location = 0) out vec2 at; void main() { at = vec2(0); gl_Position = vec4(0); }", false);
    for (size_t i = 0; i < 2 * LENGTH(refused); i++) {
        const pawl_shader shader = compile(gpu, refused[i / 2].stage, refused[i / 2].source, i % 2);
        assert_none(refused[i / 2].stage == PAWL_GLSL_COMPUTE
                        ? new_pipeline(.compute = shader)
                        : new_pipeline(.vertex = vertex, .fragment = shader, .colors = {{RGBA8}}),
                    "driver.unsupported");
        assert_mentions("\"awkward\"", refused[i / 2].mention);
    }
}

TEST(vast_copy_that_would_go_word_by_word_is_refused) {
    const char *text =
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" "
        "OpExecutionMode %main LocalSize 1 1 1 OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0 "
        "OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0 OpDecorate %Array ArrayStride 16 "
        "%void = OpTypeVoid %Main = OpTypeFunction %void %uint = OpTypeInt 32 0 %length = OpConstant %uint 70000 "
        "%Array = OpTypeArray %uint %length %Block = OpTypeStruct %Array %to_block = OpTypePointer StorageBuffer "
        "%Block "
        "%buffer = OpVariable %to_block StorageBuffer %main = OpFunction %void None %Main %start = OpLabel "
        "%all = OpLoad %Block %buffer OpStore %buffer %all OpReturn OpFunctionEnd";
    assert_none(new_pipeline(.compute = assemble(gpu, text)), "driver.unsupported");
    assert_mentions("as a whole");
}

/* A function takes a struct with no members, a texture as a value and a pointer to shared memory. */
static const char foreign[] =
    "OpCapability Shader OpCapability ImageQuery OpMemoryModel Logical GLSL450 "
    "OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1 "
    "OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0 OpDecorate %Block Block "
    "OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 1 Offset 16 "
    "OpDecorate %texture DescriptorSet 0 OpDecorate %texture Binding 1 "
    "%Empty = OpTypeStruct %void = OpTypeVoid %uint = OpTypeInt 32 0 %float = OpTypeFloat 32 "
    "%uint2 = OpTypeVector %uint 2 %Block = OpTypeStruct %uint %Empty %Image = OpTypeImage %float 2D 0 0 0 1 Unknown "
    "%Pair = OpTypeSampledImage %Image %to_pair = OpTypePointer UniformConstant %Pair "
    "%to_block = OpTypePointer StorageBuffer %Block %to_shared = OpTypePointer Workgroup %uint "
    "%Main = OpTypeFunction %void %Add = OpTypeFunction %Empty %Empty %Pair %to_shared "
    "%zero = OpConstant %uint 0 %group = OpConstant %uint 2 %nothing = OpConstantComposite %Empty "
    "%buffer = OpVariable %to_block StorageBuffer %texture = OpVariable %to_pair UniformConstant "
    "%sum = OpVariable %to_shared Workgroup "
    "%add = OpFunction %Empty None %Add %given = OpFunctionParameter %Empty %pair = OpFunctionParameter %Pair "
    "%total = OpFunctionParameter %to_shared %add_start = OpLabel %image = OpImage %Image %pair "
    "%size = OpImageQuerySizeLod %uint2 %image %zero %width = OpCompositeExtract %uint %size 0 "
    "%old = OpAtomicIAdd %uint %total %group %zero %width OpReturnValue %given OpFunctionEnd "
    "%main = OpFunction %void None %Main %start = OpLabel %loaded = OpLoad %Pair %texture "
    "%before = OpLoad %Block %buffer Aligned 4 %first = OpCompositeExtract %uint %before 0 OpStore %sum %first "
    "%made = OpCompositeConstruct %Empty %once = OpFunctionCall %Empty %add %made %loaded %sum "
    "%twice = OpFunctionCall %Empty %add %nothing %loaded %sum %last = OpLoad %uint %sum "
    "%after = OpCompositeConstruct %Block %last %twice OpStore %buffer %after OpReturn OpFunctionEnd";

TEST(empty_structs_textures_and_shared_memory_pass_through_functions) {
    const pawl_pipeline pipeline = new_pipeline(.compute = assemble(gpu, foreign));
    const pawl_buffer buffer = make_buffer(gpu, PAWL_BUFFER_STORAGE, (uint32_t[]){100, 1, 2, 3, 4}, 20);
    IN_COMPUTE(pawl_bind_pipeline(pass, pipeline), pawl_bind_buffer(pass, 0, buffer, 0, PAWL_WHOLE),
               pawl_bind_texture(pass, 1, make_solid(gpu, 7, 1, RED), NO_SAMPLER), pawl_dispatch(pass, 1, 1, 1));
    assert_buffer(buffer, ((uint32_t[]){114, 1, 2, 3, 4}), 20);
}
