/** @file
 * Blocks that close what they open.
 *
 * The block's end, return and goto all close the scope (the cleanup attribute, or a destructor in C++; without either,
 * as in MSVC's C, a return leaves the pass open, which submit reports). break and continue leave the scope, not a loop
 * around it.
 *
 *     PAWL_FRAME(frame, device) {
 *         PAWL_COPY(pass, frame, "label") { ... }
 *         PAWL_GROUP(frame, "label") {
 *             PAWL_RENDER(pass, frame, &desc) { ... }
 *         }
 *         status = pawl_frame_submit(frame, NULL);
 *     } */
#ifndef PAWL_SCOPE_H
#define PAWL_SCOPE_H

#include <pawl/buffer.h>
#include <pawl/frame.h>
#include <pawl/pass.h>

/** Declares the frame `name`, which is discarded unless it is submitted inside. */
#define PAWL_FRAME(name, device) \
    PAWL_SCOPE(name##_scope, PAWL_SCOPE_FRAME, pawl_frame_begin(device).id) PAWL_SCOPE_BODY(pawl_frame, name)
/** Declares the render pass `name`. The last argument is a pointer to a pawl_render_desc, or in C++ one itself. */
#define PAWL_RENDER(name, frame, ...) PAWL_PASS_SCOPE(name, pawl_render_begin(frame, __VA_ARGS__))
/** Declares the compute pass `name`. */
#define PAWL_COMPUTE(name, frame, label) PAWL_PASS_SCOPE(name, pawl_compute_begin(frame, label))
/** Declares the copy pass `name`. */
#define PAWL_COPY(name, frame, label) PAWL_PASS_SCOPE(name, pawl_copy_begin(frame, label))
/** A debug group. */
#define PAWL_GROUP(frame, label) PAWL_GROUP_SCOPE(PAWL_JOIN(pawl_group_, __LINE__), frame, label)
/** Declares `void *name`, a view of the buffer. The block is skipped if mapping fails or times out. */
#define PAWL_MAPPED(name, buffer, offset, size, timeout)                                          \
    PAWL_SCOPE(name##_scope, PAWL_SCOPE_MAPPING, (buffer).id)                                     \
    for (void *name = pawl_scope_map(&name##_scope, offset, size, timeout); name##_scope.pending; \
         name##_scope.pending = false)

/** @cond */
enum pawl_scope_kind { PAWL_SCOPE_NONE, PAWL_SCOPE_FRAME, PAWL_SCOPE_PASS, PAWL_SCOPE_GROUP, PAWL_SCOPE_MAPPING };

struct pawl_scope {
    enum pawl_scope_kind kind;
    uint64_t id;
    bool pending; /* the block has yet to run */
};

static inline void pawl_scope_close(struct pawl_scope *scope) {
    const pawl_frame frame = {scope->id};
    const pawl_pass pass = {scope->id};
    const pawl_buffer buffer = {scope->id};
    if (scope->kind == PAWL_SCOPE_FRAME) pawl_frame_discard(frame);
    if (scope->kind == PAWL_SCOPE_PASS) pawl_pass_end(pass);
    if (scope->kind == PAWL_SCOPE_GROUP) pawl_group_pop(frame);
    if (scope->kind == PAWL_SCOPE_MAPPING) pawl_buffer_unmap(buffer);
    scope->kind = PAWL_SCOPE_NONE;
}

static inline bool pawl_scope_push(struct pawl_scope *scope, const char *label) {
    const pawl_frame frame = {scope->id};
    if (pawl_group_push(frame, label) != PAWL_OK) scope->kind = PAWL_SCOPE_NONE;
    return true;
}

static inline void *pawl_scope_map(struct pawl_scope *scope, uint64_t offset, uint64_t size, uint64_t timeout) {
    const pawl_buffer buffer = {scope->id};
    void *view = NULL;
    scope->pending = pawl_buffer_map(buffer, offset, size, timeout, &view) == PAWL_OK;
    if (!scope->pending) scope->kind = PAWL_SCOPE_NONE;
    return view;
}

#ifdef __cplusplus
struct pawl_scope_guard : pawl_scope {
    ~pawl_scope_guard() { pawl_scope_close(this); }
};
#define PAWL_SCOPE_DECLARE(scope, ...) \
    pawl_scope_guard scope {           \
        {                              \
            __VA_ARGS__                \
        }                              \
    }
#elif defined(__GNUC__) || defined(__clang__)
#define PAWL_SCOPE_DECLARE(scope, ...) \
    struct pawl_scope scope __attribute__((cleanup(pawl_scope_close))) = {__VA_ARGS__}
#else
#define PAWL_SCOPE_DECLARE(scope, ...) struct pawl_scope scope = {__VA_ARGS__}
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names to declare
/* Two loops that run once, so that a break out of the inner one still passes through the outer one's closing. */
#define PAWL_SCOPE(scope, what, handle) \
    for (PAWL_SCOPE_DECLARE(scope, what, handle, true); scope.kind != PAWL_SCOPE_NONE; pawl_scope_close(&scope))
#define PAWL_SCOPE_BODY(type, name) \
    for (const type name = {name##_scope.id}; (void)name, name##_scope.pending; name##_scope.pending = false)
#define PAWL_PASS_SCOPE(name, begin) \
    PAWL_SCOPE(name##_scope, PAWL_SCOPE_PASS, (begin).id) PAWL_SCOPE_BODY(pawl_pass, name)
#define PAWL_GROUP_SCOPE(scope, frame, label)       \
    PAWL_SCOPE(scope, PAWL_SCOPE_GROUP, (frame).id) \
    for (scope.pending = pawl_scope_push(&scope, label); scope.pending; scope.pending = false)
// NOLINTEND(bugprone-macro-parentheses)
#define PAWL_JOIN(a, b) PAWL_JOIN_NOW(a, b)
#define PAWL_JOIN_NOW(a, b) a##b
/** @endcond */

#endif
