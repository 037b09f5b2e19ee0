/* Later versions put their fields in a description's `reserved` words, so this one refuses any that is not zero. */
#ifndef PAWL_UTIL_RESERVED_H
#define PAWL_UTIL_RESERVED_H

#include "util/base.h"

#include <pawl/pawl.h>
#include <string.h>

static inline bool is_nonzero(const void *reserved, size_t size) {
    static const char zeros[128]; /* no struct reserves more */
    return memcmp(reserved, zeros, size) != 0;
}

#define SETS_RESERVED(desc) is_nonzero((desc)->reserved, sizeof((desc)->reserved))

#define DEFINE_TARGETS_CHECK(name, type)                                                           \
    static inline bool name(const type *desc) {                                                    \
        bool found = SETS_RESERVED(&desc->depth);                                                  \
        for (size_t i = 0; i < COUNT(desc->colors); i++) found |= SETS_RESERVED(&desc->colors[i]); \
        return found;                                                                              \
    }
DEFINE_TARGETS_CHECK(set_in_framebuffer, pawl_framebuffer_desc)
DEFINE_TARGETS_CHECK(set_in_node, pawl_node_desc)
DEFINE_TARGETS_CHECK(set_in_pass, pawl_render_desc)
DEFINE_TARGETS_CHECK(set_in_pipeline, pawl_pipeline_desc)

static inline bool set_in_bundle(const pawl_bundle_desc *desc) { return SETS_RESERVED(&desc->layout); }

static inline bool nests_nothing(const void *desc) {
    (void)desc;
    return false;
}

/* Looks into the structs that the description nests too. */
#define HAS_UNKNOWN_FIELDS(desc)                    \
    (SETS_RESERVED(desc) || _Generic(*(desc),       \
         pawl_bundle_desc: set_in_bundle,           \
         pawl_framebuffer_desc: set_in_framebuffer, \
         pawl_node_desc: set_in_node,               \
         pawl_pipeline_desc: set_in_pipeline,       \
         pawl_render_desc: set_in_pass,             \
         default: nests_nothing)(desc))

/* The format and arguments of the message for rule "argument.unknown-field". */
#define UNKNOWN_FIELD_MESSAGE(desc) \
    "`%s` sets a field that pawl %d.%d does not have.", #desc, PAWL_VERSION_MAJOR, PAWL_VERSION_MINOR

#endif
