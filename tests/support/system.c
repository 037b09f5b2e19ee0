#define _POSIX_C_SOURCE 200809L
#include "support/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_uint validation_messages;

bool soaking(void) { return getenv("PAWL_SOAK"); }

void set_variable(const char *name, const char *value) {
#ifdef _WIN32
    _putenv_s(name, value ? value : "");
#else
    if (value) setenv(name, value, 1);
    else unsetenv(name);
#endif
}

#if defined(_WIN32) || defined(__EMSCRIPTEN__)
void watch_validation(void) {}
#else
static void count_message(int signal) {
    (void)signal;
    validation_messages++;
}

/* The instance is the back end's, so no messenger can be added to it. The layer's "break" action raises SIGTRAP. */
void watch_validation(void) {
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = count_message}, NULL);
    set_variable("VK_KHRONOS_VALIDATION_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK");
    set_variable("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn");
    set_variable("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", 0);
}
#endif

unsigned take_validation_messages(void) { return atomic_exchange(&validation_messages, 0); }
