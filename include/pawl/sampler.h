/** @file
 * Samplers. */
#ifndef PAWL_SAMPLER_H
#define PAWL_SAMPLER_H

#include <pawl/error.h>

/** How to read between texels. */
typedef enum pawl_filter {
    PAWL_FILTER_LINEAR,  /**< Mix the neighbours. */
    PAWL_FILTER_NEAREST, /**< Take the nearest. */
    PAWL_32_BITS(PAWL_FILTER)
} pawl_filter;

/** What lies past an edge. */
typedef enum pawl_wrap {
    PAWL_WRAP_CLAMP,  /**< The edge's texel. */
    PAWL_WRAP_REPEAT, /**< The texture again. */
    PAWL_WRAP_MIRROR, /**< The texture, mirrored. */
    /** The sampler's `border`, with PAWL_FEATURE_BORDER_COLOR. Unless it compares, the format must be one that filters.
     */
    PAWL_WRAP_BORDER,
    PAWL_32_BITS(PAWL_WRAP)
} pawl_wrap;

/** The colour past an edge, for PAWL_WRAP_BORDER. As a depth, white is 1 and the others are 0. */
typedef enum pawl_border {
    PAWL_BORDER_TRANSPARENT, /**< 0, 0, 0, 0 */
    PAWL_BORDER_BLACK,       /**< 0, 0, 0, 1 */
    PAWL_BORDER_WHITE,       /**< 1, 1, 1, 1 */
    PAWL_32_BITS(PAWL_BORDER)
} pawl_border;

/** When a new value passes against a stored one. */
typedef enum pawl_compare {
    PAWL_COMPARE_NONE,          /**< There is no comparison. */
    PAWL_COMPARE_NEVER,         /**< Never. */
    PAWL_COMPARE_LESS,          /**< new < stored */
    PAWL_COMPARE_LESS_EQUAL,    /**< new <= stored */
    PAWL_COMPARE_EQUAL,         /**< new == stored */
    PAWL_COMPARE_GREATER_EQUAL, /**< new >= stored */
    PAWL_COMPARE_GREATER,       /**< new > stored */
    PAWL_COMPARE_NOT_EQUAL,     /**< new != stored */
    PAWL_COMPARE_ALWAYS,        /**< Always. */
    PAWL_32_BITS(PAWL_COMPARE)
} pawl_compare;

/** A sampler. Zeroed, it is linear and clamps. */
typedef struct pawl_sampler_desc {
    const char *label;    /**< For messages and debuggers. */
    pawl_filter min;      /**< When texels are smaller than pixels. */
    pawl_filter mag;      /**< When they are larger. */
    pawl_filter mip;      /**< Between levels. */
    pawl_wrap wrap_u;     /**< Across. */
    pawl_wrap wrap_v;     /**< Down. */
    pawl_wrap wrap_w;     /**< Through the slices. */
    pawl_compare compare; /**< For a shadow sampler. */
    uint32_t anisotropy;  /**< Up to 16, or the most that the device has. It counts only if every filter is linear. */
    float min_level;      /**< The finest level to use. */
    float max_level;      /**< The coarsest. 0: no bound. PAWL_ZERO: level 0 alone. */
    /** With PAWL_FEATURE_SAMPLER_BIAS: added to the level, from -16 to 16. A device may hold it to as little as 2. */
    float level_bias;
    pawl_border border;   /**< For PAWL_WRAP_BORDER. */
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_sampler_desc;

/** Makes a sampler. `desc` may be NULL. */
PAWL_API pawl_sampler pawl_sampler_create(pawl_device device, PAWL_NULLABLE const pawl_sampler_desc *desc);
/** Ends the handle. */
PAWL_API pawl_status pawl_sampler_destroy(PAWL_ENDED pawl_sampler sampler);

#endif
