foreach(part IN ITEMS copier jobs map memory platform)
    pawl_add_test(util_${part} ${part}.c LIBRARIES pawl_util)
endforeach()
pawl_add_test(shader_cache shader_cache.c ../../src/shader_cache.c LIBRARIES pawl_util)
