#include "shader_cache.h"

#include "util/hash.h"
#include "util/lock.h"

#include <string.h>

/* An entry is the lengths of its key and value, then both. Its place is where the key starts, and so never 0. A valid
 * module is a key with no value. A rewritten one is the value for a `struct request`. */
enum { HEAD_WORDS = 2 };

struct shader_cache {
    const pawl_allocator *heap;
    struct monitor *monitor;
    size_t most_words;
    VEC(uint32_t) words;
    uint32_t *table; /* places by the hash of their keys, or 0 */
    size_t table_size, count;
};

/* All that a rewriting depends on. As a key it ends with the last word that was added. */
struct request {
    size_t count; /* 0: it has no room for the entry point's name, and nothing is kept */
    /* The first is the module's place, which is below the number that modules start with. */
    uint32_t words[40 + 8 * SPIRV_MAX_BINDINGS];
};

enum rewriting { FLATTENING, PORTING };

/* ---- Entries. The caller is in the monitor. ---- */

static struct spirv_code key_at(const struct shader_cache *c, uint32_t place) {
    return (struct spirv_code){c->words.items + place, c->words.items[place - HEAD_WORDS]};
}

static struct spirv_code value_at(const struct shader_cache *c, uint32_t place) {
    return (struct spirv_code){c->words.items + place + key_at(c, place).count, c->words.items[place - 1]};
}

/* The table's cell for the key, or the empty one where it would go. */
static uint32_t *find_cell(const struct shader_cache *c, struct spirv_code key) {
    const size_t size = key.count * sizeof *key.words;
    for (uint64_t i = hash_bytes(0, key.words, size);; i++) {
        uint32_t *cell = &c->table[i & (c->table_size - 1)];
        if (!*cell) return cell;
        const struct spirv_code other = key_at(c, *cell);
        if (other.count == key.count && memcmp(other.words, key.words, size) == 0) return cell;
    }
}

static uint32_t find(const struct shader_cache *c, struct spirv_code key) { return c->count ? *find_cell(c, key) : 0; }

static bool grow_table(struct shader_cache *c) {
    uint32_t *old = c->table;
    const size_t old_size = c->table_size, size = MAX(2 * old_size, 64);
    uint32_t *table = mem_alloc(c->heap, size, sizeof *table);
    if (!table) return false;
    c->table = table;
    c->table_size = size;
    for (size_t i = 0; i < old_size; i++)
        if (old[i]) *find_cell(c, key_at(c, old[i])) = old[i];
    mem_free(c->heap, old);
    return true;
}

static void empty(struct shader_cache *c) {
    vec_free(c->heap, &c->words);
    mem_free(c->heap, c->table);
    c->table = NULL;
    c->table_size = c->count = 0;
}

static bool add(struct shader_cache *c, struct spirv_code key, struct spirv_code value) {
    const size_t count = HEAD_WORDS + key.count + value.count;
    if (c->words.count + count > c->most_words) {
        empty(c);
        return false;
    }
    if ((2 * c->count >= c->table_size && !grow_table(c)) || !vec_reserve(c->heap, &c->words, count)) return false;
    uint32_t *entry = c->words.items + c->words.count;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array that has room has items
    entry[0] = (uint32_t)key.count;
    entry[1] = (uint32_t)value.count;
    memcpy(entry + HEAD_WORDS, key.words, key.count * sizeof *entry);
    if (value.count) memcpy(entry + HEAD_WORDS + key.count, value.words, value.count * sizeof *entry);
    *find_cell(c, key) = (uint32_t)(c->words.count + HEAD_WORDS);
    c->words.count += count;
    c->count++;
    return true;
}

/* ---- Life ---- */

struct shader_cache *shader_cache_create(const pawl_allocator *heap, size_t most_bytes) {
    struct shader_cache *c = mem_alloc(heap, 1, sizeof *c);
    if (!c) return NULL;
    *c = (struct shader_cache){.heap = heap, .monitor = monitor_create(heap), .most_words = most_bytes / 4};
    if (c->monitor) return c;
    mem_free(heap, c);
    return NULL;
}

void shader_cache_destroy(struct shader_cache *c) {
    if (!c) return;
    empty(c);
    monitor_destroy(c->heap, c->monitor);
    mem_free(c->heap, c);
}

void shader_cache_empty(struct shader_cache *c) {
    monitor_enter(c->monitor);
    empty(c);
    monitor_leave(c->monitor);
}

void *shader_cache_save(struct shader_cache *c, size_t before, size_t *count, size_t after) {
    monitor_enter(c->monitor);
    *count = c->words.count;
    const size_t size = *count * sizeof *c->words.items;
    char *bytes = mem_alloc(c->heap, before + size + after, 1);
    if (bytes && size) memcpy(bytes + before, c->words.items, size);
    monitor_leave(c->monitor);
    return bytes;
}

/* It stops at the first entry that it cannot add, since those that follow would lose their places. */
void shader_cache_load(struct shader_cache *c, uint32_t *words, size_t count) {
    for (size_t at = 0; count - at >= HEAD_WORDS; at = c->words.count) {
        const uint64_t key = words[at], value = words[at + 1];
        uint32_t *start = words + at + HEAD_WORDS;
        if (key + value > count - at - HEAD_WORDS ||
            !add(c, (struct spirv_code){start, (size_t)key}, (struct spirv_code){start + key, (size_t)value}))
            return;
    }
}

/* ---- Validating and rewriting, which happen outside the monitor ---- */

bool shader_cache_validate(struct shader_cache *c, struct spirv_code code, struct spirv_error *error) {
    monitor_enter(c->monitor);
    const bool known = find(c, code);
    monitor_leave(c->monitor);
    if (known) return true;
    if (!spirv_validate(code, error)) return false;
    monitor_enter(c->monitor);
    add(c, code, (struct spirv_code){0});
    monitor_leave(c->monitor);
    return true;
}

static void add_words(struct request *request, const void *words, size_t size) {
    if (!request->count || !size) return;
    memcpy(request->words + request->count, words, size);
    request->count += size / sizeof *request->words;
}

#define ADD(request, ...) add_words(request, (const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__})
#define HALVES(mask) (uint32_t)(mask), (uint32_t)((mask) >> 32)

static void begin_request(struct request *request, enum rewriting rewriting, const char *entry) {
    char name[64] = {0};
    const size_t length = strlen(entry);
    request->count = length < sizeof name;
    if (request->count) memcpy(name, entry, length + 1);
    ADD(request, rewriting);
    add_words(request, name, sizeof name);
}

static struct spirv_code key_of(struct request *request) { return (struct spirv_code){request->words, request->count}; }

/* Gives a copy of the result, if it is known. */
static bool recall(struct shader_cache *c, struct spirv_code code, struct request *request, struct spirv_code *out) {
    monitor_enter(c->monitor);
    request->words[0] = find(c, code);
    const uint32_t place = request->count && request->words[0] ? find(c, key_of(request)) : 0;
    struct spirv_code known = place ? value_at(c, place) : (struct spirv_code){0};
    if (place) known.words = mem_copy(c->heap, known.words, known.count * sizeof *known.words);
    monitor_leave(c->monitor);
    if (known.words) *out = known;
    return known.words;
}

static void remember(struct shader_cache *c, struct spirv_code code, struct request *request,
                     struct spirv_code result) {
    monitor_enter(c->monitor);
    if (!find(c, code)) add(c, code, (struct spirv_code){0}); /* it may have been shed since it was validated */
    request->words[0] = find(c, code);
    if (request->count && request->words[0] && !find(c, key_of(request))) add(c, key_of(request), result);
    monitor_leave(c->monitor);
}

bool shader_cache_flatten(struct shader_cache *c, struct spirv_code code, const struct spirv_flattening *how,
                          struct spirv_code *out, struct spirv_error *error) {
    struct request request;
    begin_request(&request, FLATTENING, how->entry);
    ADD(&request, HALVES(how->read_only), how->point_size, how->invariant, how->dropped_outputs, how->for_naga,
        how->becomes_wgsl);
    add_words(&request, how->moves, how->move_count * sizeof *how->moves);
    if (recall(c, code, &request, out)) return true;
    if (!spirv_flatten(c->heap, code, how, out, error)) return false;
    remember(c, code, &request, *out);
    return true;
}

static void add_binding(struct request *request, const struct spirv_binding *is) {
    const uint32_t kinds = is->resource | is->shape << 8 | is->scalar << 16;
    const int traits = is->writes | is->multisampled << 1 | is->compares << 2 | is->sampled << 3 | is->reads << 4 |
                       is->atomics << 5 | is->counts_layers << 6;
    ADD(request, is->slot, is->count, is->size, is->stride, is->array_offset, is->format, kinds, (uint32_t)traits);
}

/* The varyings that it leaves are kept as the last words of the result. */
bool shader_cache_portable(struct shader_cache *c, struct spirv_code code, const struct portability *how,
                           struct spirv_code *out, struct spirv_error *error) {
    const size_t trailer = how->varyings ? sizeof *how->varyings : 0, trailing_words = trailer / sizeof *out->words;
    struct request request;
    begin_request(&request, PORTING, how->interface->entry);
    ADD(&request, how->interface->stage, how->binding_count, how->reads_stores, HALVES(how->pushed),
        HALVES(how->by_instance), how->swapped_inputs, how->dropped_outputs, how->becomes_wgsl, how->multisampled);
    for (uint32_t i = 0; i < how->binding_count; i++) add_binding(&request, how->bindings[i]);
    add_words(&request, how->varyings, trailer);
    if (recall(c, code, &request, out)) {
        out->count -= trailing_words;
        if (trailer) memcpy(how->varyings, out->words + out->count, trailer);
        return true;
    }
    if (!spirv_portable(c->heap, code, how, out, error)) return false;
    const struct spirv_code kept = {mem_alloc(c->heap, out->count + trailing_words, sizeof *out->words),
                                    out->count + trailing_words};
    if (!kept.words) return true;
    memcpy(kept.words, out->words, out->count * sizeof *out->words);
    if (trailer) memcpy(kept.words + out->count, how->varyings, trailer);
    remember(c, code, &request, kept);
    mem_free(c->heap, kept.words);
    return true;
}
