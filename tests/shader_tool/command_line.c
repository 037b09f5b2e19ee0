/* pawl-shader, run as a user runs it. */
#include "support/program.h"

#include <pawl/base.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define tool(...) run_program(PAWL_SHADER, __VA_ARGS__)

static bool file_holds(const char *path, const char *part) {
    size_t size;
    const char *bytes = get(path, &size);
    for (size_t at = 0; at + strlen(part) <= size; at++)
        if (memcmp(bytes + at, part, strlen(part)) == 0) return true;
    return false;
}

#define EMPTY "#version 450\nvoid main() {}\n"
#define INCLUDING(name) "#version 450\n#include " name "\nvoid main() {}\n"
#define SHADE                                                                 \
    "#version 450\n"                                                          \
    "layout(location = 0) in vec2 unread;\n"                                  \
    "layout(location = 1) in vec2 uv;\n"                                      \
    "layout(location = 0) out vec4 color;\n"                                  \
    "layout(set = 1, binding = 2) uniform sampler2D albedo;\n"                \
    "layout(binding = 0) uniform Look { mat3 spin; float gains[2]; } look;\n" \
    "layout(binding = 1) uniform samplerCube sky;\n"                          \
    "vec4 fetch() { return texture(albedo, uv); } // a remark\n"              \
    "void main() { color = fetch() * look.gains[1]; }\n"

static void writes_a_header_named_after_the_file(void **state) {
    (void)state;
    put("shaders/step.comp", EMPTY);
    succeeds(tool("shaders/step.comp"));
    assert_contains(get("step.comp.h", NULL), "static const pawl_shader_desc step_comp = {\n    \"step.comp\",");
    assert_int_equal(count_files(), 2);
}

static void reflect_prints_the_interface_and_writes_nothing(void **state) {
    (void)state;
    put("a.frag", SHADE);
    const char *report = succeeds(tool("--reflect", "a.frag"));
    assert_contains(report, "fragment shader, entry \"main\", SPIR-V 1.3, ");
    assert_string_equal(strchr(report, '\n') + 1, "input 0 \"unread\": 2 x float\n"
                                                  "input 1 \"uv\": 2 x float\n"
                                                  "output 0 \"color\": 4 x float\n"
                                                  "slot 0 \"look\": uniform block, 80 bytes\n"
                                                  "    offset 0 \"spin\": 3 columns (stride 16) of 3 x float\n"
                                                  "    offset 48 \"gains\": 2 elements (stride 16) of float\n"
                                                  "slot 1 \"sky\": texture and sampler, cube, float, unused\n"
                                                  "slot (1, 2) \"albedo\": texture and sampler, 2D, float\n");
    assert_int_equal(count_files(), 1);
}

static void optimising_keeps_the_interface_and_its_names(void **state) {
    (void)state;
    put("private/a.frag", SHADE);
    succeeds(tool("private/a.frag", "-o", "fast.spv"));
    succeeds(tool("private/a.frag", "-o", "plain.spv", "-O0"));
    assert_string_equal(strchr(succeeds(tool("--reflect", "fast.spv")), '\n'),
                        strchr(succeeds(tool("--reflect", "plain.spv")), '\n'));
    assert_true(file_holds("fast.spv", "albedo"));
    assert_true(file_holds("plain.spv", "fetch("));
    assert_false(file_holds("fast.spv", "fetch("));
    assert_false(file_holds("fast.spv", "remark") || file_holds("plain.spv", "remark"));
    assert_false(file_holds("fast.spv", "private") || file_holds("plain.spv", "private"));
}

static void module_without_names_gets_numbers(void **state) {
    (void)state;
    put("a.frag", SHADE);
    succeeds(tool("a.frag", "--strip", "-o", "a.spv"));
    assert_false(file_holds("a.spv", "albedo"));
    const char *header = succeeds(tool("a.spv", "-o", "-"));
    assert_contains(header, "#define A_SPV_SLOT_1 PAWL_SLOT(0, 1)\n");
    assert_contains(header, "typedef struct a_spv_block0 {\n    float member0[3][4];\n    float member1[2][4];\n}");
}

static void targets_each_version_of_spirv(void **state) {
    (void)state;
    put("a.frag", SHADE);
    for (char version[] = "1.0"; version[2] <= '6'; version[2]++) {
        succeeds(tool("a.frag", "--spirv", version, "-o", "a.spv"));
        assert_contains(succeeds(tool("a.spv", "--reflect")), version);
    }
}

static void stage_comes_from_option_name_or_source(void **state) {
    (void)state;
    put("a.glsl", EMPTY);
    put("A.VERT.GLSL", EMPTY);
    put("b.glsl", "#version 450\n#pragma shader_stage(compute)\nvoid main() {}\n");
    assert_contains(succeeds(tool("--reflect", "a.glsl", "--stage", "frag")), "fragment shader");
    assert_contains(succeeds(tool("--reflect", "A.VERT.GLSL")), "vertex shader");
    assert_contains(succeeds(tool("--reflect", "b.glsl")), "compute shader");
    fails(tool("a.glsl"), 1, "a.glsl: error: the stage is unknown");
    succeeds(tool("b.glsl", "-o", "b.spv"));
    fails(tool("b.spv", "--stage", "vert"), 1, "b.spv: error: the module's stage is comp, not vert");
}

static void macros_and_include_folders_apply_in_order(void **state) {
    (void)state;
    put("src/a.comp", "#version 450\n#include \"x.glsl\"\n#include <y.glsl>\n"
                      "layout(local_size_x = X, local_size_y = Y, local_size_z = Z + ONE) in;\nvoid main() {}\n");
    put("src/x.glsl", "#define X 2");
    put("src/y.glsl", "#error angle brackets look only in include folders");
    put("first/x.glsl", "#error quotes look beside the file first");
    put("first/y.glsl", "#include \"deep/y.glsl\" // no final newline");
    put("first/deep/y.glsl", "#define Y 3");
    put("second/y.glsl", "#error folders are tried in order");
    assert_contains(
        succeeds(tool("--reflect", "-Inone", "-I", "first/", "-Isecond", "-DZ=4", "-D", "ONE", "src/a.comp")),
        "workgroup 2 x 3 x 5");
}

static void depfile_lists_what_was_read_with_escapes(void **state) {
    (void)state;
    put("my shaders/a.comp", INCLUDING("<#1 $.glsl>"));
    put("lib/#1 $.glsl", "\n");
    succeeds(tool("my shaders/a.comp", "-Inone", "-Ilib", "-o", "new folder/a.h", "--depfile", "a.d"));
    assert_string_equal(get("a.d", NULL), "new\\ folder/a.h: \\\n  my\\ shaders/a.comp \\\n  lib/\\#1\\ $$.glsl\n");
}

static void files_as_people_save_them_give_one_header(void **state) {
    (void)state;
    static const char *const forms[][2] = {
        {"#version 450\n#include \"n.glsl\"\nlayout(local_size_x = N) in;\nvoid main() {}\n", "#define N \\\n 4\n"},
        {"#version 450\r\n#include \"n.glsl\"\r\nlayout(local_size_x = N) in;\r\nvoid main() {}\r\n",
         "#define N \\\r\n 4\r\n"},
        {"#version 450\r#include \"n.glsl\"\rlayout(local_size_x = N) in;\rvoid main() {}\r", "#define N \\\r 4\r"},
        {"\xef\xbb\xbf#version 450\n#include \"n.glsl\"\nlayout(local_size_x = N) in;\nvoid main() {}",
         "\xef\xbb\xbf#define N 4"},
        {"// \xe6\xa8\xa1\xe7\xb3\x8a\n#version 450\n#include \"n.glsl\"\nlayout(local_size_x = N) in;\nvoid main() {} "
         "// \xff",
         "/* caf\xe9 */\n#define N 4 // \xe2\x80\x94"},
    };
    const char *first = NULL;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        put("d\xc3\xa9j\xc3\xa0 vu/a.comp", forms[i][0]);
        put("d\xc3\xa9j\xc3\xa0 vu/n.glsl", forms[i][1]);
        const char *header = succeeds(tool("d\xc3\xa9j\xc3\xa0 vu/a.comp", "-o", "-"));
        if (!first) first = header;
        assert_contains(header, "#define A_COMP_WORKGROUP_X 4\n");
        assert_string_equal(header, first);
    }
}

static void file_name_stays_text(void **state) {
    (void)state;
    put("\xc3\xa9 \"a\"\\?\?!*.comp", EMPTY);
    assert_contains(succeeds(tool("\xc3\xa9 \"a\"\\?\?!*.comp", "-o", "-")),
                    "pawl_shader_desc a_comp = {\n    \"\\303\\251 \\\"a\\\"\\\\\\?\\?!*.comp\",\n");
    put("b.glsl", "\n");
    put("back\\slash\\n.comp", INCLUDING("\"b.glsl\""));
    succeeds(tool("back\\slash\\n.comp"));
    put("\"a\".comp", INCLUDING("\"b.glsl\""));
    fails(tool("\"a\".comp"), 1, "has a quotation mark");
    put("class", EMPTY);
    assert_contains(succeeds(tool("class", "--stage", "comp", "-o", "-")), "pawl_shader_desc shader_class =");
}

static void messages_give_file_and_line(void **state) {
    (void)state;
    put("a.comp", "\xef\xbb\xbf#version 450\r\n#include \"my lib/b.glsl\"\r\n\r\nvoid main() { missing = 1; }\r\n");
    put("my lib/b.glsl", "\n\n");
    fails(tool("a.comp"), 1, "a.comp:4: error: 'missing' : undeclared identifier\n");
    put("my lib/b.glsl", "\n\nint f() { return gone; }\n");
    fails(tool("a.comp"), 1, "my lib/b.glsl:3: error: 'gone'");
    put("a.comp", "#version 450\n#extension GL_NONE_such : enable\nvoid main() {}\n");
    fails(tool("a.comp"), 0, "a.comp:2: warning: ");
}

static void stray_character_is_pointed_out(void **state) {
    (void)state;
    put("a.comp", INCLUDING("\"\xc3\xa9.glsl\""));
    put("\xc3\xa9.glsl", "/* \xc3\xa9\n */ // \xc3\xa9\nconst int\xc2\xa0n = 4 / 2;\n");
    fails(tool("a.comp"), 1, "\xc3\xa9.glsl:3: note: this line has a character that is not plain ASCII");
    put("\xc3\xa9.glsl", "/*/ \xc3\xa9 *//* \xc3\xa9 */ wrong\n");
    assert_null(strstr(tool("a.comp").errors, "note:"));
}

static void unreadable_input_names_the_cause(void **state) {
    (void)state;
    fails(tool("none.comp"), 1, "none.comp: error: cannot read the file: No such file");
    assert_int_equal(mkdir("folder.comp", 0700), 0);
    fails(tool("folder.comp"), 1, "folder.comp: error: cannot read the file: Is a directory");
    put("empty.comp", "\xef\xbb\xbf\r\n");
    fails(tool("empty.comp"), 1, "empty.comp: error: the source is empty");
    put_bytes("wide.comp", "\xff\xfe#\0v\0", 6);
    fails(tool("wide.comp"), 1, "save it as UTF-8");
    put("a.comp", INCLUDING("\"wide.comp\""));
    fails(tool("a.comp"), 1, "a.comp:2: error: '#include' : cannot read wide.comp: it has zero bytes");
    put("a.comp", INCLUDING("\"none.glsl\""));
    fails(tool("a.comp"), 1, "a.comp:2: error: '#include' : there is no such file");
    put("a.comp", INCLUDING("\"loop.glsl\""));
    put("loop.glsl", "#include \"loop.glsl\"\n#include \"loop.glsl\"\n");
    fails(tool("a.comp"), 1, "needs an #ifndef guard");
    put("text.spv", EMPTY "   ");
    fails(tool("text.spv"), 1, "text.spv: error: ");
}

static void shader_that_pawl_would_refuse_fails_the_build(void **state) {
    (void)state;
    put("a.frag", "#version 450\nlayout(binding = 0) uniform sampler1D ramp;\nlayout(location = 0) out vec4 color;\n"
                  "void main() { color = texture(ramp, 0.5); }\n");
    fails(tool("a.frag"), 1, "a.frag: error: ");
    assert_contains(succeeds(tool("a.frag", "--unchecked", "-o", "-")), "pawl_shader_desc a_frag");
    fails(tool("a.frag", "--unchecked", "--reflect"), 2, "--unchecked skips");
}

static void unchecked_takes_what_only_vulkan_runs(void **state) {
    (void)state;
    put("list.comp",
        "#version 460\n#extension GL_EXT_buffer_reference : require\n"
        "layout(buffer_reference) buffer Node;\nlayout(buffer_reference) buffer Node { Node next; uint n; };\n"
        "layout(push_constant) uniform Push { Node first; };\nvoid main() { first.next.n = 1; }\n");
    succeeds(tool("list.comp"));
    succeeds(tool("list.comp", "--unchecked", "-o", "list.spv"));
    succeeds(tool("list.spv", "--unchecked"));
    put("ray.comp", "#version 460\n#extension GL_EXT_ray_query : require\nrayQueryEXT ray;\nvoid main() { "
                    "rayQueryTerminateEXT(ray); }\n");
    fails(tool("ray.comp", "--spirv", "1.5"), 1, "OpTypeRayQueryKHR");
    succeeds(tool("ray.comp", "--spirv", "1.5", "--unchecked"));
}

static void limit_that_inlining_passes_fails_the_build(void **state) {
    (void)state;
    char source[8192] = "#version 450\nlayout(binding = 0) buffer B { uint w[]; };\nvoid f0() { w[0] = 1; }\n";
    char *end = source + strlen(source);
    for (int i = 1; i <= 70; i++) end += sprintf(end, "void f%d() { if (w[%d] > 0) f%d(); }\n", i, i, i - 1);
    sprintf(end, "void main() { f70(); }\n");
    put("deep.comp", source);
    fails(tool("deep.comp"), 1, "once optimised, it has more than 64 levels of nested control flow");
    succeeds(tool("deep.comp", "-O0"));
}

static void wrong_kind_of_source_gets_one_line(void **state) {
    (void)state;
    static const char *const old[] = {"void main() {}\n", "#version 100\nvoid main() {}\n",
                                      "#version 120\nvoid main() { gl_FragColor = vec4(1); }\n"};
    for (size_t i = 0; i < sizeof old / sizeof *old; i++) {
        put("a.frag", old[i]);
        assert_string_equal(tool("a.frag").errors,
                            "a.frag: error: its #version is missing or too old: start it with the line #version 450\n");
    }
    put("a.wgsl", "@compute @workgroup_size(1) fn main() {}\n");
    fails(tool("a.wgsl"), 1, "a.wgsl: error: this is WGSL");
    fails(tool("a.wgsl", "--stage", "comp"), 1, "a.wgsl: error: this is WGSL");
}

/* `count` times `part`, between the other two. */
static void put_repeated(const char *path, const char *head, const char *part, int count, const char *tail) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(head, file);
    for (int i = 0; i < count; i++) fputs(part, file);
    fputs(tail, file);
    assert_int_equal(fclose(file), 0);
}

static void flood_of_messages_is_cut_but_keeps_the_error(void **state) {
    (void)state;
    put_repeated("a.comp", "#version 450\n", "#extension GL_NONE_such : enable\n", 1000, "void main() { gone = 1; }\n");
    const struct run run = tool("a.comp");
    fails(run, 1, "a.comp:1002: error: 'gone'");
    assert_contains(run.errors, "note: 960 more lines");
    assert_true(strlen(run.errors) < 5000);
}

static void table_that_spirv_cannot_hold_names_the_limit(void **state) {
    (void)state;
    static const char head[] = "#version 450\nlayout(binding = 0) buffer B { int n; };\nconst int t[] = {";
    put_repeated("a.comp", head, "1,", 65532, "};\nvoid main() { n = t[n]; }\n");
    succeeds(tool("a.comp", "-O0", "-o", "a.spv"));
    for (int count = 65533; count <= 65536; count += 3) {
        put_repeated("a.comp", head, "1,", count, "};\nvoid main() { n = t[n]; }\n");
        fails(tool("a.comp"), 1, "more than 65532 elements of one array");
    }
}

static void each_refusal_of_the_manual_happens(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.comp",
         "#extension GL_EXT_nonuniform_qualifier : require\n"
         "layout(binding = 0) buffer B { int n; } b[]; void main() { b[b[0].n].n = 1; }",
         "tables that are written"},
        {"a.comp", "layout(binding = 0) buffer B { int n; } b[2][2]; void main() { b[1][1].n = 1; }", "array"},
        {"a.comp", "layout(binding = 0, r32f) uniform image1D i; void main() { imageStore(i, 0, vec4(1)); }", "1D"},
        {"a.comp", "layout(binding = 0, r32f) uniform imageBuffer i[2]; void main() { imageStore(i[1], 0, vec4(1)); }",
         "texel buffers"},
        {"a.comp", "layout(binding = 256) buffer B { int n; }; void main() { n = 1; }", "binding 255"},
        {"a.comp", "layout(binding = 0) buffer B { int n; }; void main() { int a[131073]; a[n] = 1; n = a[2]; }",
         "524288 bytes"},
        {"a.frag", "layout(location = 0, index = 1) out vec2 c; void main() { c = vec2(1); }", "second source"},
        {"a.frag",
         "layout(input_attachment_index = 0, binding = 0) uniform subpassInput s; layout(location = 0) out vec4 c;"
         "void main() { c = subpassLoad(s); }",
         "InputAttachment"},
        {"a.vert",
         "#extension GL_KHR_shader_subgroup_basic : require\n"
         "void main() { gl_Position = vec4(subgroupElect()); }",
         "subgroup operations"},
        {"a.vert", "layout(location = 0) in double d; void main() { gl_Position = vec4(d); }", "64 bits"},
        {"a.vert", "layout(location = 32) out float f; void main() { f = 1; }", "past location 31"},
        {"a.vert",
         "out float gl_ClipDistance[5], gl_CullDistance[4]; void main() { gl_ClipDistance[4] = gl_CullDistance[3] = 1; "
         "}",
         "distances"},
        {"a.glsl",
         "#pragma shader_stage(geometry)\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}",
         "other than vertex, fragment and compute"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        put_repeated(cases[i][0], "#version 450\n", cases[i][1], 1, "\n");
        fails(tool(cases[i][0]), 1, cases[i][2]);
        if (i == 0) succeeds(tool(cases[i][0], "--unchecked"));
    }
}

static void failed_run_leaves_every_file_as_it_was(void **state) {
    (void)state;
    put("a.comp", INCLUDING("\"b.glsl\""));
    put("b.glsl", "wrong\n");
    put("a.comp.h", "before");
    assert_int_equal(tool("a.comp", "--depfile", "a.d").status, 1);
    put("b.glsl", "\n");
    fails(tool("a.comp", "--depfile", "b.glsl/a.d"), 1, "b.glsl/a.d: error: cannot write the file: ");
    fails(tool("a.comp", "-o", "./b.glsl"), 1, "it is one of the shader's sources");
    fails(tool("a.comp", "--depfile", "a.comp"), 1, "it is one of the shader's sources");
    fails(tool("a.comp", "-o", "."), 1, "not a plain file");
    assert_string_equal(get("a.comp.h", NULL), "before");
    assert_string_equal(get("b.glsl", NULL), "\n");
    assert_int_equal(count_files(), 3);
}

static void command_line_mistakes_exit_with_2(void **state) {
    (void)state;
    fails(tool("-O0"), 2, "no file was given");
    fails(tool("a.comp", "b.comp"), 2, "one file at a time");
    fails(tool("a.comp", "--fast"), 2, "--fast");
    fails(tool("a.comp", "-q"), 2, "no option -q");
    fails(tool("a.comp", "-o"), 2, "-o needs a value");
    fails(tool("a.comp", "--strip=yes"), 2, "takes no value");
    fails(tool("a.comp", "--stage=geom"), 2, "not \"geom\"");
    fails(tool("a.comp", "--", "--strip"), 2, "\"--strip\" follows");
    fails(tool("a.comp", "-O3"), 2, "not -O3");
    fails(tool("a.comp", "--stage", "geom"), 2, "not \"geom\"");
    fails(tool("a.comp", "--language", "msl"), 2, "not \"msl\"");
    fails(tool("a.comp", "--spirv", "1.7"), 2, "not \"1.7\"");
    fails(tool("a.comp", "--name", "2d"), 2, "not \"2d\"");
    fails(tool("a.comp", "--name", "new"), 2, "not \"new\"");
    fails(tool("a.comp", "--reflect", "--depfile", "a.d"), 2, "needs an output file");
}

static void help_and_version_need_no_file(void **state) {
    (void)state;
    assert_contains(succeeds(tool("--help")), "--depfile <file>");
    char version[40];
    snprintf(version, sizeof version, "pawl-shader %d.%d.%d\n", PAWL_VERSION_MAJOR, PAWL_VERSION_MINOR,
             PAWL_VERSION_PATCH);
    assert_string_equal(succeeds(tool("--version")), version);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(writes_a_header_named_after_the_file),
        folder_test(reflect_prints_the_interface_and_writes_nothing),
        folder_test(optimising_keeps_the_interface_and_its_names),
        folder_test(module_without_names_gets_numbers),
        folder_test(targets_each_version_of_spirv),
        folder_test(stage_comes_from_option_name_or_source),
        folder_test(macros_and_include_folders_apply_in_order),
        folder_test(depfile_lists_what_was_read_with_escapes),
        folder_test(files_as_people_save_them_give_one_header),
        folder_test(file_name_stays_text),
        folder_test(messages_give_file_and_line),
        folder_test(stray_character_is_pointed_out),
        folder_test(unreadable_input_names_the_cause),
        folder_test(shader_that_pawl_would_refuse_fails_the_build),
        folder_test(unchecked_takes_what_only_vulkan_runs),
        folder_test(limit_that_inlining_passes_fails_the_build),
        folder_test(wrong_kind_of_source_gets_one_line),
        folder_test(flood_of_messages_is_cut_but_keeps_the_error),
        folder_test(table_that_spirv_cannot_hold_names_the_limit),
        folder_test(each_refusal_of_the_manual_happens),
        folder_test(failed_run_leaves_every_file_as_it_was),
        folder_test(command_line_mistakes_exit_with_2),
        folder_test(help_and_version_need_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
