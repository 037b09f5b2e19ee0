#include "square.comp.h"
#include <pawl/pawl.h>
#include <stdio.h>

int main(void) {
    uint32_t data[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    pawl_device gpu = pawl_device_create(NULL);
    pawl_buffer_desc desc = {.size = sizeof data, .usage = PAWL_BUFFER_STORAGE, .data = data};
    pawl_buffer numbers = pawl_buffer_create(gpu, &desc);
    pawl_shader shader = pawl_shader_create(gpu, &square_comp);
    pawl_pipeline square = pawl_pipeline_create(gpu, &(pawl_pipeline_desc){.compute = shader});

    pawl_frame frame = pawl_frame_begin(gpu);
    PAWL_COMPUTE(pass, frame, "square") {
        pawl_bind_pipeline(pass, square);
        pawl_bind_buffer(pass, SQUARE_COMP_SLOT_NUMBERS, numbers, 0, PAWL_WHOLE);
        pawl_dispatch(pass, 1, 1, 1);
    }
    pawl_ticket result = pawl_read_buffer(frame, numbers, 0, PAWL_WHOLE);
    pawl_frame_submit(frame, NULL);
    pawl_status status = pawl_ticket_read(result, data, sizeof data, PAWL_FOREVER);
    for (int i = 0; i < 8 && status == PAWL_OK; i++) printf("%u\n", data[i]);
    pawl_device_destroy(gpu);
    return status != PAWL_OK;
}
