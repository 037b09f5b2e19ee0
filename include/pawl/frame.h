/** @file
 * Frames, fences and debug groups.
 *
 * A frame's first error spoils it: later calls on it return that status and report nothing more, and submit discards
 * it and returns that status. So one check, of submit, is enough. Several frames may be open at once. The `data` of a
 * new resource belongs to no frame, so no discard loses it. */
#ifndef PAWL_FRAME_H
#define PAWL_FRAME_H

#include <pawl/error.h>

/** Opens a frame. On a lost device it is spoiled from the start. */
PAWL_API pawl_frame pawl_frame_begin(pawl_device device);
/** Ends the frame and, unless it is spoiled, hands it to the GPU. `fence` may be NULL. */
PAWL_API pawl_status pawl_frame_submit(PAWL_ENDED pawl_frame frame, PAWL_NULLABLE pawl_fence *fence);
/** The same, but waits at most `timeout` while `frames_in_flight` frames are running. After PAWL_PENDING the frame is
 * still open. */
PAWL_API pawl_status pawl_frame_try_submit(PAWL_ENDED pawl_frame frame, uint64_t timeout,
                                           PAWL_NULLABLE pawl_fence *fence);
/** Ends the frame with no effect, and fails its tickets. PAWL_OK in every state. */
PAWL_API pawl_status pawl_frame_discard(PAWL_ENDED pawl_frame frame);
/** PAWL_OK, or the status that spoiled the frame. */
PAWL_API pawl_status pawl_frame_status(pawl_frame frame);
/** The frame's device, borrowed. */
PAWL_API PAWL_BORROWED pawl_device pawl_frame_device(pawl_frame frame);
/** Keeps a pointer with the frame, for the code that it is passed to. */
PAWL_API pawl_status pawl_frame_set_user(pawl_frame frame, void *user);
/** That pointer, or NULL. */
PAWL_API PAWL_NULLABLE void *pawl_frame_user(pawl_frame frame);
/** Waits for a submitted frame. After PAWL_OK, its tickets are ready. */
PAWL_API pawl_status pawl_fence_wait(pawl_fence fence, uint64_t timeout);

/** Opens a group in a debugger's list. One opened inside a pass closes inside it; one opened outside closes outside. */
PAWL_API pawl_status pawl_group_push(pawl_frame frame, const char *name);
/** Closes the innermost group. */
PAWL_API pawl_status pawl_group_pop(pawl_frame frame);
/** Puts a line of text in a debugger's list. */
PAWL_API pawl_status pawl_mark(pawl_frame frame, const char *text);

#endif
