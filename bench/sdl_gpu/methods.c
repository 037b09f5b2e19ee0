#include "sdl_gpu/shared.h"

const struct method *const peer_methods[] = {draws_methods,     compute_methods,  uploads_methods,
                                             readbacks_methods, creation_methods, scenes_methods,
                                             ui_methods,        patterns_methods, NULL};
