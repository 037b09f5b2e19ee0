/** @file
 * Sharing a device, its images and its buffers with a program that uses Vulkan itself. pawl must be built with
 * PAWL_VULKAN. <pawl/interop.h> has the common terms. pawl cannot ask Vulkan how an object was made, so what a
 * description says of that must be true. */
#ifndef PAWL_VULKAN_H
#define PAWL_VULKAN_H

#include <pawl/cxx.h>
#include <pawl/interop.h>
#include <vulkan/vulkan_core.h>

/** How many semaphores a frame can wait for, and how many it can signal. */
#define PAWL_MAX_FRAME_SEMAPHORES 32

/** What to make a device with. The features are chained where they lie, so the struct must not move; `&v10` is the
 * `pNext` of a VkDeviceCreateInfo. The program may turn on more. */
typedef struct pawl_vulkan_features {
    VkPhysicalDeviceFeatures2 v10;                        /**< The head of the chain. */
    VkPhysicalDeviceVulkan11Features v11;                 /**< Always in it, */
    VkPhysicalDeviceVulkan12Features v12;                 /**< as is this, */
    VkPhysicalDeviceVulkan13Features v13;                 /**< and this. */
    VkPhysicalDeviceRobustness2FeaturesEXT robustness2;   /**< In it if its extension is listed, */
    VkPhysicalDeviceMaintenance5FeaturesKHR maintenance5; /**< and likewise. */
    const char *extensions[32];                           /**< With room for more. For windows, add VK_KHR_swapchain. */
    uint32_t extension_count;                             /**< How many are listed. */
    uint32_t queue_family;                                /**< The first with graphics and compute. */
    /** The features of one extension. */
    struct {
        VkBaseOutStructure head; /**< Its type, and the next link. */
        VkBool32 features[16];   /**< In the order of that type's members. */
    } others[24];                /**< Room for those of the other listed extensions, which are in the chain too. */
} pawl_vulkan_features;

/** The least that pawl can adopt. `physical` is of an instance for Vulkan 1.3 or later. */
PAWL_API pawl_status pawl_vulkan_needs(VkPhysicalDevice physical, pawl_vulkan_features *features);
/** That, and all else that the GPU has and pawl would use: its optional features and its fast paths. */
PAWL_API pawl_status pawl_vulkan_wants(VkPhysicalDevice physical, pawl_vulkan_features *features);

/** A device, and the one queue that pawl uses. */
typedef struct pawl_vulkan_handles {
    VkInstance instance;       /**< For Vulkan 1.3 or later. */
    VkPhysicalDevice physical; /**< The GPU. */
    VkDevice device;           /**< Made on it. */
    VkQueue queue;             /**< With graphics and compute. */
    uint32_t queue_family;     /**< The queue's. */
} pawl_vulkan_handles;

/** A device of the program's. */
typedef struct pawl_vulkan_device_desc {
    pawl_vulkan_handles handles;               /**< They must outlast pawl's device, which never destroys them. */
    const VkInstanceCreateInfo *instance_info; /**< As it was made: pawl reads its version and extensions. */
    const VkDeviceCreateInfo *device_info;     /**< As it was made: pawl uses only what this turns on. */
    /** For a queue that other threads use too: called before each use of it by pawl, which it cannot call. */
    void (*lock_queue)(void *user);
    void (*unlock_queue)(void *user); /**< Called after. */
    void *user;                       /**< Passed to both. */
    /** Where pawl gets every Vulkan function for this device. NULL is the system's loader. */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    uint64_t reserved[4]; /**< Zeros: room to grow. */
} pawl_vulkan_device_desc;

/** pawl_vulkan_needs, for a program that does not use the system's loader. It reads only `get_instance_proc_addr`, the
 * instance and the GPU. */
PAWL_API pawl_status pawl_vulkan_needs_through(const pawl_vulkan_device_desc *vulkan, pawl_vulkan_features *features);
/** Likewise, pawl_vulkan_wants. */
PAWL_API pawl_status pawl_vulkan_wants_through(const pawl_vulkan_device_desc *vulkan, pawl_vulkan_features *features);

/** Makes a pawl device on the program's. `desc` may be NULL, and its `backend` and `adapter` are not read. */
PAWL_API pawl_device pawl_vulkan_adopt(const pawl_vulkan_device_desc *vulkan,
                                       PAWL_NULLABLE const pawl_device_desc *desc);
/** What lies beneath a device on this back end, adopted or not. Zeros after an error. */
PAWL_API pawl_vulkan_handles pawl_vulkan_device(pawl_device device);

/** Where a resource rests between frames. A frame that uses it takes it from there, and puts it back as it ends.
 * Zeroed, this is pawl's own state, which needs no change: the general layout, on pawl's queue family. */
typedef struct pawl_vulkan_state {
    VkImageLayout layout; /**< Of all of an image. 0 is VK_IMAGE_LAYOUT_GENERAL. */
    /** A wrapped image holds nothing yet, so the next frame that uses it takes it from VK_IMAGE_LAYOUT_UNDEFINED. */
    bool undefined;
    /** It belongs to `queue_family`. pawl records its half of each transfer of ownership, between `layout` and the
     * general one, and the program records the other half. Not for VK_SHARING_MODE_CONCURRENT. */
    bool transfers;
    uint32_t queue_family; /**< One of the device's, VK_QUEUE_FAMILY_EXTERNAL or VK_QUEUE_FAMILY_FOREIGN_EXT. */
} pawl_vulkan_state;

/** An image of the program's. */
typedef struct pawl_vulkan_texture_desc {
    const char *label;        /**< For messages. */
    VkImage image;            /**< Of the same device, and bound to memory. */
    VkImageCreateInfo info;   /**< As it was made: 2D or 3D, tiled optimally, and with both transfer usages. */
    pawl_vulkan_state state;  /**< Where it rests. */
    pawl_ownership ownership; /**< Who destroys it. pawl does so with no allocation callbacks. */
    VkDeviceMemory memory;    /**< If set, it is freed along with an image that pawl owns. */
    uint64_t reserved[4];     /**< Zeros: room to grow. */
} pawl_vulkan_texture_desc;

/** A buffer of the program's. */
typedef struct pawl_vulkan_buffer_desc {
    const char *label; /**< For messages. */
    VkBuffer buffer;   /**< Of the same device, and bound to memory. */
    /** As it was made: whole words long, and with both transfer usages. INDIRECT takes the storage usage too. */
    VkBufferCreateInfo info;
    pawl_vulkan_state state;  /**< Where it rests. */
    pawl_ownership ownership; /**< Who destroys it. pawl does so with no allocation callbacks. */
    VkDeviceMemory memory;    /**< If set, it is freed along with a buffer that pawl owns. */
    uint64_t reserved[4];     /**< Zeros: room to grow. */
} pawl_vulkan_buffer_desc;

/** Gives one of the program's images a handle. */
PAWL_API pawl_texture pawl_vulkan_wrap_texture(pawl_device device, const pawl_vulkan_texture_desc *desc);
/** Gives one of the program's buffers a handle. */
PAWL_API pawl_buffer pawl_vulkan_wrap_buffer(pawl_device device, const pawl_vulkan_buffer_desc *desc);

/** What lies beneath a texture. */
typedef struct pawl_vulkan_image {
    VkImage image;        /**< For a view, all of it. */
    VkFormat format;      /**< That it was made with. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_vulkan_image;

/** What lies beneath a buffer. */
typedef struct pawl_vulkan_range {
    VkBuffer buffer;      /**< It may hold other buffers too, so keep within the range. */
    VkDeviceSize offset;  /**< Of the first byte. */
    VkDeviceSize size;    /**< In bytes. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_vulkan_range;

/** The image beneath a handle. The program does not destroy it. Zeros after an error. */
PAWL_API pawl_vulkan_image pawl_vulkan_texture(pawl_texture texture);
/** The range beneath a handle, which is not mappable. The program does not destroy it. Zeros after an error. */
PAWL_API pawl_vulkan_range pawl_vulkan_buffer(pawl_buffer buffer);

/** A resource whose state changes with a frame. */
typedef struct pawl_vulkan_handover_desc {
    pawl_buffer buffer;       /**< Either this, which is not mappable, */
    pawl_texture texture;     /**< or all of this, which is not a surface's. */
    pawl_vulkan_state before; /**< Where the frame will find it. */
    pawl_vulkan_state after;  /**< Where the frame leaves it, and it rests from then on. */
    uint64_t reserved[2];     /**< Zeros: room to grow. */
} pawl_vulkan_handover_desc;

/** Has a frame take a resource from one state as it starts, and leave it in another as it ends. Call it between passes,
 * at most once for a resource. A frame that is discarded or spoiled changes no state. */
PAWL_API pawl_status pawl_vulkan_hand_over(pawl_frame frame, const pawl_vulkan_handover_desc *handover);

/** Records the program's commands. The declared images are in the general layout, and it leaves them so. It needs no
 * barrier at its start or end, finds nothing bound, may bind anything, and leaves no rendering, query or label open. */
typedef void pawl_vulkan_commands_fn(VkCommandBuffer commands, void *user);
/** Puts the program's own commands at this point of a frame, between its passes. `desc` may be NULL. */
PAWL_API pawl_status pawl_vulkan_commands(pawl_frame frame, PAWL_KEPT pawl_vulkan_commands_fn *record,
                                          PAWL_NULLABLE const pawl_raw_desc *desc);

/** Has the GPU wait, before all of the frame, until a timeline semaphore reaches `value`. The signal may come after the
 * submit, unless the frame presents. The semaphore must last until the frame has finished. */
PAWL_API pawl_status pawl_vulkan_wait(pawl_frame frame, VkSemaphore timeline, uint64_t value);
/** Has the GPU raise a timeline semaphore to `value`, after all of the frame. A frame that is discarded or spoiled
 * neither waits nor signals. */
PAWL_API pawl_status pawl_vulkan_signal(pawl_frame frame, VkSemaphore timeline, uint64_t value);

/** @cond */
/* clang-format off */
PAWL_BY_REFERENCE(pawl_vulkan_adopt)
PAWL_BY_REFERENCE(pawl_vulkan_wrap_texture)
PAWL_BY_REFERENCE(pawl_vulkan_wrap_buffer)
PAWL_BY_REFERENCE(pawl_vulkan_hand_over)
PAWL_BY_REFERENCE(pawl_vulkan_commands)
/* clang-format on */
/** @endcond */

#endif
