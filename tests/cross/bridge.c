/* A DLL for Wine that passes the calls of SPIRV-Tools and shaderc on to this machine's libraries, since building those
 * for Windows takes longer than all the tests. scripts/test-mingw.sh builds it, and lists the calls in calls.def. */
#include <stdint.h>

#define WINDOWS_ABI __attribute__((ms_abi))

/* Every argument and result is an integer or a pointer, so one signature serves, and spare arguments do no harm. */
typedef intptr_t word;
#define ARGUMENTS word a, word b, word c, word d, word e, word f, word g, word h
#define CALL(name)        \
    word name(ARGUMENTS); \
    WINDOWS_ABI word bridge_##name(ARGUMENTS) { return name(a, b, c, d, e, f, g, h); }
#include "calls.def"

/* The program passes the same two callbacks every time. */
typedef WINDOWS_ABI word windows_callback(word a, word b, word c, word d, word e);
static windows_callback *_Atomic open_include, *_Atomic close_include;

static word call_open(word a, word b, word c, word d, word e) { return open_include(a, b, c, d, e); }
static void call_close(word a, word b) { close_include(a, b, 0, 0, 0); }

void shaderc_compile_options_set_include_callbacks(word options, word (*open)(word, word, word, word, word),
                                                   void (*close)(word, word), word user);

WINDOWS_ABI void bridge_shaderc_compile_options_set_include_callbacks(word options, windows_callback *open,
                                                                      windows_callback *close, word user) {
    open_include = open;
    close_include = close;
    shaderc_compile_options_set_include_callbacks(options, call_open, call_close, user);
}
