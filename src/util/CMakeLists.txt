pawl_add_layer(util clock.c copier.c crew.c descriptor.c drivers.c escape.c file.c hash.c jobs.c library.c lock.c map.c
               memory.c process.c sort.c text.c thread.c)
pawl_import(xxhash HEADER xxhash.h HAS XXH_NO_XXH3)
target_link_libraries(pawl_util PRIVATE pawl::xxhash ${CMAKE_DL_LIBS})
if(TARGET Threads::Threads)
    target_link_libraries(pawl_util PRIVATE Threads::Threads)
endif()
