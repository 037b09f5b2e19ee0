/* Which fast paths and workarounds a device uses. */
#ifndef PAWL_VULKAN_DEVICE_PATHS_H
#define PAWL_VULKAN_DEVICE_PATHS_H

#include "util/base.h"

struct backend_instance;
struct device_info;
struct physical;

struct paths {
    bool forced;                  /* fast paths are taken even where they do not pay, for tests */
    bool robust_ranges;           /* robust access stops at the bound range, and not just at the buffer's memory */
    bool pools_buffers;           /* small buffers share VkBuffers: see buffer_pool.h */
    bool addresses;               /* buffers have device addresses */
    bool scatters_spans;          /* many small copies between buffers become one dispatch */
    bool scatters_texels;         /* and so do many small uploads to a texture */
    bool merges;                  /* runs of draws become one multi-draw */
    bool bindless;                /* merged draws may differ in their textures */
    bool merges_fragment_buffers; /* and in buffers that the fragment shader reads */
    bool matches_variants;        /* plain shaders are written to give what merged ones do, even with fast paths off */
    bool cuts_passes;             /* long render passes are replayed on several threads: see fast/pieces.h */
    bool cuts_all_passes;         /* and so are short ones, for tests */
    bool defers;                  /* a thread replays heavy frames after their submit: see backlog.h */
    bool uploads;                 /* large first contents go by a second queue: see upload.h */
    bool optimal_layouts;         /* images leave the general layout: see replay/image_layout.h */
    bool lazy_targets;            /* multisampled targets take lazily allocated memory, where there is any */
    bool misplaces_resolves;      /* a pass resolves into level and layer 0, whatever the view says */
    bool keeps_draw_counts;       /* a count from a buffer also limits the indirect draws that follow */
    bool names;                   /* an attached tool takes object names and labels */
    bool maps_sets;               /* each descriptor set takes a memory mapping of the process: see replay.h */
    uint32_t guarded_draws;       /* a bit for each cmd_kind whose indirect arguments must be clamped: see guard.h */
};

/* What an adapter allows. */
struct paths vk_choose_paths(const struct backend_instance *instance, const struct physical *physical);
/* The same, with those that depend on what the program asks of its device. */
struct paths vk_choose_device_paths(const struct backend_instance *instance, const struct physical *physical,
                                    const struct device_info *info, uint32_t cpus);

#endif
