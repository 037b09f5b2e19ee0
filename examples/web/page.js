// Starts the example that the address names, in the build that this browser can run.

/** @param {string} line */
function showError(line) {
    console.error(line);
    document.querySelector("output")?.append(`${line}\n`);
}

const example = Array.from(document.links).find((link) => link.search === location.search)?.textContent ?? "demo";
// Without that argument the demo would write a picture.
Object.assign(globalThis, { Module: { printErr: showError, arguments: example === "demo" ? ["--window"] : [] } });
const waits = "Suspending" in WebAssembly ? "jspi" : "asyncify";
document.body.append(Object.assign(document.createElement("script"), { src: `${example}-${waits}.js` }));
