/* The fuzzer's bytes are the steps of a program, which runs against the model on the back end that does nothing. */
#include "fuzzer.h"
#include "stress/model.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static struct program program;
    program.count = MIN(size / sizeof(struct step), MAX_STEPS);
    memcpy(program.steps, bytes, program.count * sizeof(struct step));
    settings = (struct settings){.draws_nothing = true, .tracing = getenv("PAWL_TRACE") != NULL};
    run_program(&program);
    if (world.device.id) op_destroy_device();
    return 0;
}

/* Now and then it splices in a few steps of a generated program, which also gives an empty corpus its seeds. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    enum { STEP = sizeof(struct step) };
    static struct program donor;
    if (seed % 2) return LLVMFuzzerMutate(bytes, size, room);
    generate_program(seed, &donor);
    const size_t at = below(size / STEP + 1) * STEP, wanted = between(1, 20),
                 added = MIN(wanted, (room - size) / STEP) * STEP;
    memmove(bytes + at + added, bytes + at, size - at);
    memcpy(bytes + at, donor.steps, added);
    return size + added;
}
