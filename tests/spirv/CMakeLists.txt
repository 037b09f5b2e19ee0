pawl_import(shaderc HEADER shaderc/shaderc.h LIBRARY shaderc_shared shaderc_combined shaderc)

foreach(part IN ITEMS harden limits merge reflect wgsl)
    pawl_add_test(spirv_${part} ${part}.c shaders.c LIBRARIES pawl_spirv pawl_util pawl::shaderc pawl::spirv_tools)
endforeach()
