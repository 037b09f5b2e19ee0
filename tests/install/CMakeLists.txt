# scripts/test-install.sh links and runs the consumer. Compiling it here puts it under the warnings and the lint.
add_library(install_consumer OBJECT consumer/main.c)
target_link_libraries(install_consumer PRIVATE pawl::pawl)
pawl_set_warnings(install_consumer)
