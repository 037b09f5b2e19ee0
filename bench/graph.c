/* What a command graph costs: encoding against the same calls by hand, compiling by size, and sharing. */
#include "harness/support.h"
#include "post.frag.h"
#include "post.vert.h"

#include <pawl/pawl.h>

enum { SIDE = 16, NODES = 1000, ROUNDS = 201, COMPILE_ROUNDS = 11 };

static void check(pawl_status status) {
    if (status != PAWL_OK) fail("%s", pawl_last_error().message);
}

static pawl_texture_desc picture(uint32_t width, uint32_t height) {
    return (pawl_texture_desc){.width = width, .height = height, .usage = PAWL_TEXTURE_SAMPLED | PAWL_TEXTURE_TARGET};
}

/* A chain in which each node reads what the one before wrote. */
struct chain {
    pawl_device gpu;
    bool draws; /* between textures; otherwise it copies between buffers */
    pawl_pipeline effect;
    pawl_bound ends[2], between[2];
};

static void record_step(const struct chain *chain, pawl_pass pass, pawl_bound to, pawl_bound from) {
    if (!chain->draws) {
        pawl_copy_buffer(pass, to.buffer, 0, from.buffer, 0, PAWL_WHOLE);
        return;
    }
    pawl_bind_pipeline(pass, chain->effect);
    pawl_bind_texture(pass, POST_FRAG_SLOT_BEFORE, from.texture, (pawl_sampler){0});
    pawl_set_uniforms(pass, POST_FRAG_SLOT_POST, &(struct post_frag_post){0}, sizeof(struct post_frag_post));
    pawl_draw(pass, 3, 1, 0, 0);
}

static void record_node(const pawl_node_context *node, void *chain) {
    record_step(chain, node->pass, node->writes[0], node->reads[0]);
}

static pawl_resource import(pawl_graph graph, pawl_bound bound) {
    return bound.texture.id ? pawl_graph_import_texture(graph, bound.texture)
                            : pawl_graph_import_buffer(graph, bound.buffer);
}

static pawl_graph declare(struct chain *chain, uint32_t nodes, pawl_texture_desc texture) {
    pawl_graph graph = pawl_graph_create(chain->gpu, "chain");
    pawl_resource from = import(graph, chain->ends[0]);
    for (uint32_t i = 0; i < nodes; i++) {
        pawl_resource to = i + 1 == nodes ? import(graph, chain->ends[1])
                           : chain->draws ? pawl_graph_texture(graph, &texture)
                                          : pawl_graph_buffer(graph, &(pawl_buffer_desc){.size = SIDE});
        pawl_node_desc node = {.label = "step", .reads = {from}, .record = record_node, .user = chain};
        if (chain->draws) node.colors[0].texture = to;
        else node.writes[0] = to;
        check(chain->draws ? pawl_graph_render(graph, &node) : pawl_graph_copy(graph, &node));
        from = to;
    }
    return graph;
}

/* With `zeroes`, it makes the very calls that the graph does, which zeroes each transient buffer first. */
static void record_by_hand(const struct chain *chain, pawl_frame frame, bool zeroes) {
    pawl_render_desc render = {.label = "step"};
    pawl_bound from = chain->ends[0];
    for (uint32_t i = 0; i < NODES; i++) {
        pawl_bound to = i + 1 == NODES ? chain->ends[1] : chain->between[i % 2];
        render.colors[0].texture = to.texture;
        pawl_pass pass = chain->draws ? pawl_render_begin(frame, &render) : pawl_copy_begin(frame, "step");
        if (zeroes && i + 1 < NODES) pawl_fill_buffer(pass, to.buffer, 0, PAWL_WHOLE, 0);
        record_step(chain, pass, to, from);
        pawl_pass_end(pass);
        from = to;
    }
}

static void measure_encoding(struct chain *chain, const char *name, bool zeroes) {
    pawl_graph graph = declare(chain, NODES, picture(SIDE, SIDE));
    check(pawl_graph_compile(graph));
    double times[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int by_graph = 0; by_graph < 2; by_graph++) {
            pawl_frame frame = pawl_frame_begin(chain->gpu);
            double start = now();
            if (by_graph) pawl_graph_encode(graph, frame, NULL);
            else record_by_hand(chain, frame, zeroes);
            times[by_graph][round] = (now() - start) * 1e9 / (double)NODES;
            check(pawl_frame_status(frame));
            pawl_frame_discard(frame);
        }
    }
    double by_hand = median(times[0], ROUNDS), by_graph = median(times[1], ROUNDS);
    printf("| %s | %.0f ns | %.0f ns | %.0f ns |\n", name, by_hand, by_graph, by_graph - by_hand);
    pawl_graph_destroy(graph);
}

static void measure_compiling(struct chain *chain, uint32_t nodes) {
    double declaring[COMPILE_ROUNDS], compiling[COMPILE_ROUNDS];
    for (int round = 0; round < COMPILE_ROUNDS; round++) {
        double start = now();
        pawl_graph graph = declare(chain, nodes, picture(SIDE, SIDE));
        double declared = now();
        check(pawl_graph_compile(graph));
        compiling[round] = now() - declared;
        declaring[round] = declared - start;
        pawl_graph_destroy(graph);
    }
    printf("| %u | %s | %s |\n", (unsigned)nodes, format_time(median(declaring, COMPILE_ROUNDS)).text,
           format_time(median(compiling, COMPILE_ROUNDS)).text);
}

static struct chain make_chain(pawl_device gpu, pawl_pipeline effect) {
    struct chain chain = {.gpu = gpu, .draws = effect.id != 0, .effect = effect};
    const pawl_texture_desc texture = picture(SIDE, SIDE);
    for (int i = 0; i < 4; i++) {
        pawl_bound *bound = i < 2 ? &chain.ends[i] : &chain.between[i - 2];
        if (chain.draws) bound->texture = pawl_texture_create(gpu, &texture);
        else bound->buffer = pawl_buffer_create(gpu, &(pawl_buffer_desc){.size = SIDE});
    }
    return chain;
}

int main(void) {
    pawl_device gpu = pawl_device_create(NULL);
    check(pawl_last_error().status);
    pawl_pipeline effect =
        pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.vertex = pawl_shader_create(gpu, &post_vert),
                                                        .fragment = pawl_shader_create(gpu, &post_frag),
                                                        .colors = {{.format = PAWL_FORMAT_RGBA8_UNORM}}});
    check(pawl_last_error().status);
    struct chain draws = make_chain(gpu, effect), copies = make_chain(gpu, (pawl_pipeline){0});

    printf("%s\n\n| Encoding, for each node | By hand | Graph | More |\n| --- | ---: | ---: | ---: |\n",
           pawl_device_adapter(gpu).name);
    measure_encoding(&draws, "Draws", false);
    measure_encoding(&copies, "Copies", true);
    measure_encoding(&copies, "Copies, with no zeroing by hand", false);

    printf("\n| Nodes | Declaring | Compiling |\n| ---: | ---: | ---: |\n");
    for (uint32_t nodes = 1000; nodes <= 100000; nodes *= 10) measure_compiling(&draws, nodes);

    pawl_graph effects = declare(&draws, 10, picture(1920, 1080));
    check(pawl_graph_compile(effects));
    pawl_graph_info info = pawl_graph_describe(effects);
    printf("\nTen effects at 1080p: %u transients in %u textures, which saves %.0f MB.\n", (unsigned)info.transients,
           (unsigned)info.allocations, (double)info.saved_bytes / 1e6);
    return pawl_device_destroy(gpu) == PAWL_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
