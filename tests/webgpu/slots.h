/* The lists that WebGPU was last given. spy.c sees wgpu-native's, and web/spy.c a browser's. */
#ifndef PAWL_TESTS_WEBGPU_SLOTS_H
#define PAWL_TESTS_WEBGPU_SLOTS_H

enum list { GROUP_LAYOUTS, TARGETS, VERTEX_BUFFERS, ATTACHMENTS, BUNDLE_FORMATS, LIST_COUNT };

/* A character for each slot: `-` for one in its list's form for empty, and otherwise `x`. */
const char *slots_of(enum list list);

#endif
