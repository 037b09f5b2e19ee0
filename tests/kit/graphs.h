/* What the tests of the graph share. */
#ifndef PAWL_TESTS_KIT_GRAPHS_H
#define PAWL_TESTS_KIT_GRAPHS_H

#include "support/support.h"

enum { SIDE = 4, WORDS = SIDE * SIDE, BYTES = 4 * WORDS };

/* SIDE by SIDE in RGBA8, and BYTES of storage. */
pawl_resource transient_texture(pawl_graph graph, const char *label);
pawl_resource transient_buffer(pawl_graph graph, const char *label);
pawl_buffer labelled_buffer(pawl_device gpu, const char *label);

/* Copy nodes, for buffers. A fill writes `word` over all of `to`. */
pawl_status add_fill(pawl_graph graph, const char *label, pawl_resource to, uint32_t word);
pawl_status add_copy(pawl_graph graph, const char *label, pawl_resource to, pawl_resource from);

pawl_pipeline make_effect(pawl_device gpu);
/* Adds to each byte of `source`. */
void draw_effect(pawl_pass pass, pawl_pipeline effect, pawl_texture source, uint32_t add);

/* Encodes into a frame of its own, and submits that. */
void run_graph(pawl_device gpu, pawl_graph graph, const pawl_encode_desc *desc);

#endif
