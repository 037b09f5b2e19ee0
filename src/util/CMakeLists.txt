pawl_add_layer(util clock.c copier.c drivers.c file.c hash.c jobs.c lock.c memory.c process.c sort.c spares.c text.c
               thread.c)
target_link_libraries(pawl_util PRIVATE ${CMAKE_DL_LIBS})
if(TARGET Threads::Threads)
    target_link_libraries(pawl_util PRIVATE Threads::Threads)
endif()
