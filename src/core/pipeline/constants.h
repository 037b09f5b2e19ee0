/* A pipeline's specialisation constants. */
#ifndef PAWL_CORE_CONSTANTS_H
#define PAWL_CORE_CONSTANTS_H

#include "core/pipeline/pipeline.h"

/* Replaces each of the pipeline's shaders that has one of the constants in `desc` by a copy with those values. */
pawl_status apply_constants(const char *call, struct pipeline *p, const pawl_pipeline_desc *desc);

#endif
