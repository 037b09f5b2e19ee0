#include "spirv/webgpu/wgsl.h"

#include "spirv/ir/module.h"
#include "spirv/webgpu/lower.h"

#include <stdlib.h>
#include <string.h>

/* ---- Reading ---- */

/* Moves `*at` past `word`, if that is what comes next. */
static bool take(const char **at, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(*at, word, length) != 0) return false;
    *at += length;
    return true;
}

static uint64_t take_number(const char **at, int base) {
    char *end = NULL;
    const uint64_t number = strtoull(*at, &end, base);
    *at = end;
    return number;
}

static const char *past(const char *at, const char *character) {
    at += strcspn(at, character);
    return *at ? at + 1 : at;
}

/* ---- The stamp ---- */

/* Generated headers hold stamps, so this hash is part of their format and cannot change. */
static uint64_t stamp_hash(const char *at, size_t size) {
    uint64_t hash = 0;
    for (uint64_t word = size;;) {
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
        if (!size) return hash;
        const size_t taken = size >= sizeof word ? sizeof word : 1;
        word = (unsigned char)*at;
        if (taken > 1) memcpy(&word, at, sizeof word);
        at += taken;
        size -= taken;
    }
}

static uint64_t hash_code(struct spirv_code code) { return stamp_hash((const char *)code.words, 4 * code.count); }
static uint64_t hash_name(const char *name) { return stamp_hash(name, strlen(name)); }

void wgsl_add_stamp(struct text *out, struct spirv_code code, const char *entry) {
    text_add(out, WGSL_STAMP "%016" PRIx64 " %016" PRIx64 "\n", hash_code(code), hash_name(entry));
}

bool wgsl_belongs(const char *wgsl, struct spirv_code code) {
    return take(&wgsl, WGSL_STAMP) && take_number(&wgsl, 16) == hash_code(code);
}

static bool is_for_entry(const char *wgsl, const char *entry) {
    if (!take(&wgsl, WGSL_STAMP)) return false;
    (void)take_number(&wgsl, 16);
    return take_number(&wgsl, 16) == hash_name(entry);
}

/* ---- Fitting. Each of these takes one piece of the text, and writes what stands for it. ---- */

struct fitter {
    const struct wgsl_fitting *how;
    struct module m;
    struct text *out;
    const char *at;
    const char *outputs_end; /* a vertex shader's locations before this are its outputs */
};

static const struct spirv_binding *used_binding(const struct spirv_interface *interface, uint64_t index) {
    for (uint32_t i = 0; i < interface->binding_count; i++)
        if (interface->bindings[i].used && index-- == 0) return &interface->bindings[i];
    return NULL;
}

static void fit_binding(struct fitter *f) {
    const uint64_t number = take_number(&f->at, 10), step = webgpu_binding(1);
    const uint64_t index = number % WEBGPU_LAYER_COUNTS / step;
    const struct spirv_binding *own = used_binding(f->how->interface, index);
    for (uint32_t i = 0; own && i < f->how->binding_count; i++) {
        const struct spirv_binding *shared = f->how->bindings[i];
        if (shared->slot != own->slot) continue;
        if (shared->writes != own->writes || shared->compares != own->compares)
            module_fail(&f->m, SPIRV_UNSUPPORTED, "the other stage %s \"%s\" and this one does not",
                        shared->writes ? "writes" : "compares with", own->name);
        text_add(f->out, "@binding(%" PRIu32, webgpu_binding(i) + (uint32_t)(number - index * step));
        return;
    }
    module_fail(&f->m, SPIRV_INVALID, "its WGSL has a binding that its SPIR-V lacks");
}

static void fit_constant(struct fitter *f, bool pinned) {
    const uint32_t id = (uint32_t)take_number(&f->at, 10);
    const uint64_t component = take(&f->at, ".") ? take_number(&f->at, 10) % 4 : 0;
    const uint64_t was = take(&f->at, "*/") ? take_number(&f->at, 10) : 0;
    const uint64_t *value = module_id(&f->m, id)->value;
    if (!value) module_fail(&f->m, SPIRV_UNSUPPORTED, "one of its constant expressions has no value");
    else if (pinned && value[component] != was)
        module_fail(&f->m, SPIRV_UNSUPPORTED,
                    "constant \"%s\" (id %" PRIu32 ") must keep its default, since it shapes a block, an input or an "
                    "output, or stands where WGSL takes only a literal",
                    module_name(&f->m, id, NO_MEMBER),
                    module_decoration_value(&f->m, id, NO_MEMBER, SpvDecorationSpecId, 0));
    else text_add(f->out, "%" PRIu64, value[component]);
}

static void fit_workgroup(struct fitter *f) {
    const uint32_t *size = f->how->interface->workgroup;
    text_add(f->out, "@workgroup_size(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ")", size[0], size[1], size[2]);
    f->at = past(f->at, ")");
}

static const char *past_interpolation(const char *at) { return take(&at, " @interpolate(") ? past(at, ")") : at; }

/* What follows that input's @location among the fragment shader's parameters, or NULL. */
static const char *fragment_input(const char *wgsl, uint64_t location) {
    const char *at = wgsl ? strstr(wgsl, "@fragment") : NULL;
    for (; at && *at && *at != '{' && *at != '-'; at++) {
        const char *rest = at;
        if (take(&rest, "@location(") && take_number(&rest, 10) == location) return past(rest, ")");
    }
    return NULL;
}

/* In SPIR-V only the fragment shader says how a value is interpolated. WGSL wants both to. */
static void fit_output(struct fitter *f) {
    const uint64_t location = take_number(&f->at, 10);
    const char *input = fragment_input(f->how->fragment, location);
    f->at = past(f->at, ")");
    text_add(f->out, "@location(%" PRIu64 ")", location);
    if (!input) return;
    text_add(f->out, "%.*s", (int)(past_interpolation(input) - input), input);
    f->at = past_interpolation(f->at);
}

static void copy_plain(struct fitter *f) {
    const size_t length = 1 + strcspn(f->at + 1, "@/");
    text_add(f->out, "%.*s", (int)length, f->at);
    f->at += length;
}

static void fit_all(struct fitter *f) {
    while (*f->at && !f->m.failed) {
        if (take(&f->at, "@binding(")) fit_binding(f);
        else if (take(&f->at, WGSL_HOLE)) fit_constant(f, false);
        else if (take(&f->at, WGSL_PIN)) fit_constant(f, true);
        else if (take(&f->at, "@workgroup_size(")) fit_workgroup(f);
        else if (f->outputs_end && f->at < f->outputs_end && take(&f->at, "@location(")) fit_output(f);
        else copy_plain(f);
    }
    if (f->out->failed) module_out_of_memory(&f->m);
}

bool wgsl_fit(const char *wgsl, const struct wgsl_fitting *how, struct text *out, struct spirv_error *error) {
    if (!is_for_entry(wgsl, how->interface->entry))
        return spirv_fail(error, SPIRV_UNSUPPORTED, "its WGSL is that of another entry point");
    struct fitter f = {.how = how, .out = out, .at = wgsl, .outputs_end = strstr(wgsl, "@vertex")};
    if (module_read(&f.m, out->heap, how->code, error)) fit_all(&f);
    const bool ok = !f.m.failed;
    module_free(&f.m);
    return ok;
}
