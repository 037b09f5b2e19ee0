// An Emscripten library: the JavaScript side of pawl's WebGPU back end. browser.h says what each function does.
// Handles are Emscripten's, so that a program can share objects with pawl. Pointers arrive signed, hence `>>> 0`.

const pawlHelpers = {
    $pawlState: "{ sleepers: new Set(), resumed: false, showing: new WeakSet() }",

    $pawlWake__deps: ["$pawlState"],
    /** @returns {void} */
    $pawlWake: () => pawlState.sleepers.forEach((wake) => wake()),

    /**
     * A message as part of one of pawl's: on one line, and with no full stop.
     * @param {string} message
     */
    $pawlClause: (message) =>
        message
            .replace(/\s+/g, " ")
            .slice(0, 400)
            .replace(/[ .]+$/, ""),

    $pawlTell__deps: ["$pawlWake", "$pawlClause", "$dynCall", "$stackSave", "$stackRestore", "$stringToUTF8OnStack"],
    /**
     * Calls a C function, with strings on the stack, unless the program has ended.
     * @param {number} callback
     * @param {(number | string)[]} values
     */
    $pawlTell: (callback, ...values) => {
        if (ABORT) return;
        const top = stackSave();
        dynCall(
            `v${"i".repeat(values.length)}`,
            callback,
            values.map((v) => (typeof v == "string" ? stringToUTF8OnStack(pawlClause(v)) : v)),
        );
        stackRestore(top);
        pawlWake();
    },

    $pawlPopScopes__deps: ["$WebGPU"],
    /**
     * @param {number} device
     * @returns {Promise<GPUError | null>}
     */
    $pawlPopScopes: async (device) => {
        const pop = () =>
            WebGPU.mgrDevice
                .get(device)
                .popErrorScope()
                .catch(() => null);
        const [memory, validation] = await Promise.all([pop(), pop()]);
        return memory ?? validation;
    },

    /**
     * @param {GPUError} error
     * @returns {number} its WGPUErrorType
     */
    $pawlErrorType: (error) => (error instanceof GPUOutOfMemoryError ? 2 : 1),

    $pawlCanvas__deps: ["$UTF8ToString"],
    /**
     * @param {number} selector
     * @returns {HTMLCanvasElement | null}
     */
    $pawlCanvas: (selector) => {
        try {
            const found = document.querySelector(UTF8ToString(selector >>> 0));
            return found instanceof HTMLCanvasElement ? found : null;
        } catch {
            return null; // no selector at all, or no document
        }
    },
};

const pawlWaits = {
    pawl_js_wait__async: true,
    /** @param {number} milliseconds */
    pawl_js_wait: (milliseconds) =>
        Asyncify.handleAsync(
            () =>
                new Promise((resolve) => {
                    const wake = () => {
                        clearTimeout(timer);
                        pawlState.sleepers.delete(wake);
                        resolve(undefined);
                    };
                    const timer = setTimeout(wake, Math.min(milliseconds, 2 ** 30));
                    pawlState.sleepers.add(wake);
                }),
        ),

    // The microtask runs once the program has returned to the browser, or is suspended again.
    pawl_js_resumed: () => {
        pawlState.resumed = true;
        queueMicrotask(() => (pawlState.resumed = false));
    },

    pawl_js_may_wait: () => pawlState.resumed,

    pawl_js_request_adapter__async: true,
    pawl_js_request_adapter: () =>
        Asyncify.handleAsync(async () => {
            const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
            return adapter ? WebGPU.mgrAdapter.create(adapter) : 0;
        }),

    pawl_js_request_device__async: true,
    /** @type {(adapter: number, label: number, features: number, count: number, text: number, size: number) => number} */
    pawl_js_request_device: (adapter, label, features, count, text, size) =>
        Asyncify.handleAsync(async () => {
            const from = WebGPU.mgrAdapter.get(adapter);
            // By name, since the header does not know them all. One that the adapter lacks is not mentioned.
            /** @type {Record<string, number>} */
            const requiredLimits = {};
            for (const name in from.limits) requiredLimits[name] = Reflect.get(from.limits, name);
            const numbers = HEAPU32.subarray(features >>> 2, (features >>> 2) + count);
            const requiredFeatures = Array.from(numbers, (number) => WebGPU.FeatureName[number]);
            try {
                const device = await from.requestDevice({
                    label: UTF8ToString(label >>> 0),
                    requiredFeatures,
                    requiredLimits,
                });
                return WebGPU.mgrDevice.create(device, { queueId: WebGPU.mgrQueue.create(device.queue) });
            } catch (error) {
                stringToUTF8(pawlClause(String(error)), text >>> 0, size);
                return 0;
            }
        }),

    pawl_js_await_scopes__async: true,
    /** @type {(device: number, text: number, size: number) => number} */
    pawl_js_await_scopes: (device, text, size) =>
        Asyncify.handleAsync(async () => {
            const error = await pawlPopScopes(device);
            if (error) stringToUTF8(pawlClause(error.message), text >>> 0, size);
            return error ? pawlErrorType(error) : 0;
        }),
};

/** @typedef {(handle: number, callback: number, first: number, second: number) => void} Listen */

const pawlCallbacks = {
    /** @type {Listen} */
    pawl_js_pop_scopes: (device, callback, first, second) => {
        pawlPopScopes(device).then(
            (error) => error && pawlTell(callback, 0, pawlErrorType(error), error.message, first, second),
        );
    },

    /** @type {Listen} */
    pawl_js_on_loss: (device, callback, first, second) => {
        WebGPU.mgrDevice.get(device).lost.then((info) => pawlTell(callback, 0, 1, info.message, first, second));
    },

    /** @type {Listen} */
    pawl_js_on_error: (device, callback, first, second) => {
        WebGPU.mgrDevice.get(device).onuncapturederror = ({ error }) =>
            pawlTell(callback, 0, pawlErrorType(error), error.message, first, second);
    },

    /** @type {Listen} */
    pawl_js_on_work_done: (queue, callback, first, second) => {
        const tell = (/** @type {number} */ status) => pawlTell(callback, status, first, second);
        WebGPU.mgrQueue
            .get(queue)
            .onSubmittedWorkDone()
            .then(
                () => tell(0),
                () => tell(1),
            );
    },

    /** @type {(buffer: number, mode: number, offset: number, size: number, callback: number, first: number, second: number) => void} */
    pawl_js_map: (buffer, mode, offset, size, callback, first, second) => {
        const wrapper = WebGPU.mgrBuffer.objects[buffer];
        wrapper.onUnmap = []; // or wgpuBufferUnmap would do nothing
        const request = wrapper.object.mapAsync(mode, offset, size);
        const tell = (/** @type {number} */ status, message = "") => pawlTell(callback, status, message, first, second);
        const UNMAPPED_BEFORE_CALLBACK = 5;
        request.then(
            () => tell(0),
            (error) => tell(error.name == "AbortError" ? UNMAPPED_BEFORE_CALLBACK : 1, error.message),
        );
    },
};

const pawlObjects = {
    /** @param {number} first */
    pawl_js_extend: (first) => {
        WebGPU.FeatureName[first] = "float32-blendable";
        "uint8 sint8 unorm8 snorm8 uint16 sint16 unorm16 snorm16 float16 unorm8x4-bgra"
            .split(" ")
            .forEach((name, i) => (WebGPU.VertexFormat[first + i] = name));
    },

    /** @param {number} adapter */
    pawl_js_is_software: (adapter) => {
        const { info } = WebGPU.mgrAdapter.get(adapter);
        return info.isFallbackAdapter || info.architecture == "swiftshader";
    },

    /** @type {(buffer: number, to: number) => boolean} */
    pawl_js_read_mapped: (buffer, to) => {
        const from = WebGPU.mgrBuffer.get(buffer);
        // A loss unmaps it, perhaps before pawl has heard.
        if (from.mapState == "mapped") HEAPU8.set(new Uint8Array(from.getMappedRange()), to >>> 0);
        return from.mapState == "mapped";
    },

    /** @type {(...values: number[]) => number} */
    pawl_js_create_view: (texture, label, format, dimension, aspect, usage, level, levels, layer, layers) =>
        WebGPU.mgrTextureView.create(
            WebGPU.mgrTexture.get(texture).createView({
                label: UTF8ToString(label >>> 0),
                format: WebGPU.TextureFormat[format],
                dimension: WebGPU.TextureViewDimension[dimension],
                aspect: WebGPU.TextureAspect[aspect],
                usage,
                baseMipLevel: level,
                mipLevelCount: levels || undefined,
                baseArrayLayer: layer,
                arrayLayerCount: layers || undefined,
            }),
        ),

    /**
     * Emscripten would pass WGPU_QUERY_SET_INDEX_UNDEFINED on as an index.
     * @param {number} device
     */
    pawl_js_create_encoder: (device) => {
        const encoder = WebGPU.mgrDevice.get(device).createCommandEncoder();
        const { beginComputePass, beginRenderPass } = encoder;
        /** @type {<T extends GPUComputePassDescriptor | undefined>(desc: T) => T} */
        const mend = (desc) => {
            const writes = desc?.timestampWrites;
            if (writes?.beginningOfPassWriteIndex == 0xffffffff) delete writes.beginningOfPassWriteIndex;
            if (writes?.endOfPassWriteIndex == 0xffffffff) delete writes.endOfPassWriteIndex;
            return desc;
        };
        encoder.beginComputePass = (desc) => beginComputePass.call(encoder, mend(desc));
        encoder.beginRenderPass = (desc) => beginRenderPass.call(encoder, mend(desc));
        return WebGPU.mgrCommandEncoder.create(encoder);
    },

    /** @type {(...values: number[]) => void} */
    pawl_js_draw: (pass, vertices, instances, firstVertex, firstInstance) =>
        WebGPU.mgrRenderPassEncoder
            .get(pass)
            .draw(vertices >>> 0, instances >>> 0, firstVertex >>> 0, firstInstance >>> 0),

    /** @type {(...values: number[]) => void} */
    pawl_js_draw_indexed: (pass, indices, instances, firstIndex, baseVertex, firstInstance) =>
        WebGPU.mgrRenderPassEncoder
            .get(pass)
            .drawIndexed(indices >>> 0, instances >>> 0, firstIndex >>> 0, baseVertex, firstInstance >>> 0),
};

const pawlCanvases = {
    /** @type {(selector: number, width: number, height: number) => boolean} */
    pawl_js_measure: (selector, width, height) => {
        const canvas = pawlCanvas(selector);
        if (!canvas) return false;
        HEAPU32[width >>> 2] = canvas.width;
        HEAPU32[height >>> 2] = canvas.height;
        return true;
    },

    /** @param {number} selector */
    pawl_js_surface: (selector) => {
        try {
            const context = pawlCanvas(selector)?.getContext("webgpu");
            return context ? WebGPU.mgrSurface.create(context) : 0;
        } catch {
            return 0; // the canvas was handed to a worker
        }
    },

    /** @param {number} surface */
    pawl_js_present: (surface) => {
        const context = WebGPU.mgrSurface.get(surface);
        if (pawlState.showing.has(context)) return;
        pawlState.showing.add(context);
        requestAnimationFrame(() => {
            pawlState.showing.delete(context);
            pawlWake();
        });
    },

    /** @param {number} surface */
    pawl_js_is_showing: (surface) => pawlState.showing.has(WebGPU.mgrSurface.get(surface)),
};

/** @type {Record<string, unknown>} */
const pawlLibrary = { ...pawlHelpers, ...pawlWaits, ...pawlCallbacks, ...pawlObjects, ...pawlCanvases };
for (const name of Object.keys(pawlLibrary).filter((key) => key.startsWith("pawl_js_") && !key.includes("__")))
    pawlLibrary[`${name}__deps`] = [
        "$WebGPU",
        "$stringToUTF8",
        "$pawlTell",
        "$pawlPopScopes",
        "$pawlErrorType",
        "$pawlCanvas",
    ];
addToLibrary(pawlLibrary);
