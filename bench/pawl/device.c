/* The device, and its frames. */
#include "pawl/shared.h"

#include "harness/crew.h"

pawl_device gpu;
static pawl_fence fences[IN_FLIGHT];

static void stop(const pawl_error *error, void *user) {
    (void)user;
    if (gpu.id && error->status == PAWL_ERROR_UNSUPPORTED) unsupported(error->message);
    fail("%s", error->message);
}

void peer_open(void) {
    pawl_set_error_handler((pawl_error_handler){.call = stop});
    gpu = pawl_device_create(
        &(pawl_device_desc){.cache_folder = bench.cache_folder,
                            .shared = has(SHARED_DEVICE),
                            .frames_in_flight = bench.workload == EIGHT_FRAMES ? CREW * IN_FLIGHT : 0});
}

void peer_close(void) { pawl_device_destroy(gpu); }

void peer_describe(void) {
    pawl_adapter adapter = pawl_device_adapter(gpu);
    uint32_t v = pawl_version();
    printf("pawl %u.%u.%u (%s) on %s\n", v / 1000000, v / 1000 % 1000, v % 1000, pawl_backend_name(adapter.backend),
           adapter.name);
}

void peer_wait(uint32_t n) { pawl_fence_wait(fences[n % IN_FLIGHT], PAWL_FOREVER); }
bool peer_poll(uint32_t n) { return pawl_fence_wait(fences[n % IN_FLIGHT], PAWL_NOW) == PAWL_OK; }
void submit(pawl_frame frame, uint32_t n) { pawl_frame_submit(frame, &fences[n % IN_FLIGHT]); }
