# Each back end's front on the core's interop is a file of its name.
foreach(backend IN LISTS PAWL_BACKENDS)
    pawl_add_layer(interop_${backend} ${backend}.c)
    target_link_libraries(pawl_interop_${backend} PRIVATE $<TARGET_PROPERTY:pawl_${backend},LINK_LIBRARIES>)
endforeach()
if(TARGET pawl_interop_vulkan)
    target_sources(pawl_interop_vulkan PRIVATE external.c)
endif()
