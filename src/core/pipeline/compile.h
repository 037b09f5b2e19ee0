/* When and where a checked pipeline is compiled.
 *
 * On a confined device the driver's part runs on other threads, so that pipelines which are made one after another use
 * several cores. It is due by the next frame: beginning one waits for it, as does submitting one that has bound it. On
 * a shared device the caller compiles, since it may be a loader whose work no frame should wait for. */
#ifndef PAWL_CORE_COMPILE_H
#define PAWL_CORE_COMPILE_H

#include "core/pipeline/pipeline.h"

/* For the program's. It reports all that the back end refuses, unless the pipeline is for the `background`. */
pawl_status compile_pipeline(const char *call, struct pipeline *p);
/* For one of the core's own, which may never be needed. A failure waits to be asked for. */
void compile_ahead(struct pipeline *p);
bool has_failed_to_compile(struct pipeline *p);
/* PAWL_OK once it is compiled. `f` is the frame that binds it, if any, whose submit may do the waiting. */
pawl_status await_pipeline(const char *call, struct frame *f, struct pipeline *p, uint64_t timeout);

/* For the class: its `cancel`, and the start of its `finish`. */
bool cancel_compiles(struct object *object);
void drop_compiled(struct pipeline *p);

#endif
