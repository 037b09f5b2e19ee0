// One page in a headless Chromium with software WebGPU, driven by the DevTools protocol over a pipe.
import { Browser } from "./browser.mjs";

const flags = `--headless --remote-debugging-pipe --no-first-run --disable-background-networking --disable-quic
    --disable-component-update --disable-sync --disable-dev-shm-usage --disable-gpu-watchdog --hide-scrollbars
    --enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader
    --use-webgpu-adapter=swiftshader`.split(/\s+/);

export class Page extends Browser {
    // Chromium does not start as root with its sandbox.
    #browser = this.start("chromium", [
        ...flags,
        `--user-data-dir=${this.profile}`,
        ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ]);
    #requests = /** @type {import("node:stream").Writable} */ (this.#browser.stdio[3]);
    #replies = /** @type {import("node:stream").Readable} */ (this.#browser.stdio[4]);
    /** @type {string | undefined} */
    #session;

    constructor() {
        super();
        let unread = "";
        this.#replies.setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop() ?? "";
            for (const message of messages) this.#receive(JSON.parse(message));
        });
        this.#requests.on("error", () => {}); // the exit says more
        this.on("closing", () => this.#requests.end()); // at which Chromium quits
    }

    /** @param {{ id?: number, method?: string, params?: any }} message */
    #receive(message) {
        const { id, method, params } = message;
        if (id) this.emit(`reply ${id}`, message);
        else if (method === "Runtime.consoleAPICalled")
            this.emit(
                "print",
                params.args.map((/** @type {any} */ value) => value.value ?? value.description).join(" "),
            );
        else if (method === "Runtime.exceptionThrown")
            this.emit("fault", params.exceptionDetails.exception?.description ?? params.exceptionDetails.text);
        else if (method === "Log.entryAdded" && ["warning", "error"].includes(params.entry.level))
            this.emit("fault", params.entry.text);
        else if (method === "Inspector.targetCrashed") this.close(1, "The page crashed.");
    }

    /**
     * @param {string} method
     * @param {object} params
     * @returns {Promise<any>}
     */
    send(method, params = {}) {
        return this.request({ method, params, sessionId: this.#session }, (text) => this.#requests.write(`${text}\0`));
    }

    /**
     * @param {string} address
     * @param {{ width?: number, height?: number, prelude?: string }} options `prelude` runs before the page's scripts
     */
    async open(address, { width = 1280, height = 720, prelude = "" } = {}) {
        const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
        this.#session = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
        for (const domain of ["Runtime", "Log", "Inspector", "Page"]) await this.send(`${domain}.enable`);
        await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
        await this.send("Page.addScriptToEvaluateOnNewDocument", { source: prelude });
        await this.send("Page.navigate", { url: address });
    }
}
