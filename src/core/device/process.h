/* What becomes of devices when the process exits or forks. */
#ifndef PAWL_CORE_PROCESS_H
#define PAWL_CORE_PROCESS_H

/* After a device is made, when its driver has been loaded. */
void watch_process(void);

#endif
