/* Tables. A pass lists a table as one use, and not its members. So a table keeps apart the members that are unsettled:
 * those that were added, or used in another way, since a pass last bound it. submit/tables.h readies only those. */
#ifndef PAWL_CORE_TABLE_H
#define PAWL_CORE_TABLE_H

#include "core/resource/buffer.h"
#include "core/resource/sampler.h"
#include "core/resource/texture.h"

#include <pawl/table.h>

/* A buffer, texture or view in a table, however many entries name it. */
struct member {
    struct table *table;
    struct object *object; /* held */
    struct member *next;   /* of the same buffer or root texture */
    struct link unsettled;
    bool is_unsettled;
    uint32_t entries;
};

struct table_entry {
    struct member *member;   /* or NULL */
    struct sampler *sampler; /* held, or NULL */
    uint64_t offset, size;
    bool is_changed;
};

struct table {
    struct object object;
    struct backend_table *native;
    enum spirv_resource resource;
    uint32_t traits;               /* that all of its textures have */
    struct sampler *empty_sampler; /* held; NULL if it has no samplers */
    uint32_t count, change_count;
    struct table_entry *entries;
    uint32_t *changes; /* the entries that the back end has yet to hear of */
    struct link unsettled;
    uint64_t upload; /* the latest that filled a member */
    bool is_marked;  /* as bound in the pass that is being checked */
};

static inline struct table *find_table(const struct device *d, pawl_table table) {
    return pool_find(&d->pools[TYPE_TABLE], table.id);
}

/* NULL for what is neither buffer nor texture. */
static inline struct memberships *memberships_of(struct object *object) {
    if (object->type == TYPE_TEXTURE) return &((struct texture *)object)->root->memberships;
    return object->type == TYPE_BUFFER ? &((struct buffer *)object)->memberships : NULL;
}

void unsettle_member(struct member *member);
void settle_member(struct member *member);

#endif
