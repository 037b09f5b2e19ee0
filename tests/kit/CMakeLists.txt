pawl_import(jansson HEADER jansson.h LIBRARY jansson)
pawl_add_test(kit failures.c framebuffer.c graph.c graph_errors.c graph_random.c graph_report.c graphs.c memory.c
              pick.c trace.c LIBRARIES pawl::jansson GPU)
if(UNIX AND NOT EMSCRIPTEN)
    target_sources(test_kit PRIVATE shared.c)
    target_link_libraries(test_kit PRIVATE Threads::Threads)
endif()
pawl_add_shaders(test_kit shaders/cover.vert shaders/effect.frag shaders/mix.comp shaders/pick.frag)
