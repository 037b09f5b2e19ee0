#include "spirv/ir/texels.h"
#include "spirv/reflect/steps.h"
#include "util/sort.h"
#include "util/text.h"

/* Why a variable cannot be bound. It matters only if the entry point uses the variable. */
struct refusal {
    int kind;
    const char *reason;       /* NULL when it can be */
    enum spirv_refusal which; /* for SPIRV_UNSUPPORTED */
};

static struct refusal unsupported(enum spirv_refusal which, const char *reason) {
    return (struct refusal){SPIRV_UNSUPPORTED, reason, which};
}

static struct refusal failure(int kind, const char *reason) { return (struct refusal){.kind = kind, .reason = reason}; }

/* The array may lie in a struct that ends the block, as in HLSL's constant buffers. */
static void describe_tail(struct module *m, const struct inst *type, struct spirv_binding *out) {
    uint64_t offset = 0;
    for (; type->op == SpvOpTypeStruct && type->count; type = module_part(m, type, type->count - 1))
        offset += module_decoration_value(m, type->id, type->count - 1, SpvDecorationOffset, 0);
    if (type->op != SpvOpTypeArray) return;
    const uint32_t stride = module_decoration_value(m, type->id, NO_MEMBER, SpvDecorationArrayStride, 0);
    if (offset + module_length(m, type) * stride != out->size) return; /* members need not be in order */
    out->tail_offset = (uint32_t)offset;
    out->tail_stride = stride;
}

void spirv_join_sizes(struct spirv_binding *block, const struct spirv_binding *other) {
    if (other->size < block->size || (other->size == block->size && block->tail_stride)) return;
    block->size = other->size;
    block->tail_offset = other->tail_offset;
    block->tail_stride = other->tail_stride;
}

static struct refusal describe_buffer(const struct reflection *r, const struct inst *variable, const struct inst *block,
                                      struct spirv_binding *out) {
    struct module *m = r->m;
    const struct type_size *size = &r->sizes[block->id];
    const bool storage = is_storage_buffer(m, variable);
    if (size->block_bytes > UINT32_MAX) return failure(SPIRV_PAST_LIMIT, "takes 4 GiB or more");
    if (size->overlaps)
        return failure(SPIRV_INVALID, "has an array that, at its specialised length, overlaps what follows it");
    if (!storage && !size->block_bytes)
        return unsupported(REFUSED_EMPTY_BLOCK, "is a uniform block of no bytes"); /* no API binds one */
    out->resource = storage ? SPIRV_STORAGE_BUFFER : SPIRV_UNIFORM_BUFFER;
    out->size = (uint32_t)size->block_bytes;
    out->narrow = size->narrow;
    if (!storage) describe_tail(m, block, out);
    const struct inst *last = module_part(m, block, block->count - 1);
    if (last->op == SpvOpTypeRuntimeArray) {
        out->stride = module_decoration_value(m, last->id, NO_MEMBER, SpvDecorationArrayStride, 0);
        out->array_offset = module_decoration_value(m, block->id, block->count - 1, SpvDecorationOffset, 0);
    }
    return (struct refusal){0};
}

static struct refusal describe_image(struct module *m, const struct inst *image, struct spirv_binding *out) {
    const struct inst *scalar = module_def(m, inst_arg(image, IMAGE_SCALAR));
    uint32_t dim = inst_arg(image, IMAGE_DIM);
    bool arrayed = inst_arg(image, IMAGE_ARRAYED);
    out->scalar = scalar_kind(scalar);
    out->multisampled = inst_arg(image, IMAGE_MULTISAMPLED);
    if (inst_arg(image, IMAGE_USE) == USED_AS_STORAGE) {
        out->resource = SPIRV_STORAGE_TEXTURE;
        out->format = inst_arg(image, IMAGE_FORMAT);
    }
    if (dim == SpvDim2D) out->shape = arrayed ? SPIRV_2D_ARRAY : SPIRV_2D;
    else if (dim == SpvDimCube) out->shape = arrayed ? SPIRV_CUBE_ARRAY : SPIRV_CUBE;
    else if (dim == SpvDim3D && !arrayed) out->shape = SPIRV_3D;
    else return unsupported(REFUSED_CAPABILITY, "is not a 2D, cube or 3D texture");
    if (scalar_bits(scalar) != 32)
        return unsupported(REFUSED_TEXELS, "has texels whose components are not read as 32 bits");
    if (out->multisampled && (dim != SpvDim2D || out->resource == SPIRV_STORAGE_TEXTURE))
        return unsupported(REFUSED_TEXELS, "is multisampled, but is not a sampled 2D texture");
    return (struct refusal){0};
}

static struct refusal describe_texels(struct module *m, const struct inst *image, bool in_array,
                                      struct spirv_binding *out) {
    if (in_array) return unsupported(REFUSED_TEXEL_BUFFER, "is an array");
    if (scalar_bits(module_def(m, inst_arg(image, IMAGE_SCALAR))) != 32)
        return unsupported(REFUSED_TEXELS, "has texels whose components are not read as 32 bits");
    out->resource = SPIRV_STORAGE_BUFFER;
    out->stride = texel_bytes(texel_format_of(image));
    return (struct refusal){0};
}

static struct refusal describe(const struct reflection *r, const struct inst *variable, struct spirv_binding *out) {
    struct module *m = r->m;
    struct inst *whole = module_pointee(m, variable->id), *type = module_element(m, whole);
    *out = (struct spirv_binding){.name = module_name(m, variable->id, NO_MEMBER),
                                  .block_name = type->op == SpvOpTypeStruct ? module_name(m, type->id, NO_MEMBER) : "",
                                  .slot = variable_slot(m, variable),
                                  .variable = variable->id,
                                  .count = 1,
                                  .used = module_id(m, variable->id)->used,
                                  .resource = SPIRV_TEXTURE};
    if (!*out->name) out->name = out->block_name;
    if (out->slot == UINT32_MAX) return failure(SPIRV_PAST_LIMIT, "is past set 254 or binding 255");
    out->is_table = whole->op == SpvOpTypeRuntimeArray;
    if (whole != type) {
        if (module_part(m, whole, 0) != type)
            return unsupported(REFUSED_NESTED_BINDINGS, "is an array of arrays of bindings");
        if (module_length(m, whole) > UINT16_MAX) return failure(SPIRV_PAST_LIMIT, "has more than 65535 elements");
        if (!out->is_table) out->count = (uint32_t)module_length(m, whole);
    }
    if (type->op == SpvOpTypeStruct && storage_of(variable) != SpvStorageClassUniformConstant)
        return describe_buffer(r, variable, type, out);
    const struct inst *texels = texel_buffer_in(m, type);
    if (texels) return describe_texels(m, texels, whole != type, out);
    if (type->op == SpvOpTypeSampler) {
        out->resource = SPIRV_SAMPLER;
        return (struct refusal){0};
    }
    if (type->op == SpvOpTypeSampledImage) {
        out->resource = SPIRV_TEXTURE_SAMPLER;
        type = module_part(m, type, 0);
    }
    return type->op == SpvOpTypeImage ? describe_image(m, type, out)
                                      : unsupported(REFUSED_CAPABILITY, "is no buffer, texture or sampler");
}

/* HLSL writes a combined sampler as a texture and a sampler at one slot. */
static bool combine(struct spirv_binding *listed, const struct spirv_binding *other) {
    const struct spirv_binding *texture = listed->resource == SPIRV_TEXTURE ? listed : other;
    const struct spirv_binding *sampler = texture == listed ? other : listed;
    if (texture->resource != SPIRV_TEXTURE || sampler->resource != SPIRV_SAMPLER || texture->count != sampler->count ||
        sampler->is_table > texture->is_table)
        return false;
    if (listed->used && !other->used) return false;
    if (texture != listed) *listed = *texture;
    listed->resource = SPIRV_TEXTURE_SAMPLER;
    return true;
}

/* Blocks at one slot are views of the same bytes. The range must hold the fixed part of each, and an element of one. */
static bool alias(struct spirv_binding *listed, const struct spirv_binding *other) {
    if (listed->resource != other->resource || listed->count != other->count || listed->is_table != other->is_table ||
        other->slot == SPIRV_SLOT_PUSH ||
        (other->resource != SPIRV_UNIFORM_BUFFER && other->resource != SPIRV_STORAGE_BUFFER))
        return false;
    spirv_join_sizes(listed, other);
    listed->narrow |= other->narrow;
    if ((uint64_t)other->array_offset + other->stride < (uint64_t)listed->array_offset + listed->stride) {
        listed->array_offset = other->array_offset;
        listed->stride = other->stride;
    }
    return true;
}

static void report(struct module *m, struct refusal refusal, const struct spirv_binding *binding) {
    char text[sizeof m->error->text] = "";
    text_append(text, sizeof text, "\"%s\" (set %" PRIu32 ", binding %" PRIu32 ") %s", binding->name,
                module_decoration_value(m, binding->variable, NO_MEMBER, SpvDecorationDescriptorSet, 0),
                module_decoration_value(m, binding->variable, NO_MEMBER, SpvDecorationBinding, 0), refusal.reason);
    if (refusal.kind == SPIRV_UNSUPPORTED) module_refuse(m, refusal.which, "%s", text);
    else module_fail(m, refusal.kind, "%s", text);
}

struct binding_list {
    struct spirv_binding items[SPIRV_MAX_BINDINGS];
    uint32_t count, aliases;
};

static void list_variable(const struct reflection *r, struct binding_list *list, const struct inst *variable) {
    struct spirv_binding binding;
    struct refusal refusal = describe(r, variable, &binding);
    if (refusal.reason) {
        if (binding.used) report(r->m, refusal, &binding);
        return;
    }
    for (struct spirv_binding *listed = list->items; listed != list->items + list->count; listed++) {
        if (listed->slot != binding.slot) continue;
        if (combine(listed, &binding) || !binding.used) return;
        if (++list->aliases > SPIRV_MAX_ALIASES)
            module_fail(r->m, SPIRV_PAST_LIMIT, "more than %d of its blocks share another's slot", SPIRV_MAX_ALIASES);
        if (!alias(listed, &binding))
            module_refuse(r->m, REFUSED_SHARED_SLOT, "\"%s\" and \"%s\" are both at set %" PRIu32 ", binding %" PRIu32,
                          listed->name, binding.name, binding.slot >> 8, binding.slot & SPIRV_MAX_BINDING);
        return;
    }
    if (list->count < SPIRV_MAX_BINDINGS) list->items[list->count++] = binding;
    else if (binding.used) module_fail(r->m, SPIRV_PAST_LIMIT, "it uses more than %d bindings", SPIRV_MAX_BINDINGS);
}

static void list_variables(const struct reflection *r, struct binding_list *list, bool used) {
    EACH_INST(variable, r->m, SECTION_VARIABLES) {
        if (is_resource(storage_of(variable)) && module_id(r->m, variable->id)->used == used)
            list_variable(r, list, variable);
    }
}

bool reflect_bindings(const struct reflection *r) {
    struct binding_list list;
    list.count = list.aliases = 0;
    r->out->restricts = module_restricts(r->m);
    list_variables(r, &list, true);
    list_variables(r, &list, false); /* in the slots and the room that are left */
    struct keyed order[2 * SPIRV_MAX_BINDINGS];
    for (uint32_t i = 0; i < list.count; i++) order[i] = (struct keyed){list.items[i].slot, i};
    sort_keyed(order, list.count);
    r->out->bindings = module_alloc_in(r->m, &r->out->memory, list.count, sizeof *list.items);
    if (!r->out->bindings) return false;
    for (uint32_t i = 0; i < list.count; i++) {
        struct spirv_binding *binding = &r->out->bindings[r->out->binding_count++];
        *binding = list.items[order[i].index];
        binding->name = module_keep_name(r->m, &r->out->memory, binding->name);
        binding->block_name = module_keep_name(r->m, &r->out->memory, binding->block_name);
        if (binding->used && binding->count > 1) r->out->needs |= PAWL_FEATURE_BINDING_ARRAYS;
        if (binding->used && binding->is_table) r->out->needs |= PAWL_FEATURE_TABLES;
    }
    return !r->m->failed;
}
