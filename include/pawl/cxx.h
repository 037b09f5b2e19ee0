/** @file
 * For C++, which cannot take the address of a temporary: each call whose last argument points to a description takes
 * the description itself too. In C this header adds nothing.
 *
 *     pawl_buffer numbers = pawl_buffer_create(gpu, {.size = 256, .usage = PAWL_BUFFER_STORAGE});
 *     PAWL_RENDER(pass, frame, pawl_framebuffer_pass(scene, PAWL_LOAD_CLEAR, PAWL_STORE_KEEP)) { ... }
 */
#ifndef PAWL_CXX_H
#define PAWL_CXX_H

#include <pawl/bundle.h>
#include <pawl/framebuffer.h>
#include <pawl/pick.h>
#include <pawl/pipeline.h>
#include <pawl/primitives.h>
#include <pawl/surface.h>
#include <pawl/table.h>
#include <pawl/trace.h>

/** @cond */
#ifdef __cplusplus
/* An overload reads its types from the C declaration, so that it cannot drift from it. These are functions, since nvcc
 * would name a class template's instance by a `decltype` that has become ambiguous. */
template <class Desc, class Result> Desc pawl_desc_of(Result (*)(const Desc *));
template <class Desc, class Result, class First> Desc pawl_desc_of(Result (*)(First, const Desc *));
template <class Desc, class Result, class First, class Second>
Desc pawl_desc_of(Result (*)(First, Second, const Desc *));

/* Of the three overloads, only the one with the function's own number of arguments can be called. */
#define PAWL_BY_REFERENCE(name)                                                                                       \
    using name##_takes = decltype(pawl_desc_of(name));                                                                \
    template <class Desc = name##_takes>                                                                              \
    inline auto name(const name##_takes &desc) -> decltype(name(static_cast<const Desc *>(&desc))) {                  \
        return name(static_cast<const Desc *>(&desc));                                                                \
    }                                                                                                                 \
    template <class A> inline auto name(A a, const name##_takes &desc) -> decltype(name(a, &desc)) {                  \
        return name(a, &desc);                                                                                        \
    }                                                                                                                 \
    template <class A, class B> inline auto name(A a, B b, const name##_takes &desc) -> decltype(name(a, b, &desc)) { \
        return name(a, b, &desc);                                                                                     \
    }
#else
#define PAWL_BY_REFERENCE(name)
#endif

/* clang-format off */
PAWL_BY_REFERENCE(pawl_blit)
PAWL_BY_REFERENCE(pawl_buffer_create)
PAWL_BY_REFERENCE(pawl_bundle_begin)
PAWL_BY_REFERENCE(pawl_device_create)
PAWL_BY_REFERENCE(pawl_framebuffer_create)
PAWL_BY_REFERENCE(pawl_graph_buffer)
PAWL_BY_REFERENCE(pawl_graph_compute)
PAWL_BY_REFERENCE(pawl_graph_copy)
PAWL_BY_REFERENCE(pawl_graph_encode)
PAWL_BY_REFERENCE(pawl_graph_expect_buffer)
PAWL_BY_REFERENCE(pawl_graph_expect_texture)
PAWL_BY_REFERENCE(pawl_graph_primitive)
PAWL_BY_REFERENCE(pawl_graph_render)
PAWL_BY_REFERENCE(pawl_graph_texture)
PAWL_BY_REFERENCE(pawl_picker_create)
PAWL_BY_REFERENCE(pawl_pipeline_create)
PAWL_BY_REFERENCE(pawl_primitive_create)
PAWL_BY_REFERENCE(pawl_primitive_run)
PAWL_BY_REFERENCE(pawl_render_begin)
PAWL_BY_REFERENCE(pawl_ring_create)
PAWL_BY_REFERENCE(pawl_sampler_create)
PAWL_BY_REFERENCE(pawl_shader_create)
PAWL_BY_REFERENCE(pawl_surface_create)
PAWL_BY_REFERENCE(pawl_table_create)
PAWL_BY_REFERENCE(pawl_texture_create)
PAWL_BY_REFERENCE(pawl_texture_view)
PAWL_BY_REFERENCE(pawl_trace_create)
/* clang-format on */
/** @endcond */

#endif
