/* What the headers say that a program's objects hold. A frame is a list of effects, which its submit applies to plain
 * memory, in order. Nothing is freed before the program ends, so the model has no lifetimes to get wrong. */
#ifndef PAWL_TESTS_STRESS_MODEL_H
#define PAWL_TESTS_STRESS_MODEL_H

#include "stress/call.h"

/* The start of everything that has a handle. */
struct thing {
    struct thing *next; /* of its kind, the older ones later */
    enum kind kind;
    uint64_t id, lot;
    bool live;
    char name[16];
};

struct buffer {
    struct thing is;
    uint8_t *bytes;
    uint64_t size;
    pawl_buffer_usage usage;
    bool tame; /* its words stay below TAME, so it is safe as indices and indirect arguments */
    bool mapped;
    uint8_t *host, *host_block;
};
enum { TAME = 4 };

struct range {
    struct buffer *buffer;
    uint64_t offset, size;
};

enum { MAX_LEVELS = 8 };

struct texture {
    struct thing is;
    pawl_texture_desc desc;
    struct texture *root;
    uint32_t level, layer;
    uint8_t *planes[2][MAX_LEVELS]; /* of a root: colour or depth, and stencil. All samples of a texel are alike. */
};

struct area {
    struct texture *texture;
    pawl_region is;
};

/* The slots mean the same in every shader. */
enum {
    SLOT_UNIFORMS,
    SLOT_SOURCE,
    SLOT_SINK,
    SLOT_TEXTURE,
    SLOT_IMAGE,
    SLOT_LIST,
    SLOT_PUSH,
    SLOT_VERTICES,
    SLOT_INSTANCES,
    SLOT_INDICES,
    SLOTS
};
enum { BLOCK_SIZE = 16, LIST_ITEMS = 128, WORKGROUP = 16, VIEWPORT = 8 };

enum layout { LAYOUT_COMPUTE, LAYOUT_COLOR, LAYOUT_DEPTH, LAYOUT_SAMPLES, LAYOUT_OTHER };

struct bindings {
    const struct recipe *recipe;
    struct range ranges[SLOTS];
    struct texture *textures[SLOTS];
    uint32_t index_size;
};

struct recipe {
    const char *name;
    enum layout layout;
    const pawl_shader_desc *first, *fragment;
    uint32_t slots;   /* a mask */
    uint32_t written; /* likewise */
    bool writes_depth, ignores_instances;
    void (*invoke)(const struct bindings *bound, uint32_t thread);
};

/* What a render pass gives its draws. */
struct canvas {
    struct area color, resolve, depth;
    int32_t viewport_x, viewport_y;
    pawl_rect scissor;
    uint32_t *query;
};

struct effect {
    struct effect *next;
    void (*apply)(const struct effect *effect); /* NULL if it only marks what is used */
    struct range to, from;
    struct area to_area, from_area;
    uint64_t numbers[5];
    struct bindings bound;
    struct canvas canvas;
};

enum pass_type { NO_PASS, COPY_PASS, COMPUTE_PASS, RENDER_PASS };
enum { MAX_QUERIES = 16 };

/* A bundle is one too, first while it is recorded and then as its result. */
struct frame {
    struct thing is;
    pawl_status status;
    bool loss_is_news;
    struct effect *effects, **last_effect;
    uint32_t passes, groups, timed_groups, outer_groups, query_count, queries[MAX_QUERIES];

    enum pass_type type;
    struct thing *pass;
    enum layout layout;
    struct bindings bound;
    struct canvas canvas;
    pawl_render_desc targets;
    struct buffer *sink; /* the one that the render pass may write, and so not read */
    bool writes_depth;
};

struct ring {
    struct thing is;
    uint32_t slots;
    uint64_t size;
};

enum ticket_state { RESERVED, ENCODED, SUBMITTED, FAILED };
enum result { RESULT_BYTES, RESULT_RGBA, RESULT_BGRA, RESULT_TIMINGS, RESULT_GROUP_TIMINGS, RESULT_OCCLUSION };

struct ticket {
    struct thing is;
    enum ticket_state state;
    enum result holds;
    pawl_status failure;
    struct range result;
    struct ring *ring;
    struct frame *frame; /* the open one that writes it */
    uint64_t serial;
    bool awaited, delivering;
};

struct watch {
    struct thing is;
    struct ring *ring;   /* NULL for an observer */
    pawl_status failure; /* that a waiter will hear */
};

/* What a program has taken from the heap. */
struct kept {
    struct block *blocks;
    uint32_t births[HANDLE_KINDS];
};

/* Each thread that runs a program has its own. */
extern _Thread_local struct world {
    struct kept kept;
    pawl_device device;
    bool shared;
    pawl_features features;
    pawl_texture_usage format_usages[PAWL_FORMAT_COUNT];
    bool lost;
    pawl_lost_reason lost_reason;
    int callbacks;
    uint64_t submitted, finished; /* the GPU may be further than `finished` */
    pawl_fence fence;
    struct thing *things[HANDLE_KINDS];
} world;

#define HANDLE(type, of) ((pawl_##type){((const struct thing *)(of))->id})
#define EVER(type, kind, it) \
    for (struct type *it = (void *)world.things[KIND_##kind]; it; it = (void *)((struct thing *)it)->next)
#define LIVE(type, kind, it) EVER(type, kind, it) if (((struct thing *)it)->live)

/* A live one that fits, or NULL. Each draws a lot, so the choice seldom changes when others are left out. */
#define PICK(type, kind, it, fits)                                             \
    ({                                                                         \
        struct type *picked_ = NULL;                                           \
        uint64_t salt_ = choose(), best_ = 0;                                  \
        LIVE(type, kind, it) {                                                 \
            const uint64_t lot_ = scramble(salt_ ^ ((struct thing *)it)->lot); \
            if (lot_ >= best_ && (fits)) picked_ = it, best_ = lot_;           \
        }                                                                      \
        picked_;                                                               \
    })

/* ---- world.c ---- */

void *keep(size_t size); /* zeroed, until the program ends */
void free_early(void *memory);
void free_kept(struct kept *kept);
void *born(enum kind kind, size_t size, uint64_t id);
void ended(void *thing);
uint32_t count_live(enum kind kind);
const char *name_of(uint64_t id);
static inline bool has_feature(pawl_features feature) { return has_all(world.features, feature); }
/* Of a call that needs a working device. */
static inline void expect_loss(void) {
    if (world.lost) expect("device.lost");
}
void create_device(pawl_waker waker);
void destroy_device(void);
/* Makes a device if there is none, and replaces a lost one sooner or later. */
void renew_device(void);
/* Reads everything back, and destroys it. */
void finish_world(void);
void destroy_devices(void);

/* ---- threads.c ---- */

/* Between steps, while programs run together. */
void act_together(void);
/* Now and then lets another thread run, so that calls interleave on few processors too. */
void interleave(void);
/* Whether a thread has set out to lose or destroy the device, and that can break this rule. */
bool comes_of_doom(const char *rule);
bool may_be_destroyed_meanwhile(void);

/* ---- commons.c ---- */

/* Resources that every thread reads, and may replace at any time by one with the same contents. */
enum common {
    COMMON_BUFFER,
    COMMON_LARGE_BUFFER,
    COMMON_HOST_BUFFER,
    COMMON_TEXTURE,
    COMMON_LARGE_TEXTURE,
    COMMON_VIEW,
    COMMON_SAMPLER,
    COMMON_RING,
    COMMON_COUNT
};
enum { COMMON_RESULT = 64 }; /* the size of the ring's slots */
void create_commons(void);
void replace_common(enum common which);
uint64_t common_id(enum common which);
const uint8_t *common_bytes(void); /* that each starts with */
/* These stand for one in the thread's model. Its handle may have ended by the time that it is used. */
struct buffer *common_buffer(void);
struct texture *common_texture(void);
static inline bool takes_common(void) { return settings.threads && one_in(3); }

/* ---- races.c ---- */

/* These make calls whose outcome depends on other threads, and accept each outcome that some order would give. */
void race_for_result(void);
void race_in_parts(void);
/* Callbacks that those have asked for, and that have yet to come. */
long callbacks_owed(void);

/* ---- buffers.c ---- */

static inline uint8_t *bytes_at(struct range range) { return range.buffer->bytes + range.offset; }
uint32_t load_word(struct range range, uint64_t index);
void store_word(struct range range, uint64_t index, uint32_t word);
/* Memory that no handle stands for. */
struct range zeroed_range(uint64_t size);
struct range random_range(uint64_t size, bool tame);

enum tameness { ANY_WORDS, TAME_WORDS, WILD_WORDS };
struct buffer_wish {
    pawl_buffer_usage usage, without;
    uint64_t size;
    enum tameness words;
    const struct buffer *unlike;
};
/* This and the other some_* functions make one if none fits. They give NULL if that fails. */
struct buffer *some_buffer(struct buffer_wish wish);
/* At least `least` bytes, at a multiple of `alignment`. */
struct range some_range(struct buffer *b, uint64_t least, uint64_t alignment);
void destroy_buffer(struct buffer *b);
void forget_host(struct buffer *b);
void map_buffer(struct buffer *b, struct range range);
void unmap_buffer(struct buffer *b);

/* ---- textures.c ---- */

struct texture_wish {
    pawl_format format;
    pawl_texture_usage usage;
    uint32_t samples, width, height; /* with no width, any size */
    bool flat, one_level, depth;
};
struct texture *some_texture(struct texture_wish wish);
void fit_levels_to_validation(pawl_texture_desc *desc);
void destroy_texture(struct texture *t);
struct area whole_area(struct texture *t, uint32_t level);
/* If `for_memory`, one that can be copied to and from it. */
struct area some_area(struct texture *t, bool for_memory);
/* Its texels survive being turned into floats and back. */
static inline bool is_plain_bytes(pawl_format format) {
    return format == PAWL_FORMAT_R8_UNORM || format == PAWL_FORMAT_RGBA8_UNORM || format == PAWL_FORMAT_BGRA8_UNORM;
}
bool can_copy_to_memory(const struct texture *t);
bool share_layers(struct area a, struct area b);
bool views_overlap(const struct texture *t, struct area area);

struct extent {
    uint64_t block, row, rows, slices; /* bytes of a block and of a row */
};
struct extent extent_of(struct area area);
static inline uint64_t packed_bytes(struct extent e) { return e.row * e.rows * e.slices; }
/* The coordinates count blocks from the area's corner. */
uint8_t *block_at(struct area area, uint64_t x, uint64_t y, uint64_t z);
void move_texels(struct area area, uint8_t *memory, uint64_t row_pitch, uint64_t slice_pitch, bool to_texture);
/* Bytes that the area's texels can hold. */
struct range random_texels(struct area area, uint64_t size);

/* ---- frames.c ---- */

struct effect *record(struct frame *f, struct effect effect);
bool frame_uses(const struct frame *f, const struct buffer *b);
struct frame *begin_frame(void);
struct frame *some_frame(void);
/* A step that misuses may leave the pass open. */
void make_idle(struct frame *f);
struct frame *some_pass(enum pass_type type);
void pass_began(struct frame *f, enum pass_type type);
void end_pass(struct frame *f);
void submit_frame(struct frame *f);
void frame_discarded(struct frame *f);
void wait_for_gpu(void);
#define PASS(f) HANDLE(pass, (f)->pass)

/* ---- copies.c ---- */

void apply_copy(const struct effect *effect);
void apply_download(const struct effect *effect);

/* ---- bindings.c ---- */

const struct recipe *recipe_named(const char *name);
/* None if making it fails. */
pawl_pipeline pipeline_for(const struct recipe *recipe);
void forget_pipelines(void);
uint32_t count_pipelines(void);
/* Binds a pipeline that the pass can run, or keeps the one that it has. */
bool bind_pipeline(struct frame *f);
/* Binds those of `slots` that are empty or in `anew`. False if one stays empty. */
bool bind_slots(struct frame *f, uint32_t slots, uint32_t anew);
/* Binds the range of the sink as the source too. */
bool read_from_sink(struct frame *f);
/* If something is not bound yet, a step that misuses may draw or dispatch all the same. */
void draw_unbound(struct frame *f);
/* As in slots.glsl. */
uint32_t fetch_texel(struct texture *t, uint32_t where);
uint32_t read_list(const struct bindings *bound, uint32_t where);

/* ---- draws.c ---- */

/* `from` has the arguments of each draw, and the first number says whether they are indexed. */
void apply_draws(const struct effect *effect);
void draw_some(struct frame *f);
/* NULL if that fails. */
struct frame *record_bundle(enum layout layout);

/* ---- dispatches.c ---- */

void dispatch_some(struct frame *f);
void invoke_mix(const struct bindings *bound, uint32_t i);
void invoke_in_place(const struct bindings *bound, uint32_t i);
void invoke_gather(const struct bindings *bound, uint32_t i);
void invoke_paint(const struct bindings *bound, uint32_t i);
void invoke_tame(const struct bindings *bound, uint32_t i);

/* ---- passes.c ---- */

pawl_pass_layout formats_of(enum layout layout);
bool begin_render(struct frame *f, enum layout layout);
void move_viewport(struct frame *f);
void end_query(struct frame *f);
void record_stores(struct frame *f);

/* ---- tickets.c and rings.c ---- */

void request_buffer(struct frame *f, struct ticket *reserved, struct range from);
void request_area(struct frame *f, struct ticket *reserved, struct area from);
void request_something(struct frame *f, struct ticket *reserved);
void enter_ticket(struct ticket *t, struct frame *f);
void read_ticket(struct ticket *t, uint64_t timeout);
void cancel_ticket(struct ticket *t);
void fail_ticket(struct ticket *t, pawl_status status);
void settle_tickets(struct frame *f, bool submitted);
void destroy_ring(struct ring *ring);
void check_rings(void);
/* True if a callback is sure to be due. */
bool has_due_waiter(void);

#endif
