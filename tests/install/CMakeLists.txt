# scripts/test-install.sh builds and runs the projects in these folders. This puts their code under the lint.
add_library(install_cxx OBJECT cxx/compute.cpp)
target_link_libraries(install_cxx PRIVATE pawl::pawl)
pawl_set_warnings(install_cxx)
target_compile_options(install_cxx PRIVATE -Wno-missing-field-initializers)
