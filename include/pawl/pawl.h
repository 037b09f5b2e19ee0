/** @file
 * All of pawl, but for the headers that need another library's. */
#ifndef PAWL_PAWL_H
#define PAWL_PAWL_H

#include <pawl/buffer.h>
#include <pawl/bundle.h>
#include <pawl/copy.h>
#include <pawl/cxx.h>
#include <pawl/device.h>
#include <pawl/draw.h>
#include <pawl/error.h>
#include <pawl/extend.h>
#include <pawl/format.h>
#include <pawl/frame.h>
#include <pawl/framebuffer.h>
#include <pawl/graph.h>
#include <pawl/pass.h>
#include <pawl/pick.h>
#include <pawl/pipeline.h>
#include <pawl/primitives.h>
#include <pawl/readback.h>
#include <pawl/reflect.h>
#include <pawl/sampler.h>
#include <pawl/scope.h>
#include <pawl/shader.h>
#include <pawl/surface.h>
#include <pawl/table.h>
#include <pawl/texture.h>
#include <pawl/trace.h>

#endif
