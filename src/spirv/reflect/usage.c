/* What an entry point's code does with its bindings and built-in outputs. */
#include "spirv/reflect/steps.h"

/* Where a pointer, an image or a sampler may have come from. Bit i stands for bindings[i]. */
struct origin {
    uint64_t bindings;
    uint64_t samplers; /* that OpSampledImage joined to `bindings` */
    uint64_t measured; /* for a value: the array textures whose size it is */
    bool depth, point_size;
};

struct trace {
    struct module *m;
    struct spirv_interface *interface;
    struct origin *origins;
    uint64_t written, read, atomic, sampled, compared, counted;
};

static struct origin *origin_of(const struct trace *t, uint32_t id) {
    return &t->origins[id < t->m->ids.count ? id : 0];
}

static void add_builtins(const struct trace *t, struct origin *origin, uint32_t id, uint32_t member) {
    origin->depth |= is_builtin(t->m, id, member, SpvBuiltInFragDepth);
    origin->point_size |= is_builtin(t->m, id, member, SpvBuiltInPointSize);
}

static void start_variable(const struct trace *t, const struct inst *variable) {
    struct origin *origin = origin_of(t, variable->id);
    if (storage_of(variable) == SpvStorageClassOutput) {
        const struct inst *type = module_pointee(t->m, variable->id);
        add_builtins(t, origin, variable->id, NO_MEMBER);
        for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++) add_builtins(t, origin, type->id, i);
    }
    if (!is_resource(storage_of(variable))) return;
    uint32_t slot = variable_slot(t->m, variable);
    for (uint32_t i = 0; i < t->interface->binding_count; i++)
        if (t->interface->bindings[i].slot == slot) origin->bindings = bit(i);
}

/* Of a block of built-ins, an access chain reaches one. */
static void narrow_to_member(const struct trace *t, const struct inst *chain) {
    struct origin *origin = origin_of(t, chain->id);
    const struct inst *type = module_pointee(t->m, inst_arg(chain, 0));
    uint64_t member;
    if (!origin->depth && !origin->point_size) return;
    if (type->op != SpvOpTypeStruct || !module_constant(t->m, inst_arg(chain, 1), &member)) return;
    origin->depth = origin->point_size = false;
    add_builtins(t, origin, type->id, (uint32_t)member);
}

static void pass_arguments(const struct trace *t, const struct inst *call) {
    struct inst *parameter = module_def(t->m, inst_arg(call, 0));
    for (uint32_t i = 1; i < call->count && (parameter = next_parameter(parameter)); i++) {
        struct origin *to = origin_of(t, parameter->id);
        const struct origin *from = origin_of(t, call->args[i]);
        to->bindings |= from->bindings;
        to->samplers |= from->samplers;
        to->depth |= from->depth;
        to->point_size |= from->point_size;
    }
}

static bool is_read_only(const struct trace *t, uint32_t id) {
    const struct inst *type = module_type_of(t->m, id);
    if (type->op != SpvOpTypePointer) return false;
    for (uint64_t rest = origin_of(t, id)->bindings; rest; rest &= rest - 1)
        if (t->interface->bindings[lowest_bit(rest)].resource == SPIRV_UNIFORM_BUFFER) return true;
    return storage_of(type) == SpvStorageClassInput || storage_of(type) == SpvStorageClassUniformConstant;
}

static bool stores_one(const struct trace *t, const struct inst *inst) {
    uint64_t bits = 0;
    return inst->op == SpvOpStore && module_constant(t->m, inst_arg(inst, 1), &bits) && bits == FLOAT_ONE;
}

/* SPIRV-Tools checks where OpStore writes, but not OpCopyMemory. */
static void note_write(struct trace *t, const struct inst *inst, uint32_t id) {
    const struct origin *target = origin_of(t, id);
    if (is_read_only(t, id)) module_fail(t->m, SPIRV_INVALID, "it writes to an input or a uniform");
    t->written |= target->bindings;
    t->interface->writes_depth |= target->depth;
    t->interface->writes_point_size |= target->point_size;
    t->interface->sizes_points |= target->point_size && !stores_one(t, inst);
}

static void note_sampling(struct trace *t, const struct origin *image, bool compares) {
    t->sampled |= image->bindings;
    if (compares) t->compared |= image->bindings | image->samplers;
    for (uint64_t rest = image->bindings; rest; rest &= rest - 1) {
        struct spirv_binding *texture = &t->interface->bindings[lowest_bit(rest)];
        texture->samplers |= image->samplers & ~bit(lowest_bit(rest));
    }
}

static void note_use(struct trace *t, const struct inst *inst) {
    const struct origin *first = origin_of(t, inst_arg(inst, 0));
    if (samples_image(inst->op) || inst->op == SpvOpImageQueryLod) note_sampling(t, first, compares_depth(inst->op));
    switch (inst->op) {
    case SpvOpStore:
    case SpvOpCopyMemory:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpImageWrite: note_write(t, inst, inst_arg(inst, 0)); break;
    case SpvOpImageRead: t->read |= first->bindings; break;
    case SpvOpFunctionCall: pass_arguments(t, inst); break;
    case SpvOpExtInst: /* Modf and Frexp store through a last operand; any other pointer there is to an input */
        if (inst->count > 3 && !module_is_non_semantic(t->m, inst)) note_write(t, inst, inst->args[3]);
        break;
    default:
        if (!is_atomic(inst->op)) break;
        t->atomic |= first->bindings;
        t->read |= first->bindings;
        if (inst->op != SpvOpAtomicLoad) note_write(t, inst, inst_arg(inst, 0));
    }
}

static void note_size(const struct trace *t, const struct inst *inst) {
    const bool is_size = inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod;
    if (is_size && inst_arg(module_type_of(t->m, inst_arg(inst, 0)), IMAGE_ARRAYED))
        origin_of(t, inst->id)->measured = origin_of(t, inst_arg(inst, 0))->bindings;
}

/* The layers are the third component of a size. A literal that is taken for an id here only counts one needlessly. */
static void note_layers(struct trace *t, const struct inst *inst) {
    const uint32_t values = inst->op == SpvOpCompositeExtract ? 1 : inst->op == SpvOpVectorShuffle ? 2 : 0;
    bool takes_third = !values;
    for (uint32_t i = values; i < inst->count; i++) takes_third |= inst->args[i] >= 2;
    for (uint32_t i = 0; takes_third && i < inst->count; i++) t->counted |= origin_of(t, inst->args[i])->measured;
}

static void follow(const struct trace *t, const struct inst *inst) {
    if (!module_id(t->m, inst->type)->handle || inst->op == SpvOpVariable || inst->op == SpvOpFunctionParameter) return;
    struct origin *origin = origin_of(t, inst->id);
    *origin = *origin_of(t, inst_arg(inst, 0));
    if (inst->op == SpvOpSampledImage) origin->samplers = origin_of(t, inst_arg(inst, 1))->bindings;
    if (is_access_chain(inst->op)) narrow_to_member(t, inst);
}

bool usage_trace(struct module *m, const struct entry *entry, struct spirv_interface *interface) {
    struct trace t = {.m = m, .interface = interface, .origins = module_alloc(m, m->ids.count, sizeof *t.origins)};
    if (!t.origins) return false;
    EACH_INST(variable, m, SECTION_VARIABLES) start_variable(&t, variable);
    EACH_CODE(inst, entry) {
        follow(&t, inst);
        note_use(&t, inst);
        note_size(&t, inst);
    }
    EACH_CODE(inst, entry) note_layers(&t, inst); /* a phi may come before its operand */
    for (uint32_t i = 0; i < interface->binding_count; i++) {
        struct spirv_binding *binding = &interface->bindings[i];
        bool image = binding->resource == SPIRV_STORAGE_TEXTURE;
        binding->writes = (image || binding->resource == SPIRV_STORAGE_BUFFER) && t.written & bit(i);
        binding->reads = image && t.read & bit(i);
        binding->atomics = image && t.atomic & bit(i);
        binding->sampled = t.sampled & bit(i);
        binding->counts_layers = t.counted & bit(i);
        binding->compares = t.compared & bit(i);
    }
    return !m->failed;
}
