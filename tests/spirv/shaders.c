#include "shaders.h"

#include "spirv/harden/harden.h"
#include "spirv/load/load.h"
#include "util/file.h"

#include <shaderc/shaderc.h>
#include <spirv-tools/libspirv.h>

const pawl_allocator heap;
struct spirv_error error;

static VEC(uint32_t *) codes;
static VEC(struct spirv_interface *) interfaces;
static VEC(struct module *) modules;
static struct arena memory;

int release_shaders(void **state) {
    (void)state;
    VEC_EACH(words, codes) mem_free(&heap, *words);
    VEC_EACH(interface, interfaces) spirv_interface_free(&heap, *interface);
    VEC_EACH(module, modules) module_free(*module);
    vec_free(&heap, &codes);
    vec_free(&heap, &interfaces);
    vec_free(&heap, &modules);
    arena_free(&heap, &memory);
    return 0;
}

#define REMEMBER(vec, item)                          \
    do {                                             \
        if (!vec_reserve(&heap, &(vec), 1)) abort(); \
        (vec).items[(vec).count++] = (item);         \
    } while (0)

static void succeed(bool result) {
    if (!result) fail_msg("%s", error.text);
}

struct spirv_code own(struct spirv_code code) {
    REMEMBER(codes, code.words);
    return code;
}

/* These modules are the seeds of the fuzzer, which asks for them with PAWL_SEED_FOLDER. */
static void save_seed(const void *bytes, size_t size) {
    static unsigned count;
    const char *folder = getenv("PAWL_SEED_FOLDER");
    if (!folder || size > 8 * KIB) return;
    char path[1024];
    snprintf(path, sizeof path, "%s/%zu-%u.spv", folder, size, count++);
    assert_true(file_replace(&heap, path, bytes, size));
}

static struct spirv_code load_and_validate(const void *bytes, size_t size) {
    struct spirv_code code;
    succeed(spirv_load(&heap, bytes, size, &code, &error));
    succeed(spirv_validate(own(code), &error));
    save_seed(bytes, size);
    return code;
}

struct spirv_code valid(struct spirv_code code) {
    return load_and_validate(code.words, code.count * sizeof *code.words);
}

struct variant variant_at(int index) {
    return (struct variant){.minor = (uint32_t)index / STYLE_COUNT, .style = (uint32_t)index % STYLE_COUNT};
}

static struct spirv_code compile(enum spirv_stage stage, struct variant variant, const char *source) {
    static const shaderc_shader_kind kinds[] = {shaderc_vertex_shader, shaderc_fragment_shader, shaderc_compute_shader};
    static const shaderc_env_version vulkans[] = {shaderc_env_version_vulkan_1_0, shaderc_env_version_vulkan_1_1,
                                                  shaderc_env_version_vulkan_1_1, shaderc_env_version_vulkan_1_1,
                                                  shaderc_env_version_vulkan_1_2, shaderc_env_version_vulkan_1_2,
                                                  shaderc_env_version_vulkan_1_3};
    static shaderc_compiler_t compiler; /* kept, since its first use is slow */
    if (!compiler) compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, vulkans[variant.minor]);
    shaderc_compile_options_set_target_spirv(options, (shaderc_spirv_version)(0x10000 | variant.minor << 8));
    if (variant.style == OPTIMISED)
        shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    if (variant.style == WITH_DEBUG_INFO) shaderc_compile_options_set_generate_debug_info(options);
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, source, strlen(source), kinds[stage], "test", "main", options);
    if (shaderc_result_get_compilation_status(result)) fail_msg("%s", shaderc_result_get_error_message(result));
    struct spirv_code code = load_and_validate(shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return code;
}

struct spirv_code glsl(enum spirv_stage stage, int variant, const char *body) {
    size_t size = strlen(body) + sizeof "#version 460\n";
    char *source = arena_alloc(&heap, &memory, size);
    snprintf(source, size, "#version 460\n%s", body);
    return compile(stage, variant_at(variant), source);
}

struct spirv_code assemble_unchecked(const char *text) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS)
        fail_msg("%s", diagnostic->error);
    struct spirv_code code = {mem_copy(&heap, binary->code, binary->wordCount * sizeof(uint32_t)), binary->wordCount};
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return own(code);
}

struct spirv_code assemble(const char *text) { return valid(assemble_unchecked(text)); }

const struct spirv_interface *reflect(struct spirv_code code, const char *entry) {
    struct spirv_interface *interface = arena_alloc(&heap, &memory, sizeof *interface);
    succeed(spirv_reflect(&heap, code, entry, interface, &error));
    REMEMBER(interfaces, interface);
    return interface;
}

const struct spirv_binding *binding_at(const struct spirv_interface *interface, uint32_t slot) {
    uint32_t i = 0;
    while (i < interface->binding_count && interface->bindings[i].slot != slot) i++;
    if (i == interface->binding_count) fail_msg("nothing is at slot %#" PRIx32, slot);
    return &interface->bindings[i];
}

struct spirv_code harden(struct spirv_code code, const char *entry, bool point_size) {
    const struct spirv_interface *interface = reflect(code, entry);
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        moves[count] = (struct spirv_move){.slot = interface->bindings[i].slot, .binding = count};
        count += interface->bindings[i].used;
    }
    struct spirv_hardening how = {.entry = entry, .moves = moves, .move_count = count, .point_size = point_size};
    struct spirv_code flat;
    succeed(spirv_harden(&heap, code, &how, &flat, &error));
    return valid(own(flat));
}

void assert_refused(bool result, int kind, const char *mention) {
    assert_false(result);
    if ((int)error.kind != kind || !strstr(error.text, mention))
        fail_msg("expected kind %d with \"%s\", but got kind %d: %s", kind, mention, (int)error.kind, error.text);
}

void assert_reflection_refused(struct spirv_code code, const char *entry, int kind, const char *mention) {
    struct spirv_interface interface;
    assert_refused(spirv_reflect(&heap, code, entry, &interface, &error), kind, mention);
}

struct module *read_module(struct spirv_code code) {
    struct module *module = arena_alloc(&heap, &memory, sizeof *module);
    succeed(module_read(module, &heap, code, &error));
    REMEMBER(modules, module);
    return module;
}

size_t count_lines(struct spirv_code code, const char *text) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text listing = NULL;
    uint32_t options = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    assert_int_equal(spvBinaryToText(context, code.words, code.count, options, &listing, NULL), SPV_SUCCESS);
    size_t count = 0;
    for (const char *at = listing->str; at && (at = strstr(at, text)); at = strchr(at, '\n')) count++;
    spvTextDestroy(listing);
    spvContextDestroy(context);
    return count;
}

void fail_each_allocation(bool (*attempt)(const pawl_allocator *failing, struct spirv_code code),
                          struct spirv_code code) {
    for (size_t allowed = 0;; allowed++) {
        struct counted_heap counted = {.heap = {counted_resize, &counted}, .allowed = allowed};
        bool done = attempt(&counted.heap, code);
        assert_int_equal(counted.live, 0);
        assert_int_equal(done, counted.requests <= allowed);
        if (done) return;
        assert_int_equal(error.kind, SPIRV_NO_MEMORY);
    }
}
