#include "support/until.h"

#include "support/fixture.h"

#include <time.h>
#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#endif

void keep_patience(uint64_t *since, const char *condition, const char *file, int line) {
    enum { PATIENCE_SECONDS = 20 };
    const uint64_t now = (uint64_t)time(NULL);
    if (!*since) *since = now;
    if (now - *since > PATIENCE_SECONDS) fail_at(file, line, "It never came true that %s.", condition);
#ifdef __EMSCRIPTEN__
    emscripten_sleep(1); /* which lets the browser answer */
#else
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
#endif
}
