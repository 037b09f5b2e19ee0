/* What a pass reaches without binding it: the members of tables, and buffers by their addresses. */
#include "core/base/lookup.h"
#include "core/pipeline/layout.h"
#include "core/record/bind.h"
#include "core/record/commands.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/table.h"

/* NULL if the table fits. */
static const char *lacking_in(const struct table *table, const struct spirv_binding *is) {
    static const char *const types[] = {[SPIRV_STORAGE_BUFFER] = "the type BUFFERS",
                                        [SPIRV_TEXTURE_SAMPLER] = "the type TEXTURES",
                                        [SPIRV_TEXTURE] = "the type SEPARATE_TEXTURES",
                                        [SPIRV_SAMPLER] = "the type SAMPLERS"};
    if (table->resource != is->resource) return types[is->resource];
    if (is->resource == SPIRV_STORAGE_BUFFER) return NULL;
    const bool compares = table->traits & TRAIT_DEPTH;
    if (is->compares != compares && (is->sampled || is->resource == SPIRV_SAMPLER))
        return compares ? "texels that are not COMPARED" : "COMPARED texels";
    if (is->resource == SPIRV_SAMPLER) return NULL;
    const uint32_t lacking =
        ((uint32_t)TRAIT_KIND << is->shape | (uint32_t)TRAIT_SCALAR << is->scalar) & ~table->traits;
    if (lacking) return trait_names[lowest_bit(lacking)];
    return is->samplers && !compares && !(table->traits & TRAIT_FILTERS) ? trait_names[lowest_bit(TRAIT_FILTERS)]
                                                                         : NULL;
}

pawl_status pawl_bind_table(pawl_pass pass, uint32_t slot, pawl_table table) {
    RECORDING(f, pass, IN_SHADERS);
    struct table *t = find_table(device_of(f), table);
    if (UNLIKELY(!t)) return BAD_HANDLE(__func__, f, device_of(f), TABLE, table);
    const struct element *e = element_at(f, slot);
    if (UNLIKELY(!e || e->resource != RESOURCE_TABLE)) return explain_slot(__func__, f, slot, "table");
    const char *lacking = lacking_in(t, &e->binding->is);
    CHECK(__func__, f, !lacking, TABLE_FIT, "%s of pipeline \"%s\" needs %s, but table \"%s\" does not have that.",
          binding_text(&e->binding->is, slot).text, label_of(f->pipeline), lacking, label_of(t));
    TRY(use_object(__func__, f, &t->object));
    TRY(reserve_cmd(__func__, f));
    next_cmd(f, CMD_BIND_TEXTURE, e->index)->table = t->native;
    /* Any entry may come to be linear, as the empty ones are. */
    f->bound[e->index] = (struct bound){.sampler = t->empty_sampler};
    f->textures |= bit(e->index);
    f->missing &= ~bit(e->index);
    f->pending |= f->pipeline->after_bind;
    return PAWL_OK;
}

static pawl_status find_addressed(const char *call, struct frame *f, const struct device *d, pawl_buffer buffer,
                                  struct buffer **b) {
    *b = d ? find_buffer(d, buffer) : find_object(TYPE_BUFFER, buffer.id);
    if (!*b || !((*b)->usage & PAWL_BUFFER_STORAGE))
        return failed(explain_buffer(call, f, d, buffer, PAWL_BUFFER_STORAGE));
    return check_features(call, f, (*b)->object.device, PAWL_FEATURE_BUFFER_ADDRESSES, "the address of buffer",
                          (*b)->object.label);
}

static pawl_status find_address(const char *call, pawl_buffer buffer, uint64_t *address) {
    struct buffer *b = NULL;
    TRY(find_addressed(call, NULL, NULL, buffer, &b));
    *address = b->object.device->backend->buffer_address(b->native);
    CHECK(call, NULL, *address, DRIVER_UNSUPPORTED, "buffer \"%s\" is the program's own, and has no address.",
          label_of(b));
    return PAWL_OK;
}

uint64_t pawl_buffer_address(pawl_buffer buffer) {
    LOCKED(uint64_t, buffer.id, pawl_buffer_address(buffer));
    uint64_t address = 0;
    return find_address(__func__, buffer, &address) == PAWL_OK ? address : 0;
}

pawl_status pawl_declare_buffer(pawl_pass pass, pawl_buffer buffer, bool writes) {
    RECORDING(f, pass, IN_SHADERS);
    struct buffer *b = NULL;
    TRY(find_addressed(__func__, f, device_of(f), buffer, &b));
    f->writes_storage |= writes;
    return use_buffer(__func__, f, b, writes ? ACCESS_STORAGE_WRITE : ACCESS_STORAGE_READ, 0, b->size);
}
