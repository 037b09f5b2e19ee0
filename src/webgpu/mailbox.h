/* Where WebGPU's callbacks leave their news. They may come on any thread, and after the device is gone, so mailboxes
 * are never freed, and each callback carries the number of the lease that it was meant for. */
#ifndef PAWL_WEBGPU_MAILBOX_H
#define PAWL_WEBGPU_MAILBOX_H

#include "webgpu/host.h"

struct mailbox;

struct news {
    uint64_t submissions, maps; /* that have called back */
    bool lost;
};

struct mailbox *mailbox_open(void); /* NULL when all are taken */
void mailbox_close(struct mailbox *box);
struct news mailbox_read(struct mailbox *box);
/* Once the news is `lost`. Returns PAWL_ERROR_LOST. */
pawl_status mailbox_explain(struct mailbox *box, struct failure *failure);

WGPUDeviceLostCallbackInfo mailbox_on_loss(struct mailbox *box);
WGPUUncapturedErrorCallbackInfo mailbox_on_error(struct mailbox *box);
WGPUQueueWorkDoneCallbackInfo mailbox_on_work_done(struct mailbox *box);
WGPUBufferMapCallbackInfo mailbox_on_map(struct mailbox *box);

#endif
