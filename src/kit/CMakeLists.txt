pawl_add_layer(kit kit.c framebuffer.c pick.c trace.c
               graph.c graph_order.c graph_share.c graph_encode.c graph_report.c
               primitive.c primitive_dispatch.c primitive_run.c)
pawl_add_shaders(pawl_kit distinct.comp shaders/limit.comp shaders/clear.comp shaders/reduce.comp shaders/scan.comp
                 shaders/histogram.comp shaders/sort_count.comp shaders/sort_offsets.comp shaders/sort_scatter.comp)
pawl_add_shaders(pawl_kit shaders/scan.comp NAME compact_comp DEFINES COMPACTS)
pawl_add_shaders(pawl_kit shaders/sort_scatter.comp NAME sort_pairs_comp DEFINES PAIRS)

# No other back end can set the size of a subgroup.
if(PAWL_VULKAN)
    pawl_add_shaders(pawl_kit shaders/reduce.comp NAME reduce_subgroups DEFINES SUBGROUPS)
    pawl_add_shaders(pawl_kit shaders/scan_chained.comp NAME scan_subgroups DEFINES SUBGROUPS)
    pawl_add_shaders(pawl_kit shaders/scan_chained.comp NAME compact_subgroups DEFINES SUBGROUPS COMPACTS)
    pawl_add_shaders(pawl_kit shaders/sort_scatter.comp NAME sort_scatter_subgroups DEFINES SUBGROUPS)
    pawl_add_shaders(pawl_kit shaders/sort_scatter.comp NAME sort_pairs_subgroups DEFINES SUBGROUPS PAIRS)
endif()
