#include "core/resource/table.h"

#include "core/base/lookup.h"
#include "core/resource/reclaim.h"

/* ---- Members ---- */

void unsettle_member(struct member *member) {
    if (!member->is_unsettled) link_append(&member->table->unsettled, &member->unsettled);
    member->is_unsettled = true;
}

void settle_member(struct member *member) {
    if (member->is_unsettled) link_remove(&member->unsettled);
    member->is_unsettled = false;
}

/* Counts one more entry that names the object. NULL when the heap has no room. */
static struct member *join(struct table *table, struct object *object) {
    struct memberships *all = memberships_of(object);
    struct member *member = all->first;
    while (member && (member->table != table || member->object != object)) member = member->next;
    if (!member) {
        member = mem_alloc(&object->device->heap, 1, sizeof *member);
        if (!member) return NULL;
        *member = (struct member){.table = table, .object = object, .next = all->first};
        *all = (struct memberships){member, true};
        object_hold(object);
        unsettle_member(member);
    }
    member->entries++;
    return member;
}

/* A submission that bound the table may be reading the object. */
static void let_go(const struct table *table, struct object *object) {
    object->last_use = MAX(object->last_use, table->object.last_use);
    object_release(object);
}

static void leave(struct member *member) {
    if (--member->entries) return;
    struct member **link = &memberships_of(member->object)->first;
    while (*link != member) link = &(*link)->next;
    *link = member->next;
    settle_member(member);
    let_go(member->table, member->object);
    mem_free(&member->table->object.device->heap, member);
}

static void release_entry(const struct table *table, struct table_entry entry) {
    if (entry.member) leave(entry.member);
    if (entry.sampler) let_go(table, &entry.sampler->object);
}

/* ---- A table's life ---- */

static void finish_table(struct object *object) {
    struct table *table = (struct table *)object;
    struct device *d = object->device;
    if (table->native) d->backend->table_destroy(d->native, table->native);
    for (uint32_t i = 0; table->entries && i < table->count; i++) release_entry(table, table->entries[i]);
    object_release(table->empty_sampler);
    mem_free(&d->heap, table->entries);
    mem_free(&d->heap, table->changes);
}

const struct object_class table_class = {.size = sizeof(struct table), .finish = finish_table};

static uint32_t traits_for(const pawl_table_desc *desc) {
    static const uint32_t by_texels[] = {[PAWL_TEXELS_FLOAT] = TRAIT_SCALAR << SPIRV_FLOAT,
                                         [PAWL_TEXELS_SINT] = TRAIT_SCALAR << SPIRV_SINT,
                                         [PAWL_TEXELS_UINT] = TRAIT_SCALAR << SPIRV_UINT,
                                         [PAWL_TEXELS_COMPARED] = TRAIT_SCALAR << SPIRV_FLOAT | TRAIT_DEPTH};
    const bool meets_any_sampler = desc->type == PAWL_TABLE_SEPARATE_TEXTURES && desc->texels == PAWL_TEXELS_FLOAT;
    return (uint32_t)TRAIT_KIND << desc->kind | by_texels[desc->texels] | TRAIT_ONE_SAMPLE | TRAIT_SAMPLED |
           (meets_any_sampler ? TRAIT_FILTERS : 0);
}

static pawl_status default_sampler(const char *call, const struct table *table, bool filters, struct sampler **s) {
    struct device *d = table->object.device;
    const enum default_sampler which = default_sampler_for(table->traits & TRAIT_DEPTH, filters);
    TRY(need_default_sampler(call, NULL, d, which));
    *s = d->default_samplers[which];
    return PAWL_OK;
}

static pawl_status check_table_desc(const char *call, const struct device *d, const pawl_table_desc *desc) {
    CHECK_DESC(call, NULL, desc);
    TRY(check_features(call, NULL, d, PAWL_FEATURE_TABLES, "table", desc->label));
    CHECK_ENUM(call, NULL, desc->type, PAWL_TABLE_BUFFERS);
    CHECK_ENUM(call, NULL, desc->kind, PAWL_TEXTURE_3D);
    CHECK_ENUM(call, NULL, desc->texels, PAWL_TEXELS_COMPARED);
    CHECK(call, NULL, desc->count, ARGUMENT_RANGE, "`count` of table \"%s\" is 0, and may be 1 to %d.",
          label_or_none(desc->label), PAWL_MAX_TABLE_ENTRIES);
    CHECK(call, NULL, desc->count <= PAWL_MAX_TABLE_ENTRIES, LIMIT_PASSED,
          "`count` of table \"%s\" is %" PRIu32 ", and may be at most %d.", label_or_none(desc->label), desc->count,
          PAWL_MAX_TABLE_ENTRIES);
    return PAWL_OK;
}

static pawl_status create_table(const char *call, pawl_device device, const pawl_table_desc *desc, struct table **out) {
    static const enum spirv_resource resources[] = {[PAWL_TABLE_TEXTURES] = SPIRV_TEXTURE_SAMPLER,
                                                    [PAWL_TABLE_SEPARATE_TEXTURES] = SPIRV_TEXTURE,
                                                    [PAWL_TABLE_SAMPLERS] = SPIRV_SAMPLER,
                                                    [PAWL_TABLE_BUFFERS] = SPIRV_STORAGE_BUFFER};
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_table_desc(call, d, desc));
    TRY(object_create(call, NULL, d, TYPE_TABLE, desc->label, out));
    struct table *table = *out;
    link_init(&table->unsettled);
    table->resource = resources[desc->type];
    table->traits = traits_for(desc);
    table->count = desc->count;
    table->entries = mem_alloc(&d->heap, desc->count, sizeof *table->entries);
    table->changes = mem_alloc(&d->heap, desc->count, sizeof *table->changes);
    CHECK_MEMORY(call, NULL, table->entries && table->changes);
    struct table_info info = {.resource = table->resource, .count = table->count};
    if (desc->type == PAWL_TABLE_TEXTURES || desc->type == PAWL_TABLE_SAMPLERS) {
        TRY(default_sampler(call, table, desc->type == PAWL_TABLE_SAMPLERS, &table->empty_sampler));
        object_hold(&table->empty_sampler->object);
        info.empty_sampler = table->empty_sampler->native;
    }
    struct backend_table *native = NULL;
    TRY_ALLOCATE(call, NULL, d, table->object.label, KEEP_LOCK, table_create, &info, &native);
    table->native = native;
    d->has_had_tables = true;
    return PAWL_OK;
}

pawl_table pawl_table_create(pawl_device device, const pawl_table_desc *desc) {
    LOCKED(pawl_table, device.id, pawl_table_create(device, desc));
    struct table *table = NULL;
    const pawl_status status = create_table(__func__, device, desc, &table);
    return (pawl_table){finish_creation(device, TYPE_TABLE, desc ? desc->label : NULL, false, table, status)};
}

pawl_status pawl_table_destroy(pawl_table table) { return object_destroy(__func__, TYPE_TABLE, table.id); }

/* ---- Entries ---- */

/* `resources` has a bit for each spirv_resource whose tables take `what`. */
static pawl_status find_entry(const char *call, pawl_table handle, uint32_t index, uint32_t resources, const char *what,
                              struct table **out) {
    struct table *table = *out = find_object(TYPE_TABLE, handle.id);
    if (!table) return BAD_HANDLE(call, NULL, NULL, TABLE, handle);
    CHECK_ALIVE(call, NULL, table->object.device);
    CHECK(call, NULL, index < table->count, ARGUMENT_RANGE,
          "`index` is %" PRIu32 ", but table \"%s\" has %" PRIu32 " entries.", index, label_of(table), table->count);
    CHECK(call, NULL, resources >> table->resource & 1, TABLE_FIT, "table \"%s\" is of a type that holds no %s.",
          label_of(table), what);
    return PAWL_OK;
}

/* `object` may be NULL. */
static pawl_status set_entry(const char *call, struct table *table, uint32_t index, struct object *object,
                             struct table_entry entry) {
    if (object) CHECK_MEMORY(call, NULL, entry.member = join(table, object));
    if (entry.sampler) object_hold(&entry.sampler->object);
    const struct table_entry old = table->entries[index];
    if (!old.is_changed) table->changes[table->change_count++] = index;
    entry.is_changed = true;
    table->entries[index] = entry;
    release_entry(table, old);
    return PAWL_OK;
}

static pawl_status find_fitting_sampler(const char *call, const struct table *table, pawl_sampler sampler,
                                        struct sampler **s) {
    const struct device *d = table->object.device;
    if (!(*s = find_sampler(d, sampler))) return BAD_HANDLE(call, NULL, d, SAMPLER, sampler);
    const bool compares = table->traits & TRAIT_DEPTH;
    CHECK(call, NULL, (*s)->traits & (compares ? SAMPLER_COMPARES : SAMPLER_PLAIN), TABLE_FIT,
          "table \"%s\" needs a sampler %s `compare`, unlike \"%s\".", label_of(table), compares ? "with" : "without",
          label_of(*s));
    return PAWL_OK;
}

static pawl_status choose_sampler(const char *call, const struct table *table, const struct texture *t,
                                  pawl_sampler sampler, struct sampler **s) {
    if (table->resource == SPIRV_TEXTURE) {
        CHECK(call, NULL, !sampler.id, TABLE_FIT, "table \"%s\" holds separate textures, so it takes no sampler.",
              label_of(table));
        return PAWL_OK;
    }
    if (!sampler.id) {
        TRY(check_none_is_meant(call, NULL, table->object.device, TYPE_SAMPLER, "sampler"));
        return default_sampler(call, table, t->traits & TRAIT_FILTERS, s);
    }
    TRY(find_fitting_sampler(call, table, sampler, s));
    CHECK(call, NULL, t->traits & TRAIT_FILTERS || (*s)->traits & SAMPLER_NEEDS_NO_FILTERING, TABLE_FIT,
          "texture \"%s\" is %s, which cannot be filtered, but sampler \"%s\" is linear.", label_of(t),
          formats[t->desc.format].name, label_of(*s));
    return PAWL_OK;
}

pawl_status pawl_table_set_texture(pawl_table table, uint32_t index, pawl_texture texture, pawl_sampler sampler) {
    LOCKED(pawl_status, table.id, pawl_table_set_texture(table, index, texture, sampler));
    struct table *to = NULL;
    TRY(find_entry(__func__, table, index, 1u << SPIRV_TEXTURE_SAMPLER | 1u << SPIRV_TEXTURE, "textures", &to));
    struct texture *t = find_texture(to->object.device, texture);
    if (!t) return BAD_HANDLE(__func__, NULL, to->object.device, TEXTURE, texture);
    CHECK(__func__, NULL, !t->of_surface, SURFACE_BORROWED, "the texture of surface \"%s\" cannot be in a table.",
          label_of(t));
    CHECK(__func__, NULL, has_all(t->traits, to->traits), TABLE_FIT,
          "table \"%s\" needs %s, but texture \"%s\" (%s, %s) does not have that.", label_of(to),
          trait_names[lowest_bit(to->traits & ~t->traits)], label_of(t), texture_kind_names[t->desc.kind],
          formats[t->desc.format].name);
    struct table_entry entry = {0};
    TRY(choose_sampler(__func__, to, t, sampler, &entry.sampler));
    to->upload = MAX(to->upload, t->root->upload);
    return set_entry(__func__, to, index, &t->object, entry);
}

pawl_status pawl_table_set_sampler(pawl_table table, uint32_t index, pawl_sampler sampler) {
    LOCKED(pawl_status, table.id, pawl_table_set_sampler(table, index, sampler));
    struct table *to = NULL;
    struct table_entry entry = {0};
    TRY(find_entry(__func__, table, index, 1u << SPIRV_SAMPLER, "separate samplers", &to));
    TRY(find_fitting_sampler(__func__, to, sampler, &entry.sampler));
    return set_entry(__func__, to, index, NULL, entry);
}

pawl_status pawl_table_set_buffer(pawl_table table, uint32_t index, pawl_buffer buffer, uint64_t offset,
                                  uint64_t size) {
    LOCKED(pawl_status, table.id, pawl_table_set_buffer(table, index, buffer, offset, size));
    struct table *to = NULL;
    TRY(find_entry(__func__, table, index, 1u << SPIRV_STORAGE_BUFFER, "buffers", &to));
    const struct device *d = to->object.device;
    struct buffer *b = find_buffer(d, buffer);
    if (!b || !(b->usage & PAWL_BUFFER_STORAGE)) return explain_buffer(__func__, NULL, d, buffer, PAWL_BUFFER_STORAGE);
    TRY(check_range(__func__, NULL, b, offset, &size));
    CHECK_OFFSET(__func__, NULL, b, offset, MAX(limit_of(d, PAWL_LIMIT_MIN_STORAGE_ALIGNMENT), 4));
    CHECK_LIMIT(__func__, NULL, d, PAWL_LIMIT_MAX_STORAGE_SIZE, size, "the bytes of buffer \"%s\" in the entry number",
                label_of(b));
    size &= ~UINT64_C(3);
    return set_entry(__func__, to, index, size ? &b->object : NULL,
                     (struct table_entry){.offset = offset, .size = size});
}

pawl_status pawl_table_clear(pawl_table table, uint32_t index) {
    LOCKED(pawl_status, table.id, pawl_table_clear(table, index));
    struct table *to = NULL;
    TRY(find_entry(__func__, table, index, UINT32_MAX, "entries", &to));
    return set_entry(__func__, to, index, NULL, (struct table_entry){0});
}
