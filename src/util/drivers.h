/* NVIDIA's Vulkan driver leaks thread-local storage as it is unloaded, until it can be loaded no more, and Vulkan's
 * loader unloads a driver with its last instance. */
#ifndef PAWL_UTIL_DRIVERS_H
#define PAWL_UTIL_DRIVERS_H

/* Keeps the Vulkan drivers that are loaded now for as long as the process lasts. It does nothing but on Linux. */
void keep_drivers_loaded(void);

#endif
