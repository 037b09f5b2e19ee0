#include "common/layer.h"

#include "common/app.h"
#include "layer.frag.h"
#include "layer.vert.h"

pawl_pipeline layer_pipeline(pawl_device gpu, pawl_format format) {
    return app_pipeline(gpu, &layer_vert, &layer_frag,
                        (pawl_pipeline_desc){.topology = PAWL_TRIANGLE_STRIP,
                                             .colors = {{.format = format, .blend = PAWL_BLEND_PREMULTIPLIED}}});
}

void layer_draw(pawl_pass pass, pawl_pipeline pipeline, struct layer layer) {
    const pawl_pass_info target = pawl_pass_describe(pass);
    const pawl_texture_desc texture = pawl_texture_describe(layer.texture);
    const layer_vert_place place = {.screen = {(float)target.width, (float)target.height},
                                    .corner = {layer.x, layer.y},
                                    .size = {layer.width > 0 ? layer.width : (float)texture.width,
                                             layer.height > 0 ? layer.height : (float)texture.height},
                                    .radius = layer.radius};
    pawl_bind_pipeline(pass, pipeline);
    pawl_set_uniforms(pass, LAYER_VERT_SLOT_PLACE, &place, sizeof place);
    pawl_bind_texture(pass, LAYER_FRAG_SLOT_IMAGE, layer.texture, (pawl_sampler){0});
    pawl_draw(pass, 4, 1, 0, 0);
}
