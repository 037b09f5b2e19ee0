#include "sdl/calls.h"

#include "util/library.h"

/* A program hands pawl objects from its own copy of SDL. Loading by name finds that copy if it is shared, and weak
 * references find it if it is static. A build that finds only a static SDL links it. */
#if defined(__ELF__) && !defined(PAWL_LINKS_SDL)
#define WEAKEN(name) extern __typeof__(SDL_##name) SDL_##name __attribute__((weak));
SDL_CALLS(WEAKEN)
#endif

#if defined(__ELF__) || defined(PAWL_LINKS_SDL)
#define ADDRESS(name) SDL_##name,
struct sdl_calls sdl3 = {SDL_CALLS(ADDRESS)};
#else
struct sdl_calls sdl3;
#endif

#define NAME(name) "SDL_" #name,
static struct library library = {
    .files = {LIBRARY_FILE("libSDL3.so.0", "libSDL3.0.dylib", "SDL3.dll")},
    .advice = "Install SDL 3.4 or later, or put its library beside pawl's",
    .functions = (const char *const[]){SDL_CALLS(NAME) NULL},
    .table = &sdl3,
};

bool sdl_load(struct failure *failure) { return library_load(&library, failure->text, sizeof failure->text); }
