#include "core/valid_shaders.h"

#include "util/hash.h"

#include <string.h>

/* Past this the set starts again, which also sheds the shaders that a program no longer has. */
enum { MAX_WORDS = 16 << 20 };

static struct spirv_code module_at(const struct valid_shaders *set, uint32_t start) {
    return (struct spirv_code){set->words.items + start, set->words.items[start - 1]};
}

/* The table's entry for the module, or the empty one where it would go. */
static uint32_t *find_entry(const struct valid_shaders *set, struct spirv_code code) {
    const size_t size = code.count * sizeof *code.words;
    for (uint64_t i = hash_bytes(0, code.words, size);; i++) {
        uint32_t *entry = &set->table[i & (set->table_size - 1)];
        if (!*entry) return entry;
        const struct spirv_code other = module_at(set, *entry);
        if (other.count == code.count && memcmp(other.words, code.words, size) == 0) return entry;
    }
}

bool valid_shaders_have(const struct valid_shaders *set, struct spirv_code code) {
    return set->count && *find_entry(set, code);
}

static bool grow_table(const pawl_allocator *heap, struct valid_shaders *set) {
    uint32_t *old = set->table;
    const size_t old_size = set->table_size, size = MAX(2 * old_size, 64);
    uint32_t *table = mem_alloc(heap, size, sizeof *table);
    if (!table) return false;
    set->table = table;
    set->table_size = size;
    for (size_t i = 0; i < old_size; i++)
        if (old[i]) *find_entry(set, module_at(set, old[i])) = old[i];
    mem_free(heap, old);
    return true;
}

void valid_shaders_add(const pawl_allocator *heap, struct valid_shaders *set, struct spirv_code code) {
    if (code.count >= MAX_WORDS) return;
    if (set->words.count + code.count >= MAX_WORDS) valid_shaders_free(heap, set);
    if (2 * set->count >= set->table_size && !grow_table(heap, set)) return;
    if (!vec_reserve(heap, &set->words, code.count + 1)) return;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array that has room has items
    set->words.items[set->words.count++] = (uint32_t)code.count;
    memcpy(set->words.items + set->words.count, code.words, code.count * sizeof *code.words);
    *find_entry(set, code) = (uint32_t)set->words.count;
    set->words.count += code.count;
    set->count++;
}

void valid_shaders_load(const pawl_allocator *heap, struct valid_shaders *set, uint32_t *words, size_t count) {
    for (size_t at = 0; at < count && words[at] < count - at; at += (size_t)words[at] + 1)
        valid_shaders_add(heap, set, (struct spirv_code){words + at + 1, words[at]});
}

void valid_shaders_free(const pawl_allocator *heap, struct valid_shaders *set) {
    vec_free(heap, &set->words);
    mem_free(heap, set->table);
    *set = (struct valid_shaders){0};
}
