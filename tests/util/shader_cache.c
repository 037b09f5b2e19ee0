/* The shader cache, over stand-ins for validation and rewriting that count their calls. */
#include "shader_cache.h"

#include "counted_heap.h"
#include "spirv/load/load.h"
#include "spirv/webgpu/lower.h"

enum { MAGIC = 0x07230203, INVALID = 666, ROOMY = 1 << 20 };

static uint32_t validations, hardenings;

bool spirv_validate(struct spirv_code code, struct spirv_error *error) {
    (void)error;
    validations++;
    return code.words[1] != INVALID;
}

/* The result is the module's second word, and the number of this call. */
bool spirv_harden(const pawl_allocator *heap, struct spirv_code code, const struct spirv_hardening *how,
                  struct spirv_code *out, struct spirv_error *error) {
    (void)how, (void)error;
    const uint32_t words[] = {code.words[1], ++hardenings};
    *out = (struct spirv_code){mem_copy(heap, words, sizeof words), COUNT(words)};
    return out->words;
}

/* The same, and it marks the varying of that number as read. */
bool spirv_lower(const pawl_allocator *heap, struct spirv_code code, const struct spirv_lowering *how,
                 struct spirv_code *out, struct spirv_error *error) {
    if (how->varyings) how->varyings->read |= 1u << code.words[1];
    return spirv_harden(heap, code, NULL, out, error);
}

#define MODULE(word) ((struct spirv_code){(uint32_t[]){MAGIC, word}, 2})
static const struct spirv_hardening plain = {.entry = "main"};

static bool validate(struct shader_cache *cache, uint32_t module) {
    return shader_cache_validate(cache, MODULE(module), &(struct spirv_error){0});
}

static uint32_t maker_of(void **state, struct spirv_code result, uint32_t module) {
    assert_true(result.count == 2 && result.words[0] == module);
    const uint32_t call = result.words[1];
    mem_free(*state, result.words);
    return call;
}

/* Which call made the result, or 0 if there is none. */
static uint32_t harden(void **state, struct shader_cache *cache, uint32_t module, const struct spirv_hardening *how) {
    struct spirv_code hardened;
    if (!shader_cache_harden(cache, MODULE(module), how, &hardened, &(struct spirv_error){0})) return 0;
    return maker_of(state, hardened, module);
}

static uint32_t port(void **state, struct shader_cache *cache, struct spirv_lowering how) {
    static const struct spirv_interface usual = {.entry = "main"};
    struct spirv_code ported;
    if (!how.interface) how.interface = &usual;
    assert_true(shader_cache_lower(cache, MODULE(3), &how, &ported, &(struct spirv_error){0}));
    if (how.varyings) assert_int_equal(how.varyings->read, 1 << 3);
    return maker_of(state, ported, 3);
}

static struct shader_cache *start(void **state, size_t most_bytes) {
    validations = hardenings = 0;
    return shader_cache_create(*state, most_bytes);
}

static void only_valid_modules_are_remembered(void **state) {
    struct shader_cache *cache = start(state, ROOMY);
    for (int again = 0; again < 2; again++) assert_true(validate(cache, 1) && !validate(cache, INVALID));
    assert_int_equal(validations, 3);
    shader_cache_empty(cache);
    assert_true(validate(cache, 1));
    assert_int_equal(validations, 4);
    shader_cache_destroy(cache);
}

static void each_way_of_hardening_has_its_own_result(void **state) {
    static const struct spirv_move moves[] = {{1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 1}};
    static const struct spirv_hardening ways[] = {
        {.entry = "main"},
        {.entry = "main2"},
        {.entry = "main", .moves = moves, .move_count = 1},
        {.entry = "main", .moves = moves, .move_count = 2},
        {.entry = "main", .moves = moves + 1, .move_count = 1},
        {.entry = "main", .moves = moves + 2, .move_count = 1},
        {.entry = "main", .moves = moves + 3, .move_count = 1},
        {.entry = "main", .read_only = 1},
        {.entry = "main", .read_only = UINT64_C(1) << 63},
        {.entry = "main", .point_size = true},
        {.entry = "main", .dropped_outputs = 1},
        {.entry = "main", .for_naga = true},
        {.entry = "main", .becomes_wgsl = true},
    };
    struct shader_cache *cache = start(state, ROOMY);
    for (int again = 0; again < 2; again++)
        for (uint32_t i = 0; i < 10 * COUNT(ways); i++)
            assert_int_equal(harden(state, cache, i / COUNT(ways), &ways[i % COUNT(ways)]), i + 1);
    shader_cache_destroy(cache);
}

static void each_way_of_porting_has_its_own_result_and_varyings(void **state) {
    static const struct spirv_interface others[] = {{.entry = "main2"}, {"main", .stage = SPIRV_FRAGMENT}};
    static const struct spirv_binding bindings[] = {
        {.slot = 0},   {.slot = 1},         {.count = 1},      {.resource = 1}, {.writes = 1}, {.size = 1},
        {.stride = 1}, {.array_offset = 1}, {.shape = 1},      {.scalar = 1},   {.format = 1}, {.multisampled = 1},
        {.reads = 1},  {.compares = 1},     {.sampled = true}, {.atomics = 1}};
    struct shader_cache *cache = start(state, ROOMY);
    for (int again = 0; again < 2; again++) {
        const struct spirv_binding *most[SPIRV_MAX_BINDINGS];
        for (size_t i = 0; i < COUNT(most); i++) most[i] = bindings;
        const struct spirv_lowering ways[] = {
            {0},
            {.interface = &others[0]},
            {.interface = &others[1]},
            {.reads_stores = true},
            {.varyings = &(struct varyings){0}},
            {.varyings = &(struct varyings){.sample = 1}},
            {.swapped_inputs = 1},
            {.dropped_outputs = 1},
            {.becomes_wgsl = true},
            {.bindings = most, .binding_count = COUNT(most), .varyings = &(struct varyings){0}},
        };
        uint32_t calls = 0;
        assert_int_equal(harden(state, cache, 3, &plain), ++calls);
        for (size_t i = 0; i < COUNT(ways); i++) assert_int_equal(port(state, cache, ways[i]), ++calls);
        for (const struct spirv_binding *b = bindings; b != bindings + COUNT(bindings); b++)
            assert_int_equal(port(state, cache, (struct spirv_lowering){.bindings = &b, .binding_count = 1}), ++calls);
    }
    shader_cache_destroy(cache);
}

static void long_entry_names_are_told_apart(void **state) {
    char name[200] = "";
    memset(name, 'a', sizeof name - 1);
    struct shader_cache *cache = start(state, ROOMY);
    assert_int_equal(harden(state, cache, 1, &(struct spirv_hardening){.entry = name}), 1);
    name[sizeof name - 2] = 'b';
    assert_int_equal(harden(state, cache, 1, &(struct spirv_hardening){.entry = name}), 2);
    shader_cache_destroy(cache);
}

static void a_loaded_cache_knows_the_entries_that_it_was_given_whole(void **state) {
    struct shader_cache *cache = start(state, ROOMY);
    for (uint32_t i = 1; i <= 100; i++) harden(state, cache, i, &plain);
    size_t count = 0;
    uint32_t *words = shader_cache_save(cache, 0, &count, 0);
    for (uint32_t cut = 0; cut < 2; cut++) {
        shader_cache_destroy(cache);
        cache = shader_cache_create(*state, ROOMY);
        shader_cache_load(cache, words, count - cut);
        for (uint32_t i = 1; i < 100; i++) assert_true(validate(cache, i) && harden(state, cache, i, &plain) == i);
        assert_int_equal(harden(state, cache, 100, &plain), 100 + cut);
    }
    assert_int_equal(validations, 0);
    mem_free(*state, words);
    shader_cache_destroy(cache);
}

static void a_full_cache_starts_again_and_mixes_nothing_up(void **state) {
    for (size_t most = 0; most < 400; most += 4) {
        struct shader_cache *cache = start(state, most);
        for (uint32_t i = 0; i < 50; i++) assert_true(harden(state, cache, i * i % 7, &plain));
        size_t count = 0;
        mem_free(*state, shader_cache_save(cache, 0, &count, 0));
        assert_true(4 * count <= most);
        shader_cache_destroy(cache);
    }
}

static void a_cache_without_memory_only_forgets(void **state) {
    struct counted_heap *counted = *state;
    for (size_t allowed = 0; allowed < 8; allowed++) {
        struct shader_cache *cache = start(state, ROOMY);
        counted->allowed = counted->requests + allowed;
        assert_true(validate(cache, 1));
        harden(state, cache, 1, &plain);
        counted->allowed = SIZE_MAX;
        const uint32_t call = harden(state, cache, 1, &plain);
        assert_true(call && harden(state, cache, 1, &plain) == call);
        shader_cache_destroy(cache);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(only_valid_modules_are_remembered),
        COUNTED_TEST(each_way_of_hardening_has_its_own_result),
        COUNTED_TEST(each_way_of_porting_has_its_own_result_and_varyings),
        COUNTED_TEST(long_entry_names_are_told_apart),
        COUNTED_TEST(a_loaded_cache_knows_the_entries_that_it_was_given_whole),
        COUNTED_TEST(a_full_cache_starts_again_and_mixes_nothing_up),
        COUNTED_TEST(a_cache_without_memory_only_forgets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
