/* The WebGPU back end's objects. */
#ifndef PAWL_WEBGPU_DEVICE_H
#define PAWL_WEBGPU_DEVICE_H

#include "util/interval.h"
#include "webgpu/backlog.h"
#include "webgpu/bind_groups.h"
#include "webgpu/events.h"

enum { MAX_ADAPTERS = 32 };
enum { ROW_ALIGNMENT = 256 }; /* of the pitch in a copy between a buffer and a texture */

struct backend_instance {
    const pawl_allocator *heap;
    WGPUInstance handle;
    pawl_fast_paths fast_paths;
    WGPUDevice adopted; /* the program's, until the device takes a reference */
    uint32_t count;
    WGPUAdapter handles[MAX_ADAPTERS];
    struct adapter adapters[MAX_ADAPTERS];
};

/* What the back end's own work needs, each made on first use. */
struct scratch {
    WGPUBuffer bytes; /* for copies that go in two steps */
    uint64_t size;
    WGPUBuffer zeros;         /* stands in for an empty range */
    WGPUTexture byte_texture; /* for copies that are not of whole words */
    WGPUQuerySet queries[2];  /* by query_kind */
};

/* draw_copy.c's, for one format. */
struct copy_pipeline {
    struct job job;
    struct backend_device *d; /* NULL until it is expected */
    WGPURenderPipeline handle;
};

struct backend_device {
    const pawl_allocator *heap;
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice handle;
    WGPUQueue queue;
    struct event_sink *sink;
    struct backlog *backlog; /* NULL unless a submit would wait */
    struct shader_cache *shader_cache;
    struct jobs *jobs;
    struct quirks quirks;
    bool adopted;
    bool exposed; /* the program has it, and may destroy it or what it shares with pawl */
    bool compiles_on_threads;
    atomic_bool compile_failed;      /* on some thread, which could not probe for a loss */
    atomic_bool has_draw_parameters; /* a pipeline that reads them has been made */
    uint32_t max_side, max_attributes, max_vertex_buffers;
    uint32_t dynamic_uniforms; /* that one pipeline may have */
    pawl_fast_paths fast_paths;
    pawl_format_caps formats[PAWL_FORMAT_COUNT];

    /* The buffers of the submissions up to `mapping` have been asked to map again, in `maps` requests so far. */
    uint64_t submitted, mapping, completed, maps;
    uint64_t runtime_serial,
        runtime_serials[PAWL_MAX_FRAMES_IN_FLIGHT]; /* the runtime's numbers: the latest, and by submission */
    struct backend_buffer *unmapped;                /* a list */

    uint64_t last_id; /* bind groups are found by their objects' ids, which unlike addresses are not reused */
    _Atomic uint64_t last_variant_id;
    struct groups groups;
    WGPUSampler dummy_sampler; /* for a combined slot that the shader never samples */
    WGPUBuffer probe;          /* runtime_probe's */
    struct scratch scratch;
    struct copy_pipeline copy_pipelines[PAWL_FORMAT_COUNT];
    uint64_t draw_calls, copy_calls;
};

struct backend_buffer {
    WGPUBuffer handle;
    char *bytes;         /* the mapped range, or `copy` while that is up to date */
    uint64_t written_in; /* the replay's `scope` in which it was last both written and read */

    uint64_t id, size; /* with its padding */
    WGPUBufferUsage usage;
    enum memory memory;
    bool borrowed, exposed;
    char *copy; /* on the heap: of a stream, and of a range that the runtime has to copy */

    /* A mappable buffer is mapped, but for the time from a submit that uses it until that is complete. */
    bool is_unmapped, mapped_at_creation;
    uint64_t last_use;
    struct backend_buffer *next_unmapped;
    struct interval written; /* by the CPU, into a range that was mapped for reading */

    /* WebGPU lets no draw or dispatch read a buffer of which it writes any part, so those reads go to a copy. */
    struct backend_buffer *mirror;
};

struct backend_texture {
    WGPUTexture handle;
    pawl_format format;
    pawl_texture_kind kind;
    bool borrowed, exposed;
    uint32_t width, height;
};

struct backend_view {
    WGPUTextureView handle;
    uint64_t id;
    bool borrowed;     /* of the program's texture, which cached bind groups must not keep alive */
    bool unfilterable; /* it is read as floats, but its format cannot be filtered */
    bool is_slice;     /* the handle is of a whole level, and a pass draws into `slice` of that */
    uint32_t slice;
    uint32_t layer_count; /* or that of its cubes */
};

struct backend_sampler {
    WGPUSampler handle;
    uint64_t id;
};

#define RELEASE(type, handle)                   \
    do {                                        \
        if (handle) wgpu.type##Release(handle); \
        (handle) = NULL;                        \
    } while (0)

#endif
