#include "harness/workloads.h"

#include <stddef.h>

const struct workload_info workloads[WORKLOADS] = {
    [STARTUP] = {"startup", NULL, 1, 1, TIME_FIRST_FRAME},
    [DRAW_UNIFORM] = {"draw_uniform", "draw", DRAWS, IN_FLIGHT, TIME_CPU},
    [DRAW_MATERIAL] = {"draw_material", "draw", DRAWS, IN_FLIGHT, TIME_CPU},
    [DISPATCH_CHAIN] = {"dispatch_chain", "dispatch", DISPATCHES, IN_FLIGHT, TIME_WALL},
    [UPLOAD_SMALL] = {"upload_small", "write", WRITES, IN_FLIGHT, TIME_WALL},
    [UPLOAD_4K] = {"upload_4k", NULL, 1, IN_FLIGHT, TIME_WALL},
    [UPLOAD_DAMAGE] = {"upload_damage", NULL, 1, IN_FLIGHT, TIME_WALL},
    [READBACK_LATENCY] = {"readback_latency", NULL, 1, 1, TIME_LATENCY},
    [READBACK_4K] = {"readback_4k", NULL, 1, IN_FLIGHT, TIME_WALL},
    [READBACK_4K_MAPPED] = {"readback_4k_mapped", NULL, 1, IN_FLIGHT, TIME_WALL},
    [SUBMIT_EMPTY] = {"submit_empty", NULL, 1, IN_FLIGHT, TIME_LATENCY},
    [CREATE_DESTROY] = {"create_destroy", "buffer", BUFFERS, 1, TIME_WALL},
    [SCENE] = {"scene", "object", OBJECTS, IN_FLIGHT, TIME_CPU},
    [GPU_BOUND] = {"gpu_bound", NULL, LAYERS, IN_FLIGHT, TIME_WALL},
    [UI] = {"ui", "draw", WIDGETS, IN_FLIGHT, TIME_CPU},
    [SMALL_PASS_CHAIN] = {"small_passes", "pass", SMALL_PASSES, IN_FLIGHT, TIME_CPU},
    [CREATE_TEXTURES] = {"create_textures", "texture", TILES, 1, TIME_WALL},
    [CREATE_USE_DESTROY] = {"create_use_destroy", "buffer", BUFFERS, IN_FLIGHT, TIME_WALL},
    [MIPMAPS] = {"mipmaps", NULL, 1, IN_FLIGHT, TIME_WALL},
    [PIPELINES_COLD] = {"pipelines_cold", "pipeline", VARIANTS, 1, TIME_FIRST_FRAME},
    [PIPELINES_WARM] = {"pipelines_warm", "pipeline", VARIANTS, 1, TIME_FIRST_FRAME},
    [INDEPENDENT_DISPATCHES] = {"independent_dispatches", "dispatch", DISPATCHES, IN_FLIGHT, TIME_WALL},
    [BUNDLE] = {"bundle", "draw", DRAWS, IN_FLIGHT, TIME_CPU},
    [VERTEX_BLOCK] = {"vertex_block", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [SHARED_BLOCK] = {"shared_block", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [TWO_BLOCKS] = {"two_blocks", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [OWN_MESHES] = {"own_meshes", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [SCISSORS] = {"scissors", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [UNSORTED_MATERIALS] = {"unsorted_materials", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [UNSORTED_PIPELINES] = {"unsorted_pipelines", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [SKINNING] = {"skinning", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [STORAGE_PER_DRAW] = {"storage_per_draw", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [SEPARATE_SAMPLERS] = {"separate_samplers", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [PUSH_CONSTANTS] = {"push_constants", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [MIXED_MESHES] = {"mixed_meshes", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [INDEX_WIDTHS] = {"index_widths", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [REDUNDANT_BINDS] = {"redundant_binds", "draw", DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [ONE_THREAD] = {"one_thread", "draw", THREADED_DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [EIGHT_FRAMES] = {"eight_frames", "draw", THREADED_DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [EIGHT_PARTS] = {"eight_parts", "draw", THREADED_DRAWS, IN_FLIGHT, TIME_EACH_FRAME},
    [NO_UPLOADS] = {"no_uploads", "draw", DRAWS, IN_FLIGHT, TIME_TAIL},
    [STREAMING] = {"streaming", "draw", DRAWS, IN_FLIGHT, TIME_TAIL},
};

uint32_t scaled_count(enum workload workload, double scale) {
    const uint32_t count = workloads[workload].count, scaled = (uint32_t)(count * scale) + (scale < 1 ? 2 : 0);
    return count == 1 ? 1 : scaled & ~1U; /* even, for the ping-pong */
}
