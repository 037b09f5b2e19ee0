/* Buffers and uniforms, which stay in their slots from one pipeline to the next. */
#include "core/base/lookup.h"
#include "core/pipeline/layout.h"
#include "core/record/bind.h"
#include "core/record/commands.h"
#include "core/record/pass.h"
#include "core/record/short_uniforms.h"
#include "core/record/staged_bytes.h"
#include "core/record/uses.h"

/* Of every PERIOD changes to a slot's uniforms, the first WATCHED are compared with the ones before. A repeat starts
 * the count again, so a material is always compared, and a transform seldom. */
enum { PERIOD = 256, WATCHED = 8 };

/* Keeps them for the next draw to settle, since they may be meant for a later pipeline. `slot` is the one at `number`,
 * or NULL. */
static ALWAYS_INLINE pawl_status fill_slot(const char *call, struct frame *f, uint32_t number, struct slot *slot,
                                           struct buffer *b, struct buffer_range range, struct kept_uniforms *kept) {
    if (!slot) {
        CHECK(call, f, number >> 16 < MAX_ELEMENTS, BIND_UNKNOWN_SLOT, "no shader can have %s.",
              slot_text(number).text);
        CHECK(call, f, f->memory.slots.count < PAWL_MAX_PASS_SLOTS, LIMIT_PASSED,
              "pass \"%s\" already has buffers or uniforms at %d slots.", pass_name(f), PAWL_MAX_PASS_SLOTS);
        CHECK_MEMORY(call, f, slot = vec_push(heap_of(f), &f->memory.slots));
    }
    *slot = (struct slot){.number = number,
                          .element = UNSETTLED,
                          .buffer = b,
                          .range = {range.buffer, range.offset, range.size},
                          .kept = kept};
    return PAWL_OK;
}

static ALWAYS_INLINE void mark_missing(struct frame *f, const struct element *e) {
    if (e && is_buffer(e->resource)) f->missing |= bit(e->index);
}

pawl_status pawl_bind_buffer(pawl_pass pass, uint32_t slot, pawl_buffer buffer, uint64_t offset, uint64_t size) {
    enum { BLOCK_USAGES = PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE };
    RECORDING(f, pass, IN_SHADERS);
    struct buffer *b = find_buffer(device_of(f), buffer);
    if (UNLIKELY(!b)) return explain_buffer(__func__, f, device_of(f), buffer, BLOCK_USAGES);
    CHECK(__func__, f, b->usage & BLOCK_USAGES, BUFFER_USAGE,
          "buffer \"%s\" was made with neither the usage UNIFORM nor STORAGE.", label_of(b));
    TRY(check_range(__func__, f, b, offset, &size));
    TRY(use_object(__func__, f, &b->object));
    TRY(fill_slot(__func__, f, slot, find_slot(f, slot), b, (struct buffer_range){b->native, offset, size}, NULL));
    mark_missing(f, element_at(f, slot));
    return PAWL_OK;
}

static NOINLINE pawl_status set_new_uniforms(const char *call, pawl_pass pass, uint32_t number, const void *data,
                                             size_t size) {
    struct frame *f = recording(pass, IN_SHADERS);
    if (!f) return explain_pass(call, pass, IN_SHADERS);
    const struct device *d = device_of(f);
    CHECK_LIMIT(call, f, d, PAWL_LIMIT_MAX_UNIFORM_SIZE, size, "the size of the uniforms for %s is",
                slot_text(number).text);
    struct slot *slot = find_slot(f, number);
    const struct element *e = element_at(f, number);
    struct kept_uniforms *kept = slot ? slot->kept : NULL;
    struct buffer_range range = {0};
    if (UNLIKELY(kept || (e && are_short(&e->binding->is, size)))) TRY(keep_uniforms(call, f, data, size, &kept));
    else TRY(stage_for_draws(call, f, data, size, align_up(size, 16), d->uniform_alignment, &range));
    TRY(fill_slot(call, f, number, slot, NULL, range, kept));
    mark_missing(f, e);
    return PAWL_OK;
}

static NOINLINE void copy_padded(char *to, const char *from, size_t size) {
    char row[16] = {0};
    memcpy(to, memcpy(row, from, size), sizeof row);
}

static ALWAYS_INLINE void copy_blocks(char **to, const char **from, size_t *size, size_t block) {
    for (; *size >= block; *size -= block, *to += block, *from += block) {
        memcpy(*to, *from, block);
        COMPILER_BARRIER(); /* or the compiler would turn the loop into a call to memcpy */
    }
}

/* Blocks are mostly short, and a call to memcpy would cost as much as all the rest. The gap up to the next block is
 * written too, since memory that combines writes is slow to take part of a cache line. */
static ALWAYS_INLINE pawl_status replace_uniforms(struct frame *f, struct slot *slot, const char *from) {
    size_t size = (size_t)slot->range.size;
    const uint64_t alignment = device_of(f)->uniform_alignment, offset = align_up(f->stream.used, alignment);
    const uint64_t room = align_up(size, 16);
    if (LIKELY(slot->element != UNSETTLED))
        next_cmd(f, CMD_BIND_BUFFER, slot->element)->range = (struct buffer_range){f->stream.native, offset, room};
    slot->range.buffer = f->stream.native;
    slot->range.offset = offset;
    slot->changes++;
    f->stream.used = offset + room;
    char *to = f->stream.bytes + offset, *gap = to + room, *const end = to + align_up(size, MIN(alignment, LINE_BYTES));
    copy_blocks(&to, &from, &size, 64);
    copy_blocks(&to, &from, &size, 16);
    if (UNLIKELY(size)) copy_padded(to, from, size);
    for (; gap != end; gap += 16) {
        memset(gap, 0, 16);
        COMPILER_BARRIER();
    }
    return PAWL_OK;
}

/* Staging is slow to read, so they are compared with a copy. */
static NOINLINE pawl_status replace_if_changed(struct frame *f, struct slot *slot, const char *data) {
    const size_t index = (size_t)(slot - f->memory.slots.items), size = (size_t)slot->range.size;
    if (index < COUNT(f->last_uniforms) && size <= sizeof *f->last_uniforms) {
        if (slot->changes % PERIOD && memcmp(f->last_uniforms[index], data, size) == 0) {
            slot->changes = 1;
            return PAWL_OK;
        }
        memcpy(f->last_uniforms[index], data, size);
    }
    return replace_uniforms(f, slot, data);
}

/* Uniforms that replace others of their size need no check but for room. */
pawl_status pawl_set_uniforms(pawl_pass pass, uint32_t slot, const void *data, size_t size) {
    struct frame *f = last_recording(pass);
    struct slot *found = LIKELY(f) ? find_slot(f, slot) : NULL;
    if (UNLIKELY(!found || found->buffer || found->range.size != size || size == 0 || !data || !has_cmd_room(f) ||
                 align_up(f->stream.used, device_of(f)->uniform_alignment) + size + LINE_BYTES > f->stream.size))
        return set_new_uniforms(__func__, pass, slot, data, size);
    if (found->changes % PERIOD < WATCHED) return replace_if_changed(f, found, data);
    return replace_uniforms(f, found, data);
}
