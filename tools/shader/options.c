#include "options.h"

#include "glsl/sources.h"
#include "names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: pawl-shader [option]... <file>\n"
    "Turns a GLSL, HLSL, Slang or SPIR-V shader into a C header: step.comp becomes step.comp.h,\n"
    "which defines the pawl_shader_desc step_comp, its slots and a struct for each block.\n"
    "\n"
    "  -o, --output <file>    where to write (default: <file name>.h, in this folder);\n"
    "                         a name that ends in .spv gets the bare module, and - is stdout\n"
    "  -D <name>[=<value>]    define a macro (default value: 1)\n"
    "  -I <folder>            look there for #include\n"
    "  -O0                    do not optimise\n"
    "  -g                     keep file names, lines and source text, for debugging\n"
    "      --name <name>      the C identifier (default: from the file's name)\n"
    "      --stage <stage>    vert, frag or comp (default: from the file's name, as in\n"
    "                         a.frag or a.frag.hlsl, else from #pragma shader_stage)\n"
    "      --language <name>  glsl, hlsl, slang or spirv (default: by the ending, else glsl)\n"
    "      --entry <name>     the entry point of an HLSL, Slang or SPIR-V file\n"
    "      --spirv <version>  the SPIR-V version to compile to, 1.0 to 1.6 (default: 1.3)\n"
    "      --strip            leave names out of the module\n"
    "      --unchecked        take any valid module, even one that pawl would refuse;\n"
    "                         the header then has only the code\n"
    "      --portable         refuse what a portable device would refuse\n"
    "      --wgsl             add the shader for browsers, through naga;\n"
    "                         an output that ends in .wgsl gets only that\n"
    "      --naga <program>   the naga to run (default: the one on PATH)\n"
    "      --dxc <program>    the dxc that compiles HLSL (default: the one on PATH)\n"
    "      --slangc <program> the slangc that compiles Slang (default: the one on PATH)\n"
    "  -X <argument>          pass one more argument to dxc or slangc\n"
    "      --depfile <file>   also write a Make rule that lists the files that were read\n"
    "      --reflect          print the shader's interface; write a file only with -o\n"
    "      --json             with --reflect: print it as JSON\n"
    "  -h, --help             print this text\n"
    "      --version          print the version\n";

enum {
    NAME = 256,
    STAGE,
    LANGUAGE,
    ENTRY,
    SPIRV,
    STRIP,
    UNCHECKED,
    PORTABLE,
    WGSL,
    NAGA,
    DXC,
    SLANGC,
    DEPFILE,
    REFLECT,
    JSON,
    VERSION
};

/* An option with a letter as its id also has that as a short name. */
static const struct option {
    const char *name;
    int id;
    enum { NO_VALUE, VALUE, ATTACHED_VALUE } takes;
} known_options[] = {
    {"output", 'o', VALUE},
    {"name", NAME, VALUE},
    {"stage", STAGE, VALUE},
    {"language", LANGUAGE, VALUE},
    {"entry", ENTRY, VALUE},
    {"spirv", SPIRV, VALUE},
    {"strip", STRIP, NO_VALUE},
    {"unchecked", UNCHECKED, NO_VALUE},
    {"wgsl", WGSL, NO_VALUE},
    {"naga", NAGA, VALUE},
    {"dxc", DXC, VALUE},
    {"slangc", SLANGC, VALUE},
    {"depfile", DEPFILE, VALUE},
    {"reflect", REFLECT, NO_VALUE},
    {"json", JSON, NO_VALUE},
    {"help", 'h', NO_VALUE},
    {"version", VERSION, NO_VALUE},
    {"portable", PORTABLE, NO_VALUE},
    {NULL, 'D', VALUE},
    {NULL, 'I', VALUE},
    {NULL, 'O', ATTACHED_VALUE},
    {NULL, 'X', VALUE},
    {NULL, 'g', NO_VALUE},
};

static PRINTF(1, 2) bool misuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("pawl-shader: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputs("\n", stderr);
    va_end(arguments);
    return false;
}

static bool take_language(const char *value, struct compile_options *out) {
    static const char *const names[] = {
        [LANGUAGE_GLSL] = "glsl", [LANGUAGE_HLSL] = "hlsl", [LANGUAGE_SLANG] = "slang", [LANGUAGE_SPIRV] = "spirv"};
    for (out->language = LANGUAGE_GLSL; out->language <= LANGUAGE_SPIRV; out->language++)
        if (strcmp(value, names[out->language]) == 0) return true;
    return misuse("--language takes glsl, hlsl, slang or spirv, not \"%s\"", value);
}

static bool take_version(const char *value, struct compile_options *out) {
    if (strlen(value) != 3 || strncmp(value, "1.", 2) != 0 || value[2] < '0' || value[2] > '0' + COMPILE_MAX_MINOR)
        return misuse("--spirv takes 1.0 to 1.%d, not \"%s\"", COMPILE_MAX_MINOR, value);
    out->minor = (uint32_t)(value[2] - '0');
    return true;
}

static bool take(int option, const char *value, struct options *out) {
    switch (option) {
    case 'o': out->output = value; return true;
    case 'D': out->defines[out->compile.desc.define_count++] = value; return true;
    case 'I': out->includes[out->compile.desc.include_count++] = value; return true;
    case 'O':
        out->compile.desc.unoptimized = value != NULL;
        return !value || strcmp(value, "0") == 0 || misuse("the levels are -O0 and -O, not -O%s", value);
    case 'g': out->compile.desc.debug_info = true; return true;
    case NAME:
        out->name = value;
        return is_free_identifier(value) ||
               misuse("--name takes an identifier that is free in C and C++, not \"%s\"", value);
    case STAGE:
        out->compile.desc.stage = stage_named(value);
        return out->compile.desc.stage != PAWL_GLSL_AUTO ||
               misuse("--stage takes vert, frag or comp, not \"%s\"", value);
    case LANGUAGE: return take_language(value, &out->compile);
    case ENTRY: out->compile.entry = value; return true;
    case SPIRV: return take_version(value, &out->compile);
    case STRIP: out->compile.strip = true; return true;
    case UNCHECKED: out->compile.unchecked = true; return true;
    case PORTABLE: out->portable = true; return true;
    case WGSL: out->wgsl = true; return true;
    case NAGA: out->naga = value; return true;
    case DXC: out->dxc = value; return true;
    case SLANGC: out->slangc = value; return true;
    case 'X': out->passed[out->passed_count++] = value; return true;
    case DEPFILE: out->depfile = value; return true;
    case JSON: out->json = true; return true;
    case REFLECT: out->reflect = true; return true;
    case 'h': (void)fputs(help, stdout); return true;
    default: printf("pawl-shader %d.%d.%d\n", PAWL_VERSION_MAJOR, PAWL_VERSION_MINOR, PAWL_VERSION_PATCH); return true;
    }
}

/* `argument` starts with a dash. `value` gets what follows the letter, or the name and its equals sign, or else NULL.
 */
static const struct option *find_option(const char *argument, const char **value) {
    const bool is_long = argument[1] == '-';
    const char *name = argument + 2;
    const size_t length = strcspn(name, "=");
    *value = is_long ? (name[length] ? name + length + 1 : NULL) : (*name ? name : NULL);
    for (const struct option *option = known_options; option != known_options + COUNT(known_options); option++) {
        const bool has_name = option->name && strlen(option->name) == length && !strncmp(option->name, name, length);
        if (is_long ? has_name : option->id == argument[1]) return option;
    }
    return NULL;
}

/* Takes the option at `*next`, and moves past it and its value. Returns its id, or 0 after saying what is wrong. */
static int take_option(char ***next, struct options *out) {
    const char *argument = *(*next)++, *value;
    const struct option *option = find_option(argument, &value);
    if (!option) return misuse("there is no option %s", argument);
    if (option->takes == NO_VALUE && value) return misuse("%s: that option takes no value", argument);
    if (option->takes == VALUE && !value) {
        if (!**next) return misuse("%s needs a value", argument);
        value = *(*next)++;
    }
    return take(option->id, value, out) ? option->id : 0;
}

static bool take_file(const char *path, struct options *out) {
    const char *earlier = out->compile.desc.path;
    out->compile.desc.path = path;
    return !earlier || misuse("one file at a time: \"%s\" follows \"%s\"", path, earlier);
}

static bool check_together(struct options *out) {
    if (!out->compile.desc.path) return misuse("no file was given");
    if (out->json && !out->reflect) return misuse("--json goes with --reflect");
    if (out->reflect && out->compile.unchecked) return misuse("--reflect needs the checks that --unchecked skips");
    if (out->portable && out->compile.unchecked) return misuse("--portable needs the checks that --unchecked skips");
    out->wgsl |= out->output && ends_with(out->output, ".wgsl");
    if (out->wgsl && out->compile.unchecked) return misuse("--wgsl needs the checks that --unchecked skips");
    if (out->depfile && (out->output ? strcmp(out->output, "-") == 0 : out->reflect))
        return misuse("--depfile needs an output file to name");
    return true;
}

bool options_parse(const pawl_allocator *heap, int count, char **arguments, struct options *out, int *status) {
    *out = (struct options){.compile.minor = COMPILE_DEFAULT_MINOR, .naga = "naga", .dxc = "dxc", .slangc = "slangc"};
    *status = EXIT_FAILURE;
    out->compile.desc.defines = out->defines = mem_alloc(heap, (size_t)count, sizeof *out->defines);
    out->compile.desc.includes = out->includes = mem_alloc(heap, (size_t)count, sizeof *out->includes);
    out->passed = mem_alloc(heap, (size_t)count, sizeof *out->passed);
    if (!out->defines || !out->includes || !out->passed) return misuse("there is not enough memory");
    *status = EXIT_SUCCESS;
    bool ok = true, has_options = true;
    for (char **next = arguments + 1; ok && *next;) {
        if (!has_options || (*next)[0] != '-' || !(*next)[1]) {
            ok = take_file(*next++, out);
        } else if (strcmp(*next, "--") == 0) {
            has_options = false;
            next++;
        } else {
            const int id = take_option(&next, out);
            if (id == 'h' || id == VERSION) return false;
            ok = id != 0;
        }
    }
    if (ok && check_together(out)) return true;
    (void)fputs("pawl-shader --help lists the options.\n", stderr);
    *status = EXIT_USAGE;
    return false;
}

void options_free(const pawl_allocator *heap, struct options *options) {
    mem_free(heap, options->defines);
    mem_free(heap, options->includes);
    mem_free(heap, options->passed);
}
