/* A layer, beneath the validation layer, that gives a device with one queue a second: in a family that only transfers,
 * and coarsely, or, if PAWL_QUEUES_ONE_FAMILY is set, in the same family. Its work runs on the real queue. */
#ifndef PAWL_TESTS_SUPPORT_QUEUES_H
#define PAWL_TESTS_SUPPORT_QUEUES_H

#include <stdbool.h>
#include <stdint.h>

/* While on, the second queue is as late as it may be: a batch runs only when something waits for its signal. */
void queues_hold_back(bool on);
/* Calls this before each creation of an image, view or buffer, each destruction of an image, and each submit to the
 * second queue. NULL ends that. */
void queues_on_slow_call(void (*call)(void));
/* Counts of the second queue's batches. */
uint32_t queues_submitted(void);
uint32_t queues_held(void);

#endif
