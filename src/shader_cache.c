#include "shader_cache.h"

#include "spirv/load/load.h"
#include "spirv/webgpu/lower.h"
#include "util/lock.h"
#include "util/map.h"

#include <string.h>

/* Entries lie end to end in one array, as they are saved: the key's length, the value's length, the key and the value.
 * An entry is named by the offset of its key, which is never 0. A valid module is a key with no value. A rewritten
 * module is the value of a `struct rewrite_key`. */
enum { HEAD_WORDS = 2 };

struct shader_cache {
    const pawl_allocator *heap;
    struct monitor *monitor;
    size_t most_words;
    VEC(uint32_t) words;
    struct map offsets; /* by the hash of the key */
};

/* All that the result of a rewriting depends on. */
struct rewrite_key {
    size_t count; /* 0 if the entry point's name is too long, and then nothing is cached */
    /* words[0] is the module's offset. It is less than SPIR-V's magic number, so this key never equals a module. */
    uint32_t words[40 + 8 * SPIRV_MAX_BINDINGS];
};

enum rewriting { HARDENING, LOWERING };

static const struct spirv_code nothing;

/* ---- Entries. The caller is in the monitor. ---- */

static struct spirv_code key_at(const struct shader_cache *c, uint32_t offset) {
    return (struct spirv_code){c->words.items + offset, c->words.items[offset - HEAD_WORDS]};
}

static struct spirv_code value_at(const struct shader_cache *c, uint32_t offset) {
    return (struct spirv_code){c->words.items + offset + key_at(c, offset).count, c->words.items[offset - 1]};
}

static uint64_t hash_key(struct spirv_code key) { return hash_bytes(0, key.words, key.count * sizeof *key.words); }

static uint32_t find(const struct shader_cache *c, struct spirv_code key) {
    const uint64_t hash = hash_key(key);
    MAP_MATCHES(entry, &c->offsets, hash) {
        const struct spirv_code other = key_at(c, (uint32_t)entry->number);
        if (other.count == key.count && memcmp(other.words, key.words, key.count * sizeof *key.words) == 0)
            return (uint32_t)entry->number;
    }
    return 0;
}

static void empty(struct shader_cache *c) {
    vec_free(c->heap, &c->words);
    map_free(c->heap, &c->offsets);
}

static void append(struct shader_cache *c, struct spirv_code code) {
    if (code.count) memcpy(c->words.items + c->words.count, code.words, code.count * sizeof *code.words);
    c->words.count += code.count;
}

/* The value is `value` and then `trailer`. */
static bool add(struct shader_cache *c, struct spirv_code key, struct spirv_code value, struct spirv_code trailer) {
    const size_t count = HEAD_WORDS + key.count + value.count + trailer.count;
    if (c->words.count + count > c->most_words) {
        empty(c);
        return false;
    }
    if (!map_reserve(c->heap, &c->offsets, 1) || !vec_reserve(c->heap, &c->words, count)) return false;
    uint32_t head[HEAD_WORDS] = {(uint32_t)key.count, (uint32_t)(value.count + trailer.count)};
    append(c, (struct spirv_code){head, HEAD_WORDS});
    map_add(&c->offsets, (struct map_entry){hash_key(key), .number = c->words.count});
    append(c, key);
    append(c, value);
    append(c, trailer);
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

/* It stops at the first entry that it cannot add, since those that follow would get other offsets. */
void shader_cache_load(struct shader_cache *c, uint32_t *words, size_t count) {
    for (size_t at = 0; count - at >= HEAD_WORDS; at = c->words.count) {
        const uint64_t key = words[at], value = words[at + 1];
        uint32_t *start = words + at + HEAD_WORDS;
        if (key + value > count - at - HEAD_WORDS ||
            !add(c, (struct spirv_code){start, (size_t)key}, (struct spirv_code){start + key, (size_t)value}, nothing))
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
    add(c, code, nothing, nothing);
    monitor_leave(c->monitor);
    return true;
}

static void add_words(struct rewrite_key *key, const void *words, size_t size) {
    if (!key->count || !size) return;
    memcpy(key->words + key->count, words, size);
    key->count += size / sizeof *key->words;
}

#define ADD(key, ...) add_words(key, (const uint32_t[]){__VA_ARGS__}, sizeof(const uint32_t[]){__VA_ARGS__})
#define HALVES(mask) (uint32_t)(mask), (uint32_t)((mask) >> 32)

static void begin_key(struct rewrite_key *key, enum rewriting rewriting, const char *entry) {
    char name[64] = {0};
    const size_t length = strlen(entry);
    key->count = length < sizeof name;
    if (key->count) memcpy(name, entry, length + 1);
    ADD(key, rewriting);
    add_words(key, name, sizeof name);
}

static struct spirv_code words_of(struct rewrite_key *key) { return (struct spirv_code){key->words, key->count}; }

/* Gives a copy of the result, if it is known. */
static bool recall(struct shader_cache *c, struct spirv_code code, struct rewrite_key *key, struct spirv_code *out) {
    monitor_enter(c->monitor);
    key->words[0] = find(c, code);
    const uint32_t offset = key->count && key->words[0] ? find(c, words_of(key)) : 0;
    struct spirv_code known = offset ? value_at(c, offset) : (struct spirv_code){0};
    if (offset) known.words = mem_copy(c->heap, known.words, known.count * sizeof *known.words);
    monitor_leave(c->monitor);
    if (known.words) *out = known;
    return known.words;
}

static void remember(struct shader_cache *c, struct spirv_code code, struct rewrite_key *key, struct spirv_code result,
                     struct spirv_code trailer) {
    monitor_enter(c->monitor);
    if (!find(c, code)) add(c, code, nothing, nothing); /* the cache may have been emptied since it was validated */
    key->words[0] = find(c, code);
    if (key->count && key->words[0] && !find(c, words_of(key))) add(c, words_of(key), result, trailer);
    monitor_leave(c->monitor);
}

bool shader_cache_harden(struct shader_cache *c, struct spirv_code code, const struct spirv_hardening *how,
                         struct spirv_code *out, struct spirv_error *error) {
    struct rewrite_key key;
    begin_key(&key, HARDENING, how->entry);
    ADD(&key, HALVES(how->read_only), how->point_size, how->invariant, how->dropped_outputs, how->for_naga,
        how->becomes_wgsl);
    add_words(&key, how->moves, how->move_count * sizeof *how->moves);
    if (recall(c, code, &key, out)) return true;
    if (!spirv_harden(c->heap, code, how, out, error)) return false;
    remember(c, code, &key, *out, nothing);
    return true;
}

static void add_binding(struct rewrite_key *key, const struct spirv_binding *is) {
    const uint32_t kinds = is->resource | is->shape << 8 | is->scalar << 16;
    const int traits = is->writes | is->multisampled << 1 | is->compares << 2 | is->sampled << 3 | is->reads << 4 |
                       is->atomics << 5 | is->counts_layers << 6;
    ADD(key, is->slot, is->count, is->size, is->stride, is->array_offset, is->format, kinds, (uint32_t)traits);
}

/* The rewriting also changes `how->varyings`, so those are cached behind the module. */
bool shader_cache_lower(struct shader_cache *c, struct spirv_code code, const struct spirv_lowering *how,
                        struct spirv_code *out, struct spirv_error *error) {
    const size_t trailer = how->varyings ? sizeof *how->varyings : 0, trailing_words = trailer / sizeof *out->words;
    struct rewrite_key key;
    begin_key(&key, LOWERING, how->interface->entry);
    ADD(&key, how->interface->stage, how->binding_count, how->reads_stores, how->swapped_inputs, how->dropped_outputs,
        how->becomes_wgsl, how->multisampled);
    for (uint32_t i = 0; i < how->binding_count; i++) add_binding(&key, how->bindings[i]);
    add_words(&key, how->varyings, trailer);
    if (recall(c, code, &key, out)) {
        out->count -= trailing_words;
        if (trailer) memcpy(how->varyings, out->words + out->count, trailer);
        return true;
    }
    if (!spirv_lower(c->heap, code, how, out, error)) return false;
    remember(c, code, &key, *out, (struct spirv_code){(uint32_t *)how->varyings, trailing_words});
    return true;
}
