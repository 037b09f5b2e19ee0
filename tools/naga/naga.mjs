#!/usr/bin/env node
// What pawl-shader needs of naga's command line, on the npm package naga-wasm:
// naga.mjs --keep-coordinate-space IN.spv OUT.wgsl
import { readFileSync, writeFileSync } from "node:fs";
import { NagaError, translate } from "naga-wasm";

/**
 * The package cannot be told to keep the coordinate space, and ends a vertex shader by negating y.
 * @param {string} wgsl
 * @returns {string}
 */
function keepCoordinateSpace(wgsl) {
    const entry = wgsl.indexOf("@vertex");
    if (entry < 0) return wgsl;
    const negation = /^ *let (\w+) = (\w+)\.y;\n *\2\.y = -\(\1\);\n/gm;
    const body = wgsl.slice(entry);
    if (body.match(negation)?.length !== 1) throw new Error("this naga-wasm does not negate y as expected");
    return wgsl.slice(0, entry) + body.replace(negation, "");
}

const [flag, from, to] = process.argv.slice(2);
if (flag !== "--keep-coordinate-space" || !from || !to) {
    console.error("Usage: naga.mjs --keep-coordinate-space IN.spv OUT.wgsl");
    process.exit(2);
}
try {
    writeFileSync(to, keepCoordinateSpace(translate({ from: "spirv", to: "wgsl", source: readFileSync(from) })));
} catch (error) {
    console.error(error instanceof NagaError ? error.formatted : String(error));
    process.exit(1);
}
