// What every kernel of the primitives is told. The set is one that programs hardly use, so their bindings stay.
#extension GL_EXT_control_flow_attributes : require
// For the variants that run on whole subgroups of LANES invocations.
#ifdef SUBGROUPS
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif
#define SLOT(number) layout(set = 62, binding = number)

layout(local_size_x = 128, local_size_x_id = 0) in;
#define THREADS gl_WorkGroupSize.x
layout(constant_id = 1) const uint ITEMS = 16; // of each invocation, in a tile
layout(constant_id = 2) const uint LANES = 32; // of a subgroup
layout(constant_id = 3) const uint TYPE = 0;
layout(constant_id = 4) const uint OP = 0;
layout(constant_id = 5) const uint KIND = 0;
layout(constant_id = 6) const uint FLIP = 0;          // the bits to invert for keys to sort as unsigned integers
layout(constant_id = 7) const uint FLIP_NEGATIVE = 0; // the same for keys whose top bit is set
const uint TILE = THREADS * ITEMS;

const uint UINT = 0, INT = 1, FLOAT = 2;    // pawl_item_type
const uint SUM = 0, MIN = 1, MAX = 2;       // pawl_item_op
const uint INCLUSIVE_SCAN = 2, COMPACT = 3; // pawl_primitive_kind

SLOT(0) uniform Job {
    uint count;
    bool is_limited; // by `limit`
    uint groups;     // each takes a run of tiles
    uint step;       // which of a kernel's dispatches this is
    uint word;       // the index of a count that is read, or of a total that is written
    bool has_input;  // of a compaction
    uint bins;       // of a histogram
    uint lower;      // in the items' type
    uint width;      // likewise; for floats, its reciprocal
} job;
SLOT(1) uniform Limit { uint count; } limit;

// This invocation. The remainder changes nothing, but shows a compiler that it can drop pawl's clamps on indices.
#ifdef SUBGROUPS
#define ME ((gl_SubgroupID * LANES + gl_SubgroupInvocationID) % THREADS)
#else
#define ME (gl_LocalInvocationIndex % THREADS)
#endif

#define EACH(i, count) [[unroll]] for (uint i = 0; i < (count); i++)

// Browsers allow a barrier only in a loop whose length comes from uniform blocks, as these two do.
uint item_count() { return job.is_limited ? min(job.count, limit.count) : job.count; }
uint tiles_per_group(uint count) { return ((count + TILE - 1) / TILE + job.groups - 1) / job.groups; }

// An index that can be read whatever the count is. Loads with no branch around them are all in flight at once.
uint within(uint index, uint count) { return min(index, max(count, 1) - 1); }
