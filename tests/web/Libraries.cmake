# The libraries of tests in wasm, and how a test program is linked there.

# A program cannot be suspended across a longjmp that goes through JavaScript.
add_compile_options(-sSUPPORT_LONGJMP=wasm)
add_link_options(-sSUPPORT_LONGJMP=wasm -sEXIT_RUNTIME -sASSERTIONS -sSTACK_SIZE=4MB -O1)

include("${CMAKE_CURRENT_LIST_DIR}/../cross/Libraries.cmake")
