#include "core/pipeline/shader.h"

#include "core/base/lookup.h"
#include "shader_cache.h"
#include "spirv/reflect/demands.h"
#include "spirv/webgpu/wgsl.h"

#include <string.h>

const char *const stage_names[3] = {"vertex", "fragment", "compute"};
const char *const scalar_names[4] = {"float", "signed", "unsigned", "bool"};

static void finish_shader(struct object *object) {
    struct shader *s = (struct shader *)object;
    const pawl_allocator *heap = &object->device->heap;
    mem_free(heap, s->code.words);
    mem_free(heap, s->wgsl);
    map_free(heap, &s->pipelines);
    spirv_layout_free(heap, &s->layout);
    spirv_interface_free(heap, &s->interface);
}

const struct object_class shader_class = {.size = sizeof(struct shader), .finish = finish_shader};

uint32_t pawl_slot(uint32_t set, uint32_t binding, uint32_t element) {
    if (set >= SPIRV_MAX_SETS || binding > UINT8_MAX || element >= MAX_ELEMENTS) return PAWL_SLOT_NONE;
    return PAWL_ELEMENT(PAWL_SLOT(set, binding), element);
}

static pawl_status report_spirv(const char *call, const struct shader *s, const struct spirv_error *error) {
    static const enum rule rules[] = {
        [SPIRV_INVALID] = RULE_SHADER_INVALID,     [SPIRV_NO_ENTRY] = RULE_SHADER_ENTRY,
        [SPIRV_PAST_LIMIT] = RULE_SHADER_LIMIT,    [SPIRV_UNSUPPORTED] = RULE_SHADER_UNSUPPORTED,
        [SPIRV_NO_MEMORY] = RULE_MEMORY_EXHAUSTED,
    };
    return failed(rule_report(call, NULL, rules[error->kind], "shader \"%s\": %s.", label_of(s), error->text));
}

/* A browser runs the WGSL, and has no validator: that the two belong together also shows that the SPIR-V is valid. */
static bool check_wgsl(const char *wgsl, struct spirv_code code, struct spirv_error *error) {
#ifdef __EMSCRIPTEN__
    if (!wgsl) return spirv_fail(error, SPIRV_INVALID, "a browser needs its `wgsl`, which pawl-shader --wgsl adds");
    return wgsl_belongs(wgsl, code) || spirv_fail(error, SPIRV_INVALID, "its `wgsl` was not made from this SPIR-V");
#else
    (void)wgsl, (void)code, (void)error;
    return true;
#endif
}

static bool read_shader(struct shader *s, const pawl_shader_desc *desc, const struct spirv_value *values,
                        size_t value_count, struct spirv_error *error) {
    const struct device *d = s->object.device;
    if (!spirv_load(&d->heap, desc->spirv, desc->spirv_size, &s->code, error)) return false;
    if (value_count) spirv_specialize(s->code, values, value_count);
    if (!value_count && !check_wgsl(desc->wgsl, s->code, error)) return false;
    if (!shader_cache_validate(d->shader_cache, s->code, error)) return false;
    if (spirv_reflect(&d->heap, s->code, desc->entry, &s->interface, error)) return true;
    return !value_count && error->kind == SPIRV_INVALID &&
           spirv_reflect_constants(&d->heap, s->code, desc->entry, &s->interface, error);
}

static pawl_status keep_wgsl(const char *call, struct shader *s, const char *wgsl) {
    if (wgsl) CHECK_MEMORY(call, NULL, s->wgsl = mem_copy(&s->object.device->heap, wgsl, strlen(wgsl) + 1));
    return PAWL_OK;
}

pawl_status shader_create(const char *call, struct device *d, const pawl_shader_desc *desc,
                          const struct spirv_value *values, size_t value_count, struct shader **out) {
    TRY(object_create(call, NULL, d, TYPE_SHADER, desc->label, out));
    struct shader *s = *out;
    struct spirv_error error;
    const bool stepped_out = step_out(d), is_read = read_shader(s, desc, values, value_count, &error);
    step_in(d, stepped_out);
    if (!is_read) return report_spirv(call, s, &error);
    TRY(keep_wgsl(call, s, desc->wgsl));
    return check_features(call, NULL, d, shader_features(&s->interface), "shader", s->object.label);
}

pawl_status shader_create_own(const char *call, struct device *d, const pawl_shader_desc *desc, struct shader **out) {
    TRY(object_create(call, NULL, d, TYPE_SHADER, desc->label, out));
    struct shader *s = *out;
    struct spirv_error error;
    if (!spirv_copy(&d->heap, desc->spirv, desc->spirv_size, &s->code, &error) ||
        !spirv_reflect(&d->heap, s->code, desc->entry, &s->interface, &error))
        return report_spirv(call, s, &error);
    return keep_wgsl(call, s, desc->wgsl);
}

static pawl_status create_public_shader(const char *call, pawl_device device, const pawl_shader_desc *desc,
                                        struct shader **s) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    CHECK_POINTER(call, NULL, desc);
    CHECK(call, NULL, desc->spirv, ARGUMENT_NULL, "`spirv` of shader \"%s\" is NULL.", label_or_none(desc->label));
    return shader_create(call, d, desc, NULL, 0, s);
}

pawl_shader pawl_shader_create(pawl_device device, const pawl_shader_desc *desc) {
    LOCKED(pawl_shader, device.id, pawl_shader_create(device, desc));
    struct shader *s = NULL;
    const pawl_status status = create_public_shader(__func__, device, desc, &s);
    const bool could_be_fragment = !s || !s->interface.entry || s->interface.stage == SPIRV_FRAGMENT;
    return (pawl_shader){finish_creation(device, TYPE_SHADER, desc ? desc->label : NULL, could_be_fragment, s, status)};
}

const pawl_shader_info *pawl_shader_describe(pawl_shader shader) {
    LOCKED(const pawl_shader_info *, shader.id, pawl_shader_describe(shader));
    struct shader *s = asked_object(__func__, TYPE_SHADER, shader.id);
    if (!s || s->info) return s ? s->info : NULL;
    const pawl_allocator *heap = &s->object.device->heap;
    struct spirv_error error;
    spirv_layout_free(heap, &s->layout);
    if (!spirv_layout(heap, s->code, &s->interface, &s->layout, &error)) (void)report_spirv(__func__, s, &error);
    else if (!(s->info = spirv_describe(heap, &s->interface, &s->layout)))
        (void)FAIL(__func__, NULL, MEMORY_EXHAUSTED, "the heap has no room left.");
    return s->info;
}

pawl_status pawl_shader_destroy(pawl_shader shader) { return object_destroy(__func__, TYPE_SHADER, shader.id); }
