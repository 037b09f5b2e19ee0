/* Fitting a browser's shader to its pipeline. The texts are only the pieces of WGSL that fitting looks at. */
#include "spirv/webgpu/wgsl.h"
#include "shaders.h"
#include "spirv/load/load.h"

static const char sized[] = "layout(local_size_x_id = 0) in; layout(constant_id = 1) const uint rounds = 5;"
                            "layout(binding = 7) buffer Words { uint words[]; };"
                            "void main() { words[0] = rounds; }";

/* Returns what follows the stamp, or NULL after an `error`. */
static const char *fit(const struct wgsl_fitting *how, const char *entry, const char *body) {
    static char fitted[512];
    struct text given = {.heap = &heap}, out = {.heap = &heap};
    wgsl_add_stamp(&given, how->code, entry);
    const size_t stamp = given.chars.count;
    text_add(&given, "%s", body);
    const bool fits = wgsl_fit(text_string(&given), how, &out, &error);
    if (fits) snprintf(fitted, sizeof fitted, "%s", text_string(&out) + stamp);
    text_free(&given);
    text_free(&out);
    return fits ? fitted : NULL;
}

static void stamp_names_one_module_and_entry_point(void **state) {
    (void)state;
    const struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1, sized);
    struct text stamp = {.heap = &heap};
    wgsl_add_stamp(&stamp, code, "main");
    assert_true(wgsl_belongs(text_string(&stamp), code));
    assert_false(wgsl_belongs(text_string(&stamp), glsl(SPIRV_COMPUTE, VULKAN_1_1, "void main() {}")));
    assert_false(wgsl_belongs("fn main() {}", code));
    /* Headers that are already generated must keep working. */
    text_clear(&stamp);
    wgsl_add_stamp(&stamp, (struct spirv_code){(uint32_t[]){0x07230203, 0x00010300, 7}, 3}, "vertex_main");
    assert_string_equal(text_string(&stamp), WGSL_STAMP "663cd619bffcced4 b875a3bbe3236f9b\n");
    text_free(&stamp);
    assert_refused(fit(&(struct wgsl_fitting){.code = code, .interface = reflect(code, NULL)}, "other", ""),
                   SPIRV_UNSUPPORTED, "another entry point");
}

static void constants_and_workgroups_take_the_pipelines_values(void **state) {
    (void)state;
    const struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1, sized);
    spirv_specialize(code, (struct spirv_value[]){{0, 48}, {1, 9}}, 2);
    struct module *m = read_module(code);
    uint32_t id = 1;
    while (strcmp(module_name(m, id, NO_MEMBER), "rounds") != 0) id++;
    const struct wgsl_fitting how = {.code = code, .interface = reflect(code, NULL)};
    char body[128];
    snprintf(body, sizeof body, "@workgroup_size(1, 1, 1) a / " WGSL_HOLE WGSL_MARKED ";", id, 0, 5);
    assert_string_equal(fit(&how, "main", body), "@workgroup_size(48, 1, 1) a / 9u;");
    snprintf(body, sizeof body, WGSL_PIN WGSL_MARKED, id, 0, 9);
    assert_string_equal(fit(&how, "main", body), "9u");
    snprintf(body, sizeof body, WGSL_PIN WGSL_MARKED, id, 0, 5);
    assert_refused(fit(&how, "main", body), SPIRV_UNSUPPORTED, "\"rounds\" (id 1) must keep its default");
}

static void bindings_take_their_places_in_the_pipeline(void **state) {
    (void)state;
    const struct spirv_code code = glsl(SPIRV_COMPUTE, VULKAN_1_1, sized);
    const struct spirv_interface *interface = reflect(code, NULL);
    struct spirv_binding earlier = {.slot = 2}, shared = *binding_at(interface, 7);
    const struct spirv_binding *const bindings[] = {&earlier, &shared};
    const struct wgsl_fitting how = {.code = code, .interface = interface, .bindings = bindings, .binding_count = 2};
    assert_string_equal(fit(&how, "main", "@group(0) @binding(0) @binding(1)"), "@group(0) @binding(2) @binding(3)");
    assert_refused(fit(&how, "main", "@binding(2)"), SPIRV_INVALID, "a binding that its SPIR-V lacks");
    shared.compares = true;
    assert_refused(fit(&how, "main", "@binding(0)"), SPIRV_UNSUPPORTED, "the other stage");
}

static void outputs_are_interpolated_as_the_fragment_shader_says(void **state) {
    (void)state;
    const struct spirv_code code = glsl(SPIRV_VERTEX, VULKAN_1_1, "void main() { gl_Position = vec4(0); }");
    const struct wgsl_fitting how = {
        .code = code,
        .interface = reflect(code, NULL),
        .fragment = "@fragment fn main(@location(0) @interpolate(flat) a, @location(1) b) -> @location(2) c {"};
    assert_string_equal(fit(&how, "main",
                            "@location(0) a, @location(1) @interpolate(linear) b, @location(2) @interpolate(flat) c "
                            "@vertex fn main(@location(0) d)"),
                        "@location(0) @interpolate(flat) a, @location(1) b, @location(2) @interpolate(flat) c "
                        "@vertex fn main(@location(0) d)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SHADER_TEST(stamp_names_one_module_and_entry_point),
        SHADER_TEST(constants_and_workgroups_take_the_pipelines_values),
        SHADER_TEST(bindings_take_their_places_in_the_pipeline),
        SHADER_TEST(outputs_are_interpolated_as_the_fragment_shader_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
