/** @file
 * Statuses, and the errors behind them. */
#ifndef PAWL_ERROR_H
#define PAWL_ERROR_H

#include <pawl/base.h>

/** What a call came to. */
typedef enum pawl_status {
    PAWL_OK,                /**< It worked. */
    PAWL_PENDING,           /**< Not an error: the timeout passed first. */
    PAWL_ERROR_ARGUMENT,    /**< A value is wrong, or belongs to another device. */
    PAWL_ERROR_STATE,       /**< A handle has ended, or calls came in the wrong order. */
    PAWL_ERROR_THREAD,      /**< The device, frame or pass belongs to another thread. */
    PAWL_ERROR_UNSUPPORTED, /**< Beyond this device's features or limits. */
    PAWL_ERROR_MEMORY,      /**< The heap or the GPU has no room. */
    PAWL_ERROR_DRIVER,      /**< The driver or the system failed a valid request. */
    PAWL_ERROR_LOST,        /**< The device is lost. */
    PAWL_32_BITS(PAWL_STATUS)
} pawl_status;

/** One refusal or failure. */
typedef struct pawl_error {
    pawl_status status;   /**< What the call returned, or would have if it returned a status. */
    const char *rule;     /**< Stable and listed in the manual, such as "draw.missing-binding". */
    const char *message;  /**< Names the call, the objects by label, the values, and what would be right. */
    uint64_t reserved[2]; /**< Zeros: room to grow. */
} pawl_error;

/** Hears of each error as it happens. */
typedef struct pawl_error_handler {
    void (*call)(const pawl_error *error, void *user); /**< NULL: errors go unreported. */
    void *user;                                        /**< Passed to `call`. */
} pawl_error_handler;

/** The calling thread's latest error, or PAWL_OK and empty strings. They last until that thread's next error.
 * A call that returns the status of a spoiled frame makes the error that spoiled it the latest again. */
PAWL_API pawl_error pawl_last_error(void);

/** Sets the calling thread's handler and returns the previous one. Until then, the process's handler serves it. A
 * handler runs before the failing call returns, so it must return or end the process, and its own calls on pawl's
 * objects fail with PAWL_ERROR_STATE. */
PAWL_API pawl_error_handler pawl_set_error_handler(pawl_error_handler handler);
/** Sets the handler for all threads that have set none, and returns the previous one. The first prints to stderr. It
 * may run on several threads at once. */
PAWL_API pawl_error_handler pawl_set_process_error_handler(pawl_error_handler handler);

/** A rule that calls are checked against. */
typedef struct pawl_rule {
    pawl_status status;               /**< Of a call that breaks it. */
    PAWL_NULLABLE const char *name;   /**< As in pawl_error. */
    PAWL_NULLABLE const char *advice; /**< The sentence that ends its messages. */
    uint64_t reserved[2];             /**< Zeros: room to grow. */
} pawl_rule;

/** The rules, from index 0 on; past the last one, `name` is NULL. */
PAWL_API pawl_rule pawl_rule_at(uint32_t index);

#endif
