pawl_add_layer(util copier.c hash.c jobs.c memory.c platform.c sort.c spares.c text.c)
if(TARGET Threads::Threads)
    target_link_libraries(pawl_util PRIVATE Threads::Threads)
endif()
