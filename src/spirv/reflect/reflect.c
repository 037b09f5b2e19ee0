#include "spirv/reflect/steps.h"

#include "spirv/harden/harden.h"
#include "spirv/load/load.h"

/* Compilers may give one id to several constants, of which only one has a name. */
static void add_constant(const struct reflection *r, const struct inst *inst, uint32_t id) {
    struct spirv_interface *out = r->out;
    const struct inst *type = module_def(r->m, inst->type);
    const char *name = module_name(r->m, inst->id, NO_MEMBER);
    uint32_t i = 0;
    while (i < out->constant_count && out->constants[i].id != id) i++;
    if (i == out->constant_count) out->constant_count++;
    else if (*out->constants[i].name || !*name) return;
    out->constants[i] = (struct spirv_constant){.name = module_keep_name(r->m, &r->out->memory, name),
                                                .id = id,
                                                .bits = scalar_bits(type),
                                                .scalar = scalar_kind(type)};
}

static bool reflect_constants(const struct reflection *r) {
    size_t count = 0;
    EACH_INST(inst, r->m, SECTION_TYPES)
        count += module_decoration(r->m, inst->id, NO_MEMBER, SpvDecorationSpecId) != NULL;
    if (count > SPIRV_MAX_CONSTANTS)
        return module_fail(r->m, SPIRV_PAST_LIMIT, "it has more than %d specialisation constants", SPIRV_MAX_CONSTANTS);
    r->out->constants = module_alloc_in(r->m, &r->out->memory, count, sizeof *r->out->constants);
    if (!r->out->constants) return false;
    EACH_INST(inst, r->m, SECTION_TYPES) {
        const struct inst *note = module_decoration(r->m, inst->id, NO_MEMBER, SpvDecorationSpecId);
        if (note) add_constant(r, inst, inst_arg(note, 2));
    }
    return !r->m->failed;
}

static bool reflect_workgroup(const struct reflection *r) {
    uint64_t *bytes = &r->out->workgroup_bytes;
    EACH_INST(variable, r->m, SECTION_VARIABLES) {
        if (storage_of(variable) != SpvStorageClassWorkgroup || !module_id(r->m, variable->id)->used) continue;
        const struct type_size *size = &r->sizes[module_pointee(r->m, variable->id)->id];
        uint64_t padding = (0 - *bytes) % MAX(size->alignment, 1);
        *bytes = add_saturating(add_saturating(*bytes, padding), size->bytes);
    }
    return entry_workgroup(r->m, &r->entry, r->out->workgroup);
}

static uint64_t own_bytes(const struct reflection *r, const struct inst *inst) {
    bool own = inst->op == SpvOpVariable && module_id(r->m, inst->id)->used &&
               (storage_of(inst) == SpvStorageClassPrivate || storage_of(inst) == SpvStorageClassFunction);
    return own ? r->sizes[module_pointee(r->m, inst->id)->id].bytes : 0;
}

/* Devices state no limit for these, and their compilers run out of stack or memory instead. */
static bool check_variables(const struct reflection *r) {
    uint64_t bytes = 0;
    EACH_INST(inst, r->m, SECTION_VARIABLES) bytes = add_saturating(bytes, own_bytes(r, inst));
    EACH_CODE(inst, &r->entry) bytes = add_saturating(bytes, own_bytes(r, inst));
    return bytes <= SPIRV_MAX_VARIABLE_BYTES ||
           module_fail(r->m, SPIRV_PAST_LIMIT, "its variables take more than %d bytes", SPIRV_MAX_VARIABLE_BYTES);
}

/* SPIRV-Tools lets these pass, though no value can have such a type. */
static void check_sized(const struct reflection *r, const struct inst *inst) {
    if (inst->op == SpvOpUndef && r->sizes[inst->type].unsized)
        module_fail(r->m, SPIRV_INVALID, "it has an undefined value that is or holds a run-time array");
    if (inst->op == SpvOpCopyMemory && r->sizes[module_pointee(r->m, inst_arg(inst, 0))->id].unsized)
        module_fail(r->m, SPIRV_INVALID, "it copies what is or holds a run-time array");
}

/* No capability tells of an exchange, a load or a store, but the device needs the feature for those too. */
static void check_atomic(const struct reflection *r, const struct inst *inst) {
    const struct inst *number = module_pointee(r->m, inst_arg(inst, 0));
    if (number->op != SpvOpTypeFloat) return;
    if (scalar_bits(number) != 32 || storage_of(module_type_of(r->m, inst_arg(inst, 0))) == SpvStorageClassImage)
        module_refuse(r->m, REFUSED_FLOAT_ATOMIC, "it has an %s", opcode_name(inst->op));
    r->out->needs |= PAWL_FEATURE_FLOAT_ATOMICS;
}

static bool check_values(const struct reflection *r) {
    EACH_INST(inst, r->m, SECTION_TYPES) check_sized(r, inst);
    EACH_CODE(inst, &r->entry) {
        check_sized(r, inst);
        if (is_atomic(inst->op)) check_atomic(r, inst);
    }
    return !r->m->failed;
}

/* Not every device that has subgroups has them in vertex shaders. */
static bool check_vertex_stage(const struct reflection *r) {
    EACH_CODE(inst, &r->entry) {
        if ((inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap) ||
            inst->op == SpvOpGroupNonUniformRotateKHR)
            return module_refuse(r->m, REFUSED_VERTEX_SUBGROUPS, "it has an %s", opcode_name(inst->op));
    }
    return true;
}

static bool check_tables(const struct reflection *r) {
    for (const struct spirv_binding *b = r->out->bindings; b != r->out->bindings + r->out->binding_count; b++) {
        const bool is_taken = !b->writes && !b->multisampled && b->resource != SPIRV_UNIFORM_BUFFER &&
                              b->resource != SPIRV_STORAGE_TEXTURE;
        if (b->used && b->is_table && !is_taken)
            return module_refuse(r->m, REFUSED_UNSIZED_BINDINGS, "\"%s\" is such an array without a size", b->name);
    }
    return true;
}

static bool has_specialised_length(struct module *m, uint64_t at_most) {
    EACH_INST(type, m, SECTION_TYPES) {
        if (type->op == SpvOpTypeArray && is_specialisable(module_def(m, inst_arg(type, 1))->op) &&
            module_length(m, type) <= at_most)
            return true;
    }
    return false;
}

/* Where a specialisation constant gives an array's length, SPIRV-Tools passes over layouts, locations and literal
 * indices. It does check them once the constants are folded. */
static bool validate_hardened(const pawl_allocator *heap, struct spirv_code code, const struct spirv_interface *is,
                              struct spirv_error *error) {
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < is->binding_count; i++) moves[i] = (struct spirv_move){is->bindings[i].slot, 0, i};
    const struct spirv_hardening how = {.entry = is->entry, .moves = moves, .move_count = is->binding_count};
    struct spirv_code hardened;
    const bool ok = spirv_harden(heap, code, &how, &hardened, error) && spirv_validate(hardened, error);
    mem_free(heap, hardened.words);
    return ok;
}

static bool reflect_entry(struct reflection *r, const char *entry) {
    struct module *m = r->m;
    if (!entry_find(m, entry, &r->entry) || !support_check_module(m, &r->out->needs) ||
        !support_check_handles(m, &r->entry) || (r->entry.stage == SPIRV_VERTEX && !check_vertex_stage(r)))
        return false;
    r->out->entry = module_keep_name(r->m, &r->out->memory, inst_string(r->entry.declaration, 2));
    r->out->stage = r->entry.stage;
    return true;
}

static bool reflect(struct reflection *r, const char *entry) {
    struct module *m = r->m;
    if (!reflect_entry(r, entry)) return false;
    r->sizes = sizes_measure(m);
    return r->sizes && check_variables(r) && check_values(r) && reflect_bindings(r) && reflect_packing(r) &&
           reflect_matrices(r) && usage_trace(m, &r->entry, r->out) && check_tables(r) && reflect_constants(r) &&
           reflect_locations(r) && (r->entry.stage != SPIRV_COMPUTE || reflect_workgroup(r));
}

bool spirv_reflect(const pawl_allocator *heap, struct spirv_code code, const char *entry, struct spirv_interface *out,
                   struct spirv_error *error) {
    *out = (struct spirv_interface){0};
    struct module m;
    bool ok =
        module_read(&m, heap, code, error) && reflect(&(struct reflection){.m = &m, .out = out}, entry) &&
        (!SPIRV_HAS_VALIDATOR || !has_specialised_length(&m, UINT64_MAX) || validate_hardened(heap, code, out, error));
    module_free(&m);
    if (!ok) spirv_interface_free(heap, out);
    return ok;
}

bool spirv_reflect_constants(const pawl_allocator *heap, struct spirv_code code, const char *entry,
                             struct spirv_interface *out, struct spirv_error *error) {
    *out = (struct spirv_interface){.is_partial = true};
    struct module m;
    struct reflection r = {.m = &m, .out = out};
    const bool ok = module_read(&m, heap, code, error) && has_specialised_length(&m, 0) && reflect_entry(&r, entry) &&
                    reflect_constants(&r);
    module_free(&m);
    if (!ok) spirv_interface_free(heap, out);
    return ok;
}

void spirv_interface_free(const pawl_allocator *heap, struct spirv_interface *interface) {
    arena_free(heap, &interface->memory);
    *interface = (struct spirv_interface){0};
}
