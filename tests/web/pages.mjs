// The examples' pages, in both builds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const pages = process.env.PAWL_PAGES ?? ".";
const demo = join(import.meta.dirname, "../../scripts/web/demo.mjs");

for (const waits of ["jspi", "asyncify"]) {
    test(`a triangle that waits through ${waits} comes to under 200 KB gzipped`, (context) => {
        const files = ["js", "wasm"].map((kind) => gzipSync(readFileSync(join(pages, `triangle-${waits}.${kind}`))));
        const size = Buffer.concat(files).length;
        context.diagnostic(`${size} bytes`);
        assert.ok(size < 200_000);
    });

    for (const example of ["demo", "cube", "picking", "triangle"]) {
        test(`${example} draws through ${waits}`, () => {
            const png = join(pages, `${example}-${waits}.png`);
            const flags = ["--png", png, "--example", example, ...(waits === "jspi" ? [] : ["--no-jspi"])];
            execFileSync(process.execPath, [demo, pages, ...flags]);
            // A page with an empty canvas packs into less than half of this.
            assert.ok(readFileSync(png).length > 20_000);
        });
    }
}
