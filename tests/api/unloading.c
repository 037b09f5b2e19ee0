/* What stays in the process after its last device. */
#include "common.h"

#include <stdio.h>

static bool is_mapped(const char *library) {
    char line[4096];
    bool found = false;
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    while (!found && fgets(line, sizeof line, maps)) found = strstr(line, library);
    fclose(maps);
    return found;
}

/* NVIDIA's can be loaded only 30 times. This program has no shared device, which would hold the driver too. */
PLAIN_TEST(driver_stays_loaded_for_the_next_device) {
    const pawl_device device = pawl_device_create(NULL);
    const bool is_lavapipe = is_mapped("libvulkan_lvp");
    assert_ok(pawl_device_destroy(device));
    if (!is_lavapipe) skip();
    assert_true(is_mapped("libvulkan_lvp"));
}
