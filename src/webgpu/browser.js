// An Emscripten library: the JavaScript side of pawl's WebGPU back end. browser/js.h says what each function does.
// Pointers arrive signed, hence `>>> 0`.

const pawlHelpers = {
    $pawlState: `{
        objects: [undefined], references: [0], free: [], foreign: new Map(), names: new Map(),
        sleepers: new Set(), resumed: false, showing: new WeakSet(),
    }`,

    $pawlKeep__deps: ["$pawlState"],
    /**
     * @param {unknown} object
     * @returns {number} a new handle, or 0 for no object
     */
    $pawlKeep: (object) => {
        if (object == null) return 0;
        const handle = pawlState.free.pop() ?? pawlState.objects.length;
        pawlState.objects[handle] = object;
        pawlState.references[handle] = 1;
        return handle;
    },

    $pawlRelease__deps: ["$pawlState"],
    /**
     * @param {number} handle
     * @returns {void}
     */
    $pawlRelease: (handle) => {
        if (!handle || --pawlState.references[handle]) return;
        pawlState.objects[handle] = undefined;
        pawlState.free.push(handle);
        const foreign = pawlState.foreign.get(handle);
        if (foreign) pawlState.foreign.delete(handle);
        foreign?.release();
    },

    $pawlName__deps: ["$pawlState", "$UTF8ToString"],
    /**
     * @param {number} literal
     * @returns {string}
     */
    $pawlName: (literal) => {
        let name = pawlState.names.get(literal);
        if (!name && literal) pawlState.names.set(literal, (name = UTF8ToString(literal >>> 0)));
        return /** @type {string} */ (name);
    },

    $pawlValue__deps: ["$pawlName", "$pawlRelease"],
    /**
     * @param {number} at the address of a `struct js`
     * @returns {any}
     */
    $pawlValue: (at) => {
        const [NUMBER, NAME, MOVED] = [1, 2, 4];
        const kind = HEAPU32[(at + 4) >>> 2];
        const value = HEAPF64[(at + 8) >>> 3];
        if (kind == NUMBER) return value;
        if (kind == NAME) return pawlName(value);
        const object = pawlState.objects[value];
        if (kind == MOVED) pawlRelease(value);
        return object;
    },

    $pawlResult__deps: ["$pawlKeep"],
    /**
     * @param {unknown} value
     * @returns {number}
     */
    $pawlResult: (value) => (typeof value == "object" ? pawlKeep(value) : Number(value)),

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

    $pawlTell__deps: [
        "$pawlWake",
        "$pawlClause",
        "$dynCall",
        "$stackSave",
        "$stackRestore",
        "$stackAlloc",
        "$stringToUTF8OnStack",
    ],
    /**
     * Calls a C function, with each string as a WGPUStringView on the stack, unless the program has ended.
     * @param {number} callback
     * @param {(number | string)[]} values
     */
    $pawlTell: (callback, ...values) => {
        if (ABORT) return;
        const top = stackSave();
        const numbers = values.map((value) => {
            if (typeof value != "string") return value;
            const view = stackAlloc(8);
            const WGPU_STRLEN = -1;
            HEAPU32.set([stringToUTF8OnStack(pawlClause(value)), WGPU_STRLEN], view >>> 2);
            return view;
        });
        dynCall(`v${"i".repeat(values.length)}`, callback, numbers);
        stackRestore(top);
        pawlWake();
    },

    $pawlPopScopes__deps: ["$pawlState"],
    /**
     * @param {number} device
     * @returns {Promise<GPUError | null>}
     */
    $pawlPopScopes: async (device) => {
        const pop = () => pawlState.objects[device].popErrorScope().catch(() => null);
        const [memory, validation] = await Promise.all([pop(), pop()]);
        return memory ?? validation;
    },

    /**
     * @param {GPUError} error
     * @returns {number} its WGPUErrorType
     */
    $pawlErrorType: (error) => (error instanceof GPUOutOfMemoryError ? 3 : 2),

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
    /** @param {number} instance */
    pawl_js_request_adapter: (instance) =>
        Asyncify.handleAsync(async () =>
            pawlKeep(await pawlState.objects[instance].requestAdapter({ powerPreference: "high-performance" })),
        ),

    pawl_js_request_device__async: true,
    /** @type {(adapter: number, desc: number, text: number, size: number) => number} */
    pawl_js_request_device: (adapter, desc, text, size) =>
        Asyncify.handleAsync(async () => {
            const from = pawlState.objects[adapter];
            // By name, since the header does not know them all.
            /** @type {Record<string, number>} */
            const requiredLimits = {};
            for (const name in from.limits) requiredLimits[name] = from.limits[name];
            try {
                return pawlKeep(await from.requestDevice({ ...pawlValue(desc), requiredLimits }));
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
            return error ? pawlErrorType(error) : 1;
        }),
};

const pawlCallbacks = {
    /** @type {Native<void>} */
    pawl_js_pop_scopes: (device, callback, first, second) => {
        pawlPopScopes(device).then(
            (error) => error && pawlTell(callback, 0, pawlErrorType(error), error.message, first, second),
        );
    },

    /** @type {Native<void>} */
    pawl_js_on_loss: (device, callback, first, second) => {
        /** @type {GPUDevice} */
        const { lost } = pawlState.objects[device];
        lost.then((info) => pawlTell(callback, 0, 1, info.message, first, second));
    },

    /** @type {Native<void>} */
    pawl_js_on_error: (device, callback, first, second) => {
        pawlState.objects[device].onuncapturederror = (/** @type {GPUUncapturedErrorEvent} */ { error }) => {
            // Firefox reports this when the page gives a canvas no area, which does no harm.
            if (/GPUCanvasContext\.configure.*is zero/s.test(error.message)) return;
            pawlTell(callback, 0, pawlErrorType(error), error.message, first, second);
        };
    },

    /** @type {Native<void>} */
    pawl_js_on_work_done: (queue, takesMessage, callback, first, second) => {
        const [SUCCESS, ERROR] = [1, 3];
        const tell = (/** @type {number} */ status) =>
            pawlTell(callback, status, ...(takesMessage ? [""] : []), first, second);
        pawlState.objects[queue].onSubmittedWorkDone().then(
            () => tell(SUCCESS),
            () => tell(ERROR),
        );
    },

    /** @type {Native<void>} */
    pawl_js_map: (buffer, mode, offset, size, callback, first, second) => {
        const [SUCCESS, ERROR, ABORTED] = [1, 3, 4];
        const tell = (/** @type {number} */ status, message = "") => pawlTell(callback, status, message, first, second);
        pawlState.objects[buffer].mapAsync(mode, offset >>> 0, size >>> 0).then(
            () => tell(SUCCESS),
            (/** @type {Error} */ error) => tell(error.name == "AbortError" ? ABORTED : ERROR, error.message),
        );
    },
};

// A list of `struct js`, each of 16 bytes, ends at one whose kind is 0.
const pawlValues = {
    /** @type {Native<unknown>} */
    pawl_js_add_ref: (handle) => pawlState.references[handle]++,

    /** @type {Native<void>} */
    pawl_js_release: (handle) => pawlRelease(handle),

    /** @type {Native<number>} */
    pawl_js_call: (handle, method, at) => {
        const values = [];
        for (; HEAPU32[(at + 4) >>> 2]; at += 16) values.push(pawlValue(at));
        return pawlResult(pawlState.objects[handle][pawlName(method)](...values));
    },

    /** @type {Native<number>} */
    pawl_js_get: (handle, name) => pawlResult(pawlState.objects[handle][pawlName(name)]),

    /** @type {Native<void>} */
    pawl_js_get_text: (handle, name, text, size) =>
        stringToUTF8(pawlState.objects[handle][pawlName(name)], text >>> 0, size),

    pawl_js_array: () => pawlKeep([]),

    /** @type {Native<number>} */
    pawl_js_record: (at) => {
        /** @type {Record<string, unknown>} */
        const record = {};
        for (; HEAPU32[(at + 4) >>> 2]; at += 16) record[pawlName(HEAPU32[at >>> 2])] = pawlValue(at);
        return pawlKeep(record);
    },

    /** @type {Native<number>} */
    pawl_js_text: (text, length) => pawlKeep(UTF8ToString(text >>> 0, length)),

    /** @type {Native<number>} */
    pawl_js_bytes: (bytes, size) => pawlKeep(HEAPU8.subarray(bytes >>> 0, (bytes >>> 0) + (size >>> 0))),
};

const pawlObjects = {
    pawl_js_instance: () => pawlKeep(navigator.gpu),

    /** @type {Native<boolean>} */
    pawl_js_read_mapped: (buffer, to) => {
        const from = pawlState.objects[buffer];
        // A loss unmaps it, perhaps before pawl has heard.
        if (from.mapState == "mapped") HEAPU8.set(new Uint8Array(from.getMappedRange()), to >>> 0);
        return from.mapState == "mapped";
    },

    /** @type {Native<void>} */
    pawl_js_set_bind_group: (encoder, index, group, count, offsets) => {
        const { objects } = pawlState;
        if (count) objects[encoder].setBindGroup(index, objects[group], HEAPU32, offsets >>> 2, count);
        else objects[encoder].setBindGroup(index, objects[group]);
    },

    /** @type {Native<void>} */
    pawl_js_draw: (encoder, vertices, instances, firstVertex, firstInstance) =>
        pawlState.objects[encoder].draw(vertices >>> 0, instances >>> 0, firstVertex >>> 0, firstInstance >>> 0),

    /** @type {Native<void>} */
    pawl_js_draw_indexed: (encoder, indices, instances, firstIndex, baseVertex, firstInstance) =>
        pawlState.objects[encoder].drawIndexed(
            indices >>> 0,
            instances >>> 0,
            firstIndex >>> 0,
            baseVertex,
            firstInstance >>> 0,
        ),
};

// Only these two need `WebGPU`, which the program's own library defines. -sUSE_WEBGPU has a manager for each type,
// where Emdawnwebgpu has getJsObject and importJs*. Neither has an object behind an instance.
const pawlInterop = {
    pawl_js_import__deps: ["$WebGPU"],
    /** @type {Native<number>} */
    pawl_js_import: (typeName, theirs, addRef, release) => {
        if (!theirs) return 0;
        const type = pawlName(typeName);
        const manager = WebGPU[`mgr${type}`];
        const ours = pawlKeep(
            type == "Instance" ? navigator.gpu : (manager?.get(theirs) ?? WebGPU.getJsObject(theirs)),
        );
        if (addRef) dynCall("vi", addRef, [theirs]);
        else manager?.reference(theirs);
        pawlState.foreign.set(ours, { theirs, release: () => dynCall("vi", release, [theirs]) });
        return ours;
    },

    pawl_js_export__deps: ["$WebGPU"],
    /** @type {Native<number>} */
    pawl_js_export: (typeName, ours, createInstance, release) => {
        const known = pawlState.foreign.get(ours);
        if (known || !ours) return known?.theirs ?? 0;
        const type = pawlName(typeName);
        const object = pawlState.objects[ours];
        const manager = WebGPU[`mgr${type}`];
        /** @type {number} */
        let theirs;
        if (type == "Instance") theirs = dynCall("ii", createInstance, [0]);
        else if (!manager) theirs = WebGPU[`importJs${type}`](object);
        else theirs = manager.create(object, object.queue && { queueId: WebGPU.mgrQueue.create(object.queue) });
        pawlState.foreign.set(ours, { theirs, release: () => dynCall("vi", release, [theirs]) });
        return theirs;
    },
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
            return pawlKeep(pawlCanvas(selector)?.getContext("webgpu"));
        } catch {
            return 0; // the canvas was handed to a worker
        }
    },

    pawl_js_prefers_bgra: () => navigator.gpu.getPreferredCanvasFormat() == "bgra8unorm",

    /** @type {Native<void>} */
    pawl_js_resize: (surface, width, height) => Object.assign(pawlState.objects[surface].canvas, { width, height }),

    /** @param {number} surface */
    pawl_js_current_texture: (surface) => {
        try {
            return pawlKeep(pawlState.objects[surface].getCurrentTexture());
        } catch {
            return 0;
        }
    },

    /** @param {number} surface */
    pawl_js_present: (surface) => {
        const context = pawlState.objects[surface];
        if (pawlState.showing.has(context)) return;
        pawlState.showing.add(context);
        requestAnimationFrame(() => {
            pawlState.showing.delete(context);
            pawlWake();
        });
    },

    /** @param {number} surface */
    pawl_js_is_showing: (surface) => pawlState.showing.has(pawlState.objects[surface]),
};

/** @type {Record<string, any>} */
const pawlLibrary = {
    ...pawlHelpers,
    ...pawlWaits,
    ...pawlCallbacks,
    ...pawlValues,
    ...pawlObjects,
    ...pawlInterop,
    ...pawlCanvases,
};
const pawlShared = ["$stringToUTF8", ...Object.keys(pawlHelpers).filter((key) => !key.includes("__"))];
for (const name of Object.keys(pawlLibrary).filter((key) => key.startsWith("pawl_js_") && !key.includes("__")))
    (pawlLibrary[`${name}__deps`] ??= []).push(...pawlShared);
addToLibrary(pawlLibrary);
