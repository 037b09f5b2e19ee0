/* The devices that each case runs on: one for each mode of each back end. */
#ifndef PAWL_TESTS_DIFFERENTIAL_DEVICES_H
#define PAWL_TESTS_DIFFERENTIAL_DEVICES_H

#include "trial.h"

/* The first mode is the one that the others are compared with. The automatic one learns from the forced one whether
 * there is any merging to wait for. */
enum { MODE_OFF, MODE_FORCED, MODE_AUTO, MODE_COUNT, MAX_DEVICES = MODE_COUNT * PAWL_BACKEND_SDL };

/* Fills in MODE_COUNT blank trials. False, after saying why, if a device cannot be made. */
bool open_backend(pawl_backend backend, bool validates, struct trial *blanks);
/* Results are comparable only on one GPU. False, after saying so, for two. */
bool share_adapter(const struct trial *a, const struct trial *b);
const char *device_name(const struct trial *t);

#endif
