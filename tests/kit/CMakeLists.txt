pawl_import(jansson HEADER jansson.h LIBRARY jansson)
pawl_add_test(kit framebuffer.c graph.c graph_errors.c graph_random.c graph_report.c graphs.c memory.c pick.c trace.c
              LIBRARIES pawl::jansson GPU)
pawl_add_shaders(test_kit shaders/cover.vert shaders/effect.frag shaders/mix.comp shaders/pick.frag)
