#define _POSIX_C_SOURCE 200809L
#include "support/system.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if !defined(_WIN32) && !defined(__EMSCRIPTEN__)
#include <fcntl.h>
#include <fnmatch.h>
#include <unistd.h>
#endif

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
/* What the layer says of a library's own use of Vulkan, whoever calls it. A pattern is for fnmatch. */
static struct {
    const char *library, *pattern;
    bool is_expected;
} known_messages[] = {
    /* SDL's barriers for a sampled texture never name the compute stage. src/sdl/compute.c orders such a dispatch. */
    {"sdl",
     "*SYNC-HAZARD-READ-AFTER-WRITE*vkCmdDispatch*written during an image layout transition*"
     "allows VK_ACCESS_2_SHADER_READ_BIT accesses at "
     "VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT|VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT, but*"
     "must allow VK_ACCESS_2_SHADER_SAMPLED_READ_BIT accesses at VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT.*",
     false},
    /* Its barrier for a new 3D texture names one layer, and not all that remain. */
    {"sdl", "*WARNING-VkImageSubresourceRange-layerCount-compatibility*", false},
    /* wgpu stores a read-only depth target, after barriers that allow only reads and after draws that sample it. */
    {"wgpu",
     "*SYNC-HAZARD-WRITE-AFTER-WRITE*vkCmdEndRenderPass*written during an image layout transition*"
     "allows VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT accesses at*"
     "must allow VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT accesses at "
     "VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT.*",
     false},
    {"wgpu",
     "*SYNC-HAZARD-WRITE-AFTER-READ*vkCmdEndRenderPass*during store with storeOp*previously read by vkCmdDraw*"
     "a write (VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT)*prior read (VK_ACCESS_2_SHADER_SAMPLED_READ_BIT)*",
     false},
    /* Its next layout transition can miss a depth target's store, as in a copy between that texture's layers. */
    {"wgpu",
     "*SYNC-HAZARD-WRITE-AFTER-WRITE*previously written by vkCmdEndRenderPass*"
     "a layout transition does not conflict with a prior write (VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT)*",
     false},
    /* It passes on a bias clamp without asking for the feature. */
    {"wgpu", "*VUID-VkGraphicsPipelineCreateInfo-pDynamicStates-00754*", false},
    /* It names one layer of a 3D target, which means all slices unless maintenance9 is on. */
    {"wgpu", "*WARNING-VkImageSubresourceRange-layerCount-compatibility*", false},
    /* It keeps to the size that it was given, though the window may have just left it. */
    {"wgpu", "*VUID-VkSwapchainCreateInfoKHR-pNext-07781*", false},
};

static int log_pipe[2] = {-1, -1};

static bool is_known(const char *message) {
    for (size_t i = 0; i < sizeof known_messages / sizeof *known_messages; i++)
        if (known_messages[i].is_expected && fnmatch(known_messages[i].pattern, message, 0) == 0) return true;
    return false;
}

/* The layer has just written one message. It raises the signal itself, so any function is safe here. */
static void count_message(int signal) {
    (void)signal;
    char message[1 << 16];
    const ssize_t size = log_pipe[0] < 0 ? 0 : read(log_pipe[0], message, sizeof message - 1);
    message[size > 0 ? size : 0] = 0;
    if (is_known(message)) return;
    fputs(message, stdout);
    fflush(stdout);
    validation_messages++;
}

/* Has the layer write to count_message. It would stop after 10 messages of a kind, which known ones could use up. */
static void filter_log(void) {
    char path[32];
    if (pipe(log_pipe) != 0 || fcntl(log_pipe[0], F_SETFL, O_NONBLOCK) != 0) abort();
    snprintf(path, sizeof path, "/dev/fd/%d", log_pipe[1]);
    set_variable("VK_KHRONOS_VALIDATION_LOG_FILENAME", path);
    set_variable("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false");
}

/* The instance is the back end's, so no messenger can be added to it. The layer's "break" action raises SIGTRAP. */
void watch_validation(void) {
    const char *libraries = getenv("PAWL_KNOWN_MESSAGES");
    for (size_t i = 0; libraries && i < sizeof known_messages / sizeof *known_messages; i++)
        known_messages[i].is_expected |= strstr(libraries, known_messages[i].library) != NULL;
    if (libraries && log_pipe[0] < 0) filter_log();
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = count_message}, NULL);
    set_variable("VK_KHRONOS_VALIDATION_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG,VK_DBG_LAYER_ACTION_BREAK");
    set_variable("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn");
    set_variable("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true");
    setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", 0);
}
#endif

unsigned take_validation_messages(void) { return atomic_exchange(&validation_messages, 0); }
