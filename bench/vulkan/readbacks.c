/* readback_4k, readback_4k_mapped and submit_empty. */
#include "vulkan/shared.h"

static void readback_setup(void) {
    new_images(&image, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, IMAGE_W, IMAGE_H);
    for (int i = 0; i < IN_FLIGHT; i++)
        transfers[i] = has(IMPORT) ? import_image(bench.frames[i]) : new_buffer(0, IMAGE_BYTES, FOR_DOWNLOAD);
}

static void readback_frame(uint32_t n) {
    VkCommandBuffer commands = begin(n);
    begin_pass(commands, n, COPY);
    vkCmdEndRendering(commands);
    barrier(commands, COLOR, COPY);
    copy_from_image(commands, &transfers[n % IN_FLIGHT]);
    barrier(commands, COPY, HOST);
    submit(commands, n);
}

static void readback_retire(uint32_t n) { consume_frame(n, transfers[n % IN_FLIGHT].mapped); }

static void empty_setup(void) { new_images(&image, 1, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, TARGET, TARGET); }

static void empty_frame(uint32_t n) {
    VkCommandBuffer commands = begin(n);
    begin_pass(commands, n, COLOR);
    vkCmdEndRendering(commands);
    submit(commands, n);
}

const struct method readbacks_methods[] = {
    {READBACK_4K, PLAIN, "staging", 0, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K, TUNED, "import", IMPORT, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K, ASIDE, "threads", THREADS, readback_setup, readback_frame, readback_retire, NULL},
    {READBACK_4K_MAPPED, PLAIN, "plain", 0, readback_setup, readback_frame, readback_retire, NULL},
    {SUBMIT_EMPTY, PLAIN, "block", 0, empty_setup, empty_frame, NULL, image_result},
    {SUBMIT_EMPTY, TUNED, "spin", SPIN, empty_setup, empty_frame, NULL, image_result},
    {SUBMIT_EMPTY, ASIDE, "fence", FENCE, empty_setup, empty_frame, NULL, image_result},
    {0},
};
