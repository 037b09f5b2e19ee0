/** @file
 * Parallel primitives on arrays of 32-bit items: reduce, scan, compaction, histogram and sort.
 *
 * Making one compiles its pipelines and reserves its working memory, so running it does neither. One serves any number
 * of passes, frames and graphs at once. None relies on the GPU to keep two workgroups running together. */
#ifndef PAWL_PRIMITIVES_H
#define PAWL_PRIMITIVES_H

#include <pawl/graph.h>

PAWL_HANDLE(pawl_primitive); /**< The pipelines and working memory for one kind of work. */

/** What a primitive does, in the names of pawl_run_desc. It takes no operand that is not named here, but `count_from`.
 */
typedef enum pawl_primitive_kind {
    /** `total` gets the items of `input`, combined by `op`. */
    PAWL_PRIMITIVE_REDUCE,
    /** Each item of `output` gets those before it in `input`, combined. `total`, if given, gets all of them. */
    PAWL_PRIMITIVE_EXCLUSIVE_SCAN,
    /** The same, but each includes its own. */
    PAWL_PRIMITIVE_INCLUSIVE_SCAN,
    /** `output` gets, in order, the items of `input` whose item in `flags` is not 0; or with no `input`, their indices.
     * It has room for `count`, and the rest of it stays as it is. `total`, if given, gets how many there are. */
    PAWL_PRIMITIVE_COMPACT,
    /** `output` gets a uint32_t for each of `bins`: how many items of `input` fall in it. */
    PAWL_PRIMITIVE_HISTOGRAM,
    /** `output` gets the items of `input` in order; with no `output`, `input` does. Floats have IEEE 754's total order:
     * -0 comes before 0, and NaNs lie past the infinity of their sign. */
    PAWL_PRIMITIVE_SORT,
    /** The same, and each of `values` moves with its key, into `output_values` or, with none, in place. Equal keys keep
     * their order. */
    PAWL_PRIMITIVE_SORT_PAIRS,
    PAWL_32_BITS(PAWL_PRIMITIVE)
} pawl_primitive_kind;

/** What the items of `input` are. */
typedef enum pawl_item_type {
    PAWL_ITEM_UINT,  /**< uint32_t */
    PAWL_ITEM_INT,   /**< int32_t */
    PAWL_ITEM_FLOAT, /**< float */
    PAWL_32_BITS(PAWL_ITEM)
} pawl_item_type;

/** How a reduction or a scan combines items. With a NaN among them, the result is not defined. */
typedef enum pawl_item_op {
    /** That of no items is 0. Integers wrap. Floats add in no set order, so a scan's rounding may differ between runs.
     */
    PAWL_OP_SUM,
    PAWL_OP_MIN, /**< That of no items is the type's highest value, or infinity. */
    PAWL_OP_MAX, /**< That of no items is its lowest, or minus infinity. */
    PAWL_32_BITS(PAWL_OP)
} pawl_item_op;

/** The most that a primitive's capacity may be. PAWL_LIMIT_MAX_STORAGE_SIZE bounds its bytes too. */
enum { PAWL_MAX_ITEMS = 1 << 29 /**< Items in one run, and bins. */ };

/** A primitive. What does not apply to its kind is ignored. */
typedef struct pawl_primitive_desc {
    const char *label;        /**< For messages and debuggers, and for its nodes in a graph. */
    pawl_primitive_kind kind; /**< What it does. */
    pawl_item_type type;      /**< Of the items. */
    pawl_item_op op;          /**< For a reduction or a scan. */
    uint32_t capacity;    /**< The largest `count`: at least 1. A sort reserves a copy of so many keys and values. */
    bool descending;      /**< A sort puts the highest first. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_primitive_desc;

/** Where items lie, in a buffer with PAWL_BUFFER_STORAGE. */
typedef struct pawl_operand {
    pawl_buffer buffer;     /**< For pawl_primitive_run. */
    pawl_resource resource; /**< In its place, for pawl_graph_primitive. */
    /** In bytes. A multiple of 4 for `count_from` and `total`, and otherwise of PAWL_LIMIT_MIN_STORAGE_ALIGNMENT. */
    uint64_t offset;
} pawl_operand;

/** One run. An operand that is written shares its buffer with no other, but `count_from` and a sort's inputs. */
typedef struct pawl_run_desc {
    uint32_t count;             /**< Of the items. It may be 0. */
    pawl_operand count_from;    /**< If given: a uint32_t that the GPU takes as the count, unless `count` is less. */
    pawl_operand input;         /**< The items, or keys. */
    pawl_operand output;        /**< The results. */
    pawl_operand total;         /**< One result, such as a member of pawl_draw_args. */
    pawl_operand flags;         /**< For a compaction: a uint32_t for each item. */
    pawl_operand values;        /**< For a sort of pairs: any 32 bits for each key. */
    pawl_operand output_values; /**< Where they go. */
    uint32_t bins;              /**< For a histogram: at least 1. Items that fall in none are not counted. */
    double lower;               /**< Where its first bin starts: a value of the items' type. */
    /** Of each bin: above 0, and for integers whole. 0: 1. A float within rounding of an edge falls on either side. */
    double width;
    uint64_t reserved[8]; /**< Zeros: room to grow. */
} pawl_run_desc;

/** Makes a primitive. */
PAWL_API pawl_primitive pawl_primitive_create(pawl_device device, const pawl_primitive_desc *desc);
/** Ends the handle. Runs that are recorded still happen; a graph that has it as a node can be encoded no more. */
PAWL_API pawl_status pawl_primitive_destroy(PAWL_ENDED pawl_primitive primitive);
/** Records a run in a compute pass. It binds pipelines of its own, and slots in set 62. */
PAWL_API pawl_status pawl_primitive_run(pawl_pass pass, pawl_primitive primitive, const pawl_run_desc *desc);
/** Adds a run to a graph, as a node that reads and writes its operands. Their buffers are checked at each encoding. */
PAWL_API pawl_status pawl_graph_primitive(pawl_graph graph, pawl_primitive primitive, const pawl_run_desc *desc);

#endif
