/* SDL devices of the tests' own. */
#ifndef PAWL_TESTS_SDL_OWN_H
#define PAWL_TESTS_SDL_OWN_H

#include "api/common.h"

#include <pawl/sdl_gpu.h>

struct own {
    SDL_GPUDevice *sdl;
    pawl_device gpu; /* which has adopted it */
};

struct own own_create(bool prepared);
void own_destroy(struct own own);

#endif
