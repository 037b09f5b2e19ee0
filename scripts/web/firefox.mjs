// One page in a headless Firefox, driven by WebDriver BiDi. Its WebGPU runs on the system's Vulkan driver.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Browser } from "./browser.mjs";

const preferences = {
    "dom.webgpu.enabled": true,
    "gfx.webgpu.ignore-blocklist": true,
    "javascript.options.wasm_js_promise_integration": true,
    "network.dns.disabled": true, // the page needs no name, and so the browser reaches no other host
};

export class Page extends Browser {
    /** @returns {Promise<WebSocket>} */
    async #connect() {
        const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${value});\n`);
        writeFileSync(join(this.profile, "user.js"), lines.join(""));
        const firefox = this.start("firefox", [
            "--headless",
            "--no-remote",
            "--remote-debugging-port=0",
            "--profile",
            this.profile,
        ]);
        const address = await new Promise((resolve) =>
            createInterface(/** @type {import("node:stream").Readable} */ (firefox.stderr)).on("line", (line) => {
                if (line.startsWith("WebDriver BiDi listening on ")) resolve(line.split(" ").at(-1));
            }),
        );
        const socket = new WebSocket(`${address}/session`);
        socket.onmessage = ({ data }) => {
            const message = JSON.parse(data);
            if (message.id) this.emit(`reply ${message.id}`, message);
            else this.emit(message.params.type === "console" ? "print" : "fault", message.params.text);
        };
        await once(socket, "open");
        return socket;
    }

    /**
     * @param {string} address
     * @param {{ prelude?: string }} options `prelude` runs before the page's scripts
     */
    async open(address, { prelude = "" } = {}) {
        const socket = await this.#connect();
        /** @type {(method: string, params: object) => Promise<any>} */
        const send = (method, params) => this.request({ method, params }, (text) => socket.send(text));
        await send("session.new", { capabilities: {} });
        // A signal would reach only the script that some packages start Firefox with.
        this.on("closing", () => send("browser.close", {}));
        await send("session.subscribe", { events: ["log.entryAdded"] });
        await send("script.addPreloadScript", { functionDeclaration: `() => { ${prelude} }` });
        const { contexts } = await send("browsingContext.getTree", {});
        await send("browsingContext.navigate", { context: contexts[0].context, url: address });
    }
}
