/* Notes the lists that the browser is given. */
#include "webgpu/slots.h"

#include <emscripten.h>

EM_JS_DEPS(spy, "$stringToUTF8");

__attribute__((constructor)) static void start_spying(void) {
    EM_ASM(
        {
            const empty = new WeakSet();
            const lists = globalThis.lists = [];
            function note(list, slots) {
                lists[list] =
                    Array.from(slots || [], function(slot) { return slot && !empty.has(slot) ? "x" : "-"; }).join("");
            }
            function after(type, name, look) {
                const real = type.prototype[name];
                type.prototype[name] = function(desc) {
                    const made = real.call(this, desc);
                    look(desc, made);
                    return made;
                };
            }
            after(GPUDevice, "createBindGroupLayout", function(desc, made) { desc.entries.length || empty.add(made); });
            after(GPUDevice, "createPipelineLayout", function(desc) { note($0, desc.bindGroupLayouts); });
            after(
                GPUDevice, "createRenderPipeline", function(desc) {
                    note($1, desc.fragment && desc.fragment.targets);
                    note($2, desc.vertex.buffers);
                });
            after(GPUCommandEncoder, "beginRenderPass", function(desc) { note($3, desc.colorAttachments); });
            after(GPUDevice, "createRenderBundleEncoder", function(desc) { note($4, desc.colorFormats); });
        },
        GROUP_LAYOUTS, TARGETS, VERTEX_BUFFERS, ATTACHMENTS, BUNDLE_FORMATS);
}

const char *slots_of(enum list list) {
    static char slots[32];
    EM_ASM({ stringToUTF8(globalThis.lists[$0], $1, $2); }, list, slots, sizeof slots);
    return slots;
}
