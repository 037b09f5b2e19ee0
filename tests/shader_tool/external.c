/* pawl-shader hands HLSL to dxc and Slang to slangc. A script stands in for both, and answers with modules that are
 * named and laid out as theirs are. */
#include "support/program.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <string.h>

#define tool(...) run_program(PAWL_SHADER, "--dxc", STAND_IN, "--slangc", STAND_IN, __VA_ARGS__)

#define HEAD(inputs) "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"place\" " inputs
#define TYPES                                                                                        \
    " %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %uint = OpTypeInt 32 0 " \
    "%v3 = OpTypeVector %float 3 %v4 = OpTypeVector %float 4 %in3 = OpTypePointer Input %v3 "
#define MAIN " %main = OpFunction %void None %fn %start = OpLabel OpReturn OpFunctionEnd"

static const char from_dxc[] = HEAD(
    "%position ") "OpName %position \"in.var.POSITION\" OpName %Camera \"type.ConstantBuffer.Camera\" "
                  "OpMemberName %Camera 0 \"scale\" OpMemberName %Camera 1 \"shift\" OpName %camera \"camera\" "
                  "OpName %Weights \"type.StructuredBuffer.float\" OpName %weights \"weights\" "
                  "OpDecorate %position Location 0 OpDecorate %Camera Block OpMemberDecorate %Camera 0 Offset 0 "
                  "OpMemberDecorate %Camera 1 Offset 4 OpMemberDecorate %Camera 2 Offset 16 OpMemberDecorate %Camera 2 "
                  "RowMajor "
                  "OpMemberDecorate %Camera 2 MatrixStride 16 OpMemberDecorate %Camera 3 Offset 60 "
                  "OpDecorate %camera DescriptorSet 0 OpDecorate %camera Binding 0 "
                  "OpDecorate %floats ArrayStride 4 OpDecorate %Weights BufferBlock OpMemberDecorate %Weights 0 Offset "
                  "0 "
                  "OpDecorate %weights DescriptorSet 0 OpDecorate %weights Binding 64" TYPES
                  "%m3 = OpTypeMatrix %v3 3 %Camera = OpTypeStruct %float %v3 %m3 %float "
                  "%floats = OpTypeRuntimeArray %float %Weights = OpTypeStruct "
                  "%floats "
                  "%to_camera = OpTypePointer Uniform %Camera %to_weights = OpTypePointer Uniform %Weights "
                  "%camera = OpVariable %to_camera Uniform %weights = OpVariable %to_weights Uniform "
                  "%position = OpVariable %in3 Input" MAIN;

static const char from_slangc[] = HEAD(
    "%normal ") "OpName %normal \"input.normal\" OpName %Storage \"_MatrixStorage_float4x4_ColMajorstd140\" "
                "OpMemberName %Storage 0 \"data\" OpName %Camera \"Camera_std140\" OpMemberName %Camera 0 \"view\" "
                "OpName %camera \"camera\" OpDecorate %normal Location 1 OpDecorate %columns ArrayStride 16 "
                "OpMemberDecorate %Storage 0 Offset 0 OpDecorate %Camera Block OpMemberDecorate %Camera 0 Offset 0 "
                "OpDecorate %camera DescriptorSet 0 OpDecorate %camera Binding 32" TYPES
                "%four = OpConstant %uint 4 %columns = OpTypeArray %v4 %four %Storage = OpTypeStruct %columns "
                "%Camera = OpTypeStruct %Storage %to_camera = OpTypePointer Uniform %Camera "
                "%camera = OpVariable %to_camera Uniform %normal = OpVariable %in3 Input" MAIN;

static void answer(const char *assembly, const char *files) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
    spv_binary binary = NULL;
    assert_int_equal(spvTextToBinary(context, assembly, strlen(assembly), &binary, NULL), SPV_SUCCESS);
    put_bytes("answer.spv", binary->code, binary->wordCount * sizeof *binary->code);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    put("answer.d", files);
}

static void assert_passed(const char *const *parts) {
    for (; *parts; parts++) assert_contains(get("arguments", NULL), *parts);
    assert_int_equal(remove("arguments"), 0);
}
#define assert_passed(...) assert_passed((const char *[]){__VA_ARGS__, NULL})

static void dxc_gets_the_options(void **state) {
    (void)state;
    answer(from_dxc, "a.vert.hlsl\n");
    put("a.vert.hlsl", "source");
    succeeds(tool("a.vert.hlsl", "--entry", "place", "-DA", "-DB=x y", "-Ione", "-Itwo", "-O0", "-X", "-Zpr"));
    assert_passed("-spirv -T vs_6_6 -E place -Fo ", "-fspv-target-env=vulkan1.1 ", "-fspv-preserve-interface",
                  "-fvk-b-shift 0 all -fvk-t-shift 64 all -fvk-s-shift 128 all -fvk-u-shift 192 all",
                  "a.vert.hlsl -O0 -D A=1 -D B=x y -I one -I two -Zpr\n");
    put("b.txt", "source");
    fails(tool("b.txt", "--language", "hlsl", "--stage", "comp", "--spirv", "1.6"), 1, "stage is vert, not comp");
    assert_passed("-T cs_6_6 -E main", "-fspv-target-env=vulkan1.3 ");
    fails(tool("b.txt", "--language", "hlsl"), 1, "b.txt: error: the stage is unknown");
}

static void slangc_gets_the_options(void **state) {
    (void)state;
    answer(from_slangc, "a.slang\n");
    put("a.slang", "source");
    succeeds(tool("a.slang", "--entry", "place", "--stage", "vert", "--spirv", "1.5", "-DA", "-Ione", "-O0"));
    assert_passed("-lang slang a.slang -target spirv -profile spirv_1_5 -entry place -stage vertex -o ",
                  "-fvk-use-entrypoint-name", "-fvk-t-shift 64 all", "-O0 -D A=1 -I one\n");
    succeeds(tool("a.slang"));
    assert_passed("-profile spirv_1_3 -o ");
}

static void header_has_the_names_of_the_hlsl(void **state) {
    (void)state;
    answer(from_dxc, "a.vert.hlsl\n");
    put("a.vert.hlsl", "source");
    const char *header = succeeds(tool("a.vert.hlsl", "--name", "a", "-o", "-"));
    assert_contains(header, "#define A_SLOT_CAMERA PAWL_SLOT(0, 0)\n#define A_SLOT_WEIGHTS PAWL_SLOT(0, 64)\n"
                            "#define A_INPUT_POSITION 0\n");
    assert_contains(header, "typedef struct a_camera {\n    float scale;\n    float shift[3];\n"
                            "    float member2[11];\n    float member3;\n}");
    assert_contains(header, "typedef float a_weights_data;");
    assert_contains(header, "    \"place\",\n");
    assert_contains(succeeds(tool("answer.spv", "--name", "a", "-o", "-")), "a_type_constant_buffer_camera");
}

#define VARYING(index) "\"binding\": {\"kind\": \"varyingInput\", " index "}"
#define VECTOR(count, scalar)                                                                                 \
    "\"type\": {\"kind\": \"vector\", \"elementCount\": " #count ", \"elementType\": {\"kind\": \"scalar\", " \
    "\"scalarType\": \"" #scalar "\"}}"

static void slang_inputs_that_are_never_read_keep_their_places(void **state) {
    (void)state;
    answer(from_slangc, "a.slang\n");
    put("a.slang", "source");
    put("answer.json",
        "{\"parameters\": [{\"name\": \"}\\\"\"}], \"entryPoints\": [{\"name\": \"other\", \"parameters\": ["
        "{\"name\": \"x\", " VARYING("\"index\": 9") ", " VECTOR(
            2, float32) "}]},\n"
                        "{\"name\": \"place\", \"parameters\": [{\"name\": \"id\", \"type\": {\"kind\": \"scalar\"}},\n"
                        "{\"name\": \"uv\", " VARYING("\"index\": 0") ", " VECTOR(
                            2, float32) "},\n"
                                        "{\"name\": \"input\", " VARYING(
                                            "\"index\": 1, \"count\": 2") ", \"type\": {\"kind\": \"struct\", "
                                                                          "\"fields\": ["
                                                                          "{\"name\": \"normal\", " VECTOR(3, float32) ", " VARYING(
                                                                              "\"index\": 0") "},"
                                                                                              "{\"name\": "
                                                                                              "\"joints\", " VECTOR(4, int32) ", " VARYING(
                                                                                                  "\"index\": 1") "}]}}"
                                                                                                                  "]}]"
                                                                                                                  "}");
    assert_string_equal(strchr(succeeds(tool("a.slang", "--reflect")), '\n') + 1,
                        "input 0 \"uv\": 2 x float\ninput 1 \"normal\": 3 x float\ninput 2 \"joints\": 4 x int\n"
                        "slot 32 \"camera\": uniform block, 64 bytes, unused\n"
                        "    offset 0 \"view\": 4 elements (stride 16) of 4 x float\n");
    assert_contains(succeeds(tool("a.slang", "--name", "a", "-o", "-")), "struct a_camera {\n    float view[4][4];\n}");
}

static void depfile_lists_what_the_compiler_read(void **state) {
    (void)state;
    put("a.vert.hlsl", "source");
    put("a.slang", "source");
    put("my lib/#1 $.h", "include");
    answer(from_dxc, "a.vert.hlsl \\\n my lib/#1 $.h\n");
    succeeds(tool("a.vert.hlsl", "-o", "a.h", "--depfile", "a.d"));
    assert_string_equal(get("a.d", NULL), "a.h: \\\n  a.vert.hlsl \\\n  my\\ lib/\\#1\\ $$.h\n");
    fails(tool("a.vert.hlsl", "-o", "my lib/#1 $.h"), 1, "it is one of the shader's sources");
    answer(from_slangc, "a.slang my\\ lib/\\#1\\ $$.h\n");
    succeeds(tool("a.slang", "-o", "a.h", "--depfile", "a.d"));
    assert_string_equal(get("a.d", NULL), "a.h: \\\n  a.slang \\\n  my\\ lib/\\#1\\ $$.h\n");
}

static void messages_are_passed_on_once(void **state) {
    (void)state;
    put("a.vert.hlsl", "source");
    put("answer.txt", "a.vert.hlsl:3:7: error: unknown type name\n");
    fails(tool("a.vert.hlsl"), 1, "a.vert.hlsl:3:7: error: unknown type name\n");
    answer(from_dxc, "a.vert.hlsl\n");
    put("answer.txt", "a.vert.hlsl:1:1: warning: implicit truncation");
    assert_string_equal(tool("a.vert.hlsl").errors, "a.vert.hlsl:1:1: warning: implicit truncation\n");
}

static void missing_compiler_says_what_to_install(void **state) {
    (void)state;
    put("a.frag.hlsl", "source");
    put("a.slang", "source");
    fails(tool("a.frag.hlsl", "--dxc", "./none"), 1, "Install the DirectX Shader Compiler");
    fails(tool("a.slang", "--slangc", "./none"), 1, "Install Slang");
    fails(tool("a.slang", "--slangc", "true"), 1, "true wrote no SPIR-V");
    fails(tool("none.slang"), 1, "none.slang: error: cannot read the file");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(dxc_gets_the_options),
        folder_test(slangc_gets_the_options),
        folder_test(header_has_the_names_of_the_hlsl),
        folder_test(slang_inputs_that_are_never_read_keep_their_places),
        folder_test(depfile_lists_what_the_compiler_read),
        folder_test(messages_are_passed_on_once),
        folder_test(missing_compiler_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
