/* A trial is one case on one device. It owns the objects and memory that the case makes, and keeps its results. */
#ifndef PAWL_TESTS_DIFFERENTIAL_TRIAL_H
#define PAWL_TESTS_DIFFERENTIAL_TRIAL_H

#include "numbers.h"
#include "random.h"

#include <pawl/glsl.h>
#include <pawl/pawl.h>

/* How alike two devices' results must be. */
enum agreement {
    EXACT,   /* the same bytes everywhere */
    CLOSE,   /* the same bytes in each mode of a back end, and within the tolerance across back ends */
    ROUNDED, /* within the tolerance everywhere */
};

struct result {
    const char *name;
    enum agreement agreement;
    double strays; /* the share of texels that may lie outside the tolerance, where edges and depths nearly tie */
    pawl_format format;
    uint32_t width, height;
    size_t texel_size, size;
    const uint8_t *bytes;
};

enum { MAX_RESULTS = 12 };

struct trial {
    pawl_device gpu;
    pawl_backend backend;
    pawl_fast_paths mode;
    bool prints_shaders;
    uint32_t awaited_merges; /* repeat the frame, for a while, until this many passes merge */

    bool skipped;      /* the device lacks a feature or a format */
    const char *error; /* the first refusal, or a result that is wrong by itself */
    struct result results[MAX_RESULTS];
    uint32_t result_count;
    uint32_t passes, merged_passes;
};

extern struct trial *trial; /* the one that is running */

/* The kinds of case. */
void triangles_case(void);
void depth_pair_case(void);
void kernel_case(void);
void blit_case(void);
void mipmap_case(void);
void slices_case(void);
void layers_case(void);
void multiview_case(void);
void depth_resolve_case(void);
void dual_source_case(void);
void border_case(void);
void conservative_case(void);
void memoryless_case(void);
void table_case(void);
void address_case(void);

void run_trial(struct trial *t, void (*make_case)(void), uint64_t seed);
void print_case(void); /* its notes and shaders */
void end_case(void);   /* frees the memory and the results of all its trials */

/* ---- For cases ---- */

void *scratch(size_t size); /* zeroed */
__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);
void note(const char *line); /* for the report of a failure */

/* These end the trial as skipped if the device says that it lacks something, so no frame may be open. */
void need(pawl_features features);
pawl_format_caps need_format(pawl_format format, pawl_texture_usage usage);
void skip_unless(bool supported);

pawl_buffer new_buffer(pawl_buffer_usage usage, const void *data, size_t size);
pawl_texture new_texture(pawl_texture_desc desc);
pawl_texture new_random_texture(pawl_texture_desc desc); /* with every level filled */
pawl_sampler new_sampler(pawl_sampler_desc desc);
pawl_table new_table(pawl_table_desc desc);
pawl_shader new_shader(pawl_glsl_stage stage, const char *source, bool optimized);
pawl_pipeline new_pipeline(const pawl_pipeline_desc *desc);

/* Each reads at once, and gives the bytes. The caller sets the result's name, agreement and strays. */
const void *keep_texels(pawl_region region, struct result result);
void keep_buffer(pawl_buffer buffer, pawl_format format, struct result result);
/* Keeps the texels, and fails the trial unless they are the model's bytes. */
void expect_texels(pawl_region region, const char *name, const void *model);

static inline uint32_t level_size(uint32_t size, uint32_t level) { return size >> level ? size >> level : 1; }

#endif
