/* The WebGPU back end's objects. */
#ifndef PAWL_WEBGPU_DEVICE_H
#define PAWL_WEBGPU_DEVICE_H

#include "util/interval.h"
#include "webgpu/backlog.h"
#include "webgpu/groups.h"
#include "webgpu/mailbox.h"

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
    WGPUBuffer bytes; /* that pass through on their way */
    uint64_t size;
    WGPUBuffer zeros; /* stands in for an empty range */
    WGPUTexture ferry;
    WGPUQuerySet queries[2]; /* by query_kind */
    WGPURenderPipeline covers[PAWL_FORMAT_COUNT];
};

struct backend_device {
    const pawl_allocator *heap;
    WGPUInstance instance;
    WGPUAdapter adapter;
    WGPUDevice handle;
    WGPUQueue queue;
    struct mailbox *mailbox;
    struct backlog *backlog; /* only where a submit would wait */
    struct shader_cache *shader_cache;
    struct extras extras;
    bool adopted;
    bool exposed;             /* the program has it, and may destroy it or what it shares with pawl */
    bool has_draw_parameters; /* a pipeline that reads them has been made */
    uint32_t max_side, max_attributes, max_vertex_buffers;
    uint32_t dynamic_uniforms; /* that one pipeline may have */
    pawl_fast_paths fast_paths;
    pawl_format_caps formats[PAWL_FORMAT_COUNT];

    /* The buffers of the submissions up to `mapping` have been asked to map again, in `maps` requests so far. */
    uint64_t submitted, mapping, completed, maps;
    uint64_t host_serial, host_serials[PAWL_MAX_FRAMES_IN_FLIGHT]; /* the latest, and each submission's last */
    struct backend_buffer *unmapped;                               /* a list */

    uint64_t last_id; /* of objects, which bind groups are found by: unlike addresses, ids are not reused */
    struct groups groups;
    WGPUSampler idle_sampler; /* for a combined slot that the shader never samples */
    WGPUBuffer probe;         /* host_probe's */
    struct scratch scratch;
    uint64_t draw_calls, copy_calls;
};

struct backend_buffer {
    WGPUBuffer handle;
    char *bytes;         /* the mapped range, or `copy` while that is up to date */
    uint64_t written_in; /* the id of a pass or dispatch */

    uint64_t id, size; /* with its padding */
    WGPUBufferUsage usage;
    enum memory memory;
    bool borrowed, exposed;
    char *copy; /* on the heap: of a stream, and of a range that the host has to copy */

    /* A mappable buffer is mapped, but for the time from a submit that uses it until that is complete. */
    bool is_unmapped, mapped_at_creation;
    uint64_t last_use;
    struct backend_buffer *next_unmapped;
    struct interval written; /* by the CPU, into a range that was mapped for reading */

    /* WebGPU lets no draw or dispatch read a buffer of which it writes any part, so those reads go to a copy. */
    struct backend_buffer *twin;
};

struct backend_texture {
    WGPUTexture handle;
    pawl_format format;
    pawl_texture_kind kind;
    bool borrowed, exposed;
};

struct backend_view {
    WGPUTextureView handle;
    uint64_t id;
    bool borrowed;        /* and so cached bind groups could keep its texture alive */
    bool unfilterable;    /* and read as floats */
    uint32_t layer_count; /* or that of its cubes */
};

struct backend_sampler {
    WGPUSampler handle;
    uint64_t id;
};

#define RELEASE(type, handle)                    \
    do {                                         \
        if (handle) wgpu##type##Release(handle); \
        (handle) = NULL;                         \
    } while (0)

/* As much of `text`, which may be NULL, as is UTF-8. */
WGPUStringView web_text(const char *text);

COLD pawl_status web_out_of_memory(struct failure *failure);
/* To be asked before any call that a loss would make fatal. */
bool web_is_lost(struct backend_device *d);
/* Ends a host_watch, and tells of a loss too. */
pawl_status web_check(struct backend_device *d, struct failure *failure);
/* The same for shaders, which a browser may refuse though pawl made no mistake, so that its answer is worth a wait. */
pawl_status web_check_patiently(struct backend_device *d, struct failure *failure);

/* ---- adapter.c ---- */

pawl_status web_instance_create(const struct instance_info *info, struct backend_instance **instance,
                                const struct adapter **adapters, uint32_t *count, struct failure *failure);
void web_instance_destroy(struct backend_instance *instance);
/* These three ask the device or, while that is NULL, the adapter. A limit that is not reported stays undefined. */
bool web_has_feature(WGPUAdapter adapter, WGPUDevice device, WGPUFeatureName feature);
WGPULimits web_limits(WGPUAdapter adapter, WGPUDevice device);
struct adapter web_describe(WGPUAdapter adapter, WGPUDevice device);
/* With all the adapter's limits, and those of its features that pawl uses. */
pawl_status web_request_device(struct backend_device *d, const char *label, struct failure *failure);

/* ---- formats.c ---- */

WGPUTextureFormat web_format(pawl_format format);
WGPUVertexFormat web_vertex_format(pawl_vertex_format format);
WGPUTextureAspect web_aspect(pawl_format format, uint32_t aspects);
WGPUTextureViewDimension web_dimension(pawl_texture_kind kind);
WGPUCompareFunction web_compare(pawl_compare compare); /* Always, for NONE */
pawl_format_caps web_format_caps(const struct backend_device *d, pawl_format format);

/* ---- buffer.c ---- */

static inline uint64_t web_padded_size(uint64_t size, pawl_buffer_usage usage) {
    return align_up(size, usage & PAWL_BUFFER_UNIFORM ? 16 : 4);
}
WGPUBufferUsage web_buffer_usage(pawl_buffer_usage ours); /* of one that is not mappable */
pawl_status web_buffer_create(struct backend_device *d, const struct buffer_info *info, struct backend_buffer **buffer,
                              struct failure *failure);
pawl_status web_buffer_wrap(struct backend_device *d, const struct buffer_info *info, const void *foreign,
                            struct backend_buffer **buffer, struct failure *failure);
void web_buffer_destroy(struct backend_device *d, struct backend_buffer *b);
void *web_buffer_bytes(struct backend_device *d, struct backend_buffer *b);
void web_buffer_written(struct backend_device *d, struct backend_buffer *b, uint64_t offset, uint64_t size);
/* Takes the buffer from the CPU, for the submission that is being made. */
void web_buffer_unmap(struct backend_device *d, struct backend_buffer *b);
/* Asks to map those whose last use was at most `serial`. */
void web_buffers_remap(struct backend_device *d, uint64_t serial);
/* NULL when the heap has no room. */
struct backend_buffer *web_buffer_twin(struct backend_device *d, struct backend_buffer *b);

/* ---- texture.c ---- */

pawl_status web_texture_create(struct backend_device *d, const pawl_texture_desc *desc,
                               struct backend_texture **texture, struct failure *failure);
pawl_status web_texture_wrap(struct backend_device *d, const pawl_texture_desc *desc, const void *foreign,
                             struct backend_texture **texture, struct failure *failure);
void web_texture_destroy(struct backend_device *d, struct backend_texture *t);
pawl_status web_view_create(struct backend_device *d, struct backend_texture *t, const struct view_info *info,
                            struct backend_view **view, struct failure *failure);
void web_view_destroy(struct backend_device *d, struct backend_view *view);
pawl_status web_sampler_create(struct backend_device *d, const pawl_sampler_desc *desc,
                               struct backend_sampler **sampler, struct failure *failure);
void web_sampler_destroy(struct backend_device *d, struct backend_sampler *sampler);

/* ---- bundle.c ---- */

void web_bundle_destroy(struct backend_device *d, struct backend_bundle *b);

/* ---- cover.c ---- */

/* Draws a 2D texture over a whole level and layer of that size, into its colour or its depth. */
void web_cover(struct backend_device *d, WGPUCommandEncoder encoder, pawl_format format,
               const WGPUTexelCopyTextureInfo *to, WGPUTexture from);

/* ---- surface.c ---- */

pawl_status web_surface_create(struct backend_device *d, const pawl_window *window, struct backend_surface **surface,
                               struct surface_offer *offer, struct failure *failure);
void web_surface_destroy(struct backend_device *d, struct backend_surface *s);
pawl_status web_surface_acquire(struct backend_device *d, struct backend_surface *s,
                                const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                struct failure *failure);
void web_present(struct backend_device *d, const struct present *present);

/* ---- submit.c ---- */

/* Errors are watched for from the first of these to the second, which gives the commands if all is well. */
WGPUCommandEncoder web_begin(struct backend_device *d);
pawl_status web_finish(struct backend_device *d, WGPUCommandEncoder encoder, pawl_status so_far,
                       WGPUCommandBuffer *commands, struct failure *failure);
/* Releases the commands. */
void web_send_commands(struct backend_device *d, WGPUCommandBuffer commands);
/* What has been sent since the last call makes up that submission. */
void web_follow(struct backend_device *d, uint64_t serial);
pawl_status web_submit(struct backend_device *d, const struct submission *submission, struct failure *failure);
pawl_status web_wait(struct backend_device *d, uint64_t serial, uint64_t timeout, uint64_t *completed,
                     struct failure *failure);

/* ---- scratch.c. What is let go of lasts for the commands that use it. ---- */

enum { FERRY_WIDTH = 1024, FERRY_HEIGHT = 1024, ZEROS_SIZE = 16, LAYER_COUNT_SIZE = 16 };

WGPUBuffer web_scratch_bytes(struct backend_device *d, uint64_t size);
WGPUBuffer web_zeros(struct backend_device *d);
WGPUTexture web_ferry(struct backend_device *d); /* of single bytes */
WGPUQuerySet web_queries(struct backend_device *d, enum query_kind kind);
/* The caller releases these two. The first is mapped at `*bytes`, unless that is NULL after an error. */
WGPUBuffer web_passing_buffer(struct backend_device *d, uint64_t size, void **bytes);
WGPUTexture web_passing_texture(struct backend_device *d, pawl_format format, pawl_texture_kind kind,
                                WGPUExtent3D size);
/* A uniform buffer with the number of an array view's layers, or cubes. The caller releases it. */
WGPUBuffer web_layer_count(struct backend_device *d, const struct backend_view *view);
void web_scratch_free(struct scratch *scratch);
WGPUShaderModule web_wgsl(struct backend_device *d, const char *label, const char *code);

#endif
