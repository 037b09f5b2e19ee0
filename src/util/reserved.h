/* Later versions put their fields in a description's `reserved` words, so this one refuses any that is not zero. */
#ifndef PAWL_UTIL_RESERVED_H
#define PAWL_UTIL_RESERVED_H

#include "util/base.h"

#include <pawl/pawl.h>

static inline uint64_t or_words(const uint64_t *words, size_t count) {
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++) bits |= words[i];
    return bits;
}

#define OWN_RESERVED(desc) or_words((desc)->reserved, COUNT((desc)->reserved))

#define DEFINE_TARGETS_RESERVED(name, type)                                                      \
    static inline uint64_t name(const type *desc) {                                              \
        uint64_t bits = OWN_RESERVED(&desc->depth);                                              \
        for (size_t i = 0; i < COUNT(desc->colors); i++) bits |= OWN_RESERVED(&desc->colors[i]); \
        return bits;                                                                             \
    }
DEFINE_TARGETS_RESERVED(reserved_in_framebuffer, pawl_framebuffer_desc)
DEFINE_TARGETS_RESERVED(reserved_in_node, pawl_node_desc)
DEFINE_TARGETS_RESERVED(reserved_in_pass, pawl_render_desc)
DEFINE_TARGETS_RESERVED(reserved_in_pipeline, pawl_pipeline_desc)

static inline uint64_t reserved_in_bundle(const pawl_bundle_desc *desc) { return OWN_RESERVED(&desc->layout); }

static inline uint64_t reserved_in_nothing(const void *desc) {
    (void)desc;
    return 0;
}

/* Looks into the structs that the description nests too. */
#define HAS_UNKNOWN_FIELDS(desc)                         \
    (OWN_RESERVED(desc) | _Generic(*(desc),              \
         pawl_bundle_desc: reserved_in_bundle,           \
         pawl_framebuffer_desc: reserved_in_framebuffer, \
         pawl_node_desc: reserved_in_node,               \
         pawl_pipeline_desc: reserved_in_pipeline,       \
         pawl_render_desc: reserved_in_pass,             \
         default: reserved_in_nothing)(desc))

/* The format and arguments of the message for rule "argument.unknown-field". */
#define UNKNOWN_FIELD_MESSAGE(desc) \
    "`%s` sets a field that pawl %d.%d does not have.", #desc, PAWL_VERSION_MAJOR, PAWL_VERSION_MINOR

#endif
