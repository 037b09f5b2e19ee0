/** @file
 * Adapters and devices. */
#ifndef PAWL_DEVICE_H
#define PAWL_DEVICE_H

#include <pawl/error.h>

/** The library beneath pawl. */
typedef enum pawl_backend {
    PAWL_BACKEND_AUTO,   /**< The PAWL_BACKEND variable (vulkan, webgpu, sdl), else the first that works. */
    PAWL_BACKEND_VULKAN, /**< Vulkan 1.3: the fastest. */
    PAWL_BACKEND_WEBGPU, /**< wgpu-native, or a browser. */
    PAWL_BACKEND_SDL,    /**< SDL_GPU. */
    PAWL_32_BITS(PAWL_BACKEND)
} pawl_backend;

/** A mask of `PAWL_FEATURE_*`. */
typedef uint64_t pawl_features;
/** What only some devices can do. */
enum {
    PAWL_FEATURE_TIMINGS = 1 << 0,                 /**< pawl_read_timings. */
    PAWL_FEATURE_BC = 1 << 1,                      /**< The BC formats; on SDL, but for the two SNORM ones. */
    PAWL_FEATURE_ETC2 = 1 << 2,                    /**< The ETC2 and EAC formats. */
    PAWL_FEATURE_ASTC = 1 << 3,                    /**< The ASTC formats. */
    PAWL_FEATURE_OCCLUSION = 1 << 4,               /**< Occlusion queries. */
    PAWL_FEATURE_CUBE_ARRAYS = 1 << 5,             /**< PAWL_TEXTURE_CUBE_ARRAY. */
    PAWL_FEATURE_DEPTH_CLAMP = 1 << 6,             /**< pawl_depth_state's `clamp`. */
    PAWL_FEATURE_HOST_IMPORT = 1 << 7,             /**< The GPU reaches `host` memory with no copy by the CPU. */
    PAWL_FEATURE_INDIRECT_FIRST_INSTANCE = 1 << 8, /**< Indirect draws may have a first instance other than 0. */
    PAWL_FEATURE_VERTEX_WRITES = 1 << 9,           /**< Vertex shaders may write storage. */
    PAWL_FEATURE_FRAGMENT_WRITES = 1 << 10,        /**< Fragment shaders may write storage. */
    PAWL_FEATURE_FLOAT16 = 1 << 11,                /**< 16-bit floats in shaders. */
    PAWL_FEATURE_FLOAT64 = 1 << 12,                /**< 64-bit floats in shaders. */
    PAWL_FEATURE_INT16 = 1 << 13,                  /**< 16-bit integers in shaders. */
    PAWL_FEATURE_INT64 = 1 << 14,                  /**< 64-bit integers in shaders. */
    PAWL_FEATURE_SUBGROUPS = 1 << 15,              /**< Subgroup operations in compute and fragment shaders. */
    PAWL_FEATURE_CLIP_DISTANCES = 1 << 16,         /**< Clip and cull distances. */
    PAWL_FEATURE_SAMPLE_SHADING = 1 << 17,         /**< Fragment shaders that run for each sample. */
    PAWL_FEATURE_DRAW_PARAMETERS = 1 << 18,        /**< gl_DrawID, gl_BaseVertex and gl_BaseInstance. */
    PAWL_FEATURE_BINDING_ARRAYS = 1 << 19,         /**< Arrays of textures, samplers or buffers at one slot. */
    PAWL_FEATURE_UNFORMATTED_STORAGE = 1 << 20,    /**< Storage images that declare no format. */
    PAWL_FEATURE_INDEXED_STRIPS = 1 << 21,         /**< Indexed draws of strips. */
    PAWL_FEATURE_TWIN_FORMATS = 1 << 22,           /**< Views and copies between sRGB and linear twins. */
    PAWL_FEATURE_STENCIL_ACCESS = 1 << 23,     /**< Stencil views, and copies of stencil formats to and from memory. */
    PAWL_FEATURE_MULTISAMPLED_READS = 1 << 24, /**< Multisampled textures may be SAMPLED. */
    PAWL_FEATURE_LAYERED_STORAGE = 1 << 25,    /**< Storage images that are arrays or cubes. */
    PAWL_FEATURE_RENDER_STORAGE_IMAGES = 1 << 26, /**< Storage images in vertex and fragment shaders. */
    PAWL_FEATURE_ALL_VERTEX_FORMATS = 1 << 27,    /**< Those of one 8- or 16-bit number, and the last two. */
    PAWL_FEATURE_VOLUME_MIPMAPS = 1 << 28,        /**< 3D textures with levels. */
    PAWL_FEATURE_INTEGER_SAMPLING =
        1 << 29,                       /**< Integer textures may be read through a sampler, and not only fetched. */
    PAWL_FEATURE_POINT_SIZE = 1 << 30, /**< Points may have a gl_PointSize other than the constant 1. */
};
/* These are macros because they do not fit in an int. */
#define PAWL_FEATURE_WIREFRAME (UINT64_C(1) << 31)           /**< Triangles drawn as their edges. */
#define PAWL_FEATURE_DUAL_SOURCE_BLEND (UINT64_C(1) << 32)   /**< Blend factors from a second colour output. */
#define PAWL_FEATURE_SAMPLER_BIAS (UINT64_C(1) << 33)        /**< A sampler's level bias. */
#define PAWL_FEATURE_BORDER_COLOR (UINT64_C(1) << 34)        /**< Samplers that clamp to a border. */
#define PAWL_FEATURE_CONSERVATIVE_RASTER (UINT64_C(1) << 35) /**< Conservative rasterisation. */
#define PAWL_FEATURE_DEPTH_RESOLVE (UINT64_C(1) << 36)       /**< Resolving a depth target. */
#define PAWL_FEATURE_DEPTH_REGIONS (UINT64_C(1) << 37)       /**< Partial depth copies, other than to memory. */
#define PAWL_FEATURE_LAYERED_TARGETS (UINT64_C(1) << 38)     /**< Targets of several layers, with gl_Layer. */
#define PAWL_FEATURE_MULTIVIEW (UINT64_C(1) << 39)           /**< Passes that draw several views at once. */
#define PAWL_FEATURE_PARTIAL_BLOCKS (UINT64_C(1) << 40)      /**< Compressed sides that are not whole blocks. */
#define PAWL_FEATURE_SEPARATE_ASPECTS (UINT64_C(1) << 41)   /**< Sampling depth while writing stencil, or vice versa. */
#define PAWL_FEATURE_VOLUME_TARGETS (UINT64_C(1) << 42)     /**< Drawing into a slice of a 3D texture. */
#define PAWL_FEATURE_PRIMITIVE_ID (UINT64_C(1) << 43)       /**< gl_PrimitiveID. */
#define PAWL_FEATURE_GATHER_OFFSETS (UINT64_C(1) << 44)     /**< Gathers at four offsets, or a varying one. */
#define PAWL_FEATURE_MIN_LOD (UINT64_C(1) << 45)            /**< Sampling with a minimum level. */
#define PAWL_FEATURE_EMPTY_RANGES (UINT64_C(1) << 46)       /**< Storage buffers bound with a size of 0. */
#define PAWL_FEATURE_EXTERNAL_TIMELINE (UINT64_C(1) << 47)  /**< Timelines as file descriptors. */
#define PAWL_FEATURE_BARYCENTRICS (UINT64_C(1) << 48)       /**< gl_BaryCoordEXT, and inputs for each vertex. */
#define PAWL_FEATURE_TABLES (UINT64_C(1) << 49)             /**< Unsized arrays of resources. */
#define PAWL_FEATURE_INDIRECT_COUNT (UINT64_C(1) << 50)     /**< Indirect draws with a count from a buffer. */
#define PAWL_FEATURE_BUFFER_ADDRESSES (UINT64_C(1) << 51)   /**< Buffer addresses, if the device asks. */
#define PAWL_FEATURE_INT8 (UINT64_C(1) << 52)               /**< 8-bit integers in shaders and buffers. */
#define PAWL_FEATURE_SCALAR_LAYOUT (UINT64_C(1) << 53)      /**< Blocks in scalar layout. */
#define PAWL_FEATURE_INTEGER_DOT (UINT64_C(1) << 54)        /**< Integer dot products. */
#define PAWL_FEATURE_FLOAT_ATOMICS (UINT64_C(1) << 55)      /**< Atomic sums and exchanges of 32-bit floats. */
#define PAWL_FEATURE_INT64_ATOMICS (UINT64_C(1) << 56)      /**< Atomics on 64-bit integers. */
#define PAWL_FEATURE_MEMORY_MODEL (UINT64_C(1) << 57)       /**< The Vulkan memory model. */
#define PAWL_FEATURE_SUBGROUP_CLUSTERS (UINT64_C(1) << 58)  /**< Clustered and rotating subgroup operations. */
#define PAWL_FEATURE_COOPERATIVE_MATRIX (UINT64_C(1) << 59) /**< Cooperative matrices. */
#define PAWL_FEATURE_SUBGROUP_SIZE (UINT64_C(1) << 60)      /**< A pipeline may set its subgroup size. */
#define PAWL_FEATURE_EXTERNAL_FD (UINT64_C(1) << 61)        /**< Buffers and textures as file descriptors. */

/** The bounds of a device. Those on bindings count array elements, and hold for each stage unless they say otherwise.
 */
typedef enum pawl_limit {
    PAWL_LIMIT_MAX_TEXTURE_2D,            /**< Width and height of all textures but 3D ones. */
    PAWL_LIMIT_MAX_BUFFER_SIZE,           /**< Bytes of one buffer, write or ticket. */
    PAWL_LIMIT_MAX_UNIFORM_SIZE,          /**< Bytes of a uniform or push-constant block. */
    PAWL_LIMIT_MIN_STORAGE_ALIGNMENT,     /**< Of the offset of a bound storage buffer. */
    PAWL_LIMIT_MIN_UNIFORM_ALIGNMENT,     /**< Of the offset of a bound uniform buffer. */
    PAWL_LIMIT_MAX_STORAGE_SIZE,          /**< Bytes of a bound storage buffer. */
    PAWL_LIMIT_MAX_TEXTURE_3D,            /**< Each side of a 3D texture. */
    PAWL_LIMIT_MAX_TEXTURE_LAYERS,        /**< Layers of an array. */
    PAWL_LIMIT_MAX_BINDINGS,              /**< Bindings of all kinds in a whole pipeline: at most 64. */
    PAWL_LIMIT_MAX_TEXTURES,              /**< Sampled textures. */
    PAWL_LIMIT_MAX_SAMPLERS,              /**< Samplers, combined ones included. */
    PAWL_LIMIT_MAX_STORAGE_BUFFERS,       /**< Storage buffers. */
    PAWL_LIMIT_MAX_STORAGE_TEXTURES,      /**< Storage textures. */
    PAWL_LIMIT_MAX_UNIFORM_BUFFERS,       /**< Uniform blocks, the push-constant one included. */
    PAWL_LIMIT_MAX_VERTEX_BUFFERS,        /**< Vertex buffers of a pipeline. */
    PAWL_LIMIT_MAX_ATTRIBUTES,            /**< Vertex inputs. */
    PAWL_LIMIT_MAX_VERTEX_STRIDE,         /**< Bytes from one vertex to the next. */
    PAWL_LIMIT_MAX_VARYINGS,              /**< Locations between the vertex and the fragment stage. */
    PAWL_LIMIT_MAX_COLOR_TARGETS,         /**< Colour targets of a pass. */
    PAWL_LIMIT_MAX_COLOR_BYTES,           /**< Bytes of one sample in all colour targets, as WebGPU counts them. */
    PAWL_LIMIT_MAX_WORKGROUP_BYTES,       /**< Shared memory of a workgroup. */
    PAWL_LIMIT_MAX_WORKGROUP_INVOCATIONS, /**< The product of a workgroup's sides. */
    PAWL_LIMIT_MAX_WORKGROUP_X,           /**< A workgroup's first side. */
    PAWL_LIMIT_MAX_WORKGROUP_Y,           /**< Its second. */
    PAWL_LIMIT_MAX_WORKGROUP_Z,           /**< Its third. */
    PAWL_LIMIT_MAX_WORKGROUPS,            /**< Workgroups along each side of a dispatch. */
    PAWL_LIMIT_MAX_INDIRECT_DRAWS,        /**< Draws in one indirect call. */
    PAWL_LIMIT_MAX_DISTINCT_SAMPLERS,     /**< Live samplers that differ in more than their labels. */
    PAWL_LIMIT_MIN_SUBGROUP_SIZE,         /**< The fewest invocations of a subgroup. 0: not known. */
    PAWL_LIMIT_MAX_SUBGROUP_SIZE,         /**< The most. 0: not known. */
    PAWL_LIMIT_MAX_WORKGROUP_SUBGROUPS,   /**< Subgroups in a workgroup, where the pipeline sets their size. */
    PAWL_LIMIT_COUNT,                     /**< One past the last limit. */
    PAWL_32_BITS(PAWL_LIMIT)
} pawl_limit;

#define PAWL_LIMIT_ABSENT UINT64_MAX /**< The value of a limit that the adapter does not have. */

/** Bounds of pawl's own, the same on every device. */
enum {
    PAWL_MAX_COLOR_TARGETS = 8,        /**< The length of the arrays of colour targets. */
    PAWL_MAX_VERTEX_BUFFERS = 8,       /**< The length of the array of vertex buffers. */
    PAWL_MAX_ATTRIBUTES = 16,          /**< The length of the array of attributes. */
    PAWL_MAX_VIEWS = 6,                /**< Views of a multiview pass. */
    PAWL_MAX_VIEW_INSTANCES = 1 << 27, /**< In such a pass, a draw's first instance plus its count. */
    PAWL_MAX_DEVICES = 1024,           /**< Live devices in a process. */
    PAWL_MAX_OBJECTS = 1 << 21,        /**< Objects of one type on a device, those that work still uses included. */
    PAWL_MAX_PASSES = 1 << 20,         /**< Passes in a frame. */
    PAWL_MAX_PARTS = 1024,             /**< Parts that one call of pawl_pass_split makes. */
    PAWL_MAX_QUERIES = 2048,           /**< Occlusion queries in a frame, and passes in a frame that is timed. */
    PAWL_MAX_GROUP_DEPTH = 64,         /**< Debug groups open at once. */
    PAWL_MAX_PASS_SLOTS = 256,         /**< Different slots that one pass gives buffers or uniforms. */
    PAWL_MAX_FRAMES_IN_FLIGHT = 64,    /**< The most that pawl_device_desc may ask for. */
    PAWL_MAX_RING_SLOTS = 1024,        /**< Slots of a ring. */
    PAWL_MAX_LABEL = 255,              /**< Bytes kept of a label; a longer one is cut between two characters. */
};

/** The name of one feature bit, such as "timings". NULL for anything else. */
PAWL_API PAWL_NULLABLE const char *pawl_feature_name(pawl_features feature);
/** The name of a limit, such as "max_texture_2d". NULL for anything else. */
PAWL_API PAWL_NULLABLE const char *pawl_limit_name(pawl_limit limit);
/** The name of a back end, as PAWL_BACKEND spells it. NULL for anything else. */
PAWL_API PAWL_NULLABLE const char *pawl_backend_name(pawl_backend backend);

/** Kinds of adapter, from the least preferred to the most. */
typedef enum pawl_adapter_kind {
    PAWL_ADAPTER_SOFTWARE,   /**< Runs on the CPU. */
    PAWL_ADAPTER_OTHER,      /**< Virtual, or not known. */
    PAWL_ADAPTER_INTEGRATED, /**< Shares the CPU's memory. */
    PAWL_ADAPTER_DISCRETE,   /**< Has memory of its own. */
    PAWL_32_BITS(PAWL_ADAPTER_KIND)
} pawl_adapter_kind;

/** A GPU as one back end sees it. */
typedef struct pawl_adapter {
    char name[256];         /**< Such as "NVIDIA H100 80GB HBM3". */
    char driver[256];       /**< The driver's name and version, where known. */
    pawl_backend backend;   /**< Never AUTO. */
    pawl_adapter_kind kind; /**< What kind of hardware it is. */
    pawl_features features; /**< All that it has. */
    bool presents;          /**< It can present to this process's display. */
    uint64_t reserved[8];   /**< Zeros: room to grow. */
} pawl_adapter;

/** Lists adapters, each back end's in the order that pawl_device_create prefers them. `count` gets how many there
 * are, and `adapters` the first `capacity`. With none, this fails, and the message says what to install. */
PAWL_API pawl_status pawl_adapter_list(pawl_backend backend, PAWL_COUNTED(capacity) pawl_adapter *adapters,
                                       uint32_t capacity, uint32_t *count);

/** A limit that is not listed is unconstrained. A listed 0 is a value like any other. The adapter must reach a MAX and
 * must not exceed a MIN, or creation fails as unsupported. */
typedef struct pawl_limit_request {
    pawl_limit limit; /**< Which one. */
    uint64_t value;   /**< What the program needs. */
} pawl_limit_request;

/** When pawl merges draws, scatters copies and shares buffers. The results are the same in every mode. */
typedef enum pawl_fast_paths {
    PAWL_FAST_PATHS_AUTO,   /**< The PAWL_FAST_PATHS variable (off, forced), else wherever they pay. */
    PAWL_FAST_PATHS_OFF,    /**< Never, and no optional driver extension is used: for ruling out a driver's fault. */
    PAWL_FAST_PATHS_FORCED, /**< Wherever they are right, however small the work: for tests. */
    PAWL_32_BITS(PAWL_FAST_PATHS)
} pawl_fast_paths;

/** Tells an event loop that pawl_device_poll has callbacks to run. */
typedef struct pawl_waker {
    /** Runs on a thread of pawl's, once until the next poll. It may not use pawl's objects: have it write to a pipe or
     * post an event. NULL: there is none. */
    void (*call)(void *user);
    void *user; /**< Passed to `call`. */
} pawl_waker;

/** What to ask of a new device. Zeros are the defaults. */
typedef struct pawl_device_desc {
    const char *label;    /**< For messages. */
    pawl_backend backend; /**< Which one to use. */
    /** Part of its name, in any case. NULL: the PAWL_ADAPTER variable, else the best that will do: hardware before
     * software, then one that presents to the display, then the fastest kind. */
    PAWL_NULLABLE const char *adapter;
    pawl_features features; /**< Required; the device has every feature and limit that its adapter has. */
    PAWL_COUNTED(limit_count) const pawl_limit_request *limits; /**< Required too. */
    uint32_t limit_count;                                       /**< The length of `limits`. */
    uint32_t frames_in_flight;  /**< Submit waits while this many are on the GPU. 0: eight. */
    uint32_t copy_threads;      /**< That share a large copy, with the caller's; so 1 starts none. 0: a few. */
    pawl_fast_paths fast_paths; /**< When to take them. */
    PAWL_NULLABLE const char *cache_folder; /**< Where compiled pipelines are kept between runs. NULL: nowhere. */
    pawl_allocator allocator;               /**< For all of pawl's own heap memory; drivers use theirs. */
    bool shared;                            /**< Any thread may use it. Otherwise it belongs to one thread at a time. */
    pawl_waker waker;                       /**< Only for a shared device. */
    /** On Vulkan, the threads that translate heavy frames; 1 leaves that to the one that submits. 0: a few. With more
     * than 1 and PAWL_FAST_PATHS_FORCED, they take light frames too. */
    uint32_t replay_threads;
    /** Reports each debugPrintfEXT, and a frame's first index out of range, as errors when the frame completes. Shaders
     * run slower. Not in browsers. False: the PAWL_DEBUG_SHADERS variable (0, 1). */
    bool debug_shaders;
    /** Holds it to what Vulkan, SDL_GPU, WebGPU and browsers can all do, as does PAWL_PORTABLE=1. It then has a feature
     * or limit that depends on a browser's GPU only as far as it is required here. */
    bool portable;
    uint64_t reserved[16]; /**< Zeros: room to grow. */
} pawl_device_desc;

/** Makes a device. Unless it is `shared`, it belongs to the calling thread, which may own several. `desc` may be NULL.
 */
PAWL_API pawl_device pawl_device_create(PAWL_NULLABLE const pawl_device_desc *desc);
/** Destroys all that the device still owns, after failing its tickets and waiters and telling its observers. Any
 * thread may destroy one that is detached. While other threads are recording passes on a shared one, its memory is
 * freed only at the last of their next calls on those passes, so its allocator and an adopted device must last. */
PAWL_API pawl_status pawl_device_destroy(PAWL_ENDED pawl_device device);
/** The same device, for a plug-in or a widget: this handle cannot destroy, detach or lose it. */
PAWL_API PAWL_BORROWED pawl_device pawl_device_borrow(pawl_device device);
/** Hand-over between threads: the owner detaches (or exits), then one other thread attaches. For a shared
 * device, both do nothing. */
PAWL_API pawl_status pawl_device_detach(pawl_device device);
/** Takes a device that no thread owns. */
PAWL_API pawl_status pawl_device_attach(pawl_device device);

/** The adapter that the device runs on. */
PAWL_API pawl_adapter pawl_device_adapter(pawl_device device);
/** All that the device has. */
PAWL_API pawl_features pawl_device_features(pawl_device device);
/** A limit's value, or PAWL_LIMIT_ABSENT. */
PAWL_API uint64_t pawl_device_limit(pawl_device device, pawl_limit limit);

/** The numbers in a cooperative matrix. */
typedef enum pawl_component {
    PAWL_COMPONENT_FLOAT16, /**< float16_t */
    PAWL_COMPONENT_FLOAT32, /**< float */
    PAWL_COMPONENT_FLOAT64, /**< double */
    PAWL_COMPONENT_SINT8,   /**< int8_t */
    PAWL_COMPONENT_SINT16,  /**< int16_t */
    PAWL_COMPONENT_SINT32,  /**< int */
    PAWL_COMPONENT_SINT64,  /**< int64_t */
    PAWL_COMPONENT_UINT8,   /**< uint8_t */
    PAWL_COMPONENT_UINT16,  /**< uint16_t */
    PAWL_COMPONENT_UINT32,  /**< uint */
    PAWL_COMPONENT_UINT64,  /**< uint64_t */
    PAWL_32_BITS(PAWL_COMPONENT)
} pawl_component;

/** One way in which a subgroup can work out A * B + C with cooperative matrices. */
typedef struct pawl_matrix_shape {
    uint32_t m;            /**< Rows of A, of C and of the result. */
    uint32_t n;            /**< Columns of B, of C and of the result. */
    uint32_t k;            /**< Columns of A, and rows of B. */
    pawl_component a;      /**< Of A. */
    pawl_component b;      /**< Of B. */
    pawl_component c;      /**< Of C. */
    pawl_component result; /**< Of the result. */
    bool saturates;        /**< The sum saturates, and the shader must ask for that. */
    uint64_t reserved[2];  /**< Zeros: room to grow. */
} pawl_matrix_shape;

/** Shape number `index` of those that the device's cooperative matrices may have. Past the last, and on a device
 * without PAWL_FEATURE_COOPERATIVE_MATRIX, it is zeros. */
PAWL_API pawl_matrix_shape pawl_device_matrix_shape(pawl_device device, uint32_t index);

/** Runs the callbacks that were due on entry, oldest first. If another thread is running them, it runs these too. */
PAWL_API pawl_status pawl_device_poll(pawl_device device);
/** Frees the memory that is kept for reuse. Staging that lies idle for two seconds goes at a poll or submit anyway. */
PAWL_API pawl_status pawl_device_trim(pawl_device device);
/** Finishes compiling pawl's own shaders, and writes the pipeline cache into `cache_folder`. Destroying the device
 * writes it too, and keeps quiet if it cannot. */
PAWL_API pawl_status pawl_device_save_cache(pawl_device device);

/** Why a device was lost. */
typedef enum pawl_lost_reason {
    PAWL_LOST_DRIVER,    /**< The driver said so, or failed a submit. */
    PAWL_LOST_DESTROYED, /**< pawl_device_destroy. */
    PAWL_LOST_SIMULATED, /**< pawl_device_lose. */
    PAWL_32_BITS(PAWL_LOST_REASON)
} pawl_lost_reason;

/** Observes a loss. */
typedef void pawl_lost_fn(pawl_lost_reason reason, const char *message, void *user);

/** Each observer is called once. If the device is already lost, that is before this returns, with an ended handle. */
PAWL_API pawl_watch pawl_device_on_lost(pawl_device device, PAWL_KEPT pawl_lost_fn *call, void *user);
/** Loses the device on purpose, to test a program's recovery. Work that is on the GPU finishes first. */
PAWL_API pawl_status pawl_device_lose(pawl_device device);
/** The callback will not run, and its user pointer is not touched again. If another thread is in it, this waits. */
PAWL_API pawl_status pawl_watch_cancel(PAWL_ENDED pawl_watch watch);

/** What ended a run of draws, or kept it too short to merge. */
typedef enum pawl_run_break {
    PAWL_BREAK_END,        /**< The end of a pass, part or bundle, or of the share that pawl took at once. */
    PAWL_BREAK_PIPELINE,   /**< Another pipeline. */
    PAWL_BREAK_BUFFER,     /**< Uniforms or a storage buffer that cannot merge, or that changes only seldom. */
    PAWL_BREAK_TEXTURE,    /**< Likewise a texture or sampler, */
    PAWL_BREAK_MESH,       /**< or vertices or indices. */
    PAWL_BREAK_STATE,      /**< A setting such as the scissor, or a query or marker. */
    PAWL_BREAK_DRAW_KIND,  /**< An indirect draw, or a change between draws with and without indices. */
    PAWL_BREAK_LARGE_DRAW, /**< A draw of so many vertices that the GPU is the limit. */
    PAWL_BREAK_COMPILING,  /**< The shaders for merging were not ready yet. */
    PAWL_BREAK_SHADER,     /**< A shader has no merged form, such as one that reads gl_DrawID. */
    PAWL_BREAK_OFF,        /**< Merging is off for this device or its driver. */
    PAWL_BREAK_COUNT,      /**< One past the last cause. */
    PAWL_32_BITS(PAWL_BREAK)
} pawl_run_break;

/** What a device holds now, and what it has asked of the driver so far. */
typedef struct pawl_stats {
    uint32_t buffers;          /**< Live handles. */
    uint32_t textures;         /**< Live handles, views included. */
    uint32_t samplers;         /**< Live handles. */
    uint32_t shaders;          /**< Live handles. */
    uint32_t pipelines;        /**< Live handles. */
    uint32_t bundles;          /**< Live handles. */
    uint32_t tickets;          /**< Live handles. */
    uint32_t rings;            /**< Live handles. */
    uint32_t frames_open;      /**< Begun, and neither submitted nor discarded. */
    uint32_t frames_in_flight; /**< Submitted and not finished. */
    uint64_t buffer_bytes;     /**< In buffers and tickets, ended ones that work still uses included. */
    uint64_t texture_bytes;    /**< Likewise in textures, by the sizes of their formats. */
    uint64_t staging_bytes;    /**< In the pool that carries writes and uniforms. */
    uint64_t reserved_bytes;   /**< Taken from the driver for all of these; 0 where it does not say. */
    uint64_t draw_calls;       /**< Made to the driver: fewer than the program's when draws merge. */
    uint64_t copy_calls;       /**< Regions that the driver copied, and dispatches that stood for many. */
    uint64_t barriers;         /**< Placed by pawl; 0 where the library beneath places them. */
    uint64_t compile_stalls;   /**< Times that recording or submitting a frame had to wait for a compile. */
    uint64_t merged_draws;     /**< The program's draws that reached the driver within a multi-draw. */
    /** On Vulkan, `draw_calls` but for indirect draws, by pawl_run_break. Where nothing merges for long, pawl looks
     * only now and then, and the draws between count for the cause that it last found. */
    uint64_t run_breaks[16];
    uint64_t reserved[16]; /**< Zeros: room to grow. */
} pawl_stats;

/** The device's statistics. It waits for submitted frames to be translated, though not for the GPU. */
PAWL_API pawl_stats pawl_device_stats(pawl_device device);

#endif
