/* Buffer addresses. */
#include "common.h"

#include "chain.comp.h"

struct node {
    uint64_t next;
    uint32_t value, padding;
};

static pawl_device device_with_addresses(pawl_device gpu) {
    pawl_adapter adapter = {0};
    uint32_t count = 0;
    assert_ok(pawl_adapter_list(pawl_device_adapter(gpu).backend, &adapter, 1, &count));
    if (!pawl_has(adapter.features, PAWL_FEATURE_BUFFER_ADDRESSES)) need_features(gpu, PAWL_FEATURE_BUFFER_ADDRESSES);
    return new_device(.features = PAWL_FEATURE_BUFFER_ADDRESSES);
}

TEST(a_device_has_addresses_only_when_asked) {
    assert_false(has_features(gpu, PAWL_FEATURE_BUFFER_ADDRESSES));
    const pawl_buffer word = make_word(gpu, 1);
    assert_int_equal(pawl_buffer_address(word), 0);
    assert_reported("device.feature");
    REFUSED_IN_COMPUTE("device.feature", pawl_declare_buffer(pass, word, false));
    assert_none(pawl_shader_create(gpu, &chain_comp), "device.feature");
}

static pawl_status walk(pawl_pass pass, pawl_pipeline walker, chain_comp_push push) {
    pawl_bind_pipeline(pass, walker);
    pawl_set_uniforms(pass, PAWL_SLOT_PUSH, &push, sizeof push);
    return pawl_dispatch(pass, 1, 1, 1);
}

TEST(declared_buffers_are_alive_zeroed_and_ordered) {
    gpu = device_with_addresses(gpu);
    pawl_buffer buffers[3];
    for (size_t i = 0; i < LENGTH(buffers); i++)
        buffers[i] = new_buffer(.size = sizeof(struct node), .usage = PAWL_BUFFER_STORAGE);
    const pawl_buffer first = buffers[0], second = buffers[1], total = buffers[2];
    const struct node nodes[] = {{pawl_buffer_address(second), 2, 0}, {pawl_buffer_address(first), 5, 0}};
    const chain_comp_push push = {.first = nodes[1].next, .total = pawl_buffer_address(total), .count = 2};
    assert_int_equal(push.first % 16, 0);
    const pawl_pipeline walker = make_compute(gpu, &chain_comp);
    IN_COPY(pawl_write_buffer(pass, first, 0, &nodes[0], sizeof *nodes),
            pawl_write_buffer(pass, second, 0, &nodes[1], sizeof *nodes));
    IN_COMPUTE(pawl_declare_buffer(pass, first, true), pawl_declare_buffer(pass, second, true),
               pawl_declare_buffer(pass, total, true), pawl_buffer_destroy(second), walk(pass, walker, push),
               walk(pass, walker, push));
    assert_int_equal(read_word(first, 2), 2);
    assert_int_equal(read_word(total, 2), 7 + 9);

    const pawl_buffer plain = new_buffer(.size = 16, .usage = PAWL_BUFFER_VERTEX);
    assert_int_equal(pawl_buffer_address(plain), 0);
    assert_reported("buffer.usage");
    REFUSED_IN_COMPUTE("buffer.usage", pawl_declare_buffer(pass, plain, false));
    assert_ok(pawl_device_destroy(gpu));
}
