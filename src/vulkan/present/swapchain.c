/* Vulkan does not tell when a present is done with its semaphore and swapchain. An image that is acquired again proves
 * it of that image's last present and of all before it, so retired swapchains end once such an acquire has been waited
 * for. A window that changes before that can happen, again and again, has to wait for the queue instead. */
#include "vulkan/present/swapchain.h"

#include "util/lock.h"
#include "vulkan/device/backlog.h"

static void destroy_swapchain(const struct backend_device *d, struct swapchain *c) {
    d->vk.DestroySwapchainKHR(d->handle, c->handle, NULL);
    for (size_t i = 0; i < COUNT(c->drawn); i++) d->vk.DestroySemaphore(d->handle, c->drawn[i], NULL);
    for (size_t i = 0; i < COUNT(c->acquired); i++) d->vk.DestroySemaphore(d->handle, c->acquired[i], NULL);
    *c = (struct swapchain){0};
}

static void destroy_retired(const struct backend_device *d, struct backend_surface *s) {
    while (s->retired_count) destroy_swapchain(d, &s->retired[--s->retired_count]);
    s->retired_until = 0;
}

static VkSemaphoreSubmitInfo wait_for_image(const struct swapchain *c, uint32_t turn) {
    return (VkSemaphoreSubmitInfo){TYPE(SEMAPHORE_SUBMIT_INFO), .semaphore = c->acquired[turn],
                                   .stageMask = ACQUIRE_STAGE};
}

/* An acquired image's semaphore may not be signalled yet. Draining the queue covers it only if the queue waits for it.
 */
static void give_up_image(const struct backend_device *d, const struct swapchain *c, uint32_t turn) {
    const VkSemaphoreSubmitInfo wait = wait_for_image(c, turn);
    const VkSubmitInfo2 info = {TYPE(SUBMIT_INFO_2), .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &wait};
    vk_queue_submit(d, &info); /* a loss shows at the next wait */
}

static const struct queued_present *oldest_present(const struct backend_surface *s) {
    return &s->queued[s->replayed % COUNT(s->queued)];
}

/* Those of failed submissions too. Afterwards the queue is the caller's. */
static void give_up_images(struct backend_device *d, struct backend_surface *s) {
    struct swapchain *c = &s->current;
    vk_backlog_finish(d);
    for (; s->replayed < s->submitted; s->replayed++) give_up_image(d, c, oldest_present(s)->turn);
    if (c->handle && c->held != NO_IMAGE) give_up_image(d, c, c->turn);
    c->held = NO_IMAGE;
}

void vk_swapchains_destroy(struct backend_device *d, struct backend_surface *s) {
    if (!s->current.handle && !s->retired_count) return;
    give_up_images(d, s);
    vk_queue_drain(d);
    destroy_retired(d, s);
    if (s->current.handle) destroy_swapchain(d, &s->current);
}

static VkResult build(const struct backend_device *d, const VkSwapchainCreateInfoKHR *info, struct swapchain *c) {
    VkSwapchainKHR handle;
    TRY(UNDER_LOCK(d->vk.CreateSwapchainKHR(d->handle, info, NULL, &handle)));
    c->handle = handle;
    uint32_t count;
    TRY(d->vk.GetSwapchainImagesKHR(d->handle, handle, &count, NULL));
    if (count > COUNT(c->images)) return VK_ERROR_TOO_MANY_OBJECTS;
    TRY(d->vk.GetSwapchainImagesKHR(d->handle, handle, &count, c->images));
    const VkSemaphoreCreateInfo binary = {TYPE(SEMAPHORE_CREATE_INFO)};
    for (uint32_t i = 0; i < count; i++) TRY(d->vk.CreateSemaphore(d->handle, &binary, NULL, &c->drawn[i]));
    for (uint32_t i = 0; i < c->turns; i++) TRY(d->vk.CreateSemaphore(d->handle, &binary, NULL, &c->acquired[i]));
    return VK_SUCCESS;
}

VkResult vk_swapchain_replace(struct backend_device *d, struct backend_surface *s, VkSwapchainCreateInfoKHR info) {
    if (s->current.handle) {
        give_up_images(d, s);
        if (s->retired_count == MAX_RETIRED) {
            TRY(vk_queue_drain(d));
            destroy_retired(d, s);
        }
        info.oldSwapchain = s->current.handle;
        s->retired[s->retired_count++] = s->current;
        s->retired_until = 0;
    }
    s->current = (struct swapchain){.extent = info.imageExtent,
                                    .mode = s->config.present_mode,
                                    .turns = s->config.frames_in_flight,
                                    .held = NO_IMAGE};
    const VkResult result = build(d, &info, &s->current);
    if (result < 0) vk_swapchains_destroy(d, s);
    return result;
}

/* A swapchain that has never been optimal would not be if it were made again. */
static void note_health(struct backend_surface *s, VkResult result) {
    enum health health = result < 0 ? OUT_OF_DATE : HEALTHY;
    if (result == VK_ERROR_SURFACE_LOST_KHR) health = SURFACE_LOST;
    if (result == VK_SUBOPTIMAL_KHR) health = s->current.was_optimal ? OUT_OF_DATE : MAYBE_RESIZED;
    s->health = MAX(s->health, health);
}

VkResult vk_swapchain_acquire(struct backend_device *d, struct backend_surface *s, uint64_t timeout) {
    struct swapchain *c = &s->current;
    if (s->retired_until && s->retired_until <= d->reached) destroy_retired(d, s);
    if (c->held != NO_IMAGE) return VK_SUCCESS;
    uint32_t index;
    const VkResult result =
        d->vk.AcquireNextImageKHR(d->handle, c->handle, timeout, c->acquired[c->turn], VK_NULL_HANDLE, &index);
    note_health(s, result);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR) return result;
    c->held = index;
    return VK_SUCCESS;
}

/* ---- Presenting ---- */

/* On Win32 a present may wait for the window's thread, which may be waiting for the backlog. On Wayland it commits the
 * surface, which must not come after the program has acknowledged another size. */
bool vk_presents_on_any_thread(const struct submission *submission) {
    for (uint32_t i = 0; i < submission->present_count; i++)
        if (submission->presents[i].surface->window->kind != PAWL_WINDOW_X11) return false;
    return true;
}

void vk_presents_take_images(const struct submission *submission) {
    for (uint32_t i = 0; i < submission->present_count; i++) {
        struct backend_surface *s = submission->presents[i].surface;
        struct swapchain *c = &s->current;
        s->queued[s->submitted++ % COUNT(s->queued)] = (struct queued_present){c->held, c->turn};
        s->last_serial = submission->serial;
        if (s->retired_count && !s->retired_until && c->presented & bit(c->held)) s->retired_until = submission->serial;
        c->presented |= 1u << c->held;
        c->held = NO_IMAGE;
        c->turn = (c->turn + 1) % c->turns;
    }
}

void vk_record_presents(struct replay *r, const struct submission *submission) {
    for (uint32_t i = 0; i < submission->present_count; i++) {
        struct backend_texture *texture = submission->presents[i].texture;
        VkImageMemoryBarrier2 barrier = vk_transition(texture, texture->layout, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        barrier.dstAccessMask = VK_ACCESS_2_NONE;
        vk_add_transition(r, barrier);
        /* Its next use follows an acquire, and needs nothing of what it holds. */
        texture->layout = VK_IMAGE_LAYOUT_UNDEFINED;
        texture->history = (struct history){0};
    }
    vk_barrier(r);
}

void vk_present_semaphores(const struct submission *submission, VkSemaphoreSubmitInfo *waits,
                           VkSemaphoreSubmitInfo *signals) {
    for (uint32_t i = 0; i < submission->present_count; i++) {
        const struct backend_surface *s = submission->presents[i].surface;
        waits[i] = wait_for_image(&s->current, oldest_present(s)->turn);
        signals[i] = vk_semaphore(s->current.drawn[oldest_present(s)->image], 0);
    }
}

void vk_present(struct backend_device *d, const struct submission *submission) {
    for (uint32_t i = 0; i < submission->present_count; i++) {
        struct backend_surface *s = submission->presents[i].surface;
        struct swapchain *c = &s->current;
        const uint32_t *image = &oldest_present(s)->image;
        const VkPresentInfoKHR info = {
            TYPE(PRESENT_INFO_KHR), .waitSemaphoreCount = 1,   .pWaitSemaphores = &c->drawn[*image],
            .swapchainCount = 1,    .pSwapchains = &c->handle, .pImageIndices = image};
        monitor_enter(s->monitor);
        const VkResult result = vk_queue_present(d, &info);
        note_health(s, result);
        if (result == VK_SUCCESS) c->was_optimal = true;
        monitor_leave(s->monitor);
        s->replayed++;
    }
}
