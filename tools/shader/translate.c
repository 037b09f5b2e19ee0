#include "translate.h"

#include "holes.h"
#include "naga.h"
#include "portable/webgpu.h"
#include "spirv/reflect/demands.h"
#include "spirv/webgpu/lower.h"

#include <stdlib.h>
#include <string.h>

static bool runs_in_browsers(const struct spirv_interface *interface) {
    return has_all(WEBGPU_FEATURES, shader_features(interface));
}

/* ---- Marking the holes in naga's text ---- */

/* The hole whose token starts at `number` and is followed by `ending`, which `*rest` is then set past. */
static const struct hole *hole_at(const struct holes *holes, enum hole_kind kind, const char *number,
                                  const char *ending, const char **rest) {
    char *end = NULL;
    const unsigned long token = strtoul(number, &end, 10);
    if (strncmp(end, ending, strlen(ending)) != 0) return NULL;
    VEC_EACH(hole, holes->list) {
        if (hole->kind != kind || hole->token != token) continue;
        *rest = end;
        return hole;
    }
    return NULL;
}

static void add_mark(struct text *out, const char *kind, const struct hole *hole) {
    text_add(out, "%s" WGSL_MARKED, kind, hole->id, hole->component, hole->value);
}

/* The variable becomes a constant, or a browser would allow no barrier under a condition that reads it. */
static bool mark_value(const struct holes *holes, const char **at, struct text *out) {
    static const char keyword[] = "var<private>";
    if (strncmp(*at, keyword, strlen(keyword)) != 0) return false;
    const char *name = *at + strlen(keyword), *sign = name + strcspn(name, "=\n");
    const struct hole *hole = *sign == '=' ? hole_at(holes, HOLE_VALUE, sign + 1, "u;", at) : NULL;
    if (!hole) return false;
    text_add(out, "const%.*s= ", (int)(sign - name), name);
    add_mark(out, WGSL_HOLE, hole);
    ++*at;
    return true;
}

static bool mark_length(const struct holes *holes, const char **at, struct text *out) {
    const struct hole *hole = **at == ',' ? hole_at(holes, HOLE_LENGTH, *at + 1, ">", at) : NULL;
    if (!hole) return false;
    text_add(out, ", ");
    add_mark(out, WGSL_HOLE, hole);
    return true;
}

/* These attributes are naga's own, and browsers refuse them. Barriers and atomics order memory without them. */
static bool skip_qualifier(const char **at) {
    static const char *const qualifiers[] = {"@coherent ", "@volatile "};
    for (size_t i = 0; i < COUNT(qualifiers); i++) {
        if (strncmp(*at, qualifiers[i], strlen(qualifiers[i])) != 0) continue;
        *at += strlen(qualifiers[i]);
        return true;
    }
    return false;
}

/* A token that is left over would be taken for a value. */
static bool check_tokens(const struct holes *holes, const char *text, struct spirv_error *error) {
    for (const char *at = text, *rest; *at; at++)
        if (strchr(" (", *at) && hole_at(holes, HOLE_VALUE, at + 1, "u", &rest))
            return spirv_fail(error, SPIRV_UNSUPPORTED, "this naga writes constants in a way that pawl does not know");
    return true;
}

static bool add_marked(const struct holes *holes, const char *wgsl, struct text *out, struct spirv_error *error) {
    /* SPIR-V leaves such derivatives undefined, and browsers would refuse the shader. */
    text_add(out, "diagnostic(off, derivative_uniformity);\n");
    VEC_EACH(hole, holes->list) {
        if (hole->kind != HOLE_PIN) continue;
        text_add(out, "// ");
        add_mark(out, WGSL_PIN, hole);
        text_add(out, "\n");
    }
    while (*wgsl)
        if (!skip_qualifier(&wgsl) && !mark_value(holes, &wgsl, out) && !mark_length(holes, &wgsl, out))
            text_add(out, "%c", *wgsl++);
    return check_tokens(holes, text_string(out), error);
}

/* ---- Translating ---- */

/* Adds naga's text to `out`, with the sampling that it forgot on a fragment shader's parameters. */
static void restore_sampling(const char *wgsl, const struct varyings *varyings, struct text *out) {
    static const char location[] = "@location(", interpolation[] = ") @interpolate(";
    const char *at = strstr(wgsl, "@fragment"), *end = at ? at + strcspn(at, "-{") : NULL;
    while (at && (at = strstr(at, location)) && at < end) {
        char *rest = NULL;
        const uint64_t mask = bit((uint32_t)strtoul(at + strlen(location), &rest, 10) % SPIRV_MAX_LOCATIONS);
        at = rest;
        if (!(varyings_off_centre(varyings) & mask) || strncmp(at, interpolation, strlen(interpolation)) == 0) continue;
        text_add(out, "%.*s%sperspective, %s", (int)(at - wgsl), wgsl, interpolation,
                 varyings->sample & mask ? "sample" : "centroid");
        wgsl = at;
    }
    text_add(out, "%s", wgsl);
}

static bool repair(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *interface,
                   struct varyings *inputs, struct spirv_code *out, struct spirv_error *error) {
    const struct spirv_binding *used[SPIRV_MAX_BINDINGS];
    struct spirv_lowering how = {.interface = interface, .bindings = used, .becomes_wgsl = true};
    if (interface->stage == SPIRV_FRAGMENT) how.varyings = inputs;
    for (uint32_t i = 0; i < interface->binding_count; i++)
        if (interface->bindings[i].used) used[how.binding_count++] = &interface->bindings[i];
    return spirv_lower(heap, code, &how, out, error);
}

static bool add_code(const struct naga *naga, struct spirv_code code, const struct spirv_interface *interface,
                     struct text *out, struct spirv_error *error) {
    const pawl_allocator *heap = out->heap;
    struct holes holes = {0};
    struct spirv_code opened = {0}, repaired = {0};
    struct varyings inputs = {0};
    struct text restored = {.heap = heap};
    char *wgsl = NULL;
    if (holes_open(heap, code, interface, &holes, &opened, error) &&
        repair(heap, opened, interface, &inputs, &repaired, error))
        wgsl = naga_translate(heap, naga, repaired, error);
    if (wgsl) restore_sampling(wgsl, &inputs, &restored);
    const bool ok = wgsl && add_marked(&holes, text_string(&restored), out, error);
    out->failed |= restored.failed;
    text_free(&restored);
    mem_free(heap, wgsl);
    mem_free(heap, repaired.words);
    mem_free(heap, opened.words);
    vec_free(heap, &holes.list);
    return ok;
}

bool translate(const struct naga *naga, struct spirv_code code, const char *entry, struct text *out,
               struct spirv_error *error) {
    /* The bindings are numbered as a device will find them: in the optimised module. */
    struct spirv_interface interface = {0};
    bool ok = spirv_reflect(out->heap, code, entry, &interface, error);
    if (ok) wgsl_add_stamp(out, code, interface.entry);
    if (ok && runs_in_browsers(&interface)) ok = add_code(naga, code, &interface, out, error);
    spirv_interface_free(out->heap, &interface);
    return ok && (!out->failed || spirv_fail(error, SPIRV_NO_MEMORY, "there is not enough memory"));
}
