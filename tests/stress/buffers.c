/* Making, mapping and destroying buffers. */
#include "stress/model.h"

#include <string.h>

enum { MAX_BUFFERS = 10, MAPPABLE = PAWL_BUFFER_MAP_READ | PAWL_BUFFER_MAP_WRITE };

uint32_t load_word(struct range range, uint64_t index) {
    uint32_t word;
    REQUIRE(4 * index + 4 <= range.size);
    memcpy(&word, bytes_at(range) + 4 * index, 4);
    return word;
}

void store_word(struct range range, uint64_t index, uint32_t word) { memcpy(bytes_at(range) + 4 * index, &word, 4); }

struct range zeroed_range(uint64_t size) {
    struct buffer *b = keep(sizeof *b);
    b->bytes = keep(b->size = size);
    return (struct range){b, 0, size};
}

struct range random_range(uint64_t size, bool tame) {
    const struct range range = zeroed_range(align_up(size, 4));
    const uint64_t seed = choose();
    for (uint64_t i = 0; i < range.size / 4; i++)
        store_word(range, i, (uint32_t)scramble(seed + i) & (tame ? TAME - 1 : UINT32_MAX));
    return (struct range){range.buffer, 0, size};
}

/* Ranges often start and end where others do, and where the buffer does. */
struct range some_range(struct buffer *b, uint64_t least, uint64_t alignment) {
    const uint64_t starts = (b->size - least) / alignment + 1, first_few = ONE_OF(1, 4, 16, UINT32_MAX);
    const uint64_t offset = below(MIN(starts, first_few)) * alignment, rest = b->size - offset;
    const uint64_t most = ONE_OF(16, 64, UINT32_MAX), size = align_up(least + below(MIN(rest, most)), 4);
    return (struct range){b, offset, one_in(3) ? rest : MIN(size, rest)};
}

static pawl_buffer_usage random_usage(struct buffer_wish wish, bool tame) {
    const pawl_buffer_usage mapping = ONE_OF(0, 0, 0, PAWL_BUFFER_MAP_READ, PAWL_BUFFER_MAP_WRITE) & ~wish.without;
    pawl_buffer_usage usage = choose();
    usage |= choose();
    usage &= PAWL_BUFFER_VERTEX | PAWL_BUFFER_UNIFORM | PAWL_BUFFER_STORAGE |
             (tame ? PAWL_BUFFER_INDEX | PAWL_BUFFER_INDIRECT : 0);
    return mapping && !wish.usage ? mapping : usage | wish.usage;
}

static struct buffer *create_buffer(struct buffer_wish wish) {
    const bool tame = wish.words == ANY_WORDS ? one_in(5) : wish.words == TAME_WORDS;
    const uint64_t most = one_in(40) ? 300 * KIB : ONE_OF(16, 64, 300, 1200);
    const uint64_t size = align_up(wish.size + between(1, most), ONE_OF(1, 4, 16));
    const pawl_buffer_usage usage = random_usage(wish, tame);
    const bool filled = one_in(2);
    /* A view of other memory ends with the device. */
    const bool hosted = (one_in(2) || may_be_destroyed_meanwhile()) && usage & MAPPABLE;
    const struct range contents = filled ? random_range(size, tame) : zeroed_range(size);
    const uint32_t skew = below(8);
    uint8_t *block = hosted ? keep(skew + size) : NULL;
    const pawl_buffer_desc desc = {
        .size = twist_size(size, "device.limit"),
        .usage = twist_number(usage, usage | bit(between(7, 63)), "argument.mask"),
        .data = filled && !block ? lend(bytes_at(contents), size) : NULL,
        .host = block ? memcpy(block + skew, bytes_at(contents), size) : NULL,
    };
    expect_loss();
    if (!CALL(NULL, pawl_buffer_create, world.device, twist_pointer(&desc))) {
        free_early(block);
        return NULL;
    }
    struct buffer *b = born(KIND_buffer, sizeof *b, outcome.value);
    *b = (struct buffer){b->is, bytes_at(contents), size, usage, tame, false, desc.host, block};
    note("%s: %" PRIu64 " bytes, usage 0x%" PRIx64 "%s", b->is.name, size, usage,
         hosted   ? ", host"
         : filled ? ", data"
                  : "");
    return b;
}

struct buffer *some_buffer(struct buffer_wish wish) {
    SIDE_CHOICES;
    struct buffer *b = PICK(buffer, buffer, it,
                            has_all(it->usage, wish.usage) && !(it->usage & wish.without) && it->size >= wish.size &&
                                it != wish.unlike && wish.words != (it->tame ? WILD_WORDS : TAME_WORDS));
    return b ? b : create_buffer(wish);
}

void op_create_buffer(void) {
    if (count_live(KIND_buffer) >= MAX_BUFFERS) op_destroy_buffer();
    create_buffer((struct buffer_wish){0});
}

void forget_host(struct buffer *b) {
    if (b->host) memset(b->host, 0xee, b->size);
    free_early(b->host_block);
}

static bool is_spoiled_by(const struct frame *f, const struct buffer *b) {
    return b->host && f->status == PAWL_OK && frame_uses(f, b);
}

void destroy_buffer(struct buffer *b) {
    unsigned users = 0;
    LIVE(frame, frame, f) users += is_spoiled_by(f, b);
    if (users && settings.valid_only) return;
    expect_remarks("buffer.host-gone", users);
    if (!CALL(NULL, pawl_buffer_destroy, HANDLE(buffer, b))) return;
    LIVE(frame, frame, f) f->status = is_spoiled_by(f, b) ? PAWL_ERROR_STATE : f->status;
    forget_host(b);
    b->mapped = false;
    ended(b);
}

void op_destroy_buffer(void) {
    struct buffer *b = PICK(buffer, buffer, it, true);
    if (b) destroy_buffer(b);
}

void map_buffer(struct buffer *b, struct range range) {
    const uint64_t timeout = one_in(4) ? PAWL_NOW : PAWL_FOREVER;
    if (!allowed(!b->mapped, "buffer.mapped")) return;
    if (timeout == PAWL_NOW && world.finished < world.submitted) tolerate(NULL);
    expect_loss();
    void *view = NULL;
    if (!CALL(NULL, pawl_buffer_map, HANDLE(buffer, b), twist_size(range.offset, "buffer.out-of-range"),
              twist_size(range.size, "buffer.out-of-range"), timeout, twist_pointer((void *)&view)))
        return;
    b->mapped = true;
    REQUIRE(view && (!b->host || view == b->host + range.offset));
    compare_bytes(b->is.name, view, bytes_at(range), range.size);
    if (b->usage == PAWL_BUFFER_MAP_READ && !b->host) return;
    const uint8_t *fresh = bytes_at(random_range(range.size, b->tame));
    memcpy(view, fresh, range.size);
    memcpy(bytes_at(range), fresh, range.size);
}

void unmap_buffer(struct buffer *b) {
    if (allowed(b->mapped, "buffer.not-mapped") && CALL(NULL, pawl_buffer_unmap, HANDLE(buffer, b))) b->mapped = false;
}

void op_map_buffer(void) {
    struct buffer *b = PICK(buffer, buffer, it, it->usage & MAPPABLE);
    if (!b) return;
    if (!one_in(8)) map_buffer(b, some_range(b, 1, b->tame ? 4 : 1));
    if (!one_in(4)) unmap_buffer(b);
}
