// demo.mjs FOLDER [--port N] serves the examples' pages.
// demo.mjs FOLDER --png FILE [--example NAME] [--no-jspi] takes a screenshot of one in headless Chromium.
import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { Page } from "./chromium.mjs";
import { serve } from "./serve.mjs";

const FRAMES = 3;

/**
 * @param {string} address
 * @param {string} file
 * @param {boolean} hideJspi as a browser that lacks it would
 */
async function takeScreenshot(address, file, hideJspi) {
    const ready = "The frames are drawn.";
    // The program is held at its next frame, so that the canvas keeps a finished picture.
    const prelude = `${hideJspi ? "delete WebAssembly.Suspending;" : ""} {
        const take = GPUCanvasContext.prototype.getCurrentTexture;
        let frames = 0;
        GPUCanvasContext.prototype.getCurrentTexture = function () {
            if (++frames == ${FRAMES}) {
                globalThis.requestAnimationFrame = () => 0;
                const { queue } = this.getConfiguration().device;
                setTimeout(() => queue.onSubmittedWorkDone().then(() => console.log(${JSON.stringify(ready)})));
            }
            return take.call(this);
        };
    }`;
    const page = new Page();
    setTimeout(() => page.close(1, `The page drew fewer than ${FRAMES} frames in two minutes.`), 120_000);
    page.on("fault", (/** @type {string} */ text) => page.close(1, `The browser says: ${text}`));
    page.on("print", async (/** @type {string} */ line) => {
        if (line !== ready) return console.log(line);
        const { data } = await page.send("Page.captureScreenshot");
        await writeFile(file, Buffer.from(data, "base64")).catch((error) => page.close(1, error.message));
        console.log(`Wrote ${file}`);
        await page.close(0);
    });
    await page.open(address, { prelude });
}

try {
    const { values, positionals } = parseArgs({
        allowPositionals: true,
        options: {
            port: { type: "string", default: "8080" },
            png: { type: "string" },
            example: { type: "string", default: "demo" },
            "no-jspi": { type: "boolean", default: false },
        },
    });
    const [folder] = positionals;
    if (!folder || positionals.length > 1)
        throw new Error("Usage: web-demo [--port N | --png FILE [--example NAME] [--no-jspi]]");
    const address = await serve(folder, { port: values.png ? 0 : Number(values.port) });
    if (values.png) await takeScreenshot(`${address}?${values.example}`, values.png, values["no-jspi"]);
    else console.log(`Open ${address} in a browser with WebGPU. Ctrl-C stops the server.`);
} catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(2);
}
