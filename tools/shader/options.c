#include "options.h"

#include "glsl/sources.h"
#include "names.h"

#include <getopt.h>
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
    "      --name <name>      the C identifier (default: from the file's name)\n"
    "      --stage <stage>    vert, frag or comp (default: from the file's name, as in\n"
    "                         a.frag or a.frag.hlsl, else from #pragma shader_stage)\n"
    "      --language <name>  glsl, hlsl, slang or spirv (default: by the ending, else glsl)\n"
    "      --entry <name>     the entry point of an HLSL, Slang or SPIR-V file\n"
    "      --spirv <version>  the SPIR-V version to compile to, 1.0 to 1.6 (default: 1.3)\n"
    "      --strip            leave names out of the module\n"
    "      --unchecked        take any valid module, even one that pawl would refuse;\n"
    "                         the header then has only the code\n"
    "      --wgsl             add the shader for browsers, through naga;\n"
    "                         an output that ends in .wgsl gets only that\n"
    "      --naga <program>   the naga to run (default: the one on PATH)\n"
    "      --dxc <program>    the dxc that compiles HLSL (default: the one on PATH)\n"
    "      --slangc <program> the slangc that compiles Slang (default: the one on PATH)\n"
    "  -X <argument>          pass one more argument to dxc or slangc\n"
    "      --depfile <file>   also write a Make rule that lists the files that were read\n"
    "      --reflect          print the shader's interface; write a file only with -o\n"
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
    WGSL,
    NAGA,
    DXC,
    SLANGC,
    DEPFILE,
    REFLECT,
    VERSION
};

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"name", required_argument, NULL, NAME},
    {"stage", required_argument, NULL, STAGE},
    {"language", required_argument, NULL, LANGUAGE},
    {"entry", required_argument, NULL, ENTRY},
    {"spirv", required_argument, NULL, SPIRV},
    {"strip", no_argument, NULL, STRIP},
    {"unchecked", no_argument, NULL, UNCHECKED},
    {"wgsl", no_argument, NULL, WGSL},
    {"naga", required_argument, NULL, NAGA},
    {"dxc", required_argument, NULL, DXC},
    {"slangc", required_argument, NULL, SLANGC},
    {"depfile", required_argument, NULL, DEPFILE},
    {"reflect", no_argument, NULL, REFLECT},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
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
    case WGSL: out->wgsl = true; return true;
    case NAGA: out->naga = value; return true;
    case DXC: out->dxc = value; return true;
    case SLANGC: out->slangc = value; return true;
    case 'X': out->passed[out->passed_count++] = value; return true;
    case DEPFILE: out->depfile = value; return true;
    case REFLECT: out->reflect = true; return true;
    default: return false; /* getopt has said why */
    }
}

static bool take_file(char **files, struct options *out) {
    if (!files[0]) return misuse("no file was given");
    if (files[1]) return misuse("one file at a time: \"%s\" follows \"%s\"", files[1], files[0]);
    if (out->reflect && out->compile.unchecked) return misuse("--reflect needs the checks that --unchecked skips");
    out->wgsl |= out->output && ends_with(out->output, ".wgsl");
    if (out->wgsl && out->compile.unchecked) return misuse("--wgsl needs the checks that --unchecked skips");
    if (out->depfile && (out->output ? strcmp(out->output, "-") == 0 : out->reflect))
        return misuse("--depfile needs an output file to name");
    out->compile.desc.path = files[0];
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
    bool ok = true;
    for (int option; ok && (option = getopt_long(count, arguments, "ho:D:I:O::X:", long_options, NULL)) != -1;) {
        if (option == 'h') (void)fputs(help, stdout);
        if (option == VERSION)
            printf("pawl-shader %d.%d.%d\n", PAWL_VERSION_MAJOR, PAWL_VERSION_MINOR, PAWL_VERSION_PATCH);
        if (option == 'h' || option == VERSION) return false;
        ok = take(option, optarg, out);
    }
    if (ok && take_file(arguments + optind, out)) return true;
    (void)fputs("pawl-shader --help lists the options.\n", stderr);
    *status = EXIT_USAGE;
    return false;
}

void options_free(const pawl_allocator *heap, struct options *options) {
    mem_free(heap, options->defines);
    mem_free(heap, options->includes);
    mem_free(heap, options->passed);
}
