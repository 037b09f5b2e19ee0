// One page in a headless Chromium with software WebGPU, driven by the DevTools protocol over a pipe.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const flags = `--headless --remote-debugging-pipe --no-first-run --disable-background-networking --disable-quic
    --disable-component-update --disable-sync --disable-dev-shm-usage --disable-gpu-watchdog --hide-scrollbars
    --enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader
    --use-webgpu-adapter=swiftshader`.split(/\s+/);

/** Emits "print" for each line that the page logs, and "fault" for each of its exceptions and the browser's warnings. */
export class Page extends EventEmitter {
    #profile = mkdtempSync(join(tmpdir(), "pawl-chromium-"));
    #program = process.env.PAWL_CHROMIUM || "chromium";
    // Chromium does not start as root with its sandbox.
    #browser = spawn(
        this.#program,
        [...flags, `--user-data-dir=${this.#profile}`, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
        {
            stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
        },
    );
    #requests = /** @type {import("node:stream").Writable} */ (this.#browser.stdio[3]);
    #replies = /** @type {import("node:stream").Readable} */ (this.#browser.stdio[4]);
    #lastId = 0;
    #closing = false;
    /** @type {string | undefined} */
    #session;

    constructor() {
        super();
        let unread = "";
        let log = "";
        this.#replies.setEncoding("utf8").on("data", (text) => {
            const messages = (unread + text).split("\0");
            unread = messages.pop() ?? "";
            for (const message of messages) this.#receive(JSON.parse(message));
        });
        this.#requests.on("error", () => {}); // the exit says more
        this.#browser.stderr?.on("data", (text) => (log = (log + text).slice(-2000)));
        this.#browser.on("error", () =>
            this.close(1, `Cannot start ${this.#program}. Install Chromium, or name it in PAWL_CHROMIUM.`),
        );
        this.#browser.on("exit", () => this.close(1, `Chromium ended by itself:\n${log}`));
        for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => this.close(1));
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
    async send(method, params = {}) {
        const id = ++this.#lastId;
        this.#requests.write(`${JSON.stringify({ id, method, params, sessionId: this.#session })}\0`);
        const [{ result, error }] = await once(this, `reply ${id}`);
        return error ? this.close(1, `${method}: ${error.message}`) : result;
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

    /**
     * Ends the browser, and then this process.
     * @param {number} status
     * @param {string} [complaint]
     * @returns {Promise<never>}
     */
    async close(status, complaint) {
        if (this.#closing) return new Promise(() => {});
        this.#closing = true;
        if (complaint) console.error(complaint);
        this.#requests.end(); // at which Chromium quits
        const timer = setTimeout(() => this.#browser.kill("SIGKILL"), 5000);
        if (this.#browser.pid && this.#browser.exitCode === null && !this.#browser.signalCode)
            await once(this.#browser, "exit");
        clearTimeout(timer);
        rmSync(this.#profile, { recursive: true, force: true, maxRetries: 10 });
        process.exit(status);
    }
}
