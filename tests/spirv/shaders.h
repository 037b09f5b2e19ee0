/* Shaders for the tests of src/spirv/, compiled or assembled on the spot. Whatever these functions return lasts until
 * the test ends, and a step that fails, fails the test. */
#ifndef PAWL_TESTS_SPIRV_SHADERS_H
#define PAWL_TESTS_SPIRV_SHADERS_H

#include "../util/counted_heap.h"
#include "spirv/ir/entry.h"
#include "spirv/reflect/reflect.h"

#include <stdio.h>

#define SHADER_TEST(test) cmocka_unit_test_teardown(test, release_shaders)
int release_shaders(void **state);
extern const pawl_allocator heap;
extern struct spirv_error error;

/* One way of compiling: each version from 1.0 to 1.6, in each style. */
struct variant {
    uint32_t minor;
    enum { PLAIN, OPTIMISED, WITH_DEBUG_INFO, STYLE_COUNT } style;
};
enum { VARIANT_COUNT = 7 * STYLE_COUNT };
struct variant variant_at(int index);
#define EACH_VARIANT(v) for (int v = 0; v < VARIANT_COUNT; v++)
enum { VULKAN_1_1 = 3 * STYLE_COUNT }; /* the variant for a test that needs only one */

struct spirv_code glsl(enum spirv_stage stage, int variant, const char *body); /* what follows #version */
struct spirv_code assemble(const char *text);                                  /* SPIR-V 1.3, loaded and validated */
struct spirv_code assemble_unchecked(const char *text);                        /* neither */
struct spirv_code own(struct spirv_code code);                                 /* ends it with the test */
struct spirv_code valid(struct spirv_code code);                               /* loads and validates a copy */

/* The start of a compute shader in assembly, and its function, with some common types declared between them. */
#define ASM_HEAD                                                                                 \
    "OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main " \
    "LocalSize 1 1 1 "
#define ASM_TYPES                                                                                  \
    " %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %int = OpTypeInt 32 1 " \
    "%float = OpTypeFloat 32 %bool = OpTypeBool %u0 = OpConstant %uint 0 %u1 = OpConstant %uint 1 "
#define ASM_MAIN(code) " %main = OpFunction %void None %fn %start = OpLabel " code " OpReturn OpFunctionEnd "

const struct spirv_interface *reflect(struct spirv_code code, const char *entry);
const struct spirv_binding *binding_at(const struct spirv_interface *interface, uint32_t slot);
/* Moves the used bindings to set 0, numbered in order of their slots, and validates the result. */
struct spirv_code harden(struct spirv_code code, const char *entry, bool point_size);

/* Checks `error`, after a call that has returned `result`. */
void assert_refused(bool result, int kind, const char *mention);
void assert_reflection_refused(struct spirv_code code, const char *entry, int kind, const char *mention);

struct module *read_module(struct spirv_code code);
/* How many lines of the disassembly hold `text`. */
size_t count_lines(struct spirv_code code, const char *text);

/* Calls `attempt` with a heap that fails its nth request, for every n, and checks that nothing leaks. */
void fail_each_allocation(bool (*attempt)(const pawl_allocator *failing, struct spirv_code code),
                          struct spirv_code code);

#endif
