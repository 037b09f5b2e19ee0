/* Making, acquiring from, presenting and retiring swapchains. */
#ifndef PAWL_VULKAN_PRESENT_SWAPCHAIN_H
#define PAWL_VULKAN_PRESENT_SWAPCHAIN_H

#include "vulkan/replay/replay.h"

struct swapchain {
    VkSwapchainKHR handle;
    VkExtent2D extent;
    pawl_present_mode mode;
    VkImage images[MAX_SURFACE_IMAGES];
    /* By image, since only acquiring an image again shows that its last present has finished waiting. */
    VkSemaphore drawn[MAX_SURFACE_IMAGES];
    /* A ring, with one for each frame in flight. `turn` is that of the next or the held image. */
    VkSemaphore acquired[PAWL_MAX_SURFACE_FRAMES];
    uint32_t turn, turns;
    uint32_t held;      /* the image that is acquired and not yet presented, or NO_IMAGE */
    uint32_t presented; /* a bit for each image that ever was */
    bool was_optimal;
};

enum { NO_IMAGE = MAX_SURFACE_IMAGES, MAX_RETIRED = 2 };

/* What the driver has said since the swapchain was last compared with the window, from mild to grave. */
enum health { HEALTHY, MAYBE_RESIZED, OUT_OF_DATE, SURFACE_LOST };

/* A present between its submit and its replay. */
struct queued_present {
    uint32_t image, turn;
};

struct backend_surface {
    const pawl_window *window;
    VkSurfaceKHR handle;
    struct surface_config config; /* as of that comparison */
    enum health health;
    struct swapchain current; /* with no handle until it is needed */
    struct swapchain retired[MAX_RETIRED];
    uint32_t retired_count;
    uint64_t retired_until; /* a submission after which no present uses them; 0 while none is known */

    struct queued_present queued[PAWL_MAX_SURFACE_FRAMES]; /* a ring, which submits add to and replays take from */
    uint64_t submitted, replayed;
    uint64_t last_serial;    /* of the submissions that present it */
    struct monitor *monitor; /* guards the swapchain and `health` while that one is in the backlog */
};

/* Retires the current swapchain, if any, and makes the one that `info` describes. */
VkResult vk_swapchain_replace(struct backend_device *device, struct backend_surface *surface,
                              VkSwapchainCreateInfoKHR info);
/* Leaves an image held, or gives VK_TIMEOUT or VK_NOT_READY. */
VkResult vk_swapchain_acquire(struct backend_device *device, struct backend_surface *surface, uint64_t timeout);
/* Waits for the queue, and destroys all of the surface's swapchains. */
void vk_swapchains_destroy(struct backend_device *device, struct backend_surface *surface);

bool vk_presents_on_any_thread(const struct submission *submission);
/* At submit, so that the next images can be acquired before the replay. */
void vk_presents_take_images(const struct submission *submission);
/* The three steps of a replay: its last commands, one semaphore of each kind for each present, and what follows. */
void vk_record_presents(struct replay *r, const struct submission *submission);
void vk_present_semaphores(const struct submission *submission, VkSemaphoreSubmitInfo *waits,
                           VkSemaphoreSubmitInfo *signals);
void vk_present(struct backend_device *device, const struct submission *submission);

#endif
