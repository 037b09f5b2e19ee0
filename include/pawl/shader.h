/** @file
 * Shaders and their slots.
 *
 * The stage, bindings, block sizes, inputs and outputs are read from the SPIR-V: the caller counts nothing. A slot is
 * a shader's `binding` number, or PAWL_SLOT for a set other than 0; sets may be skipped. Stages that declare the same
 * slot share it, and must agree on what it is. */
#ifndef PAWL_SHADER_H
#define PAWL_SHADER_H

#include <pawl/error.h>

/** The slot of a set, up to 254, and a binding, up to 255. */
#define PAWL_SLOT(set, binding) ((uint32_t)(set) << 8 | (binding))
/** One element of the array at a slot. Element 0 is the slot itself. */
#define PAWL_ELEMENT(slot, index) ((uint32_t)(index) << 16 | (slot))
#define PAWL_SLOT_PUSH UINT32_C(0xffff) /**< The push_constant block. */
#define PAWL_SLOT_NONE UINT32_MAX       /**< No slot. */

/** PAWL_SLOT and PAWL_ELEMENT as a function. PAWL_SLOT_NONE for numbers out of range. */
PAWL_API uint32_t pawl_slot(uint32_t set, uint32_t binding, uint32_t element);

/** A shader: at most 16 MiB of SPIR-V 1.0 to 1.6, with types and control flow nested at most 64 deep. Unlike other
 * descriptions this one never grows, since stored headers give its fields in order. */
typedef struct pawl_shader_desc {
    const char *label;                          /**< For messages and debuggers. */
    PAWL_COUNTED(spirv_size) const void *spirv; /**< At any address. It is copied. */
    size_t spirv_size;                          /**< In bytes. */
    PAWL_NULLABLE const char *entry;            /**< NULL: the module's only entry point. */
    PAWL_NULLABLE const char *wgsl;             /**< The same shader for browsers, as pawl-shader writes it. */
} pawl_shader_desc;

/** Validates a shader and reads its interface. */
PAWL_API pawl_shader pawl_shader_create(pawl_device device, const pawl_shader_desc *desc);
/** Ends the handle. Pipelines made from it keep working. */
PAWL_API pawl_status pawl_shader_destroy(PAWL_ENDED pawl_shader shader);

#endif
