#include "core/submit/tables.h"

#include "core/record/commands.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/resource/table.h"
#include "core/submit/zeroing.h"

#define EACH_USE(use_, f, recorded)                                                                               \
    for (const struct use *use_ = (f)->memory.uses.items + (recorded)->first_use, *const use_##_end =             \
                                                                                      (use_) +                    \
                                                                                      (recorded)->pass.use_count; \
         (use_) != use_##_end; (use_)++)

static struct table *table_of(const struct use *use) {
    return !use->access && use->object->type == TYPE_TABLE ? (struct table *)use->object : NULL;
}

static struct use use_of(const struct member *member) {
    if (member->object->type == TYPE_TEXTURE) return texture_use((struct texture *)member->object, ACCESS_SAMPLED);
    return (struct use){
        .object = member->object, .buffer = ((struct buffer *)member->object)->native, .access = ACCESS_STORAGE_READ};
}

/* ---- Conflicts ---- */

static bool overlaps(const struct use *use, const struct member *member) {
    if (!use->is_texture) return true;
    const struct use read = use_of(member);
    const struct claim a = texture_claim(use), b = texture_claim(&read);
    return a.levels & b.levels && a.begin < b.end && b.begin < a.end;
}

/* Returns whether the pass binds any. */
static bool mark_tables(const struct frame *f, const struct recorded_pass *pass, bool is_marked) {
    bool has_any = false;
    EACH_USE(use, f, pass) {
        struct table *table = table_of(use);
        if (table) table->is_marked = is_marked;
        has_any |= table != NULL;
    }
    return has_any;
}

static const struct member *find_written_member(const struct frame *f, const struct recorded_pass *pass) {
    EACH_USE(use, f, pass) {
        if (!(use->access & ACCESS_WRITES)) continue;
        for (const struct member *member = memberships_of(use->object)->first; member; member = member->next)
            if (member->table->is_marked && overlaps(use, member)) return member;
    }
    return NULL;
}

pawl_status check_tables(const char *call, struct frame *f) {
    VEC_EACH(pass, f->memory.passes) {
        if (!pass->pass.use_count || !mark_tables(f, pass, true)) continue;
        const struct member *written = find_written_member(f, pass);
        mark_tables(f, pass, false);
        CHECK(call, f, !written, TABLE_CONFLICT, "pass \"%s\" writes \"%s\", and binds table \"%s\", which holds it.",
              label_or_none(pass->pass.label), label_of(written->object), label_of(written->table));
    }
    return PAWL_OK;
}

/* ---- Readying ---- */

/* The program may change such a resource between any two submissions. */
static bool is_shared(const struct object *object) {
    return object->type == TYPE_TEXTURE ? ((const struct texture *)object)->root->shared
                                        : ((const struct buffer *)object)->shared;
}

/* NULL unless the use changes the contents or the layout of something that is or was in a table. */
static const struct memberships *disturbed_by(const struct use *use) {
    const struct memberships *all = memberships_of(use->object);
    if (!all || !all->has_had_any) return NULL;
    const bool disturbs = use->access & ACCESS_WRITES || use->discards || is_shared(use->object) ||
                          (use->is_texture && use->access == ACCESS_COPY_READ);
    return disturbs ? all : NULL;
}

static pawl_status open_own_pass(const char *call, struct device *d, struct frame **zeroing) {
    if (!*zeroing) TRY(frame_create(call, d, FRAME_INTERNAL, zeroing));
    return open_pass(call, *zeroing, PASS_COMPUTE, "pawl tables");
}

static pawl_status await_reads(const char *call, struct device *d, struct frame **zeroing) {
    d->tables_are_read = false;
    TRY(open_own_pass(call, d, zeroing));
    TRY(emit(call, *zeroing, (struct cmd){.kind = CMD_BARRIER}));
    return close_pass(call, *zeroing);
}

static struct table_change take_change(struct table *table, uint32_t index) {
    struct table_entry *entry = &table->entries[index];
    const struct object *object = entry->member ? entry->member->object : NULL;
    struct table_change change = {.index = index, .sampler = entry->sampler ? entry->sampler->native : NULL};
    if (object && object->type == TYPE_TEXTURE) change.view = ((const struct texture *)object)->view;
    else if (object)
        change.range = (struct buffer_range){((const struct buffer *)object)->native, entry->offset, entry->size};
    entry->is_changed = false;
    return change;
}

static pawl_status send_changes(const char *call, struct frame *f, struct table *table) {
    const uint32_t count = table->change_count;
    struct table_change *changes = arena_alloc(heap_of(f), &f->memory.arena, count * sizeof *changes);
    CHECK_MEMORY(call, f, changes);
    for (uint32_t i = 0; i < count; i++) changes[i] = take_change(table, table->changes[i]);
    table->change_count = 0;
    return emit(call, f, (struct cmd){.kind = CMD_UPDATE_TABLE, .index = count, .update = {table->native, changes}});
}

static pawl_status list_unsettled(const char *call, struct frame *f, struct table *table) {
    for (struct link *link = table->unsettled.next, *next; link != &table->unsettled; link = next) {
        struct member *member = CONTAINER_OF(link, struct member, unsettled);
        next = link->next;
        TRY(list_use(call, f, use_of(member)));
        if (!is_shared(member->object)) settle_member(member);
    }
    return emit(call, f, (struct cmd){.kind = CMD_BARRIER});
}

static pawl_status ready_table(const char *call, struct table *table, struct frame **zeroing) {
    struct device *d = table->object.device;
    const bool is_settled = link_is_alone(&table->unsettled);
    d->tables_are_read = true;
    if (is_settled && !table->change_count) return PAWL_OK;
    for (struct link *link = table->unsettled.next; link != &table->unsettled; link = link->next) {
        const struct use use = use_of(CONTAINER_OF(link, struct member, unsettled));
        TRY(zero_for_pass(call, d, &use, 1, zeroing));
    }
    TRY(open_own_pass(call, d, zeroing));
    if (table->change_count) TRY(send_changes(call, *zeroing, table));
    if (!is_settled) TRY(list_unsettled(call, *zeroing, table));
    return close_pass(call, *zeroing);
}

pawl_status ready_with_tables(const char *call, const struct frame *f, const struct recorded_pass *pass,
                              struct frame **zeroing) {
    struct device *d = device_of(f);
    EACH_USE(use, f, pass) {
        if (d->tables_are_read && disturbed_by(use)) TRY(await_reads(call, d, zeroing));
    }
    TRY(zero_for_pass(call, d, f->memory.uses.items + pass->first_use, pass->pass.use_count, zeroing));
    EACH_USE(use, f, pass) {
        if (table_of(use)) TRY(ready_table(call, table_of(use), zeroing));
    }
    EACH_USE(use, f, pass) {
        const struct memberships *all = disturbed_by(use);
        for (struct member *member = all ? all->first : NULL; member; member = member->next) unsettle_member(member);
    }
    return PAWL_OK;
}
