/* SDL's state is the whole process's, and pawl leaves it as it found it. */
#include "own.h"

#include <SDL3/SDL.h>
#include <signal.h>

struct own own_create(bool prepared) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    assert_true(SDL_InitSubSystem(SDL_INIT_VIDEO));
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
    const SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetBooleanProperty(properties, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
    if (prepared) assert_ok(pawl_sdl_prepare(properties));
    struct own own = {SDL_CreateGPUDeviceWithProperties(properties)};
    SDL_DestroyProperties(properties);
    own.gpu = pawl_sdl_adopt(&(pawl_sdl_device_desc){.device = own.sdl, .prepared = prepared}, NULL);
    assert_made(own.gpu);
    return own;
}

void own_destroy(struct own own) {
    pawl_device_destroy(own.gpu);
    SDL_DestroyGPUDevice(own.sdl);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

/* These run before the other files' tests, which share a device and so keep SDL started. */

PLAIN_TEST(device_starts_and_stops_video_and_leaves_hints_and_signals_alone) {
    assert_int_equal(SDL_WasInit(0), 0);
    signal(SIGTERM, SIG_DFL);
    gpu = pawl_device_create(NULL);
    assert_true(SDL_WasInit(SDL_INIT_VIDEO) && SDL_ScreenSaverEnabled());
    assert_true(signal(SIGTERM, SIG_DFL) == SIG_DFL);
    assert_null(SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS));
    assert_true(SDL_GetHint(SDL_HINT_VIDEO_DRIVER) == SDL_getenv("SDL_VIDEO_DRIVER"));
    pawl_device_destroy(gpu);
    assert_int_equal(SDL_WasInit(0), 0);
}

PLAIN_TEST(video_that_the_program_started_outlasts_a_device) {
    const struct own own = own_create(true);
    assert_ok(pawl_device_destroy(pawl_device_create(NULL)));
    assert_true(SDL_WasInit(SDL_INIT_VIDEO));
    own_destroy(own);
    assert_int_equal(SDL_WasInit(0), 0);
}

static int SDLCALL use_devices(void *user) {
    (void)user;
    uint32_t sum = 0;
    for (uint32_t round = 1; round <= 2; round++) {
        const pawl_device gpu = pawl_device_create(NULL);
        const pawl_frame frame = pawl_frame_begin(gpu);
        const pawl_ticket ticket = pawl_read_buffer(frame, new_buffer(.size = 4, .data = &round), 0, 4);
        uint32_t word = 0;
        pawl_frame_submit(frame, NULL);
        pawl_ticket_read(ticket, &word, sizeof word, PAWL_FOREVER);
        sum += word;
        pawl_device_destroy(gpu);
    }
    return (int)sum;
}

PLAIN_TEST(devices_come_and_go_on_several_threads) {
    SDL_Thread *threads[3];
    int sums[3] = {0};
    for (size_t i = 0; i < LENGTH(threads); i++) threads[i] = SDL_CreateThread(use_devices, "user", NULL);
    for (size_t i = 0; i < LENGTH(threads); i++) SDL_WaitThread(threads[i], &sums[i]);
    assert_memory_equal(sums, ((int[]){3, 3, 3}), sizeof sums);
    assert_int_equal(SDL_WasInit(0), 0);
}
