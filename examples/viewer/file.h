/* A model's files. */
#ifndef VIEWER_FILE_H
#define VIEWER_FILE_H

#include <assimp/scene.h>

/* Has assimp read and check a file. Says why, if it gives NULL. */
const struct aiScene *file_read(const char *path);
/* The path of a file that the one at `path` refers to. Free it with SDL_free. */
char *file_beside(const char *path, const char *uri);

#endif
