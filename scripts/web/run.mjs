// run.mjs PROGRAM.js [ARGUMENT...] runs an Emscripten program in a headless browser, as if on the command line.
// That is Chromium, or Firefox if PAWL_BROWSER is "firefox".
// It fails if the program does, throws, or makes the browser warn.
import { basename, dirname } from "node:path";
import { Page as Chromium } from "./chromium.mjs";
import { Page as Firefox } from "./firefox.mjs";
import { serve } from "./serve.mjs";

const [program, ...programArguments] = process.argv.slice(2);
if (!program) {
    console.error("Usage: run.mjs PROGRAM.js [ARGUMENT...]");
    process.exit(2);
}

const ended = "The program ended with status ";
const prelude = `globalThis.Module = {
    arguments: ${JSON.stringify(programArguments)},
    onExit: (status) => console.log(${JSON.stringify(ended)} + status),
};`;
const index = `<!doctype html><link rel="icon" href="data:,"><body><script src="${basename(program)}"></script>`;

const page = process.env.PAWL_BROWSER === "firefox" ? new Firefox() : new Chromium();
page.on("fault", (/** @type {string} */ text) => page.close(1, `The browser says: ${text}`));
page.on("print", (/** @type {string} */ line) => {
    if (line.startsWith(ended)) page.close(Math.min(Number(line.slice(ended.length)), 255));
    else console.log(line);
});
await page.open(await serve(dirname(program), { index }), { prelude });
