# pawl_add_shaders never leaves a stale shader, and does no needless work.
# Takes WORK, GENERATOR, COMPILER, and TOOL with the name of the variable that passes it on, TOOL_VARIABLE.
set(project "${WORK}/café au lait")
set(shader "${project}/my shaders/a.comp")
set(include "${project}/common code/size x.glsl")

# Leaves the build's output in `log`.
function(build expected_failure)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${project}/build"
                    RESULT_VARIABLE result OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if((result AND NOT expected_failure) OR (expected_failure AND NOT result))
        message(FATAL_ERROR "The build ended with ${result}:\n${log}")
    endif()
    set(log "${log}" PARENT_SCOPE)
    # The next edit must fall in a later tick of the file system's clock.
    execute_process(COMMAND "${CMAKE_COMMAND}" -E sleep 0.05)
endfunction()

function(expect sizes)
    build(FALSE)
    execute_process(COMMAND "${project}/build/show" OUTPUT_VARIABLE shown COMMAND_ERROR_IS_FATAL ANY)
    if(NOT shown STREQUAL sizes)
        message(FATAL_ERROR "The program shows \"${shown}\", not \"${sizes}\". The build said:\n${log}")
    endif()
endfunction()

function(write_shader first_line)
    file(WRITE "${shader}" "#version 450\n${first_line}\n#include <pawl/shipped.glsl>\n"
                           "layout(local_size_x = X, local_size_y = Y, local_size_z = Z) in;\nvoid main() {}\n")
endfunction()

file(REMOVE_RECURSE "${WORK}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/rebuild/" DESTINATION "${project}")
write_shader("#include \"size x.glsl\"")
file(WRITE "${include}" "#define X 1\n")
file(WRITE "${project}/shipped/pawl/shipped.glsl" "#define Z 3\n")
execute_process(COMMAND "${CMAKE_COMMAND}" -S "${project}" -B "${project}/build" -G "${GENERATOR}"
                        "-DCMAKE_C_COMPILER=${COMPILER}" "-DPAWL_SOURCE=${CMAKE_CURRENT_LIST_DIR}/../.."
                        "-D${TOOL_VARIABLE}=${TOOL}"
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
expect("1 2 3, 1 7")

build(FALSE)
if(log MATCHES "Compiling shader")
    message(FATAL_ERROR "Nothing had changed, but a shader was compiled:\n${log}")
endif()

file(WRITE "${include}" "#define X 4\n")
expect("4 2 3, 4 7")

# A mistake fails every build until it is mended, though the old header is still there.
file(WRITE "${include}" "\n#error unfinished\n")
build(TRUE)
build(TRUE)
if(NOT log MATCHES "size x.glsl:2: error: ")
    message(FATAL_ERROR "The build does not say where the mistake is:\n${log}")
endif()

file(REMOVE "${include}")
write_shader("#define X 5")
expect("5 2 3, 5 7")
