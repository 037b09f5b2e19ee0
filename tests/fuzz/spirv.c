/* The fuzzer's bytes are a module. Whatever passes validation goes through reflection and every rewrite, and what
 * comes out of a rewrite must pass validation too. */
#include "fuzzer.h"
#include "portable/sdl.h"
#include "spirv/harden/harden.h"
#include "spirv/load/load.h"
#include "spirv/merge/merge.h"
#include "spirv/sdl/ranges.h"
#include "spirv/webgpu/lower.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, CHOICE_WORD = 2, BOUND_WORD = 3 }; /* the generator's number means nothing, so it chooses */

static const pawl_allocator heap;
static struct spirv_error error;

static void require_valid(const char *rewrite, struct spirv_code code) {
    if (spirv_validate(code, &error)) return;
    fprintf(stderr, "After %s, %s.\n", rewrite, error.text);
    abort();
}

static uint32_t take(uint32_t *choices, uint32_t bound) {
    *choices = *choices * 1664525 + 1013904223;
    return (*choices >> 16) % bound;
}

static void merge(struct spirv_code hardened, const struct spirv_interface *is, uint32_t choices) {
    enum { FIELD_WORDS = 3 };
    struct spirv_merged_buffer buffers[SPIRV_MAX_BINDINGS];
    struct spirv_merged_texture textures[SPIRV_MAX_BINDINGS];
    struct spirv_merged_input inputs[SPIRV_MAX_LOCATIONS];
    struct spirv_merging how = {.record_words = 2 * FIELD_WORDS, /* the second field serves all but bindings */
                                .buffers = buffers,
                                .inputs = inputs,
                                .textures = textures,
                                .table_set = 1};
    const bool vertex = is->stage == SPIRV_VERTEX, fetches = vertex && take(&choices, 2);
    const struct spirv_location *varyings = vertex ? is->outputs : is->inputs;
    uint32_t room = 0;
    for (uint32_t i = 0; i < SPIRV_MAX_LOCATIONS; i++) {
        if (!varyings[i].components) how.locations |= bit(i);
        if (!varyings[i].components) room += SPIRV_LOCATION_WORDS;
        if (fetches && is->inputs[i].components)
            inputs[how.input_count++] =
                (struct spirv_merged_input){i, FIELD_WORDS, 4 * i, 256, 1u << take(&choices, 5), i % 2};
    }
    if (fetches && take(&choices, 2)) how.indices_at = FIELD_WORDS;
    for (uint32_t i = 0; i < is->binding_count && how.passed_words + FIELD_WORDS <= room; i++) {
        const struct spirv_binding *b = &is->bindings[i];
        if (!b->used || b->count != 1 || !take(&choices, 4)) continue;
        if (b->resource == SPIRV_UNIFORM_BUFFER || b->resource == SPIRV_STORAGE_BUFFER)
            buffers[how.buffer_count++] =
                (struct spirv_merged_buffer){0, i, how.record_words, b->array_offset, b->stride};
        else textures[how.texture_count++] = (struct spirv_merged_texture){0, i, how.record_words};
        how.record_words += FIELD_WORDS;
        how.passed_words += FIELD_WORDS;
    }
    struct spirv_code merged = {0};
    if ((vertex ? spirv_merge_vertex : spirv_merge_fragment)(&heap, hardened, &how, &merged, &error))
        require_valid("merging", merged);
    mem_free(&heap, merged.words);
}

static void add_ranges(struct spirv_code hardened, const struct spirv_interface *is, uint32_t choices) {
    struct spirv_ranged_block blocks[SPIRV_MAX_BINDINGS];
    struct spirv_ranging how = {.blocks = blocks, .table_set = 1, .for_vulkan_1_0 = take(&choices, 2)};
    if (!has_all(SDL_PLAIN_FEATURES | (how.for_vulkan_1_0 ? 0 : SDL_ASKED_FEATURES), is->needs)) return;
    for (uint32_t i = 0; i < is->binding_count; i++) {
        const struct spirv_binding *b = &is->bindings[i];
        const bool stored = b->resource == SPIRV_STORAGE_BUFFER, wanted = take(&choices, 4) || how.for_vulkan_1_0;
        if (b->used && wanted && (stored || b->resource == SPIRV_UNIFORM_BUFFER))
            blocks[how.block_count++] = (struct spirv_ranged_block){.binding = i, .writes = b->writes};
    }
    struct spirv_code ranged = {0};
    if (spirv_add_ranges(&heap, hardened, &how, &ranged, &error)) require_valid("ranging", ranged);
    mem_free(&heap, ranged.words);
}

static void lower(struct spirv_code code, const struct spirv_interface *is, uint32_t choices) {
    const struct spirv_binding *bindings[SPIRV_MAX_BINDINGS];
    struct spirv_lowering how = {.interface = is, .bindings = bindings, .reads_stores = take(&choices, 2)};
    if (is->needs & PAWL_FEATURE_BINDING_ARRAYS) return;
    for (uint32_t i = 0; i < is->binding_count; i++)
        if (is->bindings[i].used) bindings[how.binding_count++] = &is->bindings[i];
    struct spirv_code lowered = {0};
    (void)spirv_lower(&heap, code, &how, &lowered, &error); /* for naga, and not held to Vulkan's rules */
    mem_free(&heap, lowered.words);
}

static void rewrite(struct spirv_code code, const struct spirv_interface *is, uint32_t choices) {
    struct spirv_move moves[SPIRV_MAX_BINDINGS];
    struct spirv_hardening how = {
        .entry = is->entry, .moves = moves, .point_size = is->stage == SPIRV_VERTEX && take(&choices, 2)};
    if (is->stage == SPIRV_FRAGMENT) how.dropped_outputs = take(&choices, 16);
    for (uint32_t i = 0; i < is->binding_count; i++)
        if (is->bindings[i].used) moves[how.move_count++] = (struct spirv_move){is->bindings[i].slot, 0, i};
    struct spirv_code hardened = {0};
    if (spirv_harden(&heap, code, &how, &hardened, &error)) {
        require_valid("hardening", hardened);
        if (is->stage != SPIRV_COMPUTE) merge(hardened, is, choices);
        add_ranges(hardened, is, choices);
    }
    mem_free(&heap, hardened.words);
    lower(code, is, choices);
}

static bool read_interface(struct spirv_code code, struct spirv_interface *is) {
    return spirv_validate(code, &error) &&
           (spirv_reflect(&heap, code, NULL, is, &error) ||
            (error.kind == SPIRV_NO_ENTRY && spirv_reflect(&heap, code, "main", is, &error)));
}

static bool specialize(struct spirv_code code, struct spirv_interface *is, uint32_t choices) {
    static const uint64_t values[] = {0, 1, 2, 7, 65, 4096, INT32_MAX, UINT32_MAX};
    const struct spirv_constant *constant = &is->constants[take(&choices, is->constant_count)];
    const uint32_t width = constant->scalar == SPIRV_BOOL ? 1 : constant->bits;
    spirv_specialize(
        code, &(struct spirv_value){constant->id, values[take(&choices, COUNT(values))] & UINT64_MAX >> (64 - width)},
        1);
    spirv_interface_free(&heap, is);
    *is = (struct spirv_interface){0};
    return read_interface(code, is);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct spirv_code code = {0};
    struct spirv_interface is = {0};
    if (spirv_load(&heap, bytes, size, &code, &error) && read_interface(code, &is)) {
        const uint32_t choices = code.words[CHOICE_WORD];
        if (!is.constant_count || choices % 2 == 0 || specialize(code, &is, choices)) rewrite(code, &is, choices);
    }
    spirv_interface_free(&heap, &is);
    mem_free(&heap, code.words);
    return 0;
}

/* ---- Mutations that keep instructions whole, since few others get past validation ---- */

/* A random one with this opcode, or with any for 0. */
static uint32_t *some_instruction(uint32_t *words, size_t count, uint32_t opcode, uint32_t *choices) {
    uint32_t *picked = NULL, seen = 0;
    for (size_t at = HEADER_WORDS; at < count && words[at] >> 16 && words[at] >> 16 <= count - at;
         at += words[at] >> 16)
        if ((!opcode || (words[at] & UINT16_MAX) == opcode) && take(choices, ++seen) == 0) picked = words + at;
    return picked;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    uint32_t *words = (void *)bytes, choices = seed, *instruction = some_instruction(words, size / 4, 0, &choices);
    if (!instruction || take(&choices, 8) == 0) return LLVMFuzzerMutate(bytes, size, room);
    const uint32_t length = *instruction >> 16,
                   *alike = some_instruction(words, size / 4, *instruction & UINT16_MAX, &choices);
    const uint32_t operand = length > 1 ? 1 + take(&choices, length - 1) : 0;
    const size_t rest = size - 4 * (size_t)(instruction - words);
    switch (take(&choices, 8)) {
    case 0: words[CHOICE_WORD] = seed; break;
    case 1: memmove(instruction, instruction + length, rest - 4 * length); return size - 4 * length;
    case 2:
        if (size + 4 * length > room) break;
        memmove(instruction + length, instruction, rest);
        size += 4 * length;
        /* fall through */
    case 3: instruction[operand] = take(&choices, MAX(words[BOUND_WORD], 1)); break;
    case 4: instruction[operand] += take(&choices, 9) - 4; break;
    case 5: LLVMFuzzerMutate((uint8_t *)&instruction[operand], 4, 4); break;
    case 6: *instruction += take(&choices, 9) - 4; break;
    default: instruction[operand] = alike[operand % (*alike >> 16)];
    }
    return size;
}
