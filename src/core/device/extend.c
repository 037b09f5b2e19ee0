/* What layers above the API need in order to behave like it. */
#include "core/base/lookup.h"
#include "core/readback/ticket.h"
#include "core/record/parts.h"
#include "core/record/pass.h"
#include "core/record/uses.h"
#include "core/timeline/watch.h"

#include <pawl/extend.h>
#include <string.h>

struct custom {
    struct object object;
    const pawl_class *type;
    void *state;
    uint32_t entries;      /* calls of pawl_object_enter that are not yet undone */
    struct callback visit; /* of the thread that made them, which counts as running a callback outside the lock */
};

static void finish_state(struct device *d, const pawl_class *type, void *state) {
    struct callback callback = {0};
    callback_begin(d, &callback);
    if (type->finish) type->finish(state);
    callback_end(d, &callback);
    mem_free(&d->heap, state);
}

static void end_custom(struct object *object) {
    const struct custom *c = (struct custom *)object;
    const bool is_entered = c->entries;
    const pawl_class *type = c->type;
    void *state = c->state;
    struct device *d = object->device;
    object_end(object);
    if (!is_entered) finish_state(d, type, state);
}

const struct object_class custom_class = {.size = sizeof(struct custom), .end = end_custom};

static const char *caller(const char *call) { return call ? call : "pawl"; }

static pawl_status check_class(const char *call, struct frame *f, const pawl_class *type) {
    CHECK_POINTER(call, f, type);
    CHECK_POINTER(call, f, type->name);
    return PAWL_OK;
}

static pawl_status create_custom(const char *call, pawl_device device, const pawl_class *type, const uint64_t *id,
                                 struct custom **c) {
    struct device *d = NULL;
    TRY(find_working_device(call, device, &d));
    TRY(check_class(call, NULL, type));
    CHECK_POINTER(call, NULL, id);
    TRY(object_create(call, NULL, d, TYPE_CUSTOM, NULL, c));
    (*c)->type = type;
    CHECK_MEMORY(call, NULL, (*c)->state = mem_alloc(&d->heap, 1, type->size));
    return PAWL_OK;
}

void *pawl_object_create(const char *call, pawl_device device, const pawl_class *type, uint64_t *id) {
    LOCKED(void *, device.id, pawl_object_create(call, device, type, id));
    struct custom *c = NULL;
    const pawl_status status = create_custom(caller(call), device, type, id, &c);
    const uint64_t made = object_publish(c, status);
    if (!made) pawl_object_failed(device);
    if (id) *id = made;
    return made && c ? c->state : NULL;
}

static pawl_status find_custom(const char *call, struct frame *f, const pawl_class *type, uint64_t id,
                               struct custom **c) {
    *c = f ? pool_find(&device_of(f)->pools[TYPE_CUSTOM], id) : find_object(TYPE_CUSTOM, id);
    if (!*c) return failed(explain_named_handle(call, f, f ? device_of(f) : NULL, TYPE_CUSTOM, type->name, id));
    CHECK(call, f, (*c)->type == type, HANDLE_INVALID, "it needs a %s, but was given a %s.", type->name,
          (*c)->type->name);
    return PAWL_OK;
}

static pawl_status find_for_frame(const char *call, pawl_frame frame, const pawl_class *type, uint64_t id, void **state,
                                  struct custom **c) {
    if (state) *state = NULL;
    struct frame *f = NULL;
    if (frame.id) TRY(find_any_frame(call, frame, &f));
    TRY(check_class(call, f, type));
    CHECK_POINTER(call, f, state);
    TRY(find_custom(call, f, type, id, c));
    *state = (*c)->state;
    return PAWL_OK;
}

pawl_status pawl_object_find(const char *call, pawl_frame frame, const pawl_class *type, uint64_t id, void **state) {
    LOCKED(pawl_status, frame.id ? frame.id : id, pawl_object_find(call, frame, type, id, state));
    struct custom *c = NULL;
    return find_for_frame(caller(call), frame, type, id, state, &c);
}

pawl_status pawl_object_enter(const char *call, pawl_frame frame, const pawl_class *type, uint64_t id, void **state) {
    LOCKED(pawl_status, frame.id ? frame.id : id, pawl_object_enter(call, frame, type, id, state));
    struct custom *c = NULL;
    for (;; sleep_on_device(c->object.device, UINT64_MAX)) {
        const pawl_status status = find_for_frame(caller(call), frame, type, id, state, &c);
        if (status != PAWL_OK || !c) return status;
        if (!c->entries || c->visit.thread == this_thread.id) break;
    }
    if (c->entries++) return PAWL_OK;
    struct device *d = c->object.device;
    object_hold(&c->object);
    c->visit = (struct callback){.next = d->running, .thread = this_thread.id};
    d->running = &c->visit;
    d->stepped_out++;
    this_thread.entered += d->shared;
    return PAWL_OK;
}

static void leave_custom(struct custom *c) {
    struct device *d = c->object.device;
    this_thread.entered -= d->shared;
    d->stepped_out--;
    callback_end(d, &c->visit);
    if (!has_handle(&c->object)) finish_state(d, c->type, c->state);
    object_release(c);
}

void pawl_object_leave(uint64_t id) {
    struct registration *locked = lock_device(id);
    const struct device *d = owned_device(id);
    if (d && id_index(id) < d->pools[TYPE_CUSTOM].count) {
        struct custom *c = (struct custom *)pool_at(&d->pools[TYPE_CUSTOM], id_index(id));
        const bool is_entered = object_latest_id(&c->object) == id && c->entries && c->visit.thread == this_thread.id;
        if (is_entered && --c->entries == 0) leave_custom(c);
    }
    unlock_device(locked);
}

pawl_status pawl_object_destroy(const char *call, const pawl_class *type, uint64_t id) {
    LOCKED(pawl_status, id, pawl_object_destroy(call, type, id));
    call = caller(call);
    TRY(check_class(call, NULL, type));
    if (!find_object(TYPE_CUSTOM, id) && handle_is_over(TYPE_CUSTOM, id)) return PAWL_OK;
    struct custom *c = NULL;
    TRY(find_custom(call, NULL, type, id, &c));
    end_custom(&c->object);
    return PAWL_OK;
}

pawl_device pawl_handle_device(uint64_t id) {
    LOCKED(pawl_device, id, pawl_handle_device(id));
    const struct device *d = owned_device(id);
    if (!d) return (pawl_device){0};
    const enum type type = id_type(id);
    const bool live = type == TYPE_TICKET_BUFFER ? find_object(TYPE_TICKET, retype(id, TYPE_TICKET)) != NULL
                      : type == TYPE_PASS        ? frame_of_pass((pawl_pass){id}) != NULL
                      : type == TYPE_FENCE       ? id - make_fence(d, 1).id < d->submitted
                      : type >= POOL_COUNT       ? find_device((pawl_device){id}) != NULL
                                                 : find_object(type, id) != NULL;
    return live ? borrowed_device(d) : (pawl_device){0};
}

pawl_status pawl_report(const char *call, pawl_frame frame, const char *rule, const char *detail) {
    LOCKED(pawl_status, frame.id, pawl_report(call, frame, rule, detail));
    struct frame *f = find_object(TYPE_FRAME, frame.id);
    CHECK_POINTER(__func__, f, rule);
    CHECK_POINTER(__func__, f, detail);
    for (uint32_t i = 0; i < RULE_COUNT; i++) {
        if (strcmp(pawl_rule_at(i).name, rule) != 0) continue;
        const pawl_status status = rule_report(caller(call), f, (enum rule)i, "%s", detail);
        if (!f && frame.id) spoil_from_outside(caller(call), frame.id);
        return status;
    }
    return FAIL(__func__, f, ARGUMENT_ENUM, "no rule is named \"%s\"; pawl_rule_at lists them.", rule);
}

static uint64_t fail_creation(pawl_device device, enum type type, const char *label, bool is_optional) {
    LOCKED(uint64_t, device.id, fail_creation(device, type, label, is_optional));
    if (this_thread.error && !this_thread.in_handler) this_thread.error->was_read = false;
    return finish_creation(device, type, label, is_optional, NULL, PAWL_ERROR_ARGUMENT);
}

pawl_shader pawl_shader_failed(pawl_device device, const char *label) {
    return (pawl_shader){fail_creation(device, TYPE_SHADER, label, true)};
}

pawl_texture pawl_texture_failed(pawl_device device, const char *label) {
    return (pawl_texture){fail_creation(device, TYPE_TEXTURE, label, true)};
}

void pawl_object_failed(pawl_device device) { (void)fail_creation(device, TYPE_CUSTOM, NULL, false); }

pawl_status pawl_discard_contents(pawl_frame frame, uint64_t id) {
    LOCKED(pawl_status, frame.id, pawl_discard_contents(frame, id));
    struct frame *f = NULL;
    TRY(find_idle_frame(__func__, frame, &f));
    const enum type type = id_type(id) == TYPE_TEXTURE ? TYPE_TEXTURE : TYPE_BUFFER;
    struct use use = {.object = pool_find(&device_of(f)->pools[type], id)};
    if (!use.object) return explain_handle(__func__, f, device_of(f), type, id);
    CHECK(__func__, f, type == TYPE_TEXTURE || !(((struct buffer *)use.object)->usage & MAP_USAGES), BUFFER_USAGE,
          "buffer \"%s\" is mappable.", label_of(use.object));
    if (type == TYPE_TEXTURE) {
        use = texture_use((struct texture *)use.object, 0);
        use.aspects = formats[((struct texture *)use.object)->root->desc.format].aspects;
    }
    use.overwrites = use.discards = true;
    TRY(open_pass(__func__, f, PASS_COPY, NULL));
    f->memory.passes.items[f->memory.passes.count - 1].only_discards = true;
    TRY(list_use(__func__, f, use));
    return close_pass(__func__, f);
}

/* The handle that a command was given for this use, or 0 for something of the core's own. */
static uint64_t handle_of_use(const struct frame *f, const struct use *use) {
    if (has_handle(use->object)) return use->object->id;
    if (use->object->published)
        return object_latest_id(use->is_texture ? &((const struct texture *)use->object)->root->object : use->object);
    VEC_EACH(t, f->memory.tickets) {
        if ((struct object *)(*t)->slot == use->object)
            return retype(object_latest_id(&(*t)->object), TYPE_TICKET_BUFFER);
    }
    return 0;
}

struct named_use {
    uint64_t id; /* 0: there are no more */
    bool is_texture, writes;
};

/* Finds the first use from `*cursor` on that has a handle, and moves past it. `*end` starts as UINT64_MAX. */
static pawl_status next_use(const char *call, pawl_frame frame, uint64_t *cursor, uint64_t *end,
                            struct named_use *found) {
    LOCKED(pawl_status, frame.id, next_use(call, frame, cursor, end, found));
    struct frame *f = NULL;
    TRY((*end == UINT64_MAX ? find_idle_frame : find_frame)(call, frame, &f));
    CHECK_POINTER(call, f, cursor);
    if (*end == UINT64_MAX) {
        TRY(join_parts(call, f));
        *end = f->memory.uses.count;
    }
    for (*found = (struct named_use){0}; !found->id && *cursor < *end; ++*cursor) {
        const struct use *use = &f->memory.uses.items[*cursor];
        if (use->access)
            *found = (struct named_use){handle_of_use(f, use), use->is_texture, use->access & ACCESS_WRITES};
    }
    return PAWL_OK;
}

/* The program's function runs between calls as far as the device can tell, so it may even destroy that. */
pawl_status pawl_frame_uses(pawl_frame frame, uint64_t *cursor, pawl_use_fn *call, void *user) {
    uint64_t at = cursor ? *cursor : 0, end = UINT64_MAX;
    struct named_use use = {0};
    do {
        TRY(next_use(__func__, frame, cursor ? &at : NULL, &end, &use));
        if (use.id && call) call(use.id, use.is_texture, use.writes, user);
    } while (use.id && call);
    if (cursor) *cursor = end;
    return PAWL_OK;
}
