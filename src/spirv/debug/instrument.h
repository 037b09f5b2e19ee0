/* The rewriting for debugging: a shader writes what it prints, and its first index out of range, into a log. */
#ifndef PAWL_SPIRV_DEBUG_INSTRUMENT_H
#define PAWL_SPIRV_DEBUG_INSTRUMENT_H

#include "spirv/spirv.h"

enum { SPIRV_MAX_PRINTED = 32 }; /* arguments that are kept of one print */

/* The words of a record. An invocation is a global id, a pixel, or a vertex and an instance. */
enum { RECORD_OWNER, RECORD_SITE, RECORD_INVOCATION, RECORD_VALUES = RECORD_INVOCATION + 3 };
enum { FAULT_INDEX, FAULT_BOUND = 2 }; /* the values of an index out of range */
enum { RECORD_MAX_WORDS = RECORD_VALUES + SPIRV_MAX_PRINTED * 4 * 2 };

/* The words of the log. Those before LOG_FAULT must start as zeros. */
enum {
    LOG_HAS_FAULT,
    LOG_ASKED, /* words, by all prints, those that found no room included */
    LOG_FAULT,
    LOG_PRINTS = LOG_FAULT + RECORD_MAX_WORDS,
    LOG_ROOM = 1 << 16,                                  /* a print that starts within so many words is kept whole */
    LOG_SINK = LOG_PRINTS + LOG_ROOM + RECORD_MAX_WORDS, /* takes the records that are not kept */
    LOG_WORDS = LOG_SINK + RECORD_MAX_WORDS,
};

/* A scalar or vector in a record. Each component takes a word or, if it is wide, two, the low one first. */
struct spirv_logged {
    uint8_t scalar; /* a spirv_scalar */
    uint8_t components;
    bool is_wide;
};

/* A place in a shader that writes records. */
struct spirv_site {
    enum spirv_stage stage;
    const char *text; /* the format of a print, or the name of what is indexed */
    const char *file;
    uint32_t line;               /* 0: not known */
    struct spirv_logged *values; /* the arguments of a print, or the index */
    uint32_t value_count;
};

/* Empty when zeroed. */
struct spirv_sites {
    VEC(struct spirv_site) list;
    struct arena memory;
};

struct spirv_instrumenting {
    const char *entry;
    uint32_t slot;             /* of the log, a storage buffer */
    uint32_t owner;            /* goes into every record */
    struct spirv_sites *sites; /* gains the shader's. A record's site is an index into these */
};

/* Takes a specialised module, and leaves it with one entry point, whose results are the same. Without a new site, it
 * has no log. */
bool spirv_instrument(const pawl_allocator *heap, struct spirv_code code, const struct spirv_instrumenting *how,
                      struct spirv_code *out, struct spirv_error *error);

#endif
