/* The seam between the core and a back end. A back end checks no argument and knows no handle.
 *
 * All calls on a device come from one thread at a time, but for those that say otherwise here. The core destroys an
 * object only once no submission or upload that uses it is running, and all of them before their device. A function
 * that fails returns PAWL_ERROR_MEMORY, _UNSUPPORTED, _DRIVER or _LOST, leaves nothing behind, and says why in
 * `failure`. */
#ifndef PAWL_BACKEND_H
#define PAWL_BACKEND_H

#include "spirv/reflect/reflect.h"
#include "stream.h"
#include "util/jobs.h"

#include <pawl/buffer.h>
#include <pawl/surface.h>

struct backend_instance;
struct backend_device;
struct shader_cache;

struct failure {
    char text[400]; /* one or more sentences, without the last full stop */
};

/* Fills in `failure` and returns `status`. */
COLD PRINTF(3, 4) pawl_status backend_fail(struct failure *failure, pawl_status status, const char *format, ...);
COLD pawl_status backend_out_of_memory(struct failure *failure);

/* For a browser: to be called around a wait in which the page's other callbacks run on this thread. The thread's
 * devices refuse their calls meanwhile. */
struct suspension {
    uint64_t (*begin)(void);
    void (*end)(uint64_t begun);
};

enum { MAX_MATRIX_SHAPES = 32 };

struct adapter {
    pawl_adapter is;
    uint64_t limits[PAWL_LIMIT_COUNT]; /* both alignments are powers of two, and never absent */
    pawl_matrix_shape shapes[MAX_MATRIX_SHAPES];
    uint32_t shape_count;
};

/* The core gives these to every adapter, but for those that its back end `lacks`. */
enum {
    USUAL_FEATURES = PAWL_FEATURE_INDEXED_STRIPS | PAWL_FEATURE_TWIN_FORMATS | PAWL_FEATURE_STENCIL_ACCESS |
                     PAWL_FEATURE_MULTISAMPLED_READS | PAWL_FEATURE_LAYERED_STORAGE |
                     PAWL_FEATURE_RENDER_STORAGE_IMAGES | PAWL_FEATURE_ALL_VERTEX_FORMATS |
                     PAWL_FEATURE_VOLUME_MIPMAPS | PAWL_FEATURE_INTEGER_SAMPLING
};

struct instance_info {
    const pawl_allocator *heap; /* lasts as long as the instance */
    pawl_fast_paths fast_paths;
    /* If set, the back end's front has described a device of the program's here, until device_create returns. That is
     * then the one adapter and the device, which the back end never destroys. */
    const void *adopted;
    struct suspension suspension;
};

struct device_info {
    const char *label;
    uint32_t frames_in_flight;         /* submit is never called while this many are running */
    struct jobs *jobs;                 /* the core's background threads, to share */
    struct shader_cache *shader_cache; /* the core's too */
    const void *cache;                 /* what cache_save gave on the same adapter and driver, or NULL */
    size_t cache_size;
    uint32_t replay_threads; /* as in pawl_device_desc */
    bool shared;             /* several threads may use it */
    bool addresses;          /* it has PAWL_FEATURE_BUFFER_ADDRESSES */
};

/* From this size on, a buffer is worth making outside a shared device's lock. */
#define LARGE_BYTES (256 * KIB)

struct device_caps {
    pawl_format_caps formats[PAWL_FORMAT_COUNT];
    bool draws_blits_of[PAWL_FORMAT_COUNT]; /* as `draws_blits`, for those to or from one format */
    /* ACCESS_COPY_READ, ACCESS_COPY_WRITE: such a copy between a texture and MEMORY_DEVICE splits the submit and waits
     */
    uint32_t texel_copy_waits[PAWL_FORMAT_COUNT];

    uint64_t vertex_formats;   /* bit n: pawl_vertex_format n works */
    uint32_t stride_alignment; /* of vertex buffers; 0 for any */
    bool lacks_zero_stride;    /* no attribute may pass its stride */
    bool lacks_comparison;     /* samplers cannot compare */
    double tick_ns;            /* of timestamps */
    uint64_t tick_mask;        /* their valid bits */
    uint32_t target_layers;    /* the most `layers` of a render pass; 0: as many as a texture has */
    uint32_t row_alignment;    /* a power of two, or 0: copies to textures are slow at other pitches */
    bool bounds_vertices;      /* a fetch past a bound range sees no other part of its buffer */
    bool bounds_uniforms;      /* a uniform block reads zeros past a range that ends on the alignment of offsets */
    bool reads_streams;        /* the CPU can read MEMORY_STREAM after all, at full speed */
    bool ignores_markers;      /* no tool would show groups and marks, so they are not recorded */
    bool draws_blits;          /* the core draws blits, and sends no CMD_BLIT */
    bool hears_of_loss;        /* wait tells of one even while nothing runs */
    bool spins;                /* polling in a loop sees completion sooner than a wait does */
    bool compiles_on_threads;  /* pipeline_create may run on any thread, beside any other call */
    /* On a shared device, so may texture_create, view_create, and buffer_create for LARGE_BYTES or more. */
    bool creates_on_threads;
    /* First contents of at least this many bytes go by `upload`. 0: none do. */
    uint64_t least_texture_upload, least_buffer_upload;
};

enum memory {
    MEMORY_DEVICE,   /* out of the CPU's reach */
    MEMORY_UPLOAD,   /* the CPU writes it and copies read it */
    MEMORY_STREAM,   /* the CPU writes it, seldom reading, and draws read it: uniforms, vertices and indices */
    MEMORY_READBACK, /* copies write it and the CPU reads it */
};

/* Contents start undefined: zeroing is the core's job. No shader or draw may reach past a bound range into another
 * buffer, nor see bytes past `size` that another buffer left. */
struct buffer_info {
    const char *label; /* or NULL, here and in all that follow */
    uint64_t size;
    pawl_buffer_usage usage;
    enum memory memory;
    /* With PAWL_FEATURE_HOST_IMPORT: the caller's memory, to be the buffer. If that fails the core asks again without.
     */
    void *host;
    bool gpu_first; /* buffer_bytes will not be called until a submission has used it */
};

struct view_info {
    const char *label;
    pawl_texture_kind kind;
    pawl_format format;       /* the texture's or its twin */
    pawl_texture_usage usage; /* TARGET alone, or what shaders may do */
    uint32_t aspects, level, levels, layer, layers;
};

struct table_info {
    enum spirv_resource resource;
    uint32_t count;
    struct backend_sampler *empty_sampler; /* for a table with samplers; it outlasts the table */
};

enum { MAX_ELEMENTS = 64 }; /* in all of a pipeline's bindings */

/* One of a pipeline's bindings, as all of its stages together use it. */
struct binding {
    struct spirv_binding is; /* but for `samplers`, whose bits are `first` values here */
    uint32_t first;          /* elements are numbered through all bindings, in order */
    uint32_t stages;         /* a bit for each spirv_stage */
    enum access access;      /* 0 for a sampler */
    pawl_format format;      /* a storage texture's, if it declares one */
};

struct stage {
    const char *label;
    struct spirv_code code; /* validated, and specialised; no words: the pipeline lacks this stage */
    const struct spirv_interface *interface;
    const char *wgsl;
};

/* It lasts, with all that it points to, until pipeline_destroy returns. */
struct pipeline_info {
    struct stage stages[3];         /* by spirv_stage */
    const struct binding *bindings; /* the used ones, by rising slot */
    uint32_t binding_count, element_count;
    uint32_t vertex_buffers; /* a bit for each that an attribute reads */
    /* With no handles and no defaults left: attributes that the shader does not read are empty, strides and samples are
     * set (a stride of 0 is meant), and a blend is NONE or CUSTOM, with ONE for both factors of MIN and MAX. */
    pawl_pipeline_desc desc;
};

/* For spirv_hardening: the stage's outputs that no target takes. */
static inline uint32_t outputs_without_target(const struct pipeline_info *info, enum spirv_stage stage) {
    uint32_t dropped = stage == SPIRV_FRAGMENT ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < PAWL_MAX_COLOR_TARGETS; i++)
        if (info->desc.colors[i].format || (i == 0 && info->desc.alpha_to_coverage)) dropped &= ~(1u << i);
    return dropped;
}

/* The vertices, indices and dynamic state in force, which a render pass must set again after a split. */
struct pass_state {
    const struct cmd *cmds[PAWL_MAX_VERTEX_BUFFERS + CMD_SET_BLEND_CONSTANT - CMD_BIND_VERTICES];
};

static inline void pass_state_note(struct pass_state *state, const struct cmd *cmd) {
    for (size_t i = 0; cmd->kind == CMD_BIND_PIPELINE && i < PAWL_MAX_VERTEX_BUFFERS; i++) state->cmds[i] = NULL;
    if (cmd->kind == CMD_BIND_VERTICES) state->cmds[cmd->index] = cmd;
    if (cmd->kind >= CMD_BIND_INDICES && cmd->kind <= CMD_SET_BLEND_CONSTANT)
        state->cmds[PAWL_MAX_VERTEX_BUFFERS + cmd->kind - CMD_BIND_INDICES] = cmd;
}

/* What a window can do. Each mask has at least one bit. */
struct surface_offer {
    pawl_format formats[PAWL_COLOR_HDR10 + 1]; /* of the frame's texture, by colour space; NONE where not on offer */
    uint32_t present_modes, alpha_modes;
    pawl_texture_usage usage; /* TARGET at least; a stand-in can have any */
};

/* All of it is on offer. Only the size and the present mode change from one acquire to the next. */
struct surface_config {
    const char *label;
    pawl_format format;
    pawl_color_space color_space;
    pawl_present_mode present_mode;
    pawl_alpha_mode alpha_mode;
    uint32_t frames_in_flight; /* at an acquire, fewer than this many submissions that present the surface run */
    pawl_texture_usage usage;
    uint32_t width, height; /* the program's idea of the window; 0 by 0 only for a canvas or SDL kind, to be asked */
};

enum { MAX_SURFACE_IMAGES = 16 };

/* It comes filled in with the configuration's size, and zeros. */
struct surface_image {
    uint32_t width, height; /* 0 by 0, with PAWL_OK: the window is minimised, and nothing was acquired */
    uint32_t index;         /* only with surface_wrap: which image it is */
    bool renewed;           /* likewise, and with any status: earlier images will not be acquired again */
};

struct backend {
    pawl_backend id;
    pawl_features lacks; /* on every adapter */

    /* Gives at least one adapter, in an array that lasts as long as the instance. Without a driver, the failure is
     * UNSUPPORTED and says what to install. */
    pawl_status (*instance_create)(const struct instance_info *info, struct backend_instance **instance,
                                   const struct adapter **adapters, uint32_t *count, struct failure *failure);
    void (*instance_destroy)(struct backend_instance *instance);

    /* An instance has at most one device. */
    pawl_status (*device_create)(struct backend_instance *instance, uint32_t adapter, const struct device_info *info,
                                 struct backend_device **device, struct device_caps *caps, struct failure *failure);
    void (*device_destroy)(struct backend_device *device);
    /* Sets `reserved_bytes` and the counts of what the driver was asked. */
    void (*device_stats)(struct backend_device *device, pawl_stats *stats);
    /* Optional. Frees what is kept only for reuse. */
    void (*device_trim)(struct backend_device *device);
    /* Optional. The compiled pipelines, in memory from the instance's heap. */
    pawl_status (*cache_save)(struct backend_device *device, void **bytes, size_t *size, struct failure *failure);

    pawl_status (*buffer_create)(struct backend_device *device, const struct buffer_info *info,
                                 struct backend_buffer **buffer, struct failure *failure);
    /* Only for a back end with a front: a buffer over the program's, which `foreign` describes. */
    pawl_status (*buffer_wrap)(struct backend_device *device, const struct buffer_info *info, const void *foreign,
                               struct backend_buffer **buffer, struct failure *failure);
    void (*buffer_destroy)(struct backend_device *device, struct backend_buffer *buffer);
    /* The bytes of a buffer within the CPU's reach, aligned to 16 unless they are `host`, with all that the GPU wrote.
     * Called only while no running submission uses it. The address holds until the next submit that does. */
    void *(*buffer_bytes)(struct backend_device *device, struct backend_buffer *buffer);
    /* The CPU has written this range of them, for the submissions that follow. */
    void (*buffer_written)(struct backend_device *device, struct backend_buffer *buffer, uint64_t offset,
                           uint64_t size);

    /* `desc` has no defaults left and no data. Whatever its usage, a texture can be copied and blitted to and from, and
     * viewed in its twin format. One that is depth, stencil or multisampled always has TARGET. */
    pawl_status (*texture_create)(struct backend_device *device, const pawl_texture_desc *desc,
                                  struct backend_texture **texture, struct failure *failure);
    /* Like buffer_wrap. */
    pawl_status (*texture_wrap)(struct backend_device *device, const pawl_texture_desc *desc, const void *foreign,
                                struct backend_texture **texture, struct failure *failure);
    void (*texture_destroy)(struct backend_device *device, struct backend_texture *texture); /* after its views */
    pawl_status (*view_create)(struct backend_device *device, struct backend_texture *texture,
                               const struct view_info *info, struct backend_view **view, struct failure *failure);
    void (*view_destroy)(struct backend_device *device, struct backend_view *view);

    /* `desc` has no defaults left: `anisotropy` is 1 to 16, and `max_level` is the bound itself. */
    pawl_status (*sampler_create)(struct backend_device *device, const pawl_sampler_desc *desc,
                                  struct backend_sampler **sampler, struct failure *failure);
    void (*sampler_destroy)(struct backend_device *device, struct backend_sampler *sampler);

    /* Only with PAWL_FEATURE_TABLES. Entries start empty. */
    pawl_status (*table_create)(struct backend_device *device, const struct table_info *info,
                                struct backend_table **table, struct failure *failure);
    void (*table_destroy)(struct backend_device *device, struct backend_table *table);
    /* Only with PAWL_FEATURE_BUFFER_ADDRESSES. 0 for a wrapped buffer that has none. */
    uint64_t (*buffer_address)(const struct backend_buffer *buffer);

    pawl_status (*pipeline_create)(struct backend_device *device, const struct pipeline_info *info,
                                   struct backend_pipeline **pipeline, struct failure *failure);
    /* Optional: the slow end of pipeline_create, which only a fault of the driver's or a lack of memory can fail. It
     * runs on any thread, beside any call, and before a submission binds the pipeline. That is destroyed even if it
     * fails. */
    pawl_status (*pipeline_compile)(struct backend_device *device, struct backend_pipeline *pipeline,
                                    struct failure *failure);
    /* Optional. They come before the first INDIRECT buffer, and the first texture of a format. Each starts compiling
     * the back end's own shaders for those, on other threads, so that no submit has to. */
    void (*expect_indirect)(struct backend_device *device);
    void (*expect_format)(struct backend_device *device, pawl_format format);
    /* Optional. Drops the background work for a pipeline that has ended. False while some still runs, which
     * pipeline_destroy would wait for. */
    bool (*pipeline_cancel)(struct backend_device *device, struct backend_pipeline *pipeline);
    void (*pipeline_destroy)(struct backend_device *device, struct backend_pipeline *pipeline);
    /* Only for a back end that keeps something in CMD_DRAW_BUNDLE. It comes before the end of what the bundle uses. */
    void (*bundle_destroy)(struct backend_device *device, struct backend_bundle *bundle);

    /* `window` is not headless, and lasts as long as the surface. A kind that the back end cannot use is UNSUPPORTED.
     */
    pawl_status (*surface_create)(struct backend_device *device, const pawl_window *window,
                                  struct backend_surface **surface, struct surface_offer *offer,
                                  struct failure *failure);
    /* Lets go of the window before it returns, and may wait. Wrapped textures may be destroyed later. */
    void (*surface_destroy)(struct backend_device *device, struct backend_surface *surface);
    /* Brings the surface in line with `config` and gets ready for one present, which may never come. PAWL_PENDING when
     * that takes longer than `timeout`, or the window is changing; PAWL_ERROR_STATE when the window is gone. */
    pawl_status (*surface_acquire)(struct backend_device *device, struct backend_surface *surface,
                                   const struct surface_config *config, uint64_t timeout, struct surface_image *image,
                                   struct failure *failure);
    /* Optional: a texture, for texture_destroy to end, over the image that was just acquired. The core keeps it for
     * the image's index. It is for a back end that can keep an image that was not presented for the next acquire.
     * Without it frames draw into a stand-in from texture_create, and the back end takes an image only at submit. */
    pawl_status (*surface_wrap)(struct backend_device *device, struct backend_surface *surface,
                                struct backend_texture **texture, struct failure *failure);

    /* Never waits for the GPU, unless the driver would crash. After a failure the core takes the device as lost: it
     * waits for the earlier submissions, and then only destroys. With PAWL_PENDING it will replay the stream later,
     * so the core keeps all of that until the submission completes, and a failure comes from `wait`. */
    pawl_status (*submit)(struct backend_device *device, const struct submission *submission, struct failure *failure);
    /* Waits up to `timeout` for submission `serial`, and raises `completed` to the last one that is complete. A timeout
     * that passes is PAWL_OK too. With a timeout of 0 it must be cheap. */
    pawl_status (*wait)(struct backend_device *device, uint64_t serial, uint64_t timeout, uint64_t *completed,
                        struct failure *failure);
    /* Optional; without it a shared device polls. Returns when that submission is complete, the timeout has passed or
     * the device is lost. It may run on any thread, beside any other call. */
    void (*sleep_until)(struct backend_device *device, uint64_t serial, uint64_t timeout);
    /* Optional. The same, for a thread that ends the process. It need only wait for a driver that runs on the CPU. */
    void (*sleep_at_exit)(struct backend_device *device, uint64_t serial, uint64_t timeout);

    /* Optional; see device_caps. Starts a copy pass at once, beside the submissions, and gives it the next serial of a
     * timeline that only uploads raise. It copies from staging to all of one new buffer, or to whole levels of one new
     * colour texture, which is its first use. A later submission that uses the resource sees what it wrote, and no
     * other waits for it. It may wait for earlier uploads. This and the next may run on any thread, beside any call. */
    pawl_status (*upload)(struct backend_device *device, const struct pass *pass, uint64_t *serial,
                          struct failure *failure);
    /* Like `wait`, for uploads. After a failure none is running. */
    pawl_status (*upload_wait)(struct backend_device *device, uint64_t serial, uint64_t timeout, uint64_t *completed,
                               struct failure *failure);
};

extern const struct backend vulkan_backend, webgpu_backend, sdl_backend;

#endif
