foreach(part IN ITEMS copier jobs memory platform)
    pawl_add_test(util_${part} ${part}.c LIBRARIES pawl_util)
endforeach()
