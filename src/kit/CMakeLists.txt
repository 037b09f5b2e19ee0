pawl_add_layer(kit kit.c escape.c framebuffer.c pick.c trace.c
               graph.c graph_order.c graph_share.c graph_encode.c graph_report.c)
pawl_add_shaders(pawl_kit distinct.comp)
